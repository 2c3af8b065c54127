"""The earlier address of the registry of truths."""

from trueprob.experiments.truths import TRUTHS, Truth

__all__ = ["TRUTHS", "Truth"]
