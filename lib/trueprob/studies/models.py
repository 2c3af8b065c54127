"""The thesis's models and truths by name, and the earlier address of the registry of models."""

from trueprob.experiments.models import MODELS, Model

__all__ = ["MODELS", "THESIS_MODELS", "THESIS_TRUTHS", "WITH_BASELINE", "Model"]

THESIS_MODELS = ("lg", "lg_step", "tree", "adj_tree", "rf", "adj_rf")
WITH_BASELINE = (*THESIS_MODELS, "constant")
THESIS_TRUTHS = ("lgm", "tm")
