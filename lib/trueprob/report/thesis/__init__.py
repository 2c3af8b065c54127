"""The thesis's stored results as tidy frames, and the figures that its chapters share."""

from trueprob.data.published import published
from trueprob.report.thesis.boxes import error_boxes, errors_figure, estimate_boxes, estimates_figure
from trueprob.report.thesis.comparison import against_print, with_adjusted_tree
from trueprob.report.thesis.grids import grid_searches, search_winners, study_settings
from trueprob.report.thesis.profiles import coefficients, leaves, predictors, truth_bins, truth_figures
from trueprob.report.thesis.rankings import leaders, ranking
from trueprob.report.thesis.summaries import by_model, countable, incidents, overview
from trueprob.studies.thesis import bias_rmse_table

__all__ = [
    "against_print",
    "bias_rmse_table",
    "by_model",
    "coefficients",
    "countable",
    "error_boxes",
    "errors_figure",
    "estimate_boxes",
    "estimates_figure",
    "grid_searches",
    "incidents",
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
