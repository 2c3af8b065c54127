"""Reliability plots and sharpness histograms, from the frame of `studies.pets.reliability_bins`."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray
from statsmodels.stats.proportion import proportion_confint

from trueprob.measures.calibration import BINS
from trueprob.report.style import GREY, model_colour, new_figure
from trueprob.studies.pets.frames import BIN_TOTALS

_CENTRES = (np.arange(BINS) + 0.5) / BINS
_TICKS = {"xticks": [0, 0.5, 1], "xticklabels": ["0", "0.5", "1"], "xlim": (-0.04, 1.04)}
_SMALL_LEGEND = {"fontsize": 7.5, "handlelength": 1, "borderaxespad": 0}


def reliability_figure(bins: pd.DataFrame) -> Figure:
    """A column for each algorithm: its reliability plot above its sharpness histogram."""
    algorithms = bins.groupby("algorithm", sort=False)
    is_wide = len(algorithms) <= 2
    figure, panels = new_figure(
        2, len(algorithms), height=4.8 if is_wide else 3.7, sharex=True, sharey="row", height_ratios=[3, 2]
    )
    for upper, lower, (algorithm, own) in zip(*panels, algorithms, strict=True):
        totals, colour = own[BIN_TOTALS].to_numpy().T, model_colour(str(algorithm))
        _draw_reliability(upper, totals, colour, own["reuse"].iloc[0])
        _draw_sharpness(lower, totals, colour, with_counts=is_wide)
        upper.set_title(algorithm, y=1)
    panels[0, 0].set_ylabel("Share of events")
    panels[1, 0].set_ylabel("Share of class")
    panels[0, 0].legend(panels[0, 0].lines[:1], ["Ideal"], loc="upper left", **_SMALL_LEGEND)
    if is_wide:
        for lower in panels[1]:
            lower.legend(["Other rows", "Events"], loc="upper center", ncols=2, **_SMALL_LEGEND)
    figure.supxlabel("Estimated probability", fontsize=9.6)
    return figure


def _draw_reliability(axes: Axes, totals: NDArray[np.float64], colour: str, reuse: float) -> None:
    """Each bin's share of events against its mean estimate, where a row counts `reuse` times."""
    rows, events, estimates, _ = totals[:, totals[0] > 0]
    # For as many independent rows as the reused ones are worth.
    interval = proportion_confint(events / reuse, rows / reuse, method="wilson")
    axes.plot([0, 1], [0, 1], color=GREY, linewidth=0.7)
    axes.vlines(estimates / rows, *interval, color=colour, linewidth=0.8, alpha=0.6)
    axes.plot(estimates / rows, events / rows, "o", color=colour, markersize=3.5)
    axes.set(ylim=(-0.04, 1.04), **_TICKS)


def _draw_sharpness(axes: Axes, totals: NDArray[np.float64], colour: str, *, with_counts: bool) -> None:
    rows, events = totals[:2]
    shares = np.array([(rows - events) / (rows - events).sum(), events / events.sum()])
    axes.bar(_CENTRES - 0.021, shares[0], 0.042, color="#c4c4c4", linewidth=0)
    axes.bar(_CENTRES + 0.021, shares[1], 0.042, color=colour, linewidth=0)
    axes.margins(y=0.3 if with_counts else 0.1)
    if with_counts:
        for centre, height, count in zip(_CENTRES, shares.max(axis=0), rows, strict=True):
            axes.text(centre, height, f"{count:,.0f}", ha="center", va="bottom", fontsize=7)
