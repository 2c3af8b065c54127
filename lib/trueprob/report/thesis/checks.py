"""The test of each claim in `claims`: its conditions, and the figures behind them in words."""

from collections.abc import Callable, Iterable

import numpy as np
import pandas as pd
from scipy.stats import spearmanr

from trueprob.measures.errors import TRUTH_BINS
from trueprob.report.style import model_label
from trueprob.report.thesis.contest import RMSE_KINDS, average, logistic_wins
from trueprob.report.thesis.evidence import Evidence, Finding
from trueprob.report.thesis.mechanisms import rmse_by_node_size
from trueprob.report.thesis.rankings import (
    BIAS_RANKS,
    BIAS_VALUES,
    RANKINGS,
    RMSE_RANKS,
    RMSE_VALUES,
    ties,
)
from trueprob.report.thesis.summaries import (
    FORESTS,
    LOGISTIC,
    TREE_BASED,
    by_model,
    short_title,
)
from trueprob.report.words import listing, number
from trueprob.studies.models import THESIS_TRUTHS

MATERIAL = 0.10
"""A change in RMSE matters when it is more than this share."""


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


def podium(evidence: Evidence) -> Finding:
    orders = [list(ranking.averages(evidence.summary, "lgm").index[:3]) for ranking in RANKINGS]
    met = [order == ["lg", "lg_step", "adj_tree"] for order in orders]
    return Finding(met, f"That is the order in {sum(met)} of the 4 rankings.")


def wide_gap(evidence: Evidence) -> Finding:
    lgm, tm = (evidence.mean(truth).adj_tree / evidence.mean(truth).lg_step for truth in THESIS_TRUTHS)
    pair = average(evidence.summary, "tm", "median_rmse").loc[["lg_step", "adj_tree"]]
    leaders = _leaders(pair.value, pair.mcse)
    text = (
        f"Adj Tree's average median RMSE is {lgm:.2f} times LG Step's under the LGM, where we ask for 1.5, and "
        f"{tm:.2f} times under the TM{', a tie' if len(leaders) > 1 else ''}."
    )
    return Finding([lgm > 1.5, "lg_step" in leaders and tm < lgm], text)


def forests_trail(evidence: Evidence) -> Finding:
    met = [set(FORESTS) <= set(ranking.averages(evidence.summary, "lgm").index[3:]) for ranking in RANKINGS]
    return Finding(met, f"They are in {sum(met)} of the 4 rankings.")


def few_values(evidence: Evidence) -> Finding:
    distinct = evidence.summary.query("model == 'tree'").distinct_estimates
    text = (
        f"Its typical number of distinct estimates runs from {distinct.min():.0f} to {distinct.max():.0f}, and is "
        f"one in {(distinct == 1).sum()} of {len(distinct)} scenarios. We take up to 20 to be few."
    )
    return Finding(distinct <= 20, text)


def steady_tree(evidence: Evidence) -> Finding:
    met, text = _beats_on_average(evidence, "lgm", "tree", FORESTS)
    spread = evidence.mean("lgm", "spread")[["tree", *FORESTS]]
    steadier = (1 + MATERIAL) * spread.tree < spread[FORESTS]
    return Finding(
        [*met, *steadier], f"{text} A row's estimate has a standard deviation of {_figures(spread)}."
    )


def tree_truth_leaders(evidence: Evidence) -> Finding:
    bias, rmse = (
        [
            _leaders(table.average, table.mcse)
            for table in (one.averages(evidence.summary, "tm") for one in pair)
        ]
        for pair in ((BIAS_RANKS, BIAS_VALUES), (RMSE_RANKS, RMSE_VALUES))
    )
    text = " ".join(
        f"Our version of the thesis's Table {ranking.number} is led by {_names(leaders)}."
        for ranking, leaders in zip(
            (BIAS_RANKS, BIAS_VALUES, RMSE_RANKS, RMSE_VALUES), bias + rmse, strict=True
        )
    )
    return Finding([*("adj_tree" in first for first in bias), *("lg_step" in first for first in rmse)], text)


def wins_under_tree_truth(model: str) -> Callable[[Evidence], Finding]:
    return lambda evidence: _beats_on_average(evidence, "tm", model, TREE_BASED)


def forests_like_extremes(evidence: Evidence) -> Finding:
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


def nodesize_is_idle(evidence: Evidence) -> Finding:
    rmse = rmse_by_node_size(evidence.tried, "nodesize")
    change = rmse.max(axis=1) / rmse.min(axis=1) - 1
    text = (
        f"With `mtry` 3, the worst node size has an RMSE {change.min():.0%} to {change.max():.0%} above the best "
        f"(median {change.median():.0%}). The gap is under {MATERIAL:.0%} in {(change <= MATERIAL).sum()} of "
        f"{len(change)} scenarios."
    )
    return Finding(change <= MATERIAL, text)


def small_minsplit_harms(evidence: Evidence) -> Finding:
    rmse = rmse_by_node_size(evidence.tried, "minsplit")
    change = rmse[1] / rmse[20] - 1
    text = f"At depth 20 without pruning, `minsplit` 1 has an RMSE {change.min():.0%} to {change.max():.0%} above 20's."
    return Finding(change > MATERIAL, text)


def own_settings_fail(evidence: Evidence) -> Finding:
    tree = by_model(evidence.summary, "tm", "overall_rmse").adj_tree.internet
    logistic = by_model(evidence.summary, "lgm", "overall_rmse").lg.internet
    text = (
        f"On the internet data, Adj Tree's overall RMSE under the TM is {tree:.0f}, where LG's under the LGM is "
        f"{logistic:.0f}. We take twice as large to be far."
    )
    return Finding([tree > 2 * logistic], text)


def missing_values_are_no_obstacle(evidence: Evidence) -> Finding:
    imputed = evidence.summary.query("dataset in ['hmeq', 'internet']")
    wins = {
        truth: logistic_wins(imputed, truth, "median_rmse", ["lg"])
        & logistic_wins(imputed, truth, "median_rmse", ["lg_step"])
        for truth in THESIS_TRUTHS
    }
    counts = listing(f"{won.sum()} of 2 under the {truth.upper()}" for truth, won in wins.items())
    text = f"HMEQ and internet have imputed values. Both logistic models lead by median RMSE in {counts}."
    return Finding([pd.concat(wins).any()], text)


def product_rescues_circle(evidence: Evidence) -> Finding:
    rmse = evidence.circle
    text = (
        f"Overall RMSE is {rmse['lg']:.0f} for LG and {rmse['lg_product']:.0f} with the product, against "
        f"{rmse['tree']:.0f} for Tree and {rmse['rf']:.0f} for RF. With the two *squares* in its place it is "
        f"{rmse['lg_squares']:.0f}, and with all three terms {rmse['lg_quadratic']:.0f}."
    )
    return Finding(
        [rmse[model] < min(rmse["tree"], rmse["rf"]) for model in ("lg_product", "lg_quadratic")], text
    )


def auc_misleads(evidence: Evidence) -> Finding:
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


def imbalance_is_idle(evidence: Evidence) -> Finding:
    shares, handicap = evidence.truth_shares(), evidence.forest_handicap()
    imbalance = (shares @ ((np.arange(TRUTH_BINS) + 0.5) / TRUTH_BINS) - 0.5).abs().loc[handicap.index]
    tests = [spearmanr(imbalance[truth], handicap[truth]) for truth in THESIS_TRUTHS]
    figures = listing(
        f"{number(test.statistic, 2)} under the {truth.upper()} (p = {test.pvalue:.2f})"
        for truth, test in zip(THESIS_TRUTHS, tests, strict=True)
    )
    text = (
        f"The rank correlation of imbalance with RF's RMSE ratio to LG is {figures}. Eight data sets could reveal "
        "only a very strong relation, so a pass says no more than that we found none."
    )
    return Finding([test.pvalue > 0.05 for test in tests], text)


def small_sets_favour_trees(evidence: Evidence) -> Finding:
    values, errors = (by_model(evidence.summary, "tm", name) for name in ("median_rmse", "median_rmse_mcse"))
    leaders = {name: _leaders(values.loc[name], errors.loc[name]) for name in ("hmeq", "german", "bank")}
    text = " ".join(f"{short_title(name)} is led by {_names(first)}." for name, first in leaders.items())
    return Finding([bool({"adj_tree", "adj_rf"} & set(first)) for first in leaders.values()], text)


def trees_vary_more(evidence: Evidence) -> Finding:
    spreads = [evidence.mean(truth, "spread") for truth in THESIS_TRUTHS]
    met = [spread[model] > spread[LOGISTIC].max() for spread in spreads for model in TREE_BASED]
    text = (
        f"Under the LGM a row's estimate has a standard deviation of {_figures(spreads[0])}. Under the TM: "
    )
    return Finding(met, f"{text}{_figures(spreads[1])}.")


def trees_are_inferior(evidence: Evidence) -> Finding:
    met, counts, leads = [], [], []
    for truth in THESIS_TRUTHS:
        errors = [by_model(evidence.summary, truth, kind) for kind in RMSE_KINDS]
        wins = [rmse[LOGISTIC].min(axis=1) < rmse[["tree", "adj_tree"]].min(axis=1) for rmse in errors]
        on_average = [
            rmse[LOGISTIC].mean().min() < rmse[["tree", "adj_tree"]].mean().min() for rmse in errors
        ]
        met += [*(won.mean() > 0.5 for won in wins), *on_average]
        leads.append(f"{sum(on_average)} under the {truth.upper()}")
        counts.append(f"{listing(won.sum() for won in wins)} under the {truth.upper()}")
    text = (
        "By median, mean and overall RMSE, the better logistic model beats the better single tree on this many of "
        f"the eight data sets: {'; '.join(counts)}. On average over them, it leads by this many of the three "
        f"measures: {listing(leads)}."
    )
    return Finding(met, text)
