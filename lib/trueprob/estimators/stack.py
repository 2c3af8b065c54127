"""A default estimator: a convex blend of complementary models, weighted by their held-out estimates."""

from math import ceil, sqrt
from typing import Any

import numpy as np
import pandas as pd
from joblib import effective_n_jobs
from numpy.typing import NDArray
from scipy.optimize import nnls
from sklearn.utils import check_random_state
from threadpoolctl import threadpool_limits

from .base import BinaryClassifier
from .boosting import Boosting
from .encoding import Encoded
from .forest import Forest
from .held_out import fit_with_held_out
from .imputed import Imputed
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
        random = check_random_state(self.random_state)
        with threadpool_limits(effective_n_jobs(self.n_jobs)):
            fits = {
                name: fit_with_held_out(member, table, events, random)
                for name, member in self._members(table).items()
            }
        self.members_ = {name: fitted for name, (fitted, _) in fits.items()}
        held_out = np.column_stack([estimate for _, estimate in fits.values()])
        self.weights_ = pd.Series(convex_weights(held_out, events), list(fits))

    def _estimate(self, table: Encoded) -> NDArray[np.float64]:
        used = self.weights_[self.weights_ > 0]
        with threadpool_limits(effective_n_jobs(self.n_jobs)):
            estimates = np.column_stack([estimate_with(self.members_[name], table) for name in used.index])
        return np.clip(estimates @ used.to_numpy(), 0, 1)

    def _members(self, table: Encoded) -> dict[str, BinaryClassifier]:
        rows, width = table.values.shape
        forest = Forest(
            200, mtry=ceil(2 * width / 3), nodesize=ceil(sqrt(rows) / 4), leaf="mean", n_jobs=self.n_jobs
        )
        return {
            "ridge": RidgeLogistic(),
            "splines": SplineLogistic(),
            "forest": Imputed(forest),
            "boosting": Boosting(),
        }


def convex_weights(estimates: NDArray[np.float64], events: NDArray[np.int64]) -> NDArray[np.float64]:
    """The weights, not negative and summing to 1, whose blend of the columns has the least squared error."""
    errors = (estimates - events[:, None]) / np.sqrt(len(events))
    # The blend's error is linear in the weights, so a penalty on their sum changes only their scale.
    weights, _ = nnls(np.vstack([errors, np.ones(errors.shape[1])]), np.append(np.zeros(len(events)), 1))
    return np.asarray(weights / weights.sum())
