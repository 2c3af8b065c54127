"""One look for every figure, and one name and colour for every model."""

from typing import Any, NamedTuple

import matplotlib as mpl
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure

WIDTH = 7.6
"""Inches: the width of the book's text column."""
INK, GREY = "#222222", "#8a8a8a"


class Look(NamedTuple):
    label: str
    colour: str


# Colours of Okabe and Ito and of Paul Tol, which colour-blind readers can tell apart.
LOOKS = {
    "lg": Look("LG", "#0072B2"),
    "lg_step": Look("LG Step", "#56B4E9"),
    "tree": Look("Tree", "#117733"),
    "adj_tree": Look("Adj Tree", "#44AA99"),
    "rf": Look("RF", "#D55E00"),
    "adj_rf": Look("Adj RF", "#E69F00"),
    "constant": Look("Constant", GREY),
    "C4.5": Look("C4.5", "#999933"),
    "C4.4": Look("C4.4", "#CC79A7"),
    "CFT": Look("CFT", "#009E73"),
    "RDT": Look("RDT", "#332288"),
    "BaggingPET": Look("BaggingPET", "#EE7733"),
}


def model_label(model: str) -> str:
    return LOOKS[model].label if model in LOOKS else model


def model_colour(model: str) -> str:
    return LOOKS[model].colour if model in LOOKS else INK


def new_figure(rows: int = 1, columns: int = 1, *, height: float = 3.2, **shared: Any) -> tuple[Figure, Any]:
    """A figure as wide as the text, and its axes as `Figure.subplots` gives them."""
    sns.set_theme("paper", "ticks", font="DejaVu Sans", rc={"axes.titlesize": 10, "legend.frameon": False})
    mpl.rcParams.update({"axes.spines.top": False, "axes.spines.right": False})
    figure = Figure(figsize=(WIDTH, height), layout="constrained")
    return figure, figure.subplots(rows, columns, **shared)


def probability_axes(ax: Axes, title: str) -> None:
    """A unit square with its diagonal, for estimates against the truth."""
    ax.axline((0, 0), (1, 1), color=GREY, linewidth=0.8, zorder=0)
    ticks = [0, 0.25, 0.5, 0.75, 1]
    ax.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02), xticks=ticks, yticks=ticks, title=title, aspect="equal")
    ax.xaxis.set_major_formatter("{x:g}")
    ax.yaxis.set_major_formatter("{x:g}")
