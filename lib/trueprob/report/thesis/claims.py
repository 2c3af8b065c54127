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
from trueprob.report.thesis.rankings import (
    BIAS_RANKS,
    BIAS_VALUES,
    RANKINGS,
    RMSE_RANKS,
    RMSE_VALUES,
    ties,
)
from trueprob.report.thesis.settings import choices
from trueprob.report.thesis.summaries import (
    FORESTS,
    LOGISTIC,
    TREE_BASED,
    by_model,
    overview,
    real,
    select,
    short_title,
)
from trueprob.report.words import listing, number
from trueprob.runs import Result
from trueprob.studies.models import THESIS_TRUTHS
from trueprob.studies.tuning import searches

MATERIAL = 0.10
"""A change in RMSE matters when it is more than this share."""


class Finding(NamedTuple):
    conditions: Iterable[bool]
    evidence: str

    @property
    def verdict(self) -> str:
        met = list(self.conditions)
        return "Holds" if all(met) else "Holds in part" if any(met) else "Does not hold"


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
        return self.test(evidence).verdict


def _names(models: Iterable[str]) -> str:
    return listing(map(model_label, models))


def _figures(values: pd.Series) -> str:
    return listing(f"{number(value, 1)} for {model_label(model)}" for model, value in values.items())


def _leaders(values: pd.Series, errors: pd.Series) -> list[str]:
    """The model with the lowest value, then those within Monte Carlo error of it."""
    close = ties(values, errors.fillna(0))[values.idxmin()]
    return list(values[close].sort_values().index)


def _beats_on_average(evidence: Evidence, truth: str, model: str, rivals: list[str]) -> Finding:
    """A condition for each kind of RMSE."""
    met, comparisons = [], []
    for kind, label in RMSE_KINDS.items():
        means = average(evidence.summary, truth, kind).loc[[model, *rivals]]
        rival, leaders = means.value[rivals].idxmin(), _leaders(means.value, means.mcse)
        met.append(model in leaders)
        tie = ", a tie" if {model, rival} <= set(leaders) else ""
        comparisons.append(
            f"{label}: {means.value[model]:.1f} against {model_label(rival)}'s {means.value[rival]:.1f}{tie}."
        )
    return Finding(met, " ".join(comparisons))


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
    met, text = _beats_on_average(evidence, "lgm", "tree", FORESTS)
    spread = evidence.mean("lgm", "spread")[["tree", *FORESTS]]
    steadier = (1 + MATERIAL) * spread.tree < spread[FORESTS]
    return Finding(
        [*met, *steadier], f"{text} A row's estimate has a standard deviation of {_figures(spread)}."
    )


def _tree_truth_leaders(evidence: Evidence) -> Finding:
    bias, rmse = (
        [
            _leaders(table.average, table.mcse)
            for table in (one.averages(evidence.summary, "tm") for one in pair)
        ]
        for pair in ((BIAS_RANKS, BIAS_VALUES), (RMSE_RANKS, RMSE_VALUES))
    )
    text = " ".join(
        f"Our Table {ranking.number} is led by {_names(leaders)}."
        for ranking, leaders in zip(
            (BIAS_RANKS, BIAS_VALUES, RMSE_RANKS, RMSE_VALUES), bias + rmse, strict=True
        )
    )
    return Finding([*("adj_tree" in first for first in bias), *("lg_step" in first for first in rmse)], text)


def _wins_under_tree_truth(model: str) -> Callable[[Evidence], Finding]:
    return lambda evidence: _beats_on_average(evidence, "tm", model, TREE_BASED)


def _forests_like_extremes(evidence: Evidence) -> Finding:
    handicap = evidence.forest_handicap()["tm"]
    extreme = evidence.truth_shares().loc["tm"][[0, TRUTH_BINS - 1]].sum(axis=1)[handicap.index]
    correlation = spearmanr(extreme, handicap).statistic
    ahead = handicap[extreme > 0.5] < 1
    text = (
        f"Most true probabilities lie within 0.05 of 0 or 1 in {len(ahead)} data sets, and RF's overall RMSE is below "
        f"LG's in {ahead.sum()} of those. Over all eight, that share has a rank correlation of "
        f"{number(correlation, 2)} with the ratio of RF's RMSE to LG's."
    )
    return Finding([correlation < 0, ahead.all()], text)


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
    wins = {
        truth: logistic_wins(imputed, truth, "median_rmse", ["lg"])
        & logistic_wins(imputed, truth, "median_rmse", ["lg_step"])
        for truth in THESIS_TRUTHS
    }
    counts = listing(f"{won.sum()} of 2 under the {truth.upper()}" for truth, won in wins.items())
    text = f"HMEQ and internet have imputed values. Both logistic models lead by median RMSE in {counts}."
    return Finding([pd.concat(wins).any()], text)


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
    values, errors = (by_model(evidence.summary, "tm", name) for name in ("median_rmse", "median_rmse_mcse"))
    leaders = {name: _leaders(values.loc[name], errors.loc[name]) for name in ("hmeq", "german", "bank")}
    text = " ".join(f"{short_title(name)} is led by {_names(first)}." for name, first in leaders.items())
    return Finding([bool({"adj_tree", "adj_rf"} & set(first)) for first in leaders.values()], text)


def _trees_vary_more(evidence: Evidence) -> Finding:
    spreads = [evidence.mean(truth, "spread") for truth in THESIS_TRUTHS]
    met = [spread[model] > spread[LOGISTIC].max() for spread in spreads for model in TREE_BASED]
    text = (
        f"Under the LGM a row's estimate has a standard deviation of {_figures(spreads[0])}. Under the TM: "
    )
    return Finding(met, f"{text}{_figures(spreads[1])}.")


def _trees_are_inferior(evidence: Evidence) -> Finding:
    met, counts = [], []
    for truth in THESIS_TRUTHS:
        errors = [by_model(evidence.summary, truth, kind) for kind in RMSE_KINDS]
        wins = [rmse[LOGISTIC].min(axis=1) < rmse[["tree", "adj_tree"]].min(axis=1) for rmse in errors]
        met += [won.mean() > 0.5 for won in wins]
        counts.append(f"{listing(won.sum() for won in wins)} under the {truth.upper()}")
    text = (
        "By median, mean and overall RMSE, the better logistic model beats the better single tree on this many of "
        f"the eight data sets: {'; '.join(counts)}."
    )
    return Finding(met, text)


_PLACES, _AVERAGES = "{numref}`tab-radatz-real-places`", "{numref}`tab-radatz-tree-truth`"
_SEARCHES, _SPREAD = "{numref}`tab-radatz-stability`", "{numref}`tab-radatz-spread`"
_CONTEST, _SIZES = "{doc}`/thesis/discussion`", "{numref}`fig-radatz-node-sizes`"

CLAIMS = (
    Claim("Under the LGM, LG comes first, LG Step second and Adj Tree third.", _podium, _PLACES),
    Claim("The logistic models lead by far under the LGM, and by less under the TM.", _wide_gap, _PLACES),
    Claim("Under the LGM, both forests are among the last three.", _forests_trail, _PLACES),
    Claim("The default tree gives only a few distinct probabilities.", _few_values, _SPREAD),
    Claim(
        "Under the LGM, the default tree beats the forests, as it varies much less.", _steady_tree, _SPREAD
    ),
    Claim(
        "Under the TM, Adj Tree has the least bias and LG Step the least RMSE.", _tree_truth_leaders, _PLACES
    ),
    Claim(
        "Even under the TM, plain LG beats the trees and forests on average.",
        _wins_under_tree_truth("lg"),
        _AVERAGES,
    ),
    Claim(
        "Even under the TM, LG Step beats them on average.",
        _wins_under_tree_truth("lg_step"),
        f"{_AVERAGES}, and the text below it for the part that Iowa's depth plays",
    ),
    Claim(
        "Under the TM, forests do well when almost all true probabilities are near 0 or 1.",
        _forests_like_extremes,
        _CONTEST,
    ),
    Claim("A forest's node size makes little difference.", _nodesize_is_idle, _SIZES),
    Claim("A small `minsplit` makes a tree's probabilities worse.", _small_minsplit_harms, _SIZES),
    Claim(
        "A tree stays far from a truth grown with its own settings.",
        _own_settings_fail,
        "{doc}`/thesis/results/internet`",
    ),
    Claim(
        "Logistic regression can still win when missing values are imputed.",
        _missing_values_are_no_obstacle,
        _CONTEST,
    ),
    Claim("On Mease's circle, a product term lets LG beat trees.", _product_rescues_circle, "{ref}`circle`"),
    Claim("A high AUC does not vouch for the probabilities.", _auc_misleads, _SEARCHES),
    Claim("Class imbalance does not favour one kind of model.", _imbalance_is_idle, _CONTEST),
    Claim(
        "Under the TM, an adjusted tree or forest wins on the three smallest and widest data sets.",
        _small_sets_favour_trees,
        _CONTEST,
    ),
    Claim("Trees and forests give more variable estimates than logistic models.", _trees_vary_more, _SPREAD),
    Claim(
        "Single trees are inferior to logistic regression for estimating probabilities.",
        _trees_are_inferior,
        _CONTEST,
    ),
)


def verdicts_table(evidence: Evidence) -> pd.DataFrame:
    """Every claim with its verdict and its evidence."""
    rows = []
    for claim in CLAIMS:
        finding = claim.test(evidence)
        rows.append((claim.statement, f"**{finding.verdict}**", f"{finding.evidence} See {claim.see}."))
    return pd.DataFrame(rows, columns=["The thesis says", "Verdict", "Evidence"])


def tally(evidence: Evidence) -> str:
    verdicts = Counter(claim.verdict(evidence) for claim in CLAIMS)
    return (
        f"Of {len(CLAIMS)} claims that we could test, {verdicts['Holds']} hold, {verdicts['Holds in part']} hold in "
        f"part and {verdicts['Does not hold']} do not."
    )
