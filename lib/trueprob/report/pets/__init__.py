"""Figures of Zhang et al.'s learning-curve study."""

from trueprob.report.pets.learning import curves_figure, differences_figure
from trueprob.report.pets.reliability import reliability_figure

__all__ = ["curves_figure", "differences_figure", "reliability_figure"]
