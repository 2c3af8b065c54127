"""Figures of Zhang et al.'s learning-curve study."""

from trueprob.report.pets.concepts import choice_figure, separability_figure, trees_figure
from trueprob.report.pets.learning import HEADINGS, curves_figure, differences_figure
from trueprob.report.pets.reliability import reliability_figure

__all__ = [
    "HEADINGS",
    "choice_figure",
    "curves_figure",
    "differences_figure",
    "reliability_figure",
    "separability_figure",
    "trees_figure",
]
