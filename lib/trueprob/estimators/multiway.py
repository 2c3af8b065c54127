"""The parts from which the probability estimation trees are composed.

| Estimator | Growth | Cutting back | Leaves that a row hears | Trees averaged |
|---|---|---|---|---|
| `C45Tree` | gain ratio | optional | its own | one |
| `ConfusionFactorTree` | gain ratio | optional | all | one |
| `BaggedTrees` | gain ratio, on bootstrap samples | none | its own | many |
| `RandomDecisionTrees` | random | none | its own | many |
"""

import warnings
from abc import abstractmethod
from typing import Any

import numpy as np

from trueprob.estimators.base import BinaryClassifier, check_choice
from trueprob.estimators.encoding import Encoded
from trueprob.estimators.kernels.multiway.gain import SMALLEST_GAP
from trueprob.estimators.kernels.multiway.growth import grow_by_gain
from trueprob.estimators.kernels.multiway.leaves import from_own_leaf, leaf_estimates
from trueprob.estimators.kernels.multiway.nodes import Floats, Integers, Nodes, reachable, weighted_cases
from trueprob.estimators.kernels.multiway.pruning import collapse_tree, prune_tree
from trueprob.estimators.kernels.multiway.ranks import Ranked, empty_tally, rank_columns

CHOICES: dict[str, tuple[Any, ...]] = {
    **dict.fromkeys(("prune", "collapse", "laplace", "like_j48"), (False, True)),
    "empty_leaf": ("c45", "parent"),
    "missing": ("expected", "match"),
    "depth": ("full", "half"),
    "threshold": ("uniform", "row"),
}


class MultiwayTrees(BinaryClassifier):
    """Averages one or more trees, kept in `trees_`.

    A tree holds only its tests and class weights. Parameters that concern the leaves are read when
    predicting, so `set_params` can change them without a new fit.
    """

    # For a subclass that lacks these parameters.
    laplace: bool = False
    empty_leaf: str = "parent"
    like_j48: bool = False

    @abstractmethod
    def _grow(self, table: Encoded, events: Integers) -> list[Nodes]:
        """The trees, cut back if they are to be."""

    def _ask(self, tree: Nodes, estimates: Floats, values: Floats) -> Floats:
        """Each row's probability from one tree, given what its leaves say."""
        return from_own_leaf(tree, estimates, values)

    def _check_parameters(self) -> None:
        for name, valid in CHOICES.items():
            if hasattr(self, name):
                check_choice(name, getattr(self, name), valid)

    def _fit(self, table: Encoded, events: Integers) -> None:
        self._check_parameters()
        self.trees_ = self._grow(table, events)

    def _estimate(self, table: Encoded) -> Floats:
        self._check_parameters()
        values, total = np.require(table.values, requirements=["C", "W"]), np.zeros(len(table))
        for tree in self.trees_:
            estimates = leaf_estimates(tree, self.laplace, self.like_j48 or self.empty_leaf == "parent")
            total += self._ask(tree, estimates, values)
        # The fractions of a row with missing values can add up to a hair over 1.
        return np.minimum(total / len(self.trees_), 1.0)


class GainRatioGrower:
    """Grows C4.5's trees on one table, which it sorts once for all of them."""

    def __init__(self, table: Encoded, events: Integers) -> None:
        self._events = events
        self._table = rank_columns(table.values, table.level_counts)
        self._tally = empty_tally(self._table)
        many_valued = self._table.level_counts >= 0.3 * len(events)
        self._averaged = ~many_valued | many_valued.all()
        _warn_of_tiny_units(table, self._table)

    def grow(
        self, repeats: Integers | None = None, *, collapse: bool, prune: bool, like_j48: bool = False
    ) -> Nodes:
        """One tree, in which each row counts `repeats` times (once by default)."""
        cases = weighted_cases(self._events, np.ones(len(self._events)) if repeats is None else repeats)
        tree = grow_by_gain(self._table, self._tally, cases, self._averaged, like_j48)
        if collapse:
            collapse_tree(tree)
        if prune:
            prune_tree(tree, self._table.columns, cases, like_j48)
        return reachable(tree).copy()


def _warn_of_tiny_units(table: Encoded, ranked: Ranked) -> None:
    """Name the columns of which most distinct values lie in one run that C4.5 cannot cut."""
    with np.errstate(over="ignore"):
        steps = np.diff(ranked.distinct)
    close = (steps > 0) & (steps <= SMALLEST_GAP)
    for position in np.unique(ranked.starts.searchsorted(np.flatnonzero(close), side="right") - 1):
        gaps = close[ranked.starts[position] + 1 : ranked.starts[position + 1] - 1]  # Rank 0 is no value.
        longest = np.bincount(np.cumsum(~gaps)[gaps], minlength=1).max()
        if 2 * longest > len(gaps):
            warnings.warn(
                f"C4.5 never cuts between values within {SMALLEST_GAP:g} of each other, as most of those of "
                f"column {table.columns[position].name!r} are; multiply it by a large number.",
                stacklevel=2,
            )
