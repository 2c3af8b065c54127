"""Where a forest's error comes from, and how it moves with the size of the leaves."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from trueprob.experiments.models import LEAF_SIZES, NODE_SIZES, forest_name, tree_name
from trueprob.measures.decomposition import PARTS
from trueprob.report.beyond.wording import TRUTH_TITLES, TRUTH_WORDS, per_mille, times
from trueprob.report.pets.wording import as_record
from trueprob.report.style import (
    GREY,
    INK,
    legend_above,
    model_colour,
    model_label,
    new_figure,
    probability_axes,
    shade_rows,
)
from trueprob.report.thesis.summaries import short_title
from trueprob.studies.beyond.standings import Standings, tuned_name
from trueprob.studies.models import THESIS_TRUTHS

LADDERS = {
    "Forest that votes": {size: forest_name("vote", size) for size in NODE_SIZES},
    "Forest that averages": {size: forest_name("mean", size) for size in NODE_SIZES},
    "One unpruned tree": {size: tree_name(size) for size in LEAF_SIZES},
}
RUNGS = [model for ladder in LADDERS.values() for model in ladder.values()]
FEWEST_IN_BIN = 500


def split_figure(standings: Standings, models: Sequence[str]) -> Figure:
    """Mean squared error as squared bias and variance, laid end to end."""
    figure, panels = new_figure(1, 2, height=1.3 + 0.27 * len(models), sharey=True)
    for axes, truth in zip(panels, THESIS_TRUTHS, strict=True):
        shade_rows(axes, [model_label(model) for model in models])
        parts = [1000 * standings.parts(truth, model) for model in models]
        bias, variance = (np.array([one.loc[part] for one in parts]).T for part in PARTS)
        rows, whiskers = range(len(models)), {"ecolor": GREY, "elinewidth": 0.8}
        axes.barh(rows, bias[0], 0.6, xerr=2 * bias[1], color=INK, label="Squared bias", error_kw=whiskers)
        axes.barh(
            rows,
            variance[0],
            0.6,
            bias[0],
            xerr=2 * variance[1],
            color="#bbbbbb",
            label="Variance",
            error_kw=whiskers,
        )
        axes.set(title=TRUTH_TITLES[truth], xlabel="Mean squared error × 1,000", xlim=(0, None))
    return legend_above(figure, 2)


def drift_figure(standings: Standings, models: Sequence[str], truth: str = "lgm") -> Figure:
    """The mean estimate in each bin of the truth: a panel for each model and a line for each data set."""
    figure, panels = new_figure(1, len(models), height=3, sharey=True)
    for axes, model in zip(panels, models, strict=True):
        for result in standings.of_model(truth, model):
            counts, truths, errors = result["bins"][result["bins"][:, 0] >= FEWEST_IN_BIN].T
            axes.plot(truths / counts, (truths + errors) / counts, label=short_title(result.key.dataset))
        probability_axes(axes, model_label(model).replace(", ", ",\n"))
    panels[0].set_ylabel("Mean estimate")
    figure.supxlabel("True probability", fontsize=10)
    return legend_above(figure, 8, columnspacing=1, handlelength=1.2)


def ladder_figure(standings: Standings) -> Figure:
    figure, panels = new_figure(1, 2, height=3.5)
    for axes, truth in zip(panels, THESIS_TRUTHS, strict=True):
        for (label, ladder), marker in zip(LADDERS.items(), "sD^", strict=True):
            values, errors = np.transpose([standings.rmse(truth, model) for model in ladder.values()])
            colour = model_colour(ladder[max(ladder)])
            axes.errorbar(
                list(ladder), values, 2 * errors, color=colour, marker=marker, markersize=4, label=label
            )
        axes.axhline(standings.rmse(truth, "lg").value, color=model_colour("lg"), linestyle="--", label="LG")
        axes.set(
            title=TRUTH_TITLES[truth],
            xscale="log",
            xlabel="Node size or smallest leaf (rows)",
            ylim=(0, None),
        )
        axes.xaxis.set_major_formatter("{x:g}")
    panels[0].set_ylabel("Overall RMSE")
    return legend_above(figure, 4)


def tuning_table(standings: Standings) -> pd.DataFrame:
    """Forests whose node size was chosen out of bag, by AUC and by Brier score."""
    rows = []
    for truth in THESIS_TRUTHS:
        for leaf, rule in {"vote": "Vote", "mean": "Average"}.items():
            auc, brier = tuned_name(leaf, "auc"), tuned_name(leaf, "brier")
            rows.append(
                {
                    "Truth": TRUTH_WORDS[truth],
                    "Leaves": rule,
                    "Tuned on AUC": per_mille(standings.rmse(truth, auc)),
                    "Tuned on Brier": per_mille(standings.rmse(truth, brier)),
                    "Brier over AUC": times(standings.ratio(truth, brier, auc)),
                    "Record": as_record(standings.record(truth, brier, auc)),
                }
            )
    return pd.DataFrame(rows)
