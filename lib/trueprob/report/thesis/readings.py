"""What a data set's figures show, in computed sentences."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from trueprob.measures.errors import ESTIMATE_GRID, TRUTH_BINS
from trueprob.report.style import model_label
from trueprob.report.thesis.comparison import NEAR_WORDS, compare
from trueprob.report.thesis.rankings import ties
from trueprob.report.thesis.summaries import FORESTS, LOGISTIC, TREE_BASED, overview, select
from trueprob.report.words import counted, listing, number
from trueprob.runs import Result
from trueprob.studies.models import THESIS_MODELS, THESIS_TRUTHS


def headline(results: Sequence[Result]) -> str:
    """Under each truth, the better logistic model against the best tree or forest, and who loses to a constant."""
    points = []
    for truth in THESIS_TRUTHS:
        rows = _scenario(results, truth)
        rmse = rows.median_rmse
        first, second = sorted([rmse[LOGISTIC].idxmin(), rmse[TREE_BASED].idxmin()], key=rmse.get)
        family = "The better logistic model" if second in LOGISTIC else "The best tree or forest"
        close = ties(rmse, rows.median_rmse_mcse.fillna(0))[first]
        tied = [model_label(model) for model in THESIS_MODELS if model != first and close[model]]
        caveat = f", within Monte Carlo error of {listing(tied)}" if tied else ""
        point = (
            f"- **Under the {truth.upper()}, {model_label(first)} has the lowest median RMSE**, "
            f"{_probability(rmse[first])}{caveat}. {family} is {model_label(second)}, at "
            f"{_probability(rmse[second])}. A constant gets {_probability(rmse.constant)}"
        )
        worse = [model_label(model) for model in THESIS_MODELS if rmse[model] > rmse.constant + 0.5]
        points.append(f"{point}, which is better than {listing(worse)}." if worse else f"{point}.")
    return "\n".join(points)


def estimates_reading(results: Sequence[Result], truth: str) -> str:
    """Where the widest box of each model lies, and how many values the default tree gives."""
    six = select(results, truth=truth, model=THESIS_MODELS)
    counts = six[0]["estimate_histogram"].sum(axis=1)
    crowded = int(counts.argmax())
    upper = int(np.searchsorted(np.cumsum(counts), 0.95 * counts.sum()))
    lower = int(np.searchsorted(np.cumsum(counts), 0.05 * counts.sum()))
    other = max(lower, upper, key=lambda position: abs(position - crowded))
    distinct = int(_scenario(results, truth).distinct_estimates.tree)
    return (
        f"The fullest bin, {_bin(crowded)}, holds {counts[crowded] / counts.sum():.0%} of the estimates. "
        f"The median estimate there is {_medians(six, crowded)}. "
        f"Far from it, in the bin {_bin(other)}, the medians are {_medians(six, other)}. "
        f"In a typical replicate the default tree's estimates take {counted(distinct, 'value')}."
    )


def errors_reading(results: Sequence[Result]) -> str:
    """Mean bias of the forests against the rest, and whether the winner depends on the kind of RMSE."""
    paragraphs = []
    for truth in THESIS_TRUTHS:
        rows = _scenario(results, truth).loc[list(THESIS_MODELS)]
        rest = rows.mean_bias.drop(FORESTS).abs().max()
        forests = listing(
            f"{_probability(rows.mean_bias[model])} for {model_label(model)}" for model in FORESTS
        )
        by_median, overall = rows.median_rmse.idxmin(), rows.overall_rmse.idxmin()
        tied = rows.index[ties(rows.overall_rmse, rows.overall_rmse_mcse.fillna(0))[overall]]
        if len(tied) > 1:
            leader = f"{listing(map(model_label, tied))} tie for the lead"
        elif overall == by_median:
            leader = f"{model_label(overall)} also leads"
        else:
            leader = f"the lead passes from {model_label(by_median)} to {model_label(overall)}"
        paragraphs.append(
            f"Under the {truth.upper()}, the mean error is {forests}; for the other four models it is within "
            f"{np.ceil(rest) / 1000:.3f} of zero. By overall RMSE, which counts the worst rows in full, {leader} "
            f"({_probability(rows.overall_rmse[overall])})."
        )
    return "\n\n".join(paragraphs)


def agreement_reading(results: Sequence[Result]) -> str:
    """How this data set's means and medians compare with print."""
    cells = compare(select(results, model=THESIS_MODELS))
    scored = cells[cells.scored]
    if scored.empty:
        return (
            "These rows are synthetic, so this table is not expected to match the thesis's and is not scored."
        )
    return (
        f"Of the {len(scored)} means and medians that the thesis prints for this data set, {scored.agrees.sum()} "
        f"agree with ours to within rounding and Monte Carlo error, and {scored.near.sum()} are {NEAR_WORDS}."
    )


def _scenario(results: Sequence[Result], truth: str) -> pd.DataFrame:
    return overview(select(results, truth=truth)).set_index("model")


def _probability(times_1000: float) -> str:
    return number(times_1000 / 1000, 3)


def _bin(position: int) -> str:
    return f"{position / TRUTH_BINS:.2f} to {(position + 1) / TRUTH_BINS:.2f}"


def _medians(results: Sequence[Result], position: int) -> str:
    shown = select(results, model=["lg", "adj_tree", "rf", "adj_rf"])
    medians = {
        one.key.model: ESTIMATE_GRID.quantiles(one["estimate_histogram"][position], 0.5) for one in shown
    }
    return listing(f"{median:.2f} for {model_label(model)}" for model, median in medians.items())
