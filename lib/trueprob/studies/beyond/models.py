"""The models that join the thesis's six."""

from trueprob.estimators import (
    Boosting,
    CartTree,
    Forest,
    Recalibrated,
    SplineLogistic,
    StackedProbability,
    StepwiseLogistic,
)
from trueprob.studies.models import MODELS, WITH_BASELINE, Model, Settings
from trueprob.studies.pets.variants import VARIANTS, representative

NODE_SIZES = (1, 10, 50, 250)
LEAF_SIZES = (5, 20, 80, 320)
ZHANGS_FIVE = {"c45": "C4.5", "c44": "C4.4", "cft": "CFT", "rdt": "RDT", "bagging": "BaggingPET"}
"""Zhang's five algorithms. Each runs as the variant that the paper names for mean squared error."""


def forest_name(leaf: str, nodesize: int) -> str:
    """The name of a rung on the ladder of node sizes. The lowest voting rung is the thesis's forest."""
    return "rf" if (leaf, nodesize) == ("vote", 1) else f"rf_{leaf}_{nodesize}"


def tree_name(minbucket: int) -> str:
    return f"tree_leaf_{minbucket}"


def _recalibrated_forest(method: str) -> Recalibrated:
    return Recalibrated(Forest(), method)


def _third_order(dataset: str, truth: str) -> Settings:
    return MODELS["lg_step"].settings(dataset, truth) | {"order": 3}


def _pet(algorithm: str) -> Model:
    variant = VARIANTS[representative(algorithm, "mse")]
    return Model.fixed(variant.estimator, cost=5, **variant.parameters)


BEYOND_MODELS: dict[str, Model] = {
    **{name: MODELS[name] for name in WITH_BASELINE},
    # Out-of-bag estimates leave a forest's answers as they are, and let us tune among these afterwards.
    **{
        forest_name(leaf, nodesize): Model.fixed(Forest, cost=25, leaf=leaf, nodesize=nodesize, oob=True)
        for leaf in ("vote", "mean")
        for nodesize in NODE_SIZES
    },
    "rf_regression": Model.fixed(Forest, cost=25, mode="regression"),
    "rf_laplace": Model.fixed(Forest, cost=25, leaf="laplace"),
    "rf_honest": Model.fixed(Forest, cost=35, leaf="mean", honest=True),
    "rf_platt": Model.fixed(_recalibrated_forest, cost=25, method="platt"),
    "rf_isotonic": Model.fixed(_recalibrated_forest, cost=25, method="isotonic"),
    **{
        tree_name(size): Model.fixed(CartTree, cost=2, minsplit=2 * size, minbucket=size, cp=-1)
        for size in LEAF_SIZES
    },
    **{name: _pet(algorithm) for name, algorithm in ZHANGS_FIVE.items()},
    "lg_step_3": Model(StepwiseLogistic, _third_order, cost=50),
    "splines": Model(SplineLogistic, cost=10),
    "boosting": Model(Boosting, cost=40),
    "stack": Model(StackedProbability, cost=80),
}
