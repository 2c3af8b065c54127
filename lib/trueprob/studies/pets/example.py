"""A made-up table that is small enough to follow each algorithm by hand."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from trueprob.estimators import ConfusionFactorTree
from trueprob.estimators.multiway import MultiwayTrees
from trueprob.studies.pets.variants import ALGORITHMS, build_representative
from trueprob.studies.study import DEFAULT_SEED

# For each kind of home, whether the borrower defaulted, at ages 20, 25, ...
_DEFAULTS = {"owns": "0011010010", "rents": "1111110100"}
ROWS = pd.DataFrame(
    [
        (home, 20 + 5 * step, int(y))
        for home, outcomes in _DEFAULTS.items()
        for step, y in enumerate(outcomes)
    ],
    columns=["home", "age", "y"],
)


def fit_example(seed: int = DEFAULT_SEED) -> dict[str, MultiwayTrees]:
    """Each algorithm's representative for AUC."""
    X, y = ROWS[["home", "age"]], ROWS["y"]
    return {name: build_representative(name, "auc", seed).fit(X, y) for name in ALGORITHMS}


def estimates_by_age(models: dict[str, MultiwayTrees]) -> pd.DataFrame:
    """Each model's estimate on a fine grid, indexed by home and age."""
    grid = pd.MultiIndex.from_product([list(_DEFAULTS), np.linspace(18, 67, 491)], names=["home", "age"])
    rows = grid.to_frame(index=False)
    return pd.DataFrame({name: model.predict_proba(rows)[:, 1] for name, model in models.items()}, grid)


def branch_labels(model: MultiwayTrees, node: np.void) -> list[str]:
    """What leads down each branch of an inner node."""
    column = model.columns_[node["column"]]
    if column.levels:
        return list(column.levels)
    return [f"{column.name} {sign} {node['threshold']:.3g}" for sign in "≤>"]


def confusion_sum(model: ConfusionFactorTree, home: str, age: float) -> pd.DataFrame:
    """The terms of one row's estimate under Laplace's correction, leaf by leaf."""
    (tree,) = model.trees_

    def leaves(node: np.void, path: list[str], failed: int) -> Iterator[tuple[str, float, int]]:
        if not node["branches"]:
            yield ", ".join(path), (node["events"] + 1) / (node["events"] + node["others"] + 2), failed
            return
        labels = branch_labels(model, node)
        taken = labels.index(home) if home in labels else int(age > node["threshold"])
        for branch, label in enumerate(labels):
            yield from leaves(tree[node["first_child"] + branch], [*path, label], failed + (branch != taken))

    terms = pd.DataFrame(leaves(tree[0], [], 0), columns=["leaf", "estimate", "failed"])
    return terms.assign(weight=model.confusion ** terms["failed"])
