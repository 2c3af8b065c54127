"""Counts on a fine grid, which stand in for millions of values when quantiles are wanted."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray


@dataclass(frozen=True)
class Grid:
    """Evenly spaced points from `low` to `high`. A value counts at the nearest, so −1, 0 and 1 stay exact."""

    low: int
    high: int
    per_unit: int

    @property
    def points(self) -> NDArray[np.float64]:
        return np.arange(self.low * self.per_unit, self.high * self.per_unit + 1) / self.per_unit

    def positions(self, values: NDArray[np.float64]) -> NDArray[np.intp]:
        return np.rint((values - self.low) * self.per_unit).astype(np.intp)

    def quantiles(self, counts: NDArray[Any], shares: ArrayLike) -> NDArray[np.float64]:
        """What `numpy.quantile` gives for the counted values, to within half a step of the grid."""
        cumulative = np.cumsum(counts)
        rank = np.asarray(shares) * (cumulative[-1] - 1)
        ranks = np.stack([np.floor(rank), np.ceil(rank)])
        below, above = self.points[np.searchsorted(cumulative, ranks, side="right")]
        return below + (above - below) * (rank - np.floor(rank))
