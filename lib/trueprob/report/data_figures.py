"""Figures of the truths, from the `profiles` study."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from trueprob.experiments.truths import TRUTHS
from trueprob.report.data_tables import fitted_trees, of_truth, title
from trueprob.report.style import INK, new_figure
from trueprob.runs import Result
from trueprob.studies.profiles import BIN_EDGES

FILL = "#b5c4d6"


def truth_histograms(profiles: Sequence[Result]) -> Figure:
    """A panel for each data set: the logistic truth filled, and the tree truth in outline."""
    pairs = list(zip(of_truth(profiles, "lgm"), of_truth(profiles, "tm"), strict=True))
    figure, panels = _panels(len(pairs))
    looks = ({"fill": True, "color": FILL}, {"color": INK, "linewidth": 0.9})
    for axes, pair in zip(panels, pairs, strict=True):
        for profile, look in zip(pair, looks, strict=True):
            shares = 100 * profile["histogram"] / profile["histogram"].sum()
            axes.stairs(shares, BIN_EDGES, label=TRUTHS[profile.key.truth].label, **look)
        axes.set(title=title(pair[0]), xlim=(-0.02, 1.02))
        axes.locator_params(axis="y", nbins=4, integer=True)
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper right", ncols=2)
    figure.supxlabel("True probability", fontsize=10)
    figure.supylabel("Rows in the bin (%)", fontsize=10)
    return figure


def leaf_sizes(profiles: Sequence[Result]) -> Figure:
    """A panel for each fitted tree truth, and a point for each of its leaves."""
    trees = fitted_trees(profiles)
    figure, panels = _panels(len(trees), sharey=True)
    for axes, tree in zip(panels, trees, strict=True):
        sizes, truths = tree["leaf_sizes"], tree["leaf_truths"]
        pure = np.isin(truths, (0, 1))
        axes.scatter(truths[~pure], sizes[~pure], s=7, c=INK, alpha=0.4, linewidths=0, label="Mixed leaf")
        axes.scatter(truths[pure], sizes[pure], s=16, c="#AA3377", marker="_", label="Pure leaf")
        axes.set(title=title(tree), yscale="log", xlim=(-0.05, 1.05))
        axes.yaxis.set_major_formatter("{x:,.0f}")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper right", ncols=2, markerscale=1.8)
    figure.supxlabel("True probability of the leaf", fontsize=10)
    figure.supylabel("Rows in the leaf (log scale)", fontsize=10)
    return figure


def _panels(count: int, **shared: bool) -> tuple[Figure, Any]:
    columns = 4 if count == 8 else min(count, 3)
    rows = math.ceil(count / columns)
    figure, grid = new_figure(rows, columns, height=0.9 + 1.7 * rows, squeeze=False, **shared)
    figure.set_layout_engine("constrained", hspace=0.08)
    for spare in grid.flat[count:]:
        spare.remove()
    return figure, grid.flat[:count]
