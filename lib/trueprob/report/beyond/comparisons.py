"""Several models against one baseline, as a figure and as a table."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from trueprob.report.beyond.wording import TRUTH_TITLES, TRUTH_WORDS, per_mille, times
from trueprob.report.pets.wording import as_record
from trueprob.report.style import (
    GREY,
    INK,
    model_colour,
    model_label,
    new_figure,
    plain_log_ticks,
    shade_rows,
)
from trueprob.report.thesis.summaries import short_title
from trueprob.studies.beyond.standings import Standings
from trueprob.studies.models import THESIS_TRUTHS


def ratio_figure(
    standings: Standings, models: Sequence[str], baseline: str, truths: Sequence[str] = THESIS_TRUTHS
) -> Figure:
    """A row for each model: a tick for each data set, and a dot for the ratio of the averages."""
    figure, panels = new_figure(1, len(truths), height=1 + 0.27 * len(models), sharey=True)
    for axes, truth in zip(panels, truths, strict=True):
        shade_rows(axes, [model_label(model) for model in models])
        for row, model in enumerate(models):
            each = list(standings.ratio_values(truth, model, baseline).values())
            if each:
                axes.plot(each, np.full(len(each), row), "|", color=GREY, markersize=7, markeredgewidth=0.9)
                value, mcse = standings.ratio(truth, model, baseline)
                axes.errorbar(value, row, xerr=2 * mcse, marker="o", markersize=6, color=model_colour(model))
        axes.axvline(1, color=INK, linewidth=0.8, zorder=1)
        axes.set(xscale="log", title=TRUTH_TITLES[truth])
        plain_log_ticks(axes.xaxis)
    figure.supxlabel(
        f"Overall RMSE as a multiple of {model_label(baseline)}'s (lower is better)", fontsize=10
    )
    return figure


def ratio_table(
    standings: Standings, models: Sequence[str], baseline: str, truths: Sequence[str] = THESIS_TRUTHS
) -> pd.DataFrame:
    """Average overall RMSE times 1,000, its ratio to the baseline's, and the record over data sets."""
    rows = []
    for model in [baseline, *models]:
        row = {"Model": model_label(model)}
        for truth in truths:
            if standings.datasets(truth, model):
                row[f"{TRUTH_WORDS[truth]}: RMSE"] = per_mille(standings.rmse(truth, model))
                compared = model != baseline
                row[f"{TRUTH_WORDS[truth]}: ratio"] = (
                    times(standings.ratio(truth, model, baseline)) * compared
                )
                row[f"{TRUTH_WORDS[truth]}: record"] = (
                    as_record(standings.record(truth, model, baseline)) * compared
                )
        rows.append(row)
    return pd.DataFrame(rows)


def dataset_table(standings: Standings, models: Sequence[str], truths: Sequence[str]) -> pd.DataFrame:
    """Overall RMSE times 1,000 in each scenario where the last of the models ran."""
    return pd.DataFrame(
        {"Truth": TRUTH_WORDS[truth], "Data set": short_title(name)}
        | {model_label(model): per_mille(standings.rmse_on(name, truth, model)) for model in models}
        for truth in truths
        for name in standings.datasets(truth, models[-1])
    )
