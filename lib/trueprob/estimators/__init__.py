"""scikit-learn classifiers: those of the two studies, which behave as their programs do, and our own."""

from .boosting import Boosting
from .c45 import C45Tree, ConfusionFactorTree
from .cart import CartTree
from .forest import Forest
from .imputed import Imputed
from .logistic import Logistic, StepwiseLogistic
from .penalised import RidgeLogistic, SplineLogistic
from .recalibrated import Recalibrated
from .stack import StackedProbability
from .tree_ensembles import BaggedTrees, RandomDecisionTrees

__all__ = [
    "BaggedTrees",
    "Boosting",
    "C45Tree",
    "CartTree",
    "ConfusionFactorTree",
    "Forest",
    "Imputed",
    "Logistic",
    "RandomDecisionTrees",
    "Recalibrated",
    "RidgeLogistic",
    "SplineLogistic",
    "StackedProbability",
    "StepwiseLogistic",
]
