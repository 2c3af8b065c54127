"""The stack against the aims set for it and against its rivals, and the weights that it chose."""

from collections.abc import Collection

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from trueprob.report.beyond.wording import TRUTH_TITLES, TRUTH_WORDS, times
from trueprob.report.style import (
    INK,
    legend_above,
    model_colour,
    model_label,
    new_figure,
    plain_log_ticks,
    shade_rows,
)
from trueprob.report.thesis.summaries import short_title
from trueprob.studies.beyond.standings import Standings

AIMS = {"lgm": ("lg", 1.05), "tm": ("lg_step", 0.80)}
"""For each truth, a baseline and the most that the stack's error was to be as a multiple of its error."""

RIVALS = ("lg", "lg_step", "splines", "rf", "rf_mean_50", "boosting")
DESIGNED_ON = ("german", "hmeq", "marketing", "iowa")
MEMBERS = {"ridge": "ridge", "splines": "splines", "forest": "rf_mean_1", "boosting": "boosting"}
"""The members in the order of the stored weights, and the models whose names and colours they bear."""


def groups(standings: Standings) -> dict[str, Standings]:
    """All the data sets, those that shaped the stack's design, and the others."""
    names = standings.datasets("lgm", "stack")
    chosen: dict[str, Collection[str]] = {
        "All": names,
        "Used in its design": [name for name in names if name in DESIGNED_ON],
        "Not used in its design": [name for name in names if name not in DESIGNED_ON],
    }
    return {label: standings.among(group) for label, group in chosen.items() if group}


def aims_table(standings: Standings) -> pd.DataFrame:
    return pd.DataFrame(
        {"Data sets": label, "Number": len(group.datasets("lgm", "stack"))}
        | {
            f"{TRUTH_WORDS[truth]}: over {model_label(baseline)}": times(
                group.ratio(truth, "stack", baseline)
            )
            for truth, (baseline, _) in AIMS.items()
        }
        for label, group in groups(standings).items()
    )


def verdict(standings: Standings, truth: str) -> str:
    """A sentence on whether the stack meets its aim under this truth."""
    baseline, aim = AIMS[truth]
    ratio = standings.ratio(truth, "stack", baseline)
    outcome = "meets" if ratio.is_below(aim) else "misses" if ratio.is_above(aim) else "is level with"
    return (
        f"Under the {TRUTH_WORDS[truth]} the stack has {times(ratio)} times the error of {model_label(baseline)}, "
        f"and so **{outcome}** the aim of {aim:.2f}."
    )


def regrets(standings: Standings) -> pd.DataFrame:
    """Each model's error over the lowest among the rivals, with a row for each truth and data set."""
    models = [*RIVALS, "stack"]
    errors = pd.DataFrame(
        {
            (truth, name): {model: standings.rmse_on(name, truth, model).value for model in models}
            for truth in TRUTH_WORDS
            for name in standings.datasets(truth, "stack")
        }
    )
    return (errors / errors.loc[list(RIVALS)].min()).T


def regret_figure(table: pd.DataFrame) -> Figure:
    figure, axes = new_figure(height=1.2 + 0.42 * table.shape[1])
    shade_rows(axes, [model_label(model) for model in table])
    for place, (truth, marker) in enumerate(zip(TRUTH_WORDS, "os^D", strict=True)):
        if truth in table.index:
            look = {"marker": marker, "s": 16, "facecolors": "none", "linewidths": 0.9}
            axes.scatter([], [], edgecolors=INK, label=TRUTH_TITLES[truth], **look)
            for row, model in enumerate(table):
                values = table.loc[truth][model]
                heights = np.full(len(values), row + 0.2 * (place - 1.5))
                axes.scatter(values, heights, edgecolors=model_colour(model), **look)
    axes.axvline(1, color=INK, linewidth=0.8, zorder=1)
    axes.set(xscale="log", xlabel="Overall RMSE as a multiple of the best rival's")
    plain_log_ticks(axes.xaxis)
    return legend_above(figure, len(TRUTH_WORDS))


def mean_weights(standings: Standings, truth: str) -> pd.DataFrame:
    """Data sets by members, averaged over replicates."""
    rows = {one.key.dataset: one["weights"].mean(axis=0) for one in standings.of_model(truth, "stack")}
    return pd.DataFrame.from_dict(rows, orient="index", columns=list(MEMBERS))


def weights_figure(standings: Standings) -> Figure:
    weights = {truth: mean_weights(standings, truth) for truth in AIMS}
    figure, panels = new_figure(1, 2, height=1.3 + 0.27 * len(weights["lgm"]), sharey=True)
    for axes, (truth, shares) in zip(panels, weights.items(), strict=True):
        shade_rows(axes, [short_title(name) for name in shares.index])
        starts = shares.cumsum(axis="columns") - shares
        for member, model in MEMBERS.items():
            look = {"color": model_colour(model), "label": model_label(model), "edgecolor": "white"}
            axes.barh(np.arange(len(shares)), shares[member], 0.7, starts[member], **look)
        axes.set(title=TRUTH_TITLES[truth], xlabel="Mean weight", xlim=(0, 1))
    return legend_above(figure, len(MEMBERS))
