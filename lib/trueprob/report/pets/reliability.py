"""Reliability plots, sharpness histograms and the split of the MSE, at the largest training size."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray
from scipy.special import ndtri

from trueprob.measures.calibration import BINS, calibration_by_chance, split_mse
from trueprob.measures.comparisons import half_width
from trueprob.report.style import GREY, model_colour, new_figure
from trueprob.studies.pets.curves import Curves
from trueprob.studies.pets.samples import reuse_factor
from trueprob.studies.pets.variants import representative

_CENTRES = (np.arange(BINS) + 0.5) / BINS
_TICKS = {"xticks": [0, 0.5, 1], "xticklabels": ["0", "0.5", "1"], "xlim": (-0.04, 1.04)}


def reliability_figure(curves: Curves, algorithms: Sequence[str]) -> Figure:
    """A column for each algorithm: its reliability plot above its sharpness histogram."""
    is_wide = len(algorithms) <= 2
    figure, panels = new_figure(
        2, len(algorithms), height=4.8 if is_wide else 3.7, sharex=True, sharey="row", height_ratios=[3, 2]
    )
    for upper, lower, algorithm in zip(*panels, algorithms, strict=True):
        totals, colour = curves.bins(algorithm), model_colour(algorithm)
        draw_reliability(upper, totals, colour, reuse_factor(curves.result.replicates))
        _draw_sharpness(lower, totals, colour, with_counts=is_wide)
        upper.set_title(algorithm)
    panels[0, 0].set_ylabel("Share of events")
    panels[1, 0].set_ylabel("Share of class")
    figure.supxlabel("Estimated probability", fontsize=9.6)
    return figure


def draw_reliability(axes: Axes, totals: NDArray[np.float64], colour: str, reuse: float) -> None:
    """Each bin's share of events against its mean estimate, where a row counts `reuse` times."""
    rows, events, estimates, _ = totals[:, totals[0] > 0]
    observed, width = events / rows, ndtri(0.975) ** 2 * reuse / rows
    # Wilson's interval, for as many independent rows as the reused ones are worth.
    centre = (observed + width / 2) / (1 + width)
    margin = np.sqrt(width * observed * (1 - observed) + width**2 / 4) / (1 + width)
    axes.plot([0, 1], [0, 1], color=GREY, linewidth=0.7)
    axes.vlines(estimates / rows, centre - margin, centre + margin, color=colour, linewidth=0.8, alpha=0.6)
    axes.plot(estimates / rows, observed, "o", color=colour, markersize=3.5)
    axes.set(ylim=(-0.04, 1.04), **_TICKS)


def _draw_sharpness(axes: Axes, totals: NDArray[np.float64], colour: str, *, with_counts: bool) -> None:
    rows, events = totals[:2]
    shares = np.array([(rows - events) / (rows - events).sum(), events / events.sum()])
    axes.bar(_CENTRES - 0.021, shares[0], 0.042, color="#c4c4c4", linewidth=0)
    axes.bar(_CENTRES + 0.021, shares[1], 0.042, color=colour, linewidth=0)
    axes.margins(y=0.15)
    if with_counts:
        for centre, height, count in zip(_CENTRES, shares.max(axis=0), rows, strict=True):
            axes.text(centre, height, f"{count:,.0f}", ha="center", va="bottom", fontsize=7)


def split_table(curves: Curves, algorithms: Sequence[str]) -> pd.DataFrame:
    """The MSE with its interval and its three parts, and the calibration term that chance could give."""
    rows = []
    for algorithm in algorithms:
        totals, mse = curves.bins(algorithm), curves.of(algorithm, "mse")[:, -1]
        parts = split_mse(totals)
        rows.append(
            {
                "Algorithm": algorithm,
                "Variant": representative(algorithm, "mse"),
                "MSE": mse.mean(),
                "±": half_width(mse),
                "Calibration": parts.calibration,
                "Refinement": parts.refinement,
                "Within bins": parts.within_bins,
                "Chance level": reuse_factor(len(mse)) * calibration_by_chance(totals),
            }
        )
    return pd.DataFrame(rows)


def how_to_read(curves: Curves) -> str:
    """The part that all captions of these figures share."""
    return (
        f"Trees were grown on {curves.result['training_rows'][-1]:,} rows, and the test rows of "
        f"{curves.result.replicates} runs are pooled in {BINS} bins. Above: reliability, with 95% Wilson "
        "intervals widened for rows that were tested in several runs. Below: how the events (colour) and "
        "the other rows (grey) spread over the bins."
    )
