"""The audit's figures, narrower than the book's so that a phone leaves their labels legible."""

import re
from collections.abc import Mapping
from math import ceil

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from trueprob.auditing.judgement import Judgement
from trueprob.measures.accuracy import Floats
from trueprob.report.style import GREY, INK

_WIDTH = 5.2
_COLOURS = ("#D55E00", "#0072B2", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#882255", "#999933")


def calibration_figure(judgements: Mapping[str, Judgement], width: float = _WIDTH) -> Figure:
    """A panel for each: the smooth curve in its band, above the spread of its risks."""
    columns = 2 if len(judgements) == 4 else min(3, len(judgements))
    rows, side = ceil(len(judgements) / columns), min(width / columns, 3.4)
    figure = Figure(figsize=(width, rows * (side + 0.1) + 0.3), layout="constrained")
    curves = [one.calibration_curve() for one in judgements.values()]
    # Where one class is rare, all the risks lie in a corner.
    ends = [[*one.middle_risks, one.outcomes.prevalence] for one in judgements.values()]
    points = np.concatenate([*ends, *(curve.observed for curve in curves)])
    low, high = 1 - 1.2 * (1 - points.min()) - 1e-4, min(1, 1.2 * points.max() + 1e-4)
    low = 0 if low < 0.4 else low
    ticks = MaxNLocator(5 if columns == 1 else 3, steps=[1, 2, 5, 10]).tick_values(low, high)
    ticks = [tick for tick in ticks if low <= tick <= high]
    labels, floor = [f"{100 * tick:g}" for tick in ticks], low - 0.18 * (high - low)
    for place, ((title, one), curve) in enumerate(zip(judgements.items(), curves, strict=True)):
        axes = figure.add_subplot(rows, columns, place + 1, title=_drawable(title, place))
        axes.plot([low, high], [low, high], color=GREY, linewidth=0.8, linestyle="--")
        axes.fill_between(curve.estimate, curve.low, curve.high, color=_COLOURS[0], alpha=0.2, linewidth=0)
        axes.plot(curve.estimate, curve.observed, color=_COLOURS[0], linewidth=1.4)
        if curve.empty:
            axes.text(0.05, 0.85, "No curve", transform=axes.transAxes)
        weights = np.broadcast_to(one.outcomes.shares, one.estimates.shape)
        heights, edges = np.histogram(one.estimates, 40, (low, high), weights=weights)
        tops = floor + 0.9 * (low - floor) * heights / heights.max()
        axes.stairs(tops, edges, baseline=floor, fill=True, color=GREY)
        axes.set(xlim=(low, high), ylim=(floor, high), box_aspect=1.1)
        axes.set_xticks(ticks, labels)
        axes.set_yticks(ticks, labels)
    across, up = (
        (axes.set_xlabel, axes.set_ylabel) if len(curves) == 1 else (figure.supxlabel, figure.supylabel)
    )
    across("Estimated risk (%)", fontsize=10)
    up("Observed share of events (%)", fontsize=10)
    return figure


def decision_figure(judgements: Mapping[str, Judgement], thresholds: Floats, width: float = _WIDTH) -> Figure:
    """Their net benefit, beside acting on all rows and on none. Up to three have bands."""
    figure = Figure(figsize=(width, 3.3), layout="constrained")
    axes = figure.subplots()
    for place, (title, one) in enumerate(judgements.items()):
        curve, colour = one.decision_curve(thresholds), _COLOURS[place % len(_COLOURS)]
        axes.plot(thresholds, 100 * curve.value, color=colour, linewidth=1.3, label=_drawable(title, place))
        if len(judgements) <= 3:
            axes.fill_between(
                thresholds, 100 * curve.low, 100 * curve.high, color=colour, alpha=0.15, linewidth=0
            )
    axes.plot(thresholds, 100 * curve["all"], color=GREY, linewidth=1, linestyle="--", label="Act on all")
    axes.axhline(0, color=INK, linewidth=0.8, label="Act on none")
    most = 100 * one.outcomes.prevalence
    axes.set(xlim=(0, thresholds[-1]), ylim=(-0.2 * most, 1.1 * most))
    axes.set(xlabel="Threshold: act at this risk or above", ylabel="Net benefit per 100 rows")
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.legend(frameon=False, fontsize=8, loc="upper right" if most < 55 else "lower left")
    return figure


def _drawable(title: str, place: int) -> str:
    """Short, and in the font's own scripts. A legend would skip a label that begins with an underscore."""
    if not title.isprintable() or max(title, default="") >= "\u0530":
        return f"Number {place + 1}"
    return re.sub("^_", " _", title if len(title) <= 22 else f"{title[:21]}…")
