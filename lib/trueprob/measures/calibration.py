"""Reliability in ten bins, and the split of the two-class MSE into calibration and refinement."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

BINS = 10


class Split(NamedTuple):
    """The three parts add up to the MSE."""

    calibration: float
    refinement: float
    within_bins: float


def bin_totals(
    y: NDArray[np.int64], estimate: NDArray[np.float64], by: NDArray[np.float64] | None = None
) -> NDArray[np.float64]:
    """Four rows by bin: the count, the events, the sum of estimates, and the sum of squared errors.

    A bin includes its lower edge. The totals of several test sets can be added. Rows are binned by
    their estimates, or `by` other numbers from 0 to 1.
    """
    bins = np.minimum(((estimate if by is None else by) * BINS).round(9).astype(int), BINS - 1)
    return np.array([np.bincount(bins, each, BINS) for each in (None, y, estimate, (estimate - y) ** 2)])


def split_mse(totals: NDArray[np.float64]) -> Split:
    """MSE = 2 Σ w (e − o)² + 2 Σ w o (1 − o) + a remainder.

    A bin holds a share w of the rows, with mean estimate e and event rate o. The remainder is zero when the
    estimates in each bin are equal, and negative when their differences carry information.
    """
    rows, events, estimates, squares = totals[:, totals[0] > 0]
    observed = events / rows
    calibration = 2 * np.average((estimates / rows - observed) ** 2, weights=rows)
    refinement = 2 * np.average(observed * (1 - observed), weights=rows)
    return Split(calibration, refinement, 2 * squares.sum() / rows.sum() - calibration - refinement)


def calibration_by_chance(totals: NDArray[np.float64]) -> float:
    """About how large the calibration term is for calibrated estimates of independent rows."""
    rows, _, estimates, _ = totals[:, totals[0] > 0]
    return 2 * np.sum(estimates / rows * (1 - estimates / rows)) / rows.sum()
