"""The thesis's six models, and a constant as their baseline."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, Self

from sklearn.base import BaseEstimator

from trueprob.errors import InputError
from trueprob.estimators import CartTree, Forest, Logistic, StepwiseLogistic
from trueprob.estimators.class_share import ClassShare
from trueprob.studies.published import printed_as, published

Settings = dict[str, Any]
_HMEQ_IMPUTED = ("MORTDUE", "VALUE", "YOJ", "DEROG", "DELINQ", "CLAGE", "NINQ", "CLNO", "DEBTINC")


def _defaults(dataset: str, truth: str) -> Settings:
    return {}


def _same_everywhere(settings: Settings, dataset: str, truth: str) -> Settings:
    return settings


@dataclass(frozen=True)
class Model:
    """An estimator, and its settings for a (data set, truth). Raise `version` when its numbers change."""

    estimator: Callable[..., Any]
    settings: Callable[[str, str], Settings] = _defaults
    version: int = 1
    cost: float = 1.0

    @classmethod
    def fixed(
        cls, estimator: Callable[..., Any], *, cost: float = 1.0, version: int = 1, **settings: Any
    ) -> Self:
        """A model with the same settings in every scenario. They are part of its key, so they must be JSON values."""
        return cls(estimator, partial(_same_everywhere, settings), version, cost)

    def build(self, settings: Settings, random_state: int) -> Any:
        """An unfitted estimator, seeded if it is a random one or holds one."""
        estimator = self.estimator(**settings)
        if hasattr(estimator, "random_state"):
            estimator.random_state = random_state
        elif isinstance(estimator, BaseEstimator):
            inner = [path for path in estimator.get_params() if path.endswith("__random_state")]
            estimator.set_params(**dict.fromkeys(inner, random_state))
        return estimator


def _product_terms(dataset: str, truth: str) -> Settings:
    # The thesis keeps HMEQ's missing-value indicators out of the products.
    left_out = tuple(f"MISS_{column}" for column in _HMEQ_IMPUTED) if dataset == "hmeq" else ()
    return {"interactions": True, "no_products": left_out}


@cache
def _printed_settings(names: tuple[str, ...], dataset: str, truth: str) -> Settings:
    printed = published("thesis_hyperparameters").set_index(["dataset", "truth"])
    if (printed_as(dataset), truth) not in printed.index:
        raise InputError(
            f"The thesis prints no tuned settings for {dataset!r}; leave out the adjusted models, or register "
            "one with settings of your own."
        )
    return {name: int(printed.loc[(printed_as(dataset), truth), name]) for name in names}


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
