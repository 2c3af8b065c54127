"""The usual ways to put an interval on a row's probability, as rivals of `WithIntervals`."""

import numpy as np
from scipy.optimize import isotonic_regression
from scipy.special import expit, ndtri

from trueprob.estimators import Imputed, Logistic, StackedProbability
from trueprob.estimators.base import BinaryClassifier
from trueprob.estimators.encoding import Encoded, Events, Floats
from trueprob.estimators.imputed import Imputation
from trueprob.estimators.sampling import stratified_folds
from trueprob.estimators.wrapper import estimate_with


class WaldLogistic(BinaryClassifier):
    """Logistic regression, with the normal interval of its log odds. Missing values are filled as by `Imputed`."""

    def __init__(self, fewest_gaps: int = 1) -> None:
        self.fewest_gaps = fewest_gaps

    def predict_interval(self, X: object, level: float = 0.9) -> Floats:
        design = self._design(self._encode(X, fitting=False))
        errors = np.linalg.norm(design @ self._root_covariance, axis=1)
        log_odds = design @ self.model_.coefficients_.dropna().to_numpy()
        return expit(log_odds[:, None] + np.outer(errors, [-1, 1]) * ndtri((1 + level) / 2))

    def _fit(self, table: Encoded, events: Events) -> None:
        self._imputation = Imputation(table, self.fewest_gaps)
        self.model_ = Logistic().fit(self._imputation.apply(table), events)
        self.converged_, self.separated_ = self.model_.converged_, self.model_.separated_
        fitted = self._estimate(table)
        spread = np.sqrt(np.maximum(fitted * (1 - fitted), np.finfo(float).eps))
        self._root_covariance = np.linalg.inv(np.linalg.qr(self._design(table) * spread[:, None], mode="r"))

    def _estimate(self, table: Encoded) -> Floats:
        return estimate_with(self.model_, self._imputation.apply(table))

    def _design(self, table: Encoded) -> Floats:
        return self.model_.design_matrix(self._imputation.apply(table)).to_numpy()


class BootstrapLogistic(BinaryClassifier):
    """Logistic regression, with the percentile interval of its refits. Of 39, the 2nd and 38th hold 90%."""

    def __init__(self, fewest_gaps: int = 1, refits: int = 39, random_state: int | None = None) -> None:
        self.fewest_gaps = fewest_gaps
        self.refits = refits
        self.random_state = random_state

    def predict_interval(self, X: object, level: float = 0.9) -> Floats:
        table = self._encode(X, fitting=False)
        refitted = [estimate_with(refit, table) for refit in self.refits_]
        return np.quantile(refitted, [(1 - level) / 2, (1 + level) / 2], axis=0, method="weibull").T

    def _fit(self, table: Encoded, events: Events) -> None:
        samples = np.random.default_rng(self.random_state).integers(
            len(table), size=(self.refits, len(table))
        )
        self.model_, *self.refits_ = (
            Imputed(Logistic(), self.fewest_gaps).fit(table.take(rows), events[rows])
            for rows in (np.arange(len(table)), *samples)
        )
        self.converged_ = all(refit.converged_ for refit in self.refits_)
        self.separated_ = any(refit.separated_ for refit in self.refits_)

    def _estimate(self, table: Encoded) -> Floats:
        return estimate_with(self.model_, table)


class VennAbersStack(BinaryClassifier):
    """The inductive Venn-Abers pair, from a stack fitted to two thirds of the rows. The rest calibrate it.

    The pair has no level, and is not meant to hold the true probability. The estimate is high / (1 − low + high).
    """

    def __init__(self, random_state: int | None = None) -> None:
        self.random_state = random_state

    def predict_interval(self, X: object, level: float = 0.9) -> Floats:
        scores = estimate_with(self.model_, self._encode(X, fitting=False))
        # Only a score's place among the calibration scores matters.
        places = sum(np.searchsorted(np.sort(self._scores), scores, side) for side in ("left", "right"))
        _, first, alike = np.unique(places, return_index=True, return_inverse=True)
        return np.array([venn_abers(self._scores, self._outcomes, score) for score in scores[first]])[alike]

    def _fit(self, table: Encoded, events: Events) -> None:
        training, held = stratified_folds(events, 3, self.random_state)[0]
        self.model_ = StackedProbability(self.random_state).fit(table.take(training), events[training])
        self._scores, self._outcomes = estimate_with(self.model_, table.take(held)), events[held]

    def _estimate(self, table: Encoded) -> Floats:
        low, high = self.predict_interval(table).T
        return high / (1 - low + high)


def venn_abers(scores: Floats, events: Events, score: float) -> list[float]:
    """The isotonic fit at a new row's score, once the row has joined the others as a non-event, and as an event.

    >>> venn_abers(np.array([0.1, 0.35, 0.4, 0.8]), np.array([0, 0, 1, 1]), 0.2)
    [0.0, 0.5]
    """
    _, places, counts = np.unique(np.append(scores, score), return_inverse=True, return_counts=True)
    shares = (np.bincount(places, np.append(events, outcome)) / counts for outcome in (0, 1))
    return [float(isotonic_regression(one, weights=counts).x[places[-1]]) for one in shares]
