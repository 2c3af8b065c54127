"""Fitting a model from a neighbour's fit, only as far as the search needs."""

from dataclasses import dataclass

import numpy as np

from ..kernels.linear import Floats, orthonormalise
from .likelihood import Likelihood, Point, unit_axes

SETTLED = 1e-5
"""A fit ends when another step promises to lower the deviance by less than this."""
CAUTION = 10.0
"""How many times the promised fall in deviance we allow that further steps might bring."""
SLACK = 0.15
"""The share by which the search lets the information be off."""
STEPS_PER_INFORMATION = 6
MAX_STEPS = 100


@dataclass(frozen=True)
class Refit:
    """Where a fit stopped, the score there, and the fall in deviance that one more step promises."""

    point: Point
    score: Floats
    promised: float

    @property
    def deviance(self) -> float:
        """The best estimate of the model's least deviance."""
        return self.point.deviance - self.promised

    @property
    def floor(self) -> float:
        """A value that the model's least deviance should not be under."""
        return self.point.deviance - CAUTION * self.promised


def refit(
    likelihood: Likelihood, point: Point, axes: Floats, to_beat: float, *, fresh: bool = False
) -> Refit:
    """Maximise over the span of `axes`, giving up once the deviance clearly stays above `to_beat`.

    Quasi-Newton steps cost rows × columns, a new information matrix rows × columns², so the curvature that
    `axes` carry from the neighbouring model is replaced only when it stops working, or at once if `fresh`.
    """
    score = likelihood.score(point)
    age = STEPS_PER_INFORMATION if fresh else 0
    for _ in range(MAX_STEPS):
        if age >= STEPS_PER_INFORMATION:
            axes, age = unit_axes(orthonormalise(axes)[0], likelihood.information(point, SLACK)), 0
        slope = axes @ score
        result = Refit(point, score, float(slope @ slope))
        if result.promised < SETTLED or result.floor > to_beat:
            break
        moved, share = likelihood.descend(point, slope @ axes)
        if share == 0:
            return Refit(point, score, 0.0)
        point, score = moved, likelihood.score(moved)
        if share < 1 or (fresh and result.promised > 1):
            age = STEPS_PER_INFORMATION
        else:
            axes, age = _bfgs(axes, slope, slope - axes @ score), age + 1
    return result


def _bfgs(axes: Floats, step: Floats, slope_change: Floats) -> Floats:
    """The BFGS update in product form, which keeps the axes' span. The vectors are given on the axes."""
    curvature = step @ slope_change
    if curvature <= 0:
        return axes
    stretch = step / np.sqrt(curvature * (step @ step)) - slope_change / curvature
    return axes + np.outer(stretch, step @ axes)
