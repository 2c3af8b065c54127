"""Means over replicates, and functions of several RMSEs, with Monte Carlo errors by the delta method.

Every argument holds one value for each replicate: for an RMSE, its mean squared error. Models in one scenario
share their replicates, so their errors are correlated, and these standard errors allow for that. Scenarios are
independent.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


class Estimate(NamedTuple):
    value: float
    mcse: float

    def is_below(self, bound: float) -> bool:
        """By more than two standard errors."""
        return self.value + 2 * self.mcse < bound

    def is_above(self, bound: float) -> bool:
        return self.value - 2 * self.mcse > bound


def mean_rmse(scenarios: Sequence[Floats]) -> Estimate:
    """The mean over scenarios of the overall RMSE."""
    value = float(np.mean([np.sqrt(squares.mean()) for squares in scenarios]))
    return Estimate(value, _mcse([_influence(squares) / len(scenarios) for squares in scenarios]))


def rmse_ratio(scenarios: Sequence[Floats], baselines: Sequence[Floats]) -> Estimate:
    """One model's `mean_rmse` over another's.

    >>> rmse_ratio([np.array([4.0, 12.0])], [np.array([1.0, 3.0])])
    Estimate(value=2.0, mcse=0.0)
    """
    below = mean_rmse(baselines).value
    ratio = mean_rmse(scenarios).value / below
    influences = [
        (_influence(squares) - ratio * _influence(baseline)) / (below * len(scenarios))
        for squares, baseline in zip(scenarios, baselines, strict=True)
    ]
    return Estimate(ratio, _mcse(influences))


def mean_of(values: Floats, *, root: bool = False) -> Estimate:
    """The mean of any measure over replicates, or the root of that mean."""
    value, influence = _linearised(values, root)
    return Estimate(value, _mcse([influence]))


def paired_contrast(first: Floats, second: Floats, *, root: bool = False) -> tuple[Estimate, Estimate]:
    """The difference and the ratio of two models' `mean_of`, from the same replicates.

    >>> paired_contrast(np.array([2.0, 6.0]), np.array([1.0, 3.0]))
    (Estimate(value=2.0, mcse=1.0), Estimate(value=2.0, mcse=0.0))
    """
    (ours, our_influence), (theirs, their_influence) = _linearised(first, root), _linearised(second, root)
    difference = Estimate(ours - theirs, _mcse([our_influence - their_influence]))
    if theirs == 0:
        return difference, Estimate(np.nan, np.nan)
    ratio = ours / theirs
    return difference, Estimate(ratio, _mcse([(our_influence - ratio * their_influence) / theirs]))


def convergence_rate(sizes: Sequence[int], squares: Floats) -> Estimate:
    """The least-squares slope of log RMSE on log size. `squares` has a row a replicate and a column a size."""
    centred = np.log(sizes) - np.log(sizes).mean()
    weights, means = centred / (centred @ centred), squares.mean(axis=0)
    return Estimate(float(weights @ np.log(means) / 2), _mcse([squares / means @ weights / 2]))


def _linearised(values: Floats, root: bool) -> tuple[float, Floats]:
    if len(values) == 0:
        return np.nan, values
    return (float(np.sqrt(values.mean())), _influence(values)) if root else (float(values.mean()), values)


def _influence(squares: Floats) -> Floats:
    """Each replicate's first-order part in the root of the mean."""
    return squares / (2 * np.sqrt(squares.mean())) if squares.any() else squares


def _mcse(influences: Sequence[Floats]) -> float:
    if min(map(len, influences)) < 2:
        return np.nan
    return float(np.sqrt(sum(each.var(ddof=1) / len(each) for each in influences)))
