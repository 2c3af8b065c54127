"""The thesis's box plots, drawn from stored histograms."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cbook import boxplot_stats
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from numpy.typing import NDArray

from trueprob.measures.errors import ERROR_GRID, ESTIMATE_GRID, TRUTH_BINS
from trueprob.measures.histograms import Grid
from trueprob.report.style import GREY, INK, model_colour, model_label, new_figure, probability_axes
from trueprob.report.thesis.summaries import select
from trueprob.runs import Result
from trueprob.studies.models import THESIS_MODELS, THESIS_TRUTHS

Box = dict[str, Any]


def estimate_boxes(results: Sequence[Result]) -> Figure:
    """Estimates against the truth in bins of 0.05, a panel for each result."""
    columns = min(len(results), 3)
    rows = math.ceil(len(results) / columns)
    figure, axes = new_figure(rows, columns, height=0.9 + 6.8 * rows / columns, sharex=True, sharey=True)
    for ax, result in zip(np.ravel(axes), results, strict=False):
        histograms = result["estimate_histogram"]
        counts = histograms.sum(axis=1)
        bins = np.flatnonzero(counts)
        boxes = [_box_from_counts(ESTIMATE_GRID, histograms[position]) for position in bins]
        widths = 0.95 / TRUTH_BINS * np.sqrt(counts[bins] / counts.max())
        colours = [model_colour(result.key.model)] * len(bins)
        _draw(ax, boxes, (bins + 0.5) / TRUTH_BINS, np.maximum(widths, 0.01), colours)
        probability_axes(ax, f"{model_label(result.key.model)}, {result.key.truth.upper()}")
    figure.supxlabel("True probability", fontsize="medium")
    figure.supylabel("Estimated probability", fontsize="medium")
    return figure


def error_boxes(results: Sequence[Result]) -> Figure:
    """Bias and RMSE of the six models under both truths of one data set, with the constant's median RMSE."""
    figure, axes = new_figure(2, 2, height=5.8, sharex=True, sharey="row")
    positions = np.arange(len(THESIS_MODELS))
    colours = [model_colour(model) for model in THESIS_MODELS]
    for (top, bottom), truth in zip(axes.T, THESIS_TRUTHS, strict=True):
        six = select(results, truth=truth, model=THESIS_MODELS)
        top.axhline(0, color=GREY, linewidth=0.7, zorder=0)
        errors = [_box_from_counts(ERROR_GRID, result["error_histogram"]) for result in six]
        _draw(top, errors, positions, 0.6, colours)
        _draw(bottom, [_box_from_values(result["row_rmse"]) for result in six], positions, 0.6, colours)
        (constant,) = select(results, truth=truth, model="constant")
        bottom.axhline(
            constant["rmse"][-1], color=INK, linestyle="--", linewidth=0.8, label="Constant, median"
        )
        top.set_title(truth.upper())
        bottom.set_xticks(positions, [model_label(model) for model in THESIS_MODELS])
    axes[0, 0].set_ylabel("Bias: estimate minus truth")
    axes[1, 0].set(ylabel="RMSE of a row", ylim=(0, None))
    figure.legend(*axes[1, 0].get_legend_handles_labels(), loc="outside lower right")
    return figure


def _box_from_counts(grid: Grid, counts: NDArray[Any]) -> Box:
    q1, median, q3 = grid.quantiles(counts, [0.25, 0.5, 0.75])
    values = grid.points[counts > 0]
    reach = 1.5 * (q3 - q1)
    inside = np.r_[values[(values >= q1 - reach) & (values <= q3 + reach)], q1, q3]
    whiskers = {"whislo": inside.min(), "whishi": inside.max()}
    return {"q1": q1, "med": median, "q3": q3, "min": values[0], "max": values[-1]} | whiskers


def _box_from_values(values: NDArray[Any]) -> Box:
    known = values[~np.isnan(values)]
    return boxplot_stats(known)[0] | {"min": known.min(), "max": known.max()}


def _draw(ax: Axes, boxes: list[Box], positions: NDArray[Any], widths: Any, colours: list[str]) -> None:
    """Boxes with Tukey's whiskers, and a dotted line out to the extremes in place of a million points."""

    def each(name: str) -> NDArray[np.float64]:
        return np.array([box[name] for box in boxes])

    ax.vlines(positions, each("min"), each("max"), colors=colours, linewidth=0.6, linestyle=(0, (1, 2)))
    ax.vlines(positions, each("whislo"), each("whishi"), colors=colours, linewidth=0.9)
    fills = [tuple(0.55 + 0.45 * np.array(to_rgba(colour))) for colour in colours]
    heights = each("q3") - each("q1")
    ax.bar(positions, heights, widths, each("q1"), color=fills, edgecolor=colours, linewidth=0.7, zorder=3)
    half = np.maximum(widths, 0.02) / 2
    ax.hlines(each("med"), positions - half, positions + half, colors=INK, linewidth=1.1, zorder=4)
