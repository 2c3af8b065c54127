"""scikit-learn classifiers: those of the two studies, which behave as their programs do, and our own."""

from trueprob.estimators.boosting import Boosting
from trueprob.estimators.c45 import C45Tree, ConfusionFactorTree
from trueprob.estimators.cart import CartTree
from trueprob.estimators.forest import Forest
from trueprob.estimators.imputed import Imputed
from trueprob.estimators.logistic import Logistic, StepwiseLogistic
from trueprob.estimators.penalised import RidgeLogistic, SplineLogistic
from trueprob.estimators.recalibrated import Recalibrated
from trueprob.estimators.stack import StackedProbability
from trueprob.estimators.subjects import RepeatedSubjectsWarning
from trueprob.estimators.tree_ensembles import BaggedTrees, RandomDecisionTrees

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
    "RepeatedSubjectsWarning",
    "RidgeLogistic",
    "SplineLogistic",
    "StackedProbability",
    "StepwiseLogistic",
]
