"""Penalised logistic regression, with and without splines."""

from typing import ClassVar

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from trueprob.estimators.base import BinaryClassifier
from trueprob.estimators.encoding import Encoded
from trueprob.estimators.glm.additive import Basis
from trueprob.estimators.glm.penalised import fit_penalised
from trueprob.estimators.imputed import Imputation


class RidgeLogistic(BinaryClassifier):
    """Logistic regression with a ridge penalty on each predictor, learned from the marginal likelihood.

    Missing values are filled as `Imputed` fills them. Levels with one training row or none share one effect.

    Attributes:
        held_out_: Each training row's approximate leave-one-out probability.
        converged_: Whether the coefficients and penalties settled.
    """

    _curves: ClassVar[bool] = False

    def _fit(self, table: Encoded, events: NDArray[np.int64]) -> None:
        self._only_outcome = float(events[0]) if events.min() == events.max() else None
        if self._only_outcome is not None:
            self.held_out_, self.converged_ = events.astype(np.float64), True
            return
        self._imputation = Imputation.learn(table)
        complete = self._imputation.apply(table)
        self._basis = Basis(complete, curves=self._curves)
        self._fitted = fit_penalised(self._basis, self._basis.matrix(complete), events)
        self.held_out_, self.converged_ = self._fitted.held_out, self._fitted.converged

    def _estimate(self, table: Encoded) -> NDArray[np.float64]:
        if self._only_outcome is not None:
            return np.full(len(table), self._only_outcome)
        return expit(self._basis.matrix(self._imputation.apply(table)).times(self._fitted.coefficients))


class SplineLogistic(RidgeLogistic):
    """`RidgeLogistic` with a penalised cubic spline added to the line of each number: an additive model.

    A heavy penalty leaves the straight line. There are no interactions.
    """

    _curves = True
