"""Predictors as one byte each, for boosting."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from trueprob.estimators.encoding import Encoded, Events, Floats, Rows
from trueprob.estimators.kernels.symmetric_trees import Binned, Bytes
from trueprob.estimators.summaries import frequent_levels, positions_among

MOST_BINS = 256
WIDE = 16
"""A factor of more levels is also scored by their shares of events, so that one split can part many levels."""
TOP_SCORE = 16
PRIOR_ROWS = 2.0


class Factor(NamedTuple):
    """Each row's level of a wide factor, from 1 up; an undeclared level is 0."""

    levels: NDArray[np.intp]
    level_count: int

    def scores(self, rows: Rows, events: Events, weights: Floats) -> Bytes:
        """Each level's shrunken odds in these rows, as a bin. The middle bin holds the odds of all of them."""
        levels, events, weights = self.levels[rows], events[rows], weights[rows]
        share = np.clip(np.average(events, weights=weights), 1e-9, 1 - 1e-9)
        hits = np.bincount(levels, weights * events, self.level_count + 1) / share + PRIOR_ROWS
        misses = np.bincount(levels, weights * (1 - events), self.level_count + 1) / (1 - share) + PRIOR_ROWS
        return np.asarray(np.rint(TOP_SCORE * hits / (hits + misses)), dtype=np.uint8)


class Binning:
    """The cuts of each number and the commonest levels of each factor, learned from a complete table."""

    def __init__(self, table: Encoded) -> None:
        most = min(MOST_BINS, round(2 * np.sqrt(len(table))))
        self._unordered = table.level_counts > 0
        self._marks = [
            frequent_levels(values, most=MOST_BINS - 1, min_rows=1) if unordered else _edges(values, most)
            for values, unordered in zip(table.values.T, self._unordered, strict=True)
        ]

    def apply(self, table: Encoded) -> tuple[Binned, list[Factor]]:
        """The bins of all columns, and the wide factors once more."""
        bins, wide = np.empty(table.values.shape[::-1], np.uint8), []
        for source, (marks, level_count) in enumerate(zip(self._marks, table.level_counts, strict=True)):
            values = table.values[:, source]
            bins[source] = positions_among(marks, values) if level_count else np.searchsorted(marks, values)
            if level_count and len(marks) > WIDE:
                wide.append(Factor(values.astype(np.intp) + 1, level_count))
        return Binned(bins, np.array([len(marks) + 1 for marks in self._marks]), self._unordered), wide


def with_scores(binned: Binned, scored: list[Bytes]) -> Binned:
    """The table with a further, ordered feature for each column of scores."""
    return Binned(
        np.ascontiguousarray(np.vstack([binned.bins, *scored])),
        np.append(binned.bin_counts, np.full(len(scored), TOP_SCORE + 1)),
        np.append(binned.unordered, np.zeros(len(scored), bool)),
    )


def _edges(values: Floats, most: int) -> Floats:
    """Midpoints between neighbouring values, for at most so many bins."""
    distinct, counts = np.unique(values, return_counts=True)
    last = np.arange(len(distinct) - 1)
    if len(distinct) > most:
        # Rows and distinct values count alike, so a column that is mostly zeros keeps bins for the rest.
        sizes = np.cumsum(counts * len(distinct) + len(values))
        last = np.intersect1d(last, np.searchsorted(sizes, sizes[-1] * np.arange(1, most) // most))
    # Just above the midpoint, so that a new value on it falls on one side whatever its units.
    return 0.499999 * distinct[last] + 0.500001 * distinct[last + 1]
