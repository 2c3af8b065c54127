"""The binomial likelihood on a factorised design, and its maximum as glm finds it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import blas, lapack

from trueprob.estimators.encoding import Events, Floats
from trueprob.estimators.glm.design import Design

MAX_PASSES = 25
RELATIVE_TOLERANCE = 1e-8
FIRST_WEIGHT = 3 / 16
RIDGE = 1e-13
"""Added to the information, never to the likelihood, so that Cholesky survives weights that underflow."""


@dataclass(frozen=True)
class Point:
    """Coefficients in the design's coordinates, and how they fit.

    A row's margin is the log odds of its own outcome, and its miss is the probability of the other one.
    """

    coefficients: Floats
    margins: Floats
    misses: Floats
    deviance: float


@dataclass(frozen=True)
class Fit:
    """Where glm's passes ended."""

    point: Point
    converged: bool
    separated: bool


class Likelihood:
    """The deviance of 0/1 outcomes, with its derivatives. `repeats` are glm's prior weights."""

    def __init__(self, design: Design, events: Events, repeats: Floats | None = None) -> None:
        self.design, self.events, self._repeats = design, events, repeats
        self._signs = 2.0 * events - 1.0
        self._weights = np.full(len(events), FIRST_WEIGHT)
        self._information = (FIRST_WEIGHT + RIDGE) * np.eye(design.size)

    def weighted(self, values: NDArray[Any]) -> NDArray[Any]:
        """Each row's value times its prior weight."""
        return values if self._repeats is None else values * self._repeats

    def at(self, coefficients: Floats) -> Point:
        """Evaluate the fit of these coefficients."""
        return self._point(coefficients, self._margins(coefficients))

    def score(self, point: Point) -> Floats:
        """The gradient of the log likelihood."""
        return self.design.transposed_times(self.weighted(self._signs * point.misses))

    def information(self, point: Point, slack: float = 0.0) -> Floats:
        """Minus the Hessian of the log likelihood, right to within the share `slack` in every direction.

        Only rows whose weights have moved by more than that share since they were last used are redone.
        """
        weights = self.weighted(point.misses * (1 - point.misses))
        rows = np.flatnonzero(np.abs(weights - self._weights) > slack * weights + 1e-16)
        if 2 * len(rows) > len(weights):
            self._weights = weights
            self._information = self.design.gram(weights) + RIDGE * np.eye(self.design.size)
        elif len(rows):
            self._information = self._information + self.design.gram(
                weights[rows] - self._weights[rows], rows
            )
            self._weights[rows] = weights[rows]
        return self._information

    def first_pass(self, basis: Floats) -> Point:
        """glm starts every row at a probability of 3/4 for its outcome, so its first pass is least squares.

        We start so whatever a row's weight. glm starts a heavy row nearer to 0 or 1, and can diverge from there.
        """
        response = self.design.transposed_times(self.weighted(self._signs * (np.log(3) + 4 / 3)))
        if self._repeats is not None:
            basis = unit_axes(basis, self.design.gram(self._repeats))
        return self.at(basis @ response @ basis)

    def descend(self, point: Point, step: Floats) -> Point:
        """Take the step, halved as often as needed for the deviance not to rise."""
        change = self._margins(step)
        for halvings in range(60):
            share = 0.5**halvings
            moved = self._point(point.coefficients + share * step, point.margins + share * change)
            if moved.deviance <= point.deviance * (1 + 1e-12):
                return moved
        return point

    def maximise(self, terms: Sequence[int]) -> Fit:
        """Newton's method with glm's start and glm's stopping rule."""
        basis, _ = self.design.span(terms)
        point = previous = self.first_pass(basis)
        converged = False
        for _ in range(MAX_PASSES - 1):
            axes = unit_axes(basis, self.information(point))
            previous, point = point, self.descend(point, axes @ self.score(point) @ axes)
            converged = previous.deviance - point.deviance < RELATIVE_TOLERANCE * (point.deviance + 0.1)
            if converged:
                break
        # At a finite maximum the last step is tiny; under separation some log odds still grow by about 1.
        running_away = np.abs(point.margins - previous.margins).max() > 0.5
        certain = np.abs(point.margins).max() > 30
        return Fit(point, converged, bool(running_away or certain))

    def _margins(self, coefficients: Floats) -> Floats:
        return self._signs * self.design.times(coefficients)

    def _point(self, coefficients: Floats, margins: Floats) -> Point:
        bounded = np.clip(margins, -200.0, 200.0)
        odds = np.exp(-bounded)
        total = 1 + odds
        deviance = (
            self.weighted(np.log(total)).sum() + self.weighted(np.maximum(bounded - margins, 0.0)).sum()
        )
        return Point(coefficients, margins, odds / total, 2 * float(deviance))


def unit_axes(basis: Floats, information: Floats) -> Floats:
    """Rows with the span of `basis` in which the information is the identity.

    For such axes A the covariance is A.T @ A, and Newton's step is (A @ score) @ A.
    """
    return blas.dtrsm(1.0, cholesky(basis @ information @ basis.T), basis.T, side=1).T


def cholesky(information: Floats) -> Floats:
    """The upper factor. Where rounding has made a tiny curvature negative, the ridge grows to cover it."""
    factor, failed = lapack.dpotrf(information)
    ridge = RIDGE
    while failed and ridge < 1:
        ridge *= 10
        factor, failed = lapack.dpotrf(information + ridge * np.eye(len(information)))
    return factor
