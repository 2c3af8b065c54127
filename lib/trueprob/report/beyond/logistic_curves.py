"""Logistic regression beside Zhang's five algorithms, on data sets of low and of high separability."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from trueprob.measures.comparisons import Runs, half_width, paired_test
from trueprob.measures.scores import as_merit
from trueprob.report.pets.learning import MARKERS
from trueprob.report.pets.wording import METRIC_TITLES, METRIC_WORDS, as_record, with_margin
from trueprob.report.style import legend_above, model_colour, model_label, new_figure
from trueprob.report.words import counted
from trueprob.runs import Result
from trueprob.studies.beyond.logistic_curves import REGRESSIONS, SCORES
from trueprob.studies.pets.curves import Curves, by_dataset, in_totals
from trueprob.studies.pets.samples import SIZES
from trueprob.studies.pets.tables import tally
from trueprob.studies.pets.variants import ALGORITHMS, METRICS

CONTENDERS = (*REGRESSIONS, *ALGORITHMS)


@dataclass(frozen=True, eq=False)
class Meeting:
    """The trees' and the regressions' learning curves on one data set."""

    trees: Curves
    regressions: dict[str, Result]

    def of(self, model: str, metric: str) -> Runs:
        if model in ALGORITHMS:
            return self.trees.of(model, metric)
        return self.regressions[model]["scores"][:, :, SCORES.index(metric)]

    def merit(self, model: str, metric: str) -> Runs:
        return as_merit(self.of(model, metric), metric)


def by_separability(trees: Sequence[Result], regressions: Sequence[Result]) -> dict[str, list[Meeting]]:
    """The data sets that the paper counts, grouped by the trees' best AUC as it groups them."""
    groups: dict[str, list[Meeting]] = {"Low": [], "High": []}
    for curves in sorted(in_totals(by_dataset(trees), set_aside=True), key=Curves.max_auc):
        own = {one.key.model: one for one in regressions if one.key.dataset == curves.dataset}
        groups["High" if curves.is_separable() else "Low"].append(Meeting(curves, own))
    return {name: group for name, group in groups.items() if group}


def mean_curve(group: Sequence[Meeting], model: str, metric: str) -> Runs:
    """Runs by sizes, averaged over the data sets."""
    return np.mean([meeting.of(model, metric) for meeting in group], axis=0)


def record(group: Sequence[Meeting], model: str, rival: str, metric: str) -> pd.DataFrame:
    """The model's wins, losses and ties at each size, by paired t tests."""
    return tally([paired_test(one.merit(model, metric), one.merit(rival, metric)) for one in group])


def curves_figure(groups: dict[str, list[Meeting]]) -> Figure:
    figure, panels = new_figure(2, len(groups), height=6, squeeze=False, sharex=True)
    for column, (name, group) in zip(panels.T, groups.items(), strict=True):
        for axes, metric in zip(column, ("auc", "mse"), strict=True):
            for place, model in enumerate(CONTENDERS):
                runs = mean_curve(group, model, metric)
                axes.errorbar(
                    np.array(SIZES) + 0.6 * (place - 3),
                    runs.mean(axis=0),
                    half_width(runs),
                    color=model_colour(model),
                    marker=MARKERS.get(model, "o"),
                    markersize=3,
                    linestyle="-" if model in REGRESSIONS else "--",
                    linewidth=1.8 if model in REGRESSIONS else 1,
                    elinewidth=0.6,
                    label=model_label(model),
                )
            axes.set_ylabel(f"Mean {METRIC_WORDS[metric]}")
        column[0].set_title(f"{name} separability: {counted(len(group), 'data set')}")
        column[1].set_xlabel("Training rows (% of those available)")
    return legend_above(figure, 7)


def records_table(groups: dict[str, list[Meeting]], rivals: Sequence[str]) -> pd.DataFrame:
    """Each regression's record against each rival, as a mean over the training sizes."""
    return pd.DataFrame(
        {"Separability": name, "Model": model_label(model), "Against": rival}
        | {METRIC_TITLES[metric]: as_record(record(group, model, rival, metric).mean()) for metric in METRICS}
        for name, group in groups.items()
        for model in REGRESSIONS
        for rival in rivals
    )


def largest_size_table(groups: dict[str, list[Meeting]], models: Sequence[str], metric: str) -> pd.DataFrame:
    return pd.DataFrame(
        {"Data set": one.trees.title, "Separability": name}
        | {model_label(model): with_margin(one.of(model, metric)[:, -1]) for model in models}
        for name, group in groups.items()
        for one in group
    )


def separated_share(group: Sequence[Meeting]) -> pd.Series:
    """The share of LG's fits that were separated, by size."""
    return pd.Series(mean_curve(group, "lg", "separated").mean(axis=0), SIZES)
