"""A default estimator: a convex blend of complementary models, weighted by their held-out estimates."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.optimize import nnls

from .base import BinaryClassifier
from .boosting import Boosting
from .encoding import Encoded
from .penalised import RidgeLogistic, SplineLogistic
from .wrapper import estimate_with


class StackedProbability(BinaryClassifier):
    """The convex blend of a few models that has the least cross-validated Brier score.

    Attributes:
        members_: The fitted models, by name.
        weights_: A Series by member's name. The weights are not negative and sum to 1.
    """

    def __init__(self, random_state: Any = None, n_jobs: int | None = None) -> None:
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _fit(self, table: Encoded, events: NDArray[np.int64]) -> None:
        members: dict[str, Any] = {
            "ridge": RidgeLogistic(),
            "splines": SplineLogistic(),
            "boosting": Boosting(self.random_state),
        }
        self.members_ = {name: member.fit(table, events) for name, member in members.items()}
        held_out = np.column_stack([member.held_out_ for member in self.members_.values()])
        self.weights_ = pd.Series(convex_weights(held_out, events), list(members))

    def _estimate(self, table: Encoded) -> NDArray[np.float64]:
        used = self.weights_[self.weights_ > 0]
        blend = sum(weight * estimate_with(self.members_[name], table) for name, weight in used.items())
        return np.clip(blend, 0, 1)


def convex_weights(estimates: NDArray[np.float64], events: NDArray[np.int64]) -> NDArray[np.float64]:
    """The weights, not negative and summing to 1, whose blend of the columns has the least squared error."""
    errors = (estimates - events[:, None]) / np.sqrt(len(events))
    # The blend's error is linear in the weights, so a penalty on their sum changes only their scale.
    weights, _ = nnls(np.vstack([errors, np.ones(errors.shape[1])]), np.append(np.zeros(len(events)), 1))
    return np.asarray(weights / weights.sum())
