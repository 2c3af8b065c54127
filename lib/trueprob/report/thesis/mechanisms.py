"""Exhibits behind the thesis's claims about why trees and forests miss."""

import pandas as pd
from matplotlib.figure import Figure

from trueprob.report.style import GREY, model_colour, model_label, new_figure
from trueprob.report.thesis.summaries import by_model
from trueprob.report.words import number
from trueprob.studies.models import THESIS_TRUTHS

_HELD = {
    "nodesize": ("adj_rf", "mtry == 3", "Forest, mtry 3"),
    "minsplit": ("adj_tree", "maxdepth == 20 and cp == -1", "Unpruned tree, depth 20"),
}


def rmse_by_node_size(tried: pd.DataFrame, parameter: str) -> pd.DataFrame:
    """Mean RMSE in the grid searches, as scenarios by values of `nodesize` or `minsplit`."""
    model, held, _ = _HELD[parameter]
    return tried[tried.model == model].query(held).pivot_table("rmse", ["dataset", "truth"], parameter)


def node_size_figure(tried: pd.DataFrame) -> Figure:
    """A line for each scenario: RMSE as the smallest node grows, relative to a size of 1."""
    figure, axes = new_figure(1, 2, height=3.4, sharey=True)
    for ax, (parameter, (model, _, title)) in zip(axes, _HELD.items(), strict=True):
        rmse = rmse_by_node_size(tried, parameter)
        relative = rmse.div(rmse[1], axis=0)
        for truth, dashes in zip(THESIS_TRUTHS, ("-", "--"), strict=True):
            rows = relative.xs(truth, level="truth").to_numpy()
            lines = ax.plot(
                rows.T, dashes, color=model_colour(model), marker="o", markersize=2.5, linewidth=0.9
            )
            lines[0].set_label(truth.upper())
        ax.axhline(1, color=GREY, linewidth=0.7, zorder=0)
        ax.set_xticks(range(rmse.shape[1]), [f"{size:g}" for size in rmse])
        ax.set(title=title, xlabel=f"Node size ({parameter})")
        ax.legend(loc="upper left")
    axes[0].set(ylabel="RMSE relative to a node size of 1", ylim=(0, None))
    return figure


def spread_table(summary: pd.DataFrame) -> pd.DataFrame:
    """How much of each model's error is instability, averaged over data sets, and how many values it gives."""
    parts = []
    for truth in THESIS_TRUTHS:
        overall, spread, distinct = (
            by_model(summary, truth, column) for column in ("overall_rmse", "spread", "distinct_estimates")
        )
        columns = {
            "Truth": truth.upper(),
            "Model": overall.columns.to_series().map(model_label),
            "Overall RMSE": overall.mean(),
            "Standard deviation": spread.mean(),
            "Systematic error": ((overall**2 - spread**2).clip(lower=0) ** 0.5).mean(),
            "Distinct estimates": distinct.min().map(number) + " to " + distinct.max().map(number),
        }
        parts.append(pd.DataFrame(columns))
    return pd.concat(parts)
