"""scikit-learn classifiers that behave as the programs used in the two studies do."""

from .logistic import Logistic, StepwiseLogistic

__all__ = ["Logistic", "StepwiseLogistic"]
