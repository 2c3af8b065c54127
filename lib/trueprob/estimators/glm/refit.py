"""Fitting a model from a neighbour's fit, only as far as the search needs."""

from dataclasses import dataclass

from trueprob.estimators.encoding import Floats
from trueprob.estimators.glm.likelihood import Likelihood, Point, unit_axes
from trueprob.estimators.kernels.linear import orthonormalise

SETTLED = 1e-5
"""A fit ends when another step promises to lower the deviance by less than this."""
CAUTION = 10.0
"""How many times the promised fall in deviance we allow that further steps might bring."""
SLACK = 0.15
"""The share by which the search lets the information be off."""
CHEAP_STEPS = 3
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


def refit(likelihood: Likelihood, point: Point, axes: Floats, to_beat: float) -> Refit:
    """Maximise from a one-step estimate, giving up once the deviance clearly stays above `to_beat`.

    The neighbour's curvature, which `axes` carry, is enough to settle most candidates in a step or two.
    """
    for _ in range(CHEAP_STEPS):
        result, step = _assess(likelihood, point, axes)
        if result.promised < SETTLED or result.floor > to_beat:
            return result
        point = likelihood.descend(point, step)
    return settle(likelihood, point, orthonormalise(axes)[0])


def settle(likelihood: Likelihood, point: Point, basis: Floats) -> Refit:
    """Newton's method on the span of `basis`, to the end: near separation a fit can crawl, then go far."""
    for _ in range(MAX_STEPS):
        result, step = _assess(likelihood, point, unit_axes(basis, likelihood.information(point, SLACK)))
        if result.promised < SETTLED:
            break
        point = likelihood.descend(point, step)
        if point is result.point:
            return Refit(point, result.score, 0.0)
    return result


def _assess(likelihood: Likelihood, point: Point, axes: Floats) -> tuple[Refit, Floats]:
    score = likelihood.score(point)
    slope = axes @ score
    return Refit(point, score, float(slope @ slope)), slope @ axes
