"""scikit-learn classifiers that behave as the programs used in the two studies do."""

from .c45 import C45Tree, ConfusionFactorTree
from .cart import CartTree
from .forest import Forest
from .logistic import Logistic, StepwiseLogistic
from .tree_ensembles import BaggedTrees, RandomDecisionTrees

__all__ = [
    "BaggedTrees",
    "C45Tree",
    "CartTree",
    "ConfusionFactorTree",
    "Forest",
    "Logistic",
    "RandomDecisionTrees",
    "StepwiseLogistic",
]
