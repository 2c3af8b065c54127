"""The thesis's stored results as tidy frames, and the figures that its chapters share."""

from trueprob.data.published import published
from trueprob.report.thesis.boxes import error_boxes, errors_figure, estimate_boxes, estimates_figure
from trueprob.report.thesis.comparison import against_print, difference_map, with_adjusted_tree
from trueprob.report.thesis.contest import contest_figure
from trueprob.report.thesis.grids import grid_searches, search_winners, study_settings
from trueprob.report.thesis.profiles import (
    coefficients,
    dataset_panels,
    leaves,
    predictors,
    truth_bins,
    truth_figures,
)
from trueprob.report.thesis.rankings import leaders, ranking
from trueprob.report.thesis.summaries import by_model, countable, incidents, labelled, overview
from trueprob.studies.thesis import bias_rmse_table

__all__ = [
    "against_print",
    "bias_rmse_table",
    "by_model",
    "coefficients",
    "contest_figure",
    "countable",
    "dataset_panels",
    "difference_map",
    "error_boxes",
    "errors_figure",
    "estimate_boxes",
    "estimates_figure",
    "grid_searches",
    "incidents",
    "labelled",
    "leaders",
    "leaves",
    "overview",
    "predictors",
    "published",
    "ranking",
    "search_winners",
    "study_settings",
    "truth_bins",
    "truth_figures",
    "with_adjusted_tree",
]
