"""The six models side by side over all data sets."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from trueprob.report.style import legend_above, model_colour, model_label, new_figure, shade_rows
from trueprob.report.thesis.rankings import ties
from trueprob.report.thesis.summaries import LOGISTIC, TREE_BASED, by_model, countable, short_title
from trueprob.report.words import counted, listing, with_error
from trueprob.studies.models import THESIS_TRUTHS

RMSE_KINDS = {"median_rmse": "Median row RMSE", "mean_rmse": "Mean row RMSE", "overall_rmse": "Overall RMSE"}
_IN_SENTENCE = {"median_rmse": "the median", "mean_rmse": "the mean", "overall_rmse": "overall RMSE"}
_TITLES = {"lgm": "The truth is a logistic regression (LGM)", "tm": "The truth is a tree (TM)"}
_MARKERS = {
    "lg": "o",
    "lg_step": "o",
    "tree": "^",
    "adj_tree": "^",
    "rf": "s",
    "adj_rf": "s",
    "constant": "|",
}


def contest_figure(summary: pd.DataFrame, kind: str) -> Figure:
    """One kind of RMSE for every model, a row for each data set and a panel for each truth."""
    height = 1.3 + 0.36 * summary.dataset.nunique()
    figure, axes = new_figure(1, 2, height=height, sharex=True, sharey=True)
    for ax, truth in zip(axes, THESIS_TRUTHS, strict=True):
        errors = by_model(summary, truth, kind) / 1000
        rows = np.arange(len(errors))
        shade_rows(ax, [short_title(dataset) for dataset in errors.index])
        for model, shift in zip(errors, np.linspace(-0.3, 0.3, errors.shape[1]), strict=True):
            look = {
                "marker": _MARKERS.get(model, "D"),
                "color": model_colour(model),
                "label": model_label(model),
            }
            ax.plot(errors[model], rows + shift, linestyle="", markersize=5, markeredgewidth=0, **look)
        ax.set(title=_TITLES[truth], xlabel=f"{RMSE_KINDS[kind]} (lower is better)")
    axes[0].set_xlim(0, None)
    return legend_above(figure, 7, handletextpad=0)


def average(summary: pd.DataFrame, truth: str, kind: str) -> pd.DataFrame:
    """Each model's `value` averaged over the data sets, whose runs are independent, and its `mcse`."""
    values, errors = by_model(summary, truth, kind), by_model(summary, truth, f"{kind}_mcse")
    return pd.DataFrame(
        {"value": values.mean(), "mcse": np.sqrt((errors**2).sum(skipna=False)) / len(errors)}
    )


def averages_table(summaries: dict[str, pd.DataFrame], truth: str) -> pd.DataFrame:
    """Each kind of RMSE averaged over each named group of data sets, and the logistic models' places."""
    rows = []
    for kind, label in RMSE_KINDS.items():
        for group, summary in summaries.items():
            means = average(summary, truth, kind)
            cells = {model_label(model): with_error(*row) for model, row in means.iterrows()}
            beaten = {
                f"{model_label(model)} beats": f"{(means.value[TREE_BASED] > means.value[model]).sum()} of 4"
                for model in LOGISTIC
            }
            rows.append({"Measure": label, "Data sets": group, **cells, **beaten})
    return pd.DataFrame(rows)


def logistic_wins(summary: pd.DataFrame, truth: str, kind: str, models: list[str] = LOGISTIC) -> pd.Series:
    """For each data set, whether the best of `models` has a lower error than every tree and forest."""
    errors = by_model(summary, truth, kind)
    return errors[models].min(axis=1) < errors[TREE_BASED].min(axis=1)


def wins_reading(summary: pd.DataFrame, kind: str) -> str:
    """Where a logistic model has the lowest error, and where a tree or forest has, as the end of a sentence."""
    summary, clauses = countable(summary), []
    for truth in THESIS_TRUTHS:
        wins = logistic_wins(summary, truth, kind)
        winners = by_model(summary, truth, kind).idxmin(axis=1)[~wins]
        others = listing(
            f"{short_title(dataset)} ({model_label(model)})" for dataset, model in winners.items()
        )
        clause = f"on {wins.sum()} of {counted(len(wins), 'data set')} under the {truth.upper()}"
        clauses.append(clause if wins.all() else f"{clause}, where a tree or forest wins on {others}")
    return f"a logistic model has the lowest error {clauses[0]}. It has the lowest {clauses[1]}."


def tree_truth_reading(everything: pd.DataFrame, real: pd.DataFrame) -> str:
    """For each logistic model, whether it beats every tree and forest on average under the TM."""
    points = []
    for model in LOGISTIC:
        on_real = " ".join(
            f"By {_IN_SENTENCE[kind]}, it {standing(real, model, kind)}." for kind in RMSE_KINDS
        )
        points.append(
            f"- **{model_label(model)}.** On the thesis's terms, the median over all data sets, it "
            f"{standing(everything, model, 'median_rmse')}. Now leave out the census. {on_real}"
        )
    return "\n".join(points)


def standing(summary: pd.DataFrame, model: str, kind: str) -> str:
    """How a model's average under the TM stands against the best tree or forest's, as a verb phrase."""
    means = average(summary, "tm", kind)
    rival = means.value[TREE_BASED].idxmin()
    lead = means.value[rival] - means.value[model]
    if ties(means.value, means.mcse).loc[model, rival]:
        return f"is within Monte Carlo error of {model_label(rival)}"
    return f"{'leads' if lead > 0 else 'trails'} {model_label(rival)} by {abs(lead) / 1000:.4f}"


def short_answer(summary: pd.DataFrame) -> str:
    """The study's finding in three points."""
    lgm, tm = (by_model(summary, truth, "overall_rmse") for truth in THESIS_TRUTHS)
    ratio = lgm[TREE_BASED].min(axis=1) / lgm.lg
    wins = {kind: logistic_wins(summary, "tm", kind).sum() for kind in RMSE_KINDS}
    drift = summary[summary.model == "rf"].mean_bias.abs().max() / 1000
    return (
        f"- **When the truth is a logistic regression**, the best of four trees and forests has {ratio.min():.1f} to "
        f"{ratio.max():.1f} times the error of logistic regression.\n"
        f"- **When the truth is itself a tree**, the contest is open. A logistic model has the lowest overall error "
        f"on {wins['overall_rmse']} of {len(tm)} data sets, and the lowest error for the median row on "
        f"{wins['median_rmse']}.\n"
        f"- **A forest's share of votes is not a probability.** Averaged over all rows, where errors should cancel, "
        f"the default forest still misses by as much as {drift:.2f}."
    )
