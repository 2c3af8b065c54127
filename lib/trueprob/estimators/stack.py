"""A default estimator: a convex blend of complementary models, weighted by their held-out estimates."""

from math import ceil, sqrt
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from numpy.typing import NDArray
from scipy.optimize import nnls
from sklearn.utils import check_random_state
from threadpoolctl import threadpool_limits

from trueprob.estimators.base import BinaryClassifier
from trueprob.estimators.boosting import Boosting
from trueprob.estimators.encoding import Encoded
from trueprob.estimators.forest import Forest
from trueprob.estimators.held_out import fit_with_held_out
from trueprob.estimators.imputed import Imputed
from trueprob.estimators.penalised import RidgeLogistic, SplineLogistic
from trueprob.estimators.wrapper import estimate_with

MOST_TRIED = 24
FOREST_WORK = 20_000_000
"""Trees × rows × columns tried, beyond which the forest gets fewer trees."""


class StackedProbability(BinaryClassifier):
    """The convex blend of a few models that has the least cross-validated Brier score.

    The members are ridge and spline logistic regression, a forest that averages its leaves, and boosting.

    Args:
        random_state: A seed, a `numpy.random.RandomState`, or None for NumPy's global one.
        n_jobs: Threads, as in joblib. None means one. The results do not depend on it.

    Attributes:
        members_: The fitted models, by name.
        weights_: A Series by member's name. The weights are not negative and sum to 1.

    >>> X, y = [["a"]] * 40 + [[None]] * 40, [0, 0, 0, 1] * 10 + [0, 1, 1, 1] * 10
    >>> stack = StackedProbability(random_state=0).fit(X, y)
    >>> stack.predict_proba([["a"], [None]])[:, 1].round().tolist(), stack.weights_.index.tolist()
    ([0.0, 1.0], ['ridge', 'splines', 'forest', 'boosting'])
    """

    def __init__(self, random_state: Any = None, n_jobs: int | None = None) -> None:
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _fit(self, table: Encoded, events: NDArray[np.int64]) -> None:
        members = self._members(*table.values.shape)
        seeds = check_random_state(self.random_state).randint(2**31, size=len(members))
        with threadpool_limits(1):
            fits = Parallel(self.n_jobs, require="sharedmem")(
                delayed(_fit_member)(member, table, events, seed)
                for member, seed in zip(members.values(), seeds, strict=True)
            )
        fitted, estimates = zip(*fits, strict=True)
        self.members_ = dict(zip(members, fitted, strict=True))
        held_out = np.column_stack(estimates)
        self.weights_ = pd.Series(convex_weights(held_out, events), list(members))

    def _estimate(self, table: Encoded) -> NDArray[np.float64]:
        used = self.weights_[self.weights_ > 0]
        with threadpool_limits(1):
            estimates = np.column_stack([estimate_with(self.members_[name], table) for name in used.index])
        return np.clip(estimates @ used.to_numpy(), 0, 1)

    def _members(self, rows: int, width: int) -> dict[str, BinaryClassifier]:
        # Trying all columns, up to a bound on the cost, finds the sharp steps that the other members miss.
        mtry = min(width, MOST_TRIED)
        ntree = int(np.clip(FOREST_WORK // (rows * mtry), 100, 200))
        forest = Forest(ntree, mtry=mtry, nodesize=ceil(0.3 * sqrt(rows)), leaf="mean", n_jobs=self.n_jobs)
        return {
            "ridge": RidgeLogistic(),
            "splines": SplineLogistic(),
            "forest": Imputed(forest),
            "boosting": Boosting(),
        }


def _fit_member(
    member: BinaryClassifier, table: Encoded, events: NDArray[np.int64], seed: int
) -> tuple[Any, NDArray[np.float64]]:
    # OpenMP keeps a limit for each thread; BLAS has one for all.
    with threadpool_limits(1, user_api="openmp"):
        return fit_with_held_out(member, table, events, check_random_state(seed))


def convex_weights(estimates: NDArray[np.float64], events: NDArray[np.int64]) -> NDArray[np.float64]:
    """The weights, not negative and summing to 1, whose blend of the columns has the least squared error."""
    errors = (estimates - events[:, None]) / np.sqrt(len(events))
    # The blend's error is linear in the weights, so a penalty on their sum changes only their scale.
    weights, _ = nnls(np.vstack([errors, np.ones(errors.shape[1])]), np.append(np.zeros(len(events)), 1))
    return np.asarray(weights / weights.sum())
