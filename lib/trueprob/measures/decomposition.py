"""Mean squared error against a known truth, split into squared bias and variance."""

import numpy as np
from numpy.typing import NDArray

from trueprob.measures.errors import MOST_GROUPS
from trueprob.measures.paired import Floats

PARTS = ("squared_bias", "variance")


class ErrorSplit:
    """Each row's sums of errors, in at most 50 groups of replicates.

    The variance is that of a row's estimates over replicates, pooled over rows. The squared bias is the rest of
    the mean squared error. Both are unbiased, so the squared bias is free of the Monte Carlo noise in a row's
    mean error, and can come out below zero.

    >>> split = ErrorSplit(rows=1, replicates=3)
    >>> for error in (1.0, 2.0, 3.0):
    ...     split.add(np.array([0]), np.array([error]))
    >>> split.parts().round(3).tolist()
    [3.667, 1.0]
    """

    def __init__(self, rows: int, replicates: int) -> None:
        self._added = 0
        self._sums = np.zeros((min(replicates, MOST_GROUPS), 3, rows))

    def add(self, rows: NDArray[np.intp], error: Floats) -> None:
        """Count one replicate's errors on these rows."""
        self._sums[self._added % len(self._sums)][:, rows] += [np.ones_like(error), error, error**2]
        self._added += 1

    def parts(self) -> Floats:
        """In the order of PARTS; NaN unless some row was estimated twice."""
        return _parts(self._sums.sum(axis=0))

    def parts_mcse(self) -> Floats:
        """Their Monte Carlo errors, by the jackknife over groups."""
        total = self._sums.sum(axis=0)
        left_out = np.array([_parts(total - group) for group in self._sums])
        return np.sqrt(len(left_out) - 1) * left_out.std(axis=0)


def _parts(sums: Floats) -> Floats:
    counts, errors, squares = sums[:, sums[0] > 0]
    freedom = (counts - 1).sum()
    if not freedom:
        return np.full(len(PARTS), np.nan)
    variance = (squares - errors**2 / counts).sum() / freedom
    return np.array([squares.sum() / counts.sum() - variance, variance])
