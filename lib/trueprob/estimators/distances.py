"""Distances between the rows of a table with numbers, factors and gaps."""

from typing import NamedTuple

import numpy as np
from sklearn.metrics.pairwise import euclidean_distances

from trueprob.estimators.encoding import Encoded, Floats, Rows
from trueprob.estimators.imputed import Imputation
from trueprob.estimators.summaries import frequent_levels

MOST_LEVELS = 20
TAIL = 0.01


class _Number(NamedTuple):
    distinct: Floats
    places: Floats

    def coordinates(self, values: Floats) -> Floats:
        return np.interp(values, self.distinct, self.places)


class _Factor(NamedTuple):
    levels: Floats

    def coordinates(self, values: Floats) -> Floats:
        return np.asarray(values[:, None] == self.levels, dtype=np.float64)


class Distances:
    """From any row to some rows of the training table, the landmarks. No outcome plays a part."""

    def __init__(self, table: Encoded, landmarks: Rows) -> None:
        self._imputation = Imputation(table)
        complete = self._imputation.apply(table)
        self._columns = [
            _Factor(frequent_levels(values, most=MOST_LEVELS, min_rows=2)) if levels else _number(values)
            for values, levels in zip(complete.values.T, complete.level_counts, strict=True)
        ]
        self._landmarks = self._coordinates(table.take(landmarks))
        self._mean_square = max(2 * self._landmarks.var(axis=0).sum(), 1e-6)

    def squared(self, table: Encoded) -> Floats:
        """Rows by landmarks, as multiples of the mean among the landmarks."""
        squares = euclidean_distances(self._coordinates(table), self._landmarks, squared=True)
        return np.asarray(squares / self._mean_square)

    def _coordinates(self, table: Encoded) -> Floats:
        pairs = zip(self._columns, self._imputation.apply(table).values.T, strict=True)
        # The zeros stand in if no level repeats and there is no number.
        return np.column_stack([np.zeros(len(table)), *(one.coordinates(values) for one, values in pairs)])


def _number(values: Floats) -> _Number:
    """Halfway between the value, with its tails cut, and its rank. Two values lie as far apart as two levels."""
    distinct, first, positions, counts = np.unique(values, True, True, True)
    if len(distinct) <= 2:
        return _Number(distinct, np.sqrt(2) * np.arange(len(distinct)))
    ends = np.quantile(values, TAIL, method="higher"), np.quantile(values, 1 - TAIL, method="lower")
    ranks = (np.cumsum(counts) - counts / 2)[positions]
    return _Number(distinct, _standard(_standard(ranks) + _standard(np.clip(values, *ends)))[first])


def _standard(values: Floats) -> Floats:
    if not np.ptp(values):
        return np.zeros(len(values))
    shares = (values - values.min()) / np.ptp(values)  # So that squares cannot overflow.
    return np.asarray((shares - shares.mean()) / shares.std())
