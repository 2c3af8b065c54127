"""Platt's calibration curve, on the logit scale."""

from typing import Self

import numpy as np
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression

from trueprob.estimators.encoding import Events, Floats

MARGIN_RANGE = (1e-6, 1e-3)
DATA_OVER_PENALTY = 1e6
"""Weights this heavy make the default penalty negligible. Its own parameter is renamed in scikit-learn 1.10."""


class PlattCurve:
    """expit(intercept_ + slope_ * logit(estimate)), with a slope that is not negative.

    scikit-learn's sigmoid calibration takes the probability itself, so it would bend estimates that are right.
    """

    def fit(
        self,
        estimate: Floats,
        events: Events,
        weights: Floats | None = None,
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
            line = LogisticRegression(tol=1e-8).fit(
                np.tile(log_odds, 2)[:, None],
                np.repeat([1, 0], len(events)),
                np.append(targets, 1 - targets) * np.tile(weights, 2) * DATA_OVER_PENALTY,
            )
            if line.coef_.item() > 0:
                self.intercept_, self.slope_ = line.intercept_.item(), line.coef_.item()
        return self

    def predict(self, estimate: Floats) -> Floats:
        return np.asarray(expit(self.intercept_ + self.slope_ * self._logit(estimate)))

    def _logit(self, estimate: Floats) -> Floats:
        return np.asarray(logit(np.clip(estimate, self._margin, 1 - self._margin)))
