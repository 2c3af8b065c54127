"""The audit's figures. They hold no text of the user's, and mark the recommended model by colour."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from trueprob.auditing.candidates import BASELINE, CANDIDATES, LABELS
from trueprob.auditing.findings import Findings
from trueprob.auditing.truths import TRUTH_LABELS
from trueprob.report.pets.reliability import draw_reliability
from trueprob.report.style import GREY, INK

STYLE = {"axes.spines.top": False, "axes.spines.right": False, "axes.titlesize": 10, "font.size": 9}
FEWEST_IN_BIN = 5
_WIDTH = 5.2
"""Inches: narrower than the book's figures, so that a phone leaves the labels legible."""
_CHOSEN = "#D55E00"


def gaps_figure(findings: Findings) -> Figure:
    figure, axes = _narrow_figure(height=2.6)
    for place, (model, gap, error) in enumerate(findings.gaps().itertuples()):
        colour = _colour(findings, model)
        axes.errorbar(gap, place, xerr=2 * error, color=colour, linewidth=0.8)
        axes.errorbar(gap, place, xerr=error, color=colour, linewidth=2.6, marker="o", markersize=6)
    axes.axvline(0, color=GREY, linewidth=0.8, zorder=0)
    axes.set_xlabel("Brier score less the best model's")
    _list_models(axes)
    return figure


def reliability_figure(findings: Findings) -> Figure:
    figure, panels = _narrow_figure(3, 3, height=5.6)
    totals = {model: findings.bins(model) for model in CANDIDATES}
    totals = {model: bins[:, bins[0] >= FEWEST_IN_BIN] for model, bins in totals.items()}
    # Where one class is rare, all the points lie in a corner.
    points = np.hstack([bins[1:3] / bins[0] for bins in totals.values()])
    low, high = (points.min(), points.max()) if points.size else (0, 1)
    low, high = (0 if low < 0.4 else 1 - 1.3 * (1 - low) - 0.01), (1 if high > 0.6 else 1.3 * high + 0.01)
    limits = (low - 0.04 * (high - low), high + 0.04 * (high - low))
    for axes, model in zip(panels.flat, CANDIDATES, strict=False):
        draw_reliability(axes, totals[model], _colour(findings, model), reuse=1)
        axes.set(xlim=limits, ylim=limits, title=LABELS[model], aspect="equal")
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_locator(MaxNLocator(3, steps=[1, 2, 5, 10]))
            axis.set_major_formatter("{x:g}")
    for axes in panels.flat[len(CANDIDATES) :]:
        axes.remove()
    figure.supxlabel("Estimated probability", fontsize=10)
    figure.supylabel("Share of rows in the positive class", fontsize=10)
    return figure


def experiment_figure(findings: Findings) -> Figure:
    figure, panels = _narrow_figure(1, 2, height=2.8, sharex=True, sharey=True)
    for axes, (truth, name) in zip(panels, TRUTH_LABELS.items(), strict=True):
        errors = findings.errors(truth)
        colours = [_colour(findings, model) for model in LABELS]
        axes.barh(range(len(LABELS)), errors.rmse, 0.6, color=colours, alpha=0.75, linewidth=0)
        axes.errorbar(errors.rmse, range(len(LABELS)), xerr=errors.error.fillna(0), fmt="none", color=INK)
        axes.set_title(name)
        _list_models(axes)
    figure.supxlabel("Root mean squared error against the truth", fontsize=10)
    return figure


def _narrow_figure(*grid: int, height: float, **shared: Any) -> tuple[Figure, Any]:
    figure = Figure(figsize=(_WIDTH, height), layout="constrained")
    return figure, figure.subplots(*grid, **shared)


def _colour(findings: Findings, model: str) -> str:
    return {findings.recommended: _CHOSEN, BASELINE: GREY}.get(model, "#44546a")


def _list_models(axes: Axes) -> None:
    axes.set_yticks(range(len(LABELS)), LABELS.values(), fontsize=10)
    axes.set_ylim(len(LABELS) - 0.5, -0.5)
    axes.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
