"""The thesis's six models, and a constant as their baseline."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

from trueprob.estimators import CartTree, Forest, Logistic, StepwiseLogistic
from trueprob.estimators.class_share import ClassShare
from trueprob.studies.published import printed_as, published

Settings = dict[str, Any]
_HMEQ_IMPUTED = ("MORTDUE", "VALUE", "YOJ", "DEROG", "DELINQ", "CLAGE", "NINQ", "CLNO", "DEBTINC")


def _defaults(dataset: str, truth: str) -> Settings:
    return {}


@dataclass(frozen=True)
class Model:
    """An estimator, and its settings for a (data set, truth). Raise `version` when its numbers change."""

    estimator: Callable[..., Any]
    settings: Callable[[str, str], Settings] = _defaults
    version: int = 1
    cost: float = 1.0

    def build(self, settings: Settings, random_state: int) -> Any:
        """An unfitted estimator, seeded if it is a random one."""
        estimator = self.estimator(**settings)
        if hasattr(estimator, "random_state"):
            estimator.random_state = random_state
        return estimator


def _product_terms(dataset: str, truth: str) -> Settings:
    # The thesis keeps HMEQ's missing-value indicators out of the products.
    left_out = tuple(f"MISS_{column}" for column in _HMEQ_IMPUTED) if dataset == "hmeq" else ()
    return {"interactions": True, "no_products": left_out}


@cache
def _printed_settings(names: tuple[str, ...], dataset: str, truth: str) -> Settings:
    row = published("thesis_hyperparameters").set_index(["dataset", "truth"]).loc[printed_as(dataset), truth]
    return {name: int(row[name]) for name in names}


def _printed_tree_at_depth_10(dataset: str, truth: str) -> Settings:
    """A test of whether the depth printed for Iowa is the one that was run."""
    return _printed_settings(("minsplit", "cp"), dataset, truth) | {"maxdepth": 10}


MODELS = {
    "lg": Model(Logistic),
    "lg_step": Model(StepwiseLogistic, _product_terms, cost=10),
    "tree": Model(CartTree),
    "adj_tree": Model(CartTree, partial(_printed_settings, ("minsplit", "maxdepth", "cp"))),
    "rf": Model(Forest, cost=20),
    "adj_rf": Model(Forest, partial(_printed_settings, ("ntree", "nodesize", "mtry")), cost=30),
    "constant": Model(ClassShare, cost=0.2),
    "adj_tree_depth_10": Model(CartTree, _printed_tree_at_depth_10),
}
THESIS_MODELS = ("lg", "lg_step", "tree", "adj_tree", "rf", "adj_rf")
WITH_BASELINE = (*THESIS_MODELS, "constant")
THESIS_TRUTHS = ("lgm", "tm")
