"""Learning curves, from frames such as `studies.pets.learning_curves` gives."""

from collections.abc import Mapping

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from trueprob.report.labels import heading
from trueprob.report.style import GREY, legend_above, model_colour, new_figure
from trueprob.studies.pets.variants import ALGORITHMS, FAMILIES

MARKERS = dict(zip(ALGORITHMS, "v^Dos", strict=True))


def curves_figure(panels: Mapping[str, pd.DataFrame], *, sharey: bool = False) -> Figure:
    """A panel for each title."""
    figure, grid = new_figure(1, len(panels), height=3.5, squeeze=False, sharey=sharey)
    for axes, (title, means) in zip(grid[0], panels.items(), strict=True):
        _draw(axes, means)
        axes.set(title=title, xlabel="Training rows", ylabel=heading(means["metric"].iloc[0]))
        if sharey:
            axes.label_outer()
    return legend_above(figure, len(ALGORITHMS))


def differences_figure(means: pd.DataFrame, differences: pd.DataFrame) -> Figure:
    """A row for each metric: the algorithms, and beside them differences named like `CFT − C4.4`."""
    metrics = means["metric"].unique()
    figure, grid = new_figure(len(metrics), 2, height=7.2, sharex=True, squeeze=False, width_ratios=[4, 3])
    for (left, right), metric in zip(grid, metrics, strict=True):
        _draw(left, means[means["metric"] == metric])
        right.axhline(0, color=GREY, linewidth=0.8)
        _draw(right, differences[differences["metric"] == metric])
        # Placing the labels by hand lines them up, and is quicker than measuring the ticks.
        for axes, label, offset in ((left, heading(metric), -0.15), (right, "Difference", -0.24)):
            axes.set_ylabel(label)
            axes.yaxis.set_label_coords(offset, 0.5)
    for top, bottom, columns in zip(grid[0], grid[-1], (3, 1), strict=True):
        top.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=columns, columnspacing=1)
        bottom.set_xlabel("Training rows")
    return figure


def _draw(axes: Axes, means: pd.DataFrame) -> None:
    lines = means.groupby("algorithm", sort=False)
    for place, (label, line) in enumerate(lines):
        algorithm = str(label).split()[0]
        # A small sideways shift keeps the intervals from hiding each other.
        shift = (place - (len(lines) - 1) / 2) * means["rows"].max() / 130
        axes.errorbar(
            line["rows"].to_numpy() + shift,
            line["mean"].to_numpy(),
            line["margin"].to_numpy(),
            color=model_colour(algorithm),
            marker=MARKERS[algorithm],
            markersize=3,
            linestyle="-" if algorithm in FAMILIES["ensemble"] else "--",
            linewidth=1.1,
            elinewidth=0.7,
            label=label,
        )
    axes.ticklabel_format(axis="y", useOffset=False)
