"""The design matrix of an additive model: level indicators, straight lines and spline curves."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.fft import idct
from scipy.interpolate import BSpline
from sklearn.utils import gen_batches

from trueprob.estimators.encoding import Encoded, Floats, Rows
from trueprob.estimators.kernels.linear import Slots, add_level_effects, gram_blocks, level_sums
from trueprob.estimators.sampling import Sampling
from trueprob.estimators.summaries import frequent_levels, positions_among, quantiles

MOST_INDICATORS = 1500
MOST_CURVE_COLUMNS = 250
"""These two limit the matrix that every pass inverts, though no curve gets fewer than two columns."""
BATCH_ROWS = 20_000
"""Temporary matrices have so many rows at most."""
FARTHEST = 1e6
"""In standard deviations: a new value beyond this counts as this, so that the log odds stay finite."""
MIN_LEVEL_ROWS = 2
"""Rarer levels share one indicator with new ones, so a column of identifiers costs nothing."""


@dataclass(frozen=True, eq=False)
class Matrix:
    """Indicator columns, held as each row's slots, and then dense columns. Slot 0 is the intercept."""

    slots: Slots
    slot_count: int
    dense: Floats

    def take(self, rows: Rows | slice) -> "Matrix":
        return Matrix(self.slots[rows], self.slot_count, self.dense[rows])

    def times(self, coefficients: Floats) -> Floats:
        product = self.dense @ coefficients[self.slot_count :]
        add_level_effects(self.slots, coefficients[: self.slot_count], product)
        return product

    def transposed_times(self, values: Floats) -> Floats:
        return np.concatenate([level_sums(self.slots, values, self.slot_count), values @ self.dense])

    def gram(self, weights: Floats) -> Floats:
        """X.T @ diag(weights) @ X."""
        pairs, mixed, dense = gram_blocks(self.slots, self.dense, weights, self.slot_count)
        return np.block([[pairs, mixed], [mixed.T, dense]])

    def row_variances(self, covariance: Floats) -> Floats:
        """The diagonal of X @ covariance @ X.T."""
        batches = gen_batches(len(self.dense), BATCH_ROWS)
        return np.concatenate([self.take(batch)._row_variances(covariance) for batch in batches])

    def _row_variances(self, covariance: Floats) -> Floats:
        split = self.slot_count
        along_dense = self.dense @ covariance[split:, split:]
        variances = np.zeros(len(self.dense))
        for slots in self.slots.T:
            along_dense += 2 * covariance[slots, split:]
            variances += covariance[slots[:, None], self.slots].sum(axis=1)
        return variances + np.einsum("ij,ij->i", along_dense, self.dense)


class Line:
    """A number, standardised. Two values are put as far apart as two levels of a factor would be."""

    width = 1

    def __init__(self, source: int, values: Floats, distinct: Floats, weights: Floats | None) -> None:
        largest = np.abs(distinct).max()  # Dividing by it keeps squares from overflowing.
        mean = np.average(values / largest, weights=weights)
        spread = np.sqrt(np.average((values / largest - mean) ** 2, weights=weights))
        if len(distinct) == 2:
            spread = np.ptp(distinct / largest) / np.sqrt(2)
        self._source, self._centre, self._scale = source, largest * mean, largest * spread

    def columns(self, table: Encoded) -> Floats:
        with np.errstate(over="ignore"):
            return np.clip(
                (table.values[:, [self._source]] - self._centre) / self._scale, -FARTHEST, FARTHEST
            )


class Curve:
    """Cubic splines in a number's rank, level beyond the training range.

    The B-spline coefficients are written as cosine waves, each divided by the square of its frequency. A ridge
    penalty on the waves then acts much like one on second differences, and shrinks the curve to zero.
    """

    def __init__(self, source: int, values: Floats, size: int, weights: Floats | None) -> None:
        points = np.unique(quantiles(values, np.linspace(0, 1, 101), weights, "nearest"))
        frequencies = np.arange(1, max(2, min(size, len(points) - 1)) + 1)
        splines = max(4, len(frequencies) + 1)
        cosines = idct(np.eye(splines), axis=0, norm="ortho")[:, frequencies]
        coefficients = cosines * np.sqrt(splines - 1) / frequencies**2
        knots = np.arange(-3, splines + 1) / (splines - 3)
        self._source, self._points, self._waves = source, points, BSpline(knots, coefficients, 3)
        self.width = len(frequencies)

    def columns(self, table: Encoded) -> Floats:
        ranks = np.interp(table.values[:, self._source], self._points, np.linspace(0, 1, len(self._points)))
        return np.asarray(self._waves(ranks))


class Basis:
    """The terms learned from a complete training table.

    Attributes:
        terms: Each column's term, counted from 0. The first column is the intercept and has no entry.
        is_curve: For each term, whether it is a curve.
    """

    def __init__(self, table: Encoded, *, curves: bool, weights: Floats | None = None) -> None:
        factors = [source for source, column in enumerate(table.columns) if column.levels is not None]
        most = _level_limit([len(table.columns[source].levels or ()) for source in factors])
        self._levels = {
            source: frequent_levels(
                table.values[:, source], most=most, min_rows=MIN_LEVEL_ROWS, weights=weights
            )
            for source in factors
        }
        lines, bendable = [], []
        for source in np.flatnonzero(table.level_counts == 0).tolist():
            distinct = np.unique(table.values[:, source])
            if len(distinct) > 1:
                lines.append(Line(source, table.values[:, source], distinct, weights))
            if curves and len(distinct) > 2 and source not in factors:
                bendable.append(source)
        rows = Sampling(weights).total(len(table))
        size = min(round(2 * rows**0.2), MOST_CURVE_COLUMNS // max(1, len(bendable)))
        bent = [Curve(source, table.values[:, source], size, weights) for source in bendable]
        self._numbers: list[Line | Curve] = [*lines, *bent]
        widths = [len(levels) + 1 for levels in self._levels.values()]
        widths += [term.width for term in self._numbers]
        self.terms: NDArray[np.intp] = np.repeat(np.arange(len(widths)), widths)
        self.is_curve = np.arange(len(widths)) >= len(widths) - len(bent)

    def matrix(self, table: Encoded) -> Matrix:
        slots, start = np.zeros((len(table), len(self._levels) + 1), dtype=np.uint32), 1
        for factor, (source, levels) in enumerate(self._levels.items(), start=1):
            slots[:, factor] = start + positions_among(levels, table.values[:, source])
            start += len(levels) + 1
        ends = np.cumsum([0, *(term.width for term in self._numbers)])
        dense = np.empty((len(table), ends[-1]))
        for term, (first, end) in zip(self._numbers, pairwise(ends), strict=True):
            dense[:, first:end] = term.columns(table)
        return Matrix(slots, start, dense)


def _level_limit(level_counts: list[int]) -> int:
    """The most levels that any one factor may keep, so that all together fit in MOST_INDICATORS."""
    totals = np.minimum.outer(np.arange(1, MOST_INDICATORS + 1), level_counts).sum(axis=1)
    return max(2, int((totals <= MOST_INDICATORS).sum()))
