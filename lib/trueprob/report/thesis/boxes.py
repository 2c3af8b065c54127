"""The thesis's box plots. A box is a row of `min`, `low`, `q1`, `median`, `q3`, `high` and `max`."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from numpy.typing import NDArray

from trueprob.measures.errors import ERROR_GRID, ESTIMATE_GRID, TRUTH_BINS
from trueprob.measures.histograms import Grid
from trueprob.report.style import (
    GREY,
    INK,
    model_colour,
    model_label,
    new_figure,
    panel_grid,
    probability_axes,
)
from trueprob.report.thesis.summaries import names_of
from trueprob.runs import Result

_QUARTILES = [0.25, 0.5, 0.75]


def estimate_boxes(results: Sequence[Result]) -> pd.DataFrame:
    """A box of estimates for each bin of the truth, 0.05 wide, with the bin's `centre` and `share` of rows."""
    return pd.DataFrame(
        names_of(result)
        | {"centre": (position + 0.5) / TRUTH_BINS, "share": counts.sum() / total}
        | _box_from_counts(ESTIMATE_GRID, counts)
        for result in results
        for total in [result["estimate_histogram"].sum()]
        for position, counts in enumerate(result["estimate_histogram"])
        if counts.any()
    )


def error_boxes(results: Sequence[Result]) -> pd.DataFrame:
    """Two boxes for each result, by `measure`: one of all its errors, and one of its rows' RMSEs."""
    boxes = []
    for result in results:
        rmse = result["row_rmse"][result["row_count"] > 0]
        boxes += [
            names_of(result) | {"measure": "bias"} | _box_from_counts(ERROR_GRID, result["error_histogram"]),
            names_of(result) | {"measure": "rmse"} | _box(rmse, np.quantile(rmse, _QUARTILES)),
        ]
    return pd.DataFrame(boxes)


def estimates_figure(boxes: pd.DataFrame) -> Figure:
    """`estimate_boxes` against the diagonal, a panel for each model and truth."""
    panels = boxes.groupby(["model", "truth"], sort=False)
    side = 6.8 / min(len(panels), 3)
    figure, axes = panel_grid(len(panels), 3, margin=0.9, row_height=side, sharex=True, sharey=True)
    for ax, ((model, truth), panel) in zip(axes, panels, strict=True):
        widths = 0.95 / TRUTH_BINS * np.sqrt(panel.share / panel.share.max())
        _draw(ax, panel, panel.centre, np.maximum(widths, 0.01))
        probability_axes(ax, f"{model_label(model)}, {truth.upper()}")
    figure.supxlabel("True probability", fontsize="medium")
    figure.supylabel("Estimated probability", fontsize="medium")
    return figure


def errors_figure(boxes: pd.DataFrame, constant: pd.Series) -> Figure:
    """One data set's `error_boxes`, with a line at the `constant`'s median RMSE under each truth.

    The axis of bias ends just beyond the whiskers, since a few extreme errors would squash the boxes.
    """
    figure, axes = new_figure(2, 2, height=5.8, sharex=True, sharey="row")
    for (top, bottom), (truth, scenario) in zip(axes.T, boxes.groupby("truth"), strict=True):
        models = scenario.model.unique()
        positions = np.arange(len(models))
        _draw(top, scenario[scenario.measure == "bias"], positions, 0.6)
        _draw(bottom, scenario[scenario.measure == "rmse"], positions, 0.6)
        top.axhline(0, color=GREY, linewidth=0.7, zorder=0)
        bottom.axhline(constant[truth], color=INK, linestyle="--", linewidth=0.8, label="Constant, median")
        top.set_title(truth.upper())
        bottom.set_xticks(positions, map(model_label, models))
    errors = boxes[boxes.measure == "bias"]
    axes[0, 0].set(
        ylabel="Bias: estimate minus truth", ylim=(1.15 * errors.low.min(), 1.15 * errors.high.max())
    )
    axes[1, 0].set(ylabel="RMSE of a row", ylim=(0, None))
    figure.legend(*axes[1, 0].get_legend_handles_labels(), loc="outside lower right")
    return figure


def _box_from_counts(grid: Grid, counts: NDArray[Any]) -> dict[str, float]:
    return _box(grid.points[counts > 0], grid.quantiles(counts, _QUARTILES))


def _box(values: NDArray[Any], quartiles: NDArray[Any]) -> dict[str, float]:
    """Tukey's whiskers end at the last value within 1.5 box lengths."""
    q1, median, q3 = quartiles
    reach = 1.5 * (q3 - q1)
    inside = np.r_[values[(values >= q1 - reach) & (values <= q3 + reach)], q1, q3]
    whiskers = {"low": inside.min(), "high": inside.max(), "min": values.min(), "max": values.max()}
    return {"q1": q1, "median": median, "q3": q3} | whiskers


def _draw(ax: Axes, boxes: pd.DataFrame, positions: Any, widths: Any) -> None:
    """A dotted line out to the extremes takes the place of a million points."""
    colours = [model_colour(model) for model in boxes.model]
    ax.vlines(positions, boxes["min"], boxes["max"], colors=colours, linewidth=0.6, linestyle=(0, (1, 2)))
    ax.vlines(positions, boxes.low, boxes.high, colors=colours, linewidth=0.9)
    fills = [tuple(0.55 + 0.45 * np.array(to_rgba(colour))) for colour in colours]
    heights = boxes.q3 - boxes.q1
    ax.bar(positions, heights, widths, boxes.q1, color=fills, edgecolor=colours, linewidth=0.7, zorder=3)
    half = np.maximum(widths, 0.02) / 2
    ax.hlines(boxes["median"], positions - half, positions + half, colors=INK, linewidth=1.1, zorder=4)
