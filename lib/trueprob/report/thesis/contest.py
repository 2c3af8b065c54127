"""The six models side by side over all data sets."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from trueprob.report.style import legend_above, model_colour, model_label, new_figure, shade_rows
from trueprob.report.thesis.summaries import by_model, short_title
from trueprob.studies.models import WITH_BASELINE

RMSE_KINDS = {"median_rmse": "Median row RMSE", "mean_rmse": "Mean row RMSE", "overall_rmse": "Overall RMSE"}
_TITLES = {"lgm": "The truth is a logistic regression (LGM)", "tm": "The truth is a tree (TM)"}
_MARKERS = dict(zip(WITH_BASELINE, "oo^^ss|", strict=True))


def contest_figure(summary: pd.DataFrame, kind: str) -> Figure:
    """One kind of RMSE for every model, a row for each data set and a panel for each truth."""
    height = 1.3 + 0.36 * summary.dataset.nunique()
    figure, axes = new_figure(1, 2, height=height, sharex=True, sharey=True)
    for ax, truth in zip(axes, _TITLES, strict=True):
        errors = by_model(summary, truth, kind) / 1000
        rows = np.arange(len(errors))
        shade_rows(ax, [short_title(dataset) for dataset in errors.index])
        for model, shift in zip(errors, np.linspace(-0.3, 0.3, errors.shape[1]), strict=True):
            look = {
                "marker": _MARKERS.get(model, "D"),
                "color": model_colour(model),
                "label": model_label(model),
            }
            ax.plot(errors[model], rows + shift, linestyle="", markersize=5, markeredgewidth=0, **look)
        ax.set(title=_TITLES[truth], xlabel=f"{RMSE_KINDS[kind]} (lower is better)")
    axes[0].set_xlim(0, None)
    return legend_above(figure, 7, handletextpad=0)
