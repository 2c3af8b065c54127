"""Figures that explain an idea: separability, the algorithms on a tiny table, and the choice of a tree."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.stats import norm

from trueprob.estimators.multiway import MultiwayTrees
from trueprob.report.style import GREY, INK, model_colour, new_figure
from trueprob.studies.pets.recommendation import HIGH_SEPARABILITY, choose_algorithm

SIGNAL, NOISE = "#882255", GREY
_BOX = {"boxstyle": "round,pad=0.35", "facecolor": "white", "edgecolor": INK, "linewidth": 0.8}


def separability_figure(distances: Sequence[float]) -> Figure:
    """For a weak and a strong signal, the two classes' scores with a threshold halfway; and the ROC curves."""
    figure, (*panels, roc) = new_figure(1, 3, height=2.9)
    scores = np.linspace(-4, 7, 441)
    for axes, distance, name, style in zip(panels, distances, ("Weak", "Strong"), ("--", "-"), strict=True):
        cut = distance / 2
        for mean, colour, label in ((0, NOISE, "Noise"), (distance, SIGNAL, "Signal")):
            density = norm.pdf(scores, mean)
            wrong = scores <= cut if mean else scores >= cut
            axes.plot(scores, density, color=colour)
            axes.fill_between(scores, density, where=wrong, color=colour, alpha=0.45, linewidth=0)
            axes.text(mean, 0.41, label, color=colour, ha="left" if mean else "right")
        axes.axvline(cut, color=INK, linewidth=0.8, linestyle=":")
        axes.set(title=f"{name} signal", xlabel="Score", ylabel="Density", ylim=(0, 0.46), yticks=[])
        label = f"{name}: AUC {norm.cdf(distance / np.sqrt(2)):.2f}"
        roc.plot(norm.cdf(-scores), norm.cdf(distance - scores), style, color=INK, label=label)
        roc.plot(norm.cdf(-cut), norm.cdf(cut), "o", color=INK)
    pointer = {"arrowprops": {"arrowstyle": "-", "linewidth": 0.6, "color": INK}, "fontsize": 8}
    panels[1].annotate("Misses", (distances[1] / 2 - 0.3, 0.03), (-4.3, 0.12), **pointer)
    panels[1].annotate("False\nalarms", (distances[1] / 2 + 0.3, 0.03), (5, 0.12), **pointer)
    roc.plot([0, 1], [0, 1], color=GREY, linewidth=0.6, label="Guessing: AUC 0.5")
    roc.set(title="ROC curves", xlabel="False alarm rate", ylabel="Hit rate")
    roc.legend(
        loc="lower right", fontsize=7.5, handlelength=1.5, frameon=True, edgecolor="none", framealpha=1
    )
    return figure


def trees_figure(models: Mapping[str, MultiwayTrees]) -> Figure:
    """The first tree of each model. A node shows its events over its rows."""
    figure, panels = new_figure(2, 2, height=5.4)
    for axes, (title, model) in zip(panels.flat, models.items(), strict=True):
        _draw_tree(axes, model)
        axes.set_title(title)
    return figure


def _draw_tree(axes: Axes, model: MultiwayTrees) -> None:
    tree, leaves, depths = model.trees_[0], [], [0]

    def place(node: np.void, depth: int) -> float:
        children = tree[node["first_child"] : node["first_child"] + node["branches"]]
        tested = model.columns_[node["column"]].name
        positions = [place(child, depth + 1) for child in children]
        if positions:
            here = float(np.mean(positions))
            for position, label in zip(positions, _branch_labels(model, node), strict=True):
                axes.plot([here, position], [-depth, -depth - 1], color=GREY, linewidth=0.9)
                side = "right" if position < here else "left"
                axes.text(
                    (here + position) / 2,
                    -depth - 0.58,
                    f" {label} ",
                    ha=side,
                    fontsize=8,
                )
        else:
            leaves.append(node)
            here = len(leaves)
        depths.append(depth)
        counts = f"{node['events']:g}/{node['events'] + node['others']:g}"
        box = _BOX | {"facecolor": "white" if positions else "#e8e8e8"}
        counts += f"\n{tested}?" if positions else ""
        axes.text(here, -depth, counts, ha="center", va="center", bbox=box, fontsize=8.5)
        return here

    place(tree[0], 0)
    middle = (len(leaves) + 1) / 2
    reach = max(2.3, middle)
    axes.set(xlim=(middle - reach, middle + reach), ylim=(-max(2, *depths) - 0.4, 0.45))
    axes.set_axis_off()


def _branch_labels(model: MultiwayTrees, node: np.void) -> list[str]:
    levels = model.columns_[node["column"]].levels
    return (
        [str(level) for level in levels] if levels else [f"{sign} {node['threshold']:.3g}" for sign in "≤>"]
    )


def choice_figure() -> Figure:
    """The rule as a flow chart. Its ends come from the function that applies it."""
    figure, axes = new_figure(height=4)
    high, low = HIGH_SEPARABILITY, 0.5
    questions = {
        (4.4, 3): "Estimate the AUC that RDT or bagging\nreaches, from the training rows",
        (1.4, 2): "Ensemble or\nsingle tree?",
        (7, 2): "Ensemble or\nsingle tree?",
        (5.1, 1): "Any categorical\ncolumn?",
        (8.9, 1): "Which\nmeasure?",
    }
    ends = {
        (0.5, 0): choose_algorithm(low, False, "auc", ensemble=True),
        (2.3, 0): choose_algorithm(low, False, "auc", ensemble=False),
        (4.2, 0): choose_algorithm(high, True, "auc", ensemble=True),
        (6, 0): choose_algorithm(high, False, "auc", ensemble=True),
        (8, 0): choose_algorithm(high, False, "auc", ensemble=False),
        (9.8, 0): choose_algorithm(high, False, "mse", ensemble=False),
    }
    start, noisy, clear, columns, measure = questions
    sources = [start, start, clear, clear, noisy, noisy, columns, columns, measure, measure]
    answers = [f"below {high}", f"{high} or more", "ensemble", "single", "ensemble", "single"]
    answers += ["yes", "no", "AUC", "MSE, error"]
    centred = {"ha": "center", "va": "center"}
    for source, target, answer in zip(sources, [noisy, clear, columns, measure, *ends], answers, strict=True):
        axes.plot(*zip(source, target, strict=True), color=GREY, linewidth=1)
        x, y = np.mean([source, target], axis=0)
        axes.text(x, y, answer, style="italic", fontsize=8, backgroundcolor="white", **centred)
    for position, question in questions.items():
        axes.text(*position, question, bbox=_BOX, fontsize=9, **centred)
    for position, algorithm in ends.items():
        box = _BOX | {"edgecolor": model_colour(algorithm), "linewidth": 2}
        axes.text(*position, algorithm, bbox=box, weight="bold", fontsize=9, **centred)
    axes.set(xlim=(-0.2, 10.5), ylim=(-0.25, 3.3))
    axes.set_axis_off()
    return figure
