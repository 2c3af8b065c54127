"""The claims of the thesis's discussion and conclusion, each put to a test on the real data sets.

A claim is split into conditions. It holds if all are met, in part if some are, and otherwise not.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.stats import spearmanr

from trueprob.measures.errors import TRUTH_BINS, overall_rmse
from trueprob.report.style import model_label
from trueprob.report.thesis.contest import RMSE_KINDS, average, logistic_wins
from trueprob.report.thesis.mechanisms import rmse_by_node_size
from trueprob.report.thesis.rankings import BIAS_RANKS, BIAS_VALUES, RANKINGS, RMSE_RANKS, RMSE_VALUES
from trueprob.report.thesis.settings import choices
from trueprob.report.thesis.summaries import FORESTS, LOGISTIC, TREE_BASED, by_model, overview, real, select
from trueprob.report.words import listing, number
from trueprob.runs import Result
from trueprob.studies.models import THESIS_TRUTHS
from trueprob.studies.tuning import searches

MATERIAL = 0.10
"""A change in RMSE matters when it is more than this share."""


class Finding(NamedTuple):
    conditions: Iterable[bool]
    evidence: str


class Evidence:
    """The three studies' results, without the synthetic census."""

    def __init__(self, results: Sequence[Result], tuning: Sequence[Result], circle: Sequence[Result]) -> None:
        self.results = real(results)
        self.summary = overview(self.results)
        self.tried = searches(real(tuning))
        self.choices = choices(real(tuning))
        self.circle = {result.key.model: 1000 * overall_rmse(*result["scores"].T)[0] for result in circle}

    def mean(self, truth: str, column: str = "median_rmse") -> pd.Series:
        return by_model(self.summary, truth, column).mean()

    def truth_shares(self) -> pd.DataFrame:
        """For each scenario, the share of estimates in each bin of the truth."""
        counts = {
            (one.key.truth, one.key.dataset): one["estimate_histogram"].sum(axis=1)
            for one in select(self.results, model="lg")
        }
        return pd.DataFrame({scenario: row / row.sum() for scenario, row in counts.items()}).T

    def forest_handicap(self) -> pd.Series:
        """For each scenario, RF's overall RMSE as a multiple of LG's."""
        errors = self.summary.set_index(["model", "truth", "dataset"]).overall_rmse
        return errors["rf"] / errors["lg"]


@dataclass(frozen=True)
class Claim:
    """A claim in our words, its test, and a link to the exhibit behind it."""

    statement: str
    test: Callable[[Evidence], Finding]
    see: str

    def verdict(self, evidence: Evidence) -> str:
        met = list(self.test(evidence).conditions)
        return "Holds" if all(met) else "Holds in part" if any(met) else "Does not hold"


def _names(models: Iterable[str]) -> str:
    return listing(map(model_label, models))


def _figures(values: pd.Series) -> str:
    return listing(f"{number(value, 1)} for {model_label(model)}" for model, value in values.items())


def _podium(evidence: Evidence) -> Finding:
    orders = [list(ranking.averages(evidence.summary, "lgm").index[:3]) for ranking in RANKINGS]
    met = [order == ["lg", "lg_step", "adj_tree"] for order in orders]
    return Finding(met, f"That is the order in {sum(met)} of the 4 rankings.")


def _wide_gap(evidence: Evidence) -> Finding:
    lgm, tm = (evidence.mean(truth).adj_tree / evidence.mean(truth).lg_step for truth in THESIS_TRUTHS)
    text = (
        f"Adj Tree's average median RMSE is {lgm:.2f} times LG Step's under the LGM, where we ask for 1.5, and "
        f"{tm:.2f} times under the TM."
    )
    return Finding([lgm > 1.5, tm < lgm], text)


def _forests_trail(evidence: Evidence) -> Finding:
    met = [set(FORESTS) <= set(ranking.averages(evidence.summary, "lgm").index[3:]) for ranking in RANKINGS]
    return Finding(met, f"They are in {sum(met)} of the 4 rankings.")


def _few_values(evidence: Evidence) -> Finding:
    distinct = evidence.summary.query("model == 'tree'").distinct_estimates
    text = (
        f"Its typical number of distinct estimates runs from {distinct.min():.0f} to {distinct.max():.0f}, and is "
        f"one in {(distinct == 1).sum()} of {len(distinct)} scenarios. We take up to 20 to be few."
    )
    return Finding(distinct <= 20, text)


def _steady_tree(evidence: Evidence) -> Finding:
    rmse, spread = (evidence.mean("lgm", column)[["tree", *FORESTS]] for column in ("median_rmse", "spread"))
    met = [*(rmse.tree < rmse[FORESTS]), *(spread.tree < spread[FORESTS])]
    text = f"Average median RMSE is {_figures(rmse)}. A row's estimate has a standard deviation of {_figures(spread)}."
    return Finding(met, text)


def _tree_truth_leaders(evidence: Evidence) -> Finding:
    bias, rmse = (
        [ranking.averages(evidence.summary, "tm").index[0] for ranking in pair]
        for pair in ((BIAS_RANKS, BIAS_VALUES), (RMSE_RANKS, RMSE_VALUES))
    )
    text = (
        f"First place goes to {_names(dict.fromkeys(bias))} in the two bias rankings, and to "
        f"{_names(dict.fromkeys(rmse))} in the two RMSE rankings."
    )
    return Finding([*(model == "adj_tree" for model in bias), *(model == "lg_step" for model in rmse)], text)


def _wins_under_tree_truth(model: str) -> Callable[[Evidence], Finding]:
    def test(evidence: Evidence) -> Finding:
        met, comparisons = [], []
        for kind, label in RMSE_KINDS.items():
            means = average(evidence.summary, "tm", kind).value
            rival = means[TREE_BASED].idxmin()
            met.append(means[model] < means[rival])
            comparisons.append(
                f"{label}: {means[model]:.1f} against {model_label(rival)}'s {means[rival]:.1f}."
            )
        return Finding(met, " ".join(comparisons))

    return test


def _forests_like_extremes(evidence: Evidence) -> Finding:
    shares, handicap = evidence.truth_shares(), evidence.forest_handicap()
    extreme = shares[[0, TRUTH_BINS - 1]].sum(axis=1).loc[handicap.index]
    correlations = [spearmanr(extreme[truth], handicap[truth]).statistic for truth in THESIS_TRUTHS]
    ahead = handicap[extreme > 0.5] < 1
    text = (
        "The more true probabilities lie within 0.05 of 0 or 1, the better RF does against LG if the rank "
        f"correlation with their RMSE ratio is negative: it is {number(correlations[0], 2)} under the LGM and "
        f"{number(correlations[1], 2)} under the TM. Of the {len(ahead)} scenarios where most are that extreme, RF "
        f"beats LG in {ahead.sum()}."
    )
    return Finding([*(value < 0 for value in correlations), ahead.all()], text)


def _nodesize_is_idle(evidence: Evidence) -> Finding:
    rmse = rmse_by_node_size(evidence.tried, "nodesize")
    change = rmse.max(axis=1) / rmse.min(axis=1) - 1
    text = (
        f"With `mtry` 3, the worst node size has an RMSE {change.min():.0%} to {change.max():.0%} above the best "
        f"(median {change.median():.0%}). The gap is under {MATERIAL:.0%} in {(change <= MATERIAL).sum()} of "
        f"{len(change)} scenarios."
    )
    return Finding(change <= MATERIAL, text)


def _small_minsplit_harms(evidence: Evidence) -> Finding:
    rmse = rmse_by_node_size(evidence.tried, "minsplit")
    change = rmse[1] / rmse[20] - 1
    text = f"At depth 20 without pruning, `minsplit` 1 has an RMSE {change.min():.0%} to {change.max():.0%} above 20's."
    return Finding(change > MATERIAL, text)


def _own_settings_fail(evidence: Evidence) -> Finding:
    (result,) = select(evidence.results, dataset="internet", truth="tm", model="adj_tree")
    tree = overview([result]).overall_rmse.item()
    logistic = by_model(evidence.summary, "lgm", "overall_rmse").lg.internet
    text = (
        f"On the internet data, Adj Tree's overall RMSE under the TM is {tree:.0f}, where LG's under the LGM is "
        f"{logistic:.0f}. We take twice as large to be far."
    )
    return Finding([tree > 2 * logistic], text)


def _missing_values_are_no_obstacle(evidence: Evidence) -> Finding:
    imputed = evidence.summary.query("dataset in ['hmeq', 'internet']")
    wins = {truth: logistic_wins(imputed, truth, "median_rmse") for truth in THESIS_TRUTHS}
    counts = listing(f"{won.sum()} of 2 under the {truth.upper()}" for truth, won in wins.items())
    return Finding(
        pd.concat(wins), f"On HMEQ and internet, a logistic model has the lowest median RMSE in {counts}."
    )


def _product_rescues_circle(evidence: Evidence) -> Finding:
    rmse = evidence.circle
    text = (
        f"Overall RMSE is {rmse['lg']:.0f} for LG and {rmse['lg_product']:.0f} with the product, against "
        f"{rmse['tree']:.0f} for Tree and {rmse['rf']:.0f} for RF. With the two *squares* in its place it is "
        f"{rmse['lg_squares']:.0f}."
    )
    return Finding([rmse["lg_product"] < rmse[rival] for rival in ("tree", "rf")], text)


def _auc_misleads(evidence: Evidence) -> Finding:
    regret = evidence.choices.assign(regret=lambda rows: rows.rmse / rows.best_rmse - 1)
    worst = (
        regret.groupby(["model", "dataset", "truth"]).regret.mean().groupby("model").agg(["median", "max"])
    )
    figures = (
        f"{row['median']:.0%} in the median scenario and {row['max']:.0%} at worst for {model_label(model)}"
        for model, row in worst.iterrows()
    )
    text = f"The setting with the best AUC exceeds the grid's best RMSE by {listing(figures, 'and by')}."
    return Finding(worst["max"] > MATERIAL, text)


def _imbalance_is_idle(evidence: Evidence) -> Finding:
    shares, handicap = evidence.truth_shares(), evidence.forest_handicap()
    imbalance = (shares @ ((np.arange(TRUTH_BINS) + 0.5) / TRUTH_BINS) - 0.5).abs().loc[handicap.index]
    tests = [spearmanr(imbalance[truth], handicap[truth]) for truth in THESIS_TRUTHS]
    figures = listing(
        f"{number(test.statistic, 2)} under the {truth.upper()} (p = {test.pvalue:.2f})"
        for truth, test in zip(THESIS_TRUTHS, tests, strict=True)
    )
    text = (
        f"The rank correlation of imbalance with RF's RMSE ratio to LG is {figures}. Eight data sets could reveal "
        "only a very strong relation."
    )
    return Finding([test.pvalue > 0.05 for test in tests], text)


def _small_sets_favour_trees(evidence: Evidence) -> Finding:
    winners = by_model(evidence.summary, "tm", "median_rmse").idxmin(axis=1)[["hmeq", "german", "bank"]]
    return Finding(
        winners.isin(["adj_tree", "adj_rf"]), f"The winners there are, in that order, {_names(winners)}."
    )


def _trees_vary_more(evidence: Evidence) -> Finding:
    spreads = [evidence.mean(truth, "spread") for truth in THESIS_TRUTHS]
    met = [spread[model] > spread[LOGISTIC].max() for spread in spreads for model in TREE_BASED]
    text = (
        f"Under the LGM a row's estimate has a standard deviation of {_figures(spreads[0])}. Under the TM: "
    )
    return Finding(met, f"{text}{_figures(spreads[1])}.")


def _trees_are_inferior(evidence: Evidence) -> Finding:
    lgm, tm = (logistic_wins(evidence.summary, truth, "median_rmse") for truth in THESIS_TRUTHS)
    text = (
        f"By median RMSE the better logistic model beats all four trees and forests on {lgm.sum()} of {len(lgm)} "
        f"data sets under the LGM, and on {tm.sum()} under the TM."
    )
    return Finding([lgm.mean() > 0.5, tm.mean() > 0.5], text)


_PLACES, _AVERAGES = "{numref}`tab-radatz-real-places`", "{numref}`tab-radatz-tree-truth`"
_SEARCHES, _SPREAD = "{numref}`tab-radatz-stability`", "{numref}`tab-radatz-spread`"
_CONTEST, _SIZES = "{doc}`/thesis/discussion`", "{numref}`fig-radatz-node-sizes`"

CLAIMS = (
    Claim("Under the LGM, LG comes first, LG Step second and Adj Tree third.", _podium, _PLACES),
    Claim("The logistic models lead by far under the LGM, and by less under the TM.", _wide_gap, _PLACES),
    Claim("Under the LGM, both forests are among the last three.", _forests_trail, _PLACES),
    Claim("The default tree gives only a few distinct probabilities.", _few_values, _SPREAD),
    Claim("Under the LGM, the default tree beats the forests, as it varies less.", _steady_tree, _SPREAD),
    Claim(
        "Under the TM, Adj Tree has the least bias and LG Step the least RMSE.", _tree_truth_leaders, _PLACES
    ),
    Claim(
        "Even under the TM, plain LG beats the trees and forests on average.",
        _wins_under_tree_truth("lg"),
        _AVERAGES,
    ),
    Claim("Even under the TM, LG Step beats them on average.", _wins_under_tree_truth("lg_step"), _AVERAGES),
    Claim("Forests do well when most true probabilities are near 0 or 1.", _forests_like_extremes, _CONTEST),
    Claim("A forest's node size makes little difference.", _nodesize_is_idle, _SIZES),
    Claim("A small `minsplit` makes a tree's probabilities worse.", _small_minsplit_harms, _SIZES),
    Claim(
        "A tree stays far from a truth grown with its own settings.",
        _own_settings_fail,
        "{doc}`/thesis/results/internet`",
    ),
    Claim(
        "With missing values imputed, logistic regression still wins.",
        _missing_values_are_no_obstacle,
        _CONTEST,
    ),
    Claim("On Mease's circle, a product term lets LG beat trees.", _product_rescues_circle, "{ref}`circle`"),
    Claim("A high AUC does not vouch for the probabilities.", _auc_misleads, _SEARCHES),
    Claim("Class imbalance does not favour one kind of model.", _imbalance_is_idle, _CONTEST),
    Claim(
        "Under the TM, an adjusted tree or forest wins on HMEQ, German and bank.",
        _small_sets_favour_trees,
        _CONTEST,
    ),
    Claim("Trees and forests give more variable estimates than logistic models.", _trees_vary_more, _SPREAD),
    Claim(
        "Trees are inferior to logistic regression for estimating probabilities.",
        _trees_are_inferior,
        _CONTEST,
    ),
)


def verdicts_table(evidence: Evidence) -> pd.DataFrame:
    """Every claim with its verdict and its evidence."""
    rows = [
        (
            claim.statement,
            f"**{claim.verdict(evidence)}**",
            f"{claim.test(evidence).evidence} See {claim.see}.",
        )
        for claim in CLAIMS
    ]
    return pd.DataFrame(rows, columns=["The thesis says", "Verdict", "Evidence"])


def tally(evidence: Evidence) -> str:
    verdicts = Counter(claim.verdict(evidence) for claim in CLAIMS)
    return (
        f"Of {len(CLAIMS)} claims that we could test, {verdicts['Holds']} hold, {verdicts['Holds in part']} hold in "
        f"part and {verdicts['Does not hold']} do not."
    )
