"""Platt's and isotonic recalibration of any classifier's probabilities."""

import warnings
from dataclasses import replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit
from sklearn.isotonic import IsotonicRegression
from sklearn.linear_model import LogisticRegression
from sklearn.utils import Tags, check_random_state, get_tags

from trueprob.estimators.encoding import Encoded
from trueprob.estimators.held_out import fit_with_held_out
from trueprob.estimators.imputed import Imputed
from trueprob.estimators.sampling import PLAIN, Sampling
from trueprob.estimators.wrapper import Wrapper, estimate_with, require_classifier, takes

MARGIN_RANGE = (1e-6, 1e-3)


class Recalibrated(Wrapper):
    """Fits a copy of `estimator` to all rows, and a rising curve from its held-out estimates to the outcomes.

    Weights go to the curve, and to the estimator if it takes them. With groups, whole subjects are held out.

    Args:
        estimator: A classifier. Its out-of-bag or other held-out estimates are used if it has them, and
            five-fold cross-validation otherwise.
        method: "platt", a straight line on the logit scale, or "isotonic".
        random_state: Seeds the folds, and the estimator unless that has a seed.

    Attributes:
        estimator_: The fitted copy.
        calibrator_: The curve; its `predict` takes the copy's probabilities.
    """

    def __init__(self, estimator: Any, method: str = "platt", random_state: Any = None) -> None:
        self.estimator = estimator
        self.method = method
        self.random_state = random_state

    def _fit(self, table: Encoded, events: NDArray[np.int64], sampling: Sampling = PLAIN) -> None:
        if self.method not in ("platt", "isotonic"):
            raise ValueError(f"method must be 'platt' or 'isotonic', not {self.method!r}.")
        random = check_random_state(self.random_state)
        self.estimator_, held_out = fit_with_held_out(
            self.estimator, table, events, random, self._for_estimator(sampling)
        )
        curve = PlattCurve() if self.method == "platt" else IsotonicRegression(out_of_bounds="clip")
        self.calibrator_ = curve.fit(held_out, events, sampling.weights)

    def _for_estimator(self, sampling: Sampling) -> Sampling:
        require_classifier(self.estimator)
        inner = self.estimator.estimator if isinstance(self.estimator, Imputed) else self.estimator
        if sampling.weights is None or takes(inner, "sample_weight"):
            return sampling
        message = f"{type(inner).__name__} takes no sample_weight, so only the calibration curve is weighted."
        warnings.warn(message, stacklevel=2)
        return replace(sampling, weights=None)

    def _estimate(self, table: Encoded) -> NDArray[np.float64]:
        return np.clip(self.calibrator_.predict(estimate_with(self.estimator_, table)), 0, 1)

    def __sklearn_tags__(self) -> Tags:
        require_classifier(self.estimator)
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = get_tags(self.estimator).input_tags.allow_nan
        return tags


class PlattCurve:
    """expit(intercept_ + slope_ * logit(estimate)), with a slope that is not negative.

    scikit-learn's sigmoid calibration takes the probability itself, so it would bend estimates that are right.
    """

    def fit(
        self,
        estimate: NDArray[np.float64],
        events: NDArray[np.int64],
        weights: NDArray[np.float64] | None = None,
    ) -> Self:
        weights = np.ones(len(events)) if weights is None else weights
        # An estimate of 0 or 1 goes just beyond the others: farther out, a few such rows would set the slope.
        gaps = np.minimum(estimate, 1 - estimate)
        self._margin = np.clip(gaps[gaps > 0].min(initial=1) / 2, *MARGIN_RANGE)
        self.intercept_, self.slope_ = float(logit(np.average(events, weights=weights))), 0.0
        log_odds = self._logit(estimate)
        if np.ptp(events) and np.ptp(log_odds):
            # Platt's softened outcomes keep the slope finite under separation. Each row enters as both classes.
            counts = np.bincount(events, weights)
            targets = np.where(events, counts[1] + 1, 1) / (counts[events] + 2)
            line = LogisticRegression(C=1e6, tol=1e-8).fit(
                np.tile(log_odds, 2)[:, None],
                np.repeat([1, 0], len(events)),
                np.append(targets, 1 - targets) * np.tile(weights, 2),
            )
            if line.coef_.item() > 0:
                self.intercept_, self.slope_ = line.intercept_.item(), line.coef_.item()
        return self

    def predict(self, estimate: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.asarray(expit(self.intercept_ + self.slope_ * self._logit(estimate)))

    def _logit(self, estimate: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.asarray(logit(np.clip(estimate, self._margin, 1 - self._margin)))
