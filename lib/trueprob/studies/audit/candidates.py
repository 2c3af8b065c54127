"""The models that an audit compares. Whatever they impute, tune or choose, they do within `fit`."""

from collections.abc import Callable, Iterator
from math import ceil, isqrt
from typing import Any

import numpy as np
from numpy.typing import NDArray

from trueprob.estimators import Boosting, CartTree, Forest, Imputed, Logistic, StackedProbability
from trueprob.estimators.base import BinaryClassifier
from trueprob.estimators.class_share import ClassShare
from trueprob.estimators.encoding import Encoded
from trueprob.estimators.wrapper import stratified_folds
from trueprob.studies.pets import recommendation
from trueprob.studies.pets.variants import build_representative

VERSION = 1
"""Raise it when any candidate's numbers change."""
TREE_DEPTHS = (1, 2, 4, 8)
TUNING_FOLDS = 3
SEPARABILITY_ROWS = 1000
AVERAGED_TREES = 200
FEWEST_GAPS = 10


def sample_rows(events: NDArray[np.int64], most: int, random: np.random.Generator) -> NDArray[np.intp]:
    """About `most` rows with the classes in proportion, but with 1 in 100 of each if there are so many."""
    if len(events) <= most:
        return np.arange(len(events))
    rarer, other = sorted((random.permutation(np.flatnonzero(events == label)) for label in (0, 1)), key=len)
    rarer = rarer[: max(round(most * len(rarer) / len(events)), most // 100)]
    return np.sort(np.concatenate([rarer, other[: most - len(rarer)]]))


class TunedTree(BinaryClassifier):
    """An unpruned CART tree with at least √n rows a leaf, at the depth with the best held-out Brier score."""

    def __init__(self, random_state: int | None = None) -> None:
        self.random_state = random_state

    def _fit(self, table: Encoded, events: NDArray[np.int64]) -> None:
        leaf = isqrt(len(events))
        trees = [CartTree(2 * leaf, leaf, depth, cp=-1) for depth in TREE_DEPTHS]
        errors = np.zeros(len(trees))
        for training, held in stratified_folds(events, TUNING_FOLDS, self.random_state):
            inside, outside = table.take(training), table.take(held)
            for place, tree in enumerate(trees):
                estimate = tree.fit(inside, events[training]).predict_proba(outside)[:, 1]
                errors[place] += np.square(estimate - events[held]).sum()
        self.tree_ = trees[errors.argmin()].fit(table, events)

    def _estimate(self, table: Encoded) -> NDArray[np.float64]:
        return self.tree_.predict_proba(table)[:, 1]


class ZhangTree(BinaryClassifier):
    """The ensemble that Zhang et al. advise for squared error, given the training rows' separability."""

    def __init__(self, random_state: int | None = None) -> None:
        self.random_state = random_state

    def _fit(self, table: Encoded, events: NDArray[np.int64]) -> None:
        rows = sample_rows(events, SEPARABILITY_ROWS, np.random.default_rng(self.random_state))
        # Simulated outcomes can have too few events for an estimate, which then counts as low.
        self.separability_ = np.nan
        if np.bincount(events[rows], minlength=2).min() >= recommendation.FOLDS:
            self.separability_ = recommendation.estimate_separability(
                table.take(rows), events[rows], self.random_state
            )
        algorithm = recommendation.choose_algorithm(
            self.separability_, bool(table.level_counts.any()), "mse", True
        )
        self.trees_ = build_representative(algorithm, "mse", self.random_state).fit(table, events)

    def _estimate(self, table: Encoded) -> NDArray[np.float64]:
        return self.trees_.predict_proba(table)[:, 1]


def imputed(estimator: Any) -> Imputed:
    return Imputed(estimator, FEWEST_GAPS)


def _averaging_forest(rows: int, seed: int) -> Imputed:
    return imputed(Forest(AVERAGED_TREES, nodesize=ceil(rows**0.5), leaf="mean", random_state=seed))


CANDIDATES: dict[str, Callable[[int, int], Any]] = {
    "logistic": lambda rows, seed: imputed(Logistic()),
    "tuned_tree": lambda rows, seed: TunedTree(seed),
    "zhang_tree": lambda rows, seed: ZhangTree(seed),
    "voting_forest": lambda rows, seed: imputed(Forest(random_state=seed)),
    "averaging_forest": _averaging_forest,
    "boosting": lambda rows, seed: Boosting(random_state=seed),
    "stack": lambda rows, seed: StackedProbability(random_state=seed),
}
"""From the simplest to the least simple. Each is built from the number of training rows and a seed."""
BASELINE = "constant"
MODELS = CANDIDATES | {BASELINE: lambda rows, seed: ClassShare()}


def fit_all(table: Encoded, events: NDArray[np.int64], seed_of: Callable[[str], int]) -> Iterator[Any]:
    """Each of MODELS in turn, fitted. The stack fits `Boosting` to the same rows, so that fit serves twice."""

    def fit(name: str) -> Any:
        return MODELS[name](len(table), seed_of(name)).fit(table, events)

    stack = fit("stack")
    shared = {"stack": stack, "boosting": stack.members_["boosting"]}
    return (shared[name] if name in shared else fit(name) for name in MODELS)
