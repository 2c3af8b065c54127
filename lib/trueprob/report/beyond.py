"""The figures that the chapters beyond the two studies share."""

from collections.abc import Sequence

import pandas as pd
from matplotlib.figure import Figure

from trueprob.report.labels import TRUTH_TITLES, short_title
from trueprob.report.style import (
    GREY,
    INK,
    legend_above,
    model_colour,
    model_label,
    new_figure,
    panel_grid,
    plain_log_ticks,
    shade_rows,
)


def ratio_figure(ratios: pd.DataFrame, models: Sequence[str], baseline: str) -> Figure:
    """A panel for each truth and a row for each model: a tick for each data set's `ratio`, and their median."""
    truths = ratios.groupby("truth", sort=False)
    figure, panels = new_figure(1, len(truths), height=1 + 0.27 * len(models), sharey=True, squeeze=False)
    for axes, (truth, under) in zip(panels.flat, truths, strict=True):
        shade_rows(axes, [model_label(model) for model in models])
        for row, model in enumerate(models):
            each = under.ratio[under.model == model]
            axes.plot(each, [row] * len(each), "|", color=GREY, markersize=9, markeredgewidth=1)
            axes.plot(each.median(), row, "o", markersize=6, color=model_colour(model))
        axes.axvline(1, color=INK, linewidth=0.8, zorder=1)
        axes.set(xscale="log", title=TRUTH_TITLES[str(truth)])
        plain_log_ticks(axes.xaxis)
    figure.supxlabel(f"Overall RMSE as a multiple of {baseline}'s (lower is better)", fontsize=10)
    return figure


def parts_figure(parts: pd.DataFrame, models: Sequence[str]) -> Figure:
    """Squared bias and variance under one truth, laid end to end, in a panel for each data set."""
    datasets = parts.groupby("dataset", sort=False)
    figure, panels = panel_grid(
        len(datasets), 4, margin=0.7, row_height=0.6 + 0.22 * len(models), sharey=True
    )
    for axes, (dataset, own) in zip(panels, datasets, strict=True):
        shade_rows(axes, [model_label(model) for model in models])
        bars = 1000 * own.set_index("model").loc[list(models)].select_dtypes("number")
        for part, start, colour in (("squared_bias", 0, INK), ("variance", bars.squared_bias, "#bbbbbb")):
            look = {"color": colour, "label": part.replace("_", " ").capitalize(), "linewidth": 0}
            whiskers = {"xerr": 2 * bars[f"{part}_mcse"], "error_kw": {"ecolor": GREY, "elinewidth": 0.8}}
            axes.barh(range(len(models)), bars[part], 0.6, start, **look, **whiskers)
        axes.set(title=short_title(str(dataset)), xlim=(0, None))
    figure.supxlabel("Mean squared error × 1,000", fontsize=10)
    return legend_above(figure, 2)
