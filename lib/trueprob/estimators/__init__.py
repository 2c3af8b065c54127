"""scikit-learn classifiers that behave as the programs used in the two studies do."""

from .forest import Forest
from .logistic import Logistic, StepwiseLogistic

__all__ = ["Forest", "Logistic", "StepwiseLogistic"]
