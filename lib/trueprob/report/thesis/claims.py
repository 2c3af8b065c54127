"""The claims of the thesis's discussion and conclusion, each put to a test on the real data sets.

A claim is split into conditions. It holds if all are met, in part if some are, and otherwise not.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd

from trueprob.report.thesis import checks
from trueprob.report.thesis.checks import MATERIAL as MATERIAL
from trueprob.report.thesis.evidence import Evidence, Finding


@dataclass(frozen=True)
class Claim:
    """A claim in our words, its test, and a link to the exhibit behind it."""

    statement: str
    test: Callable[[Evidence], Finding]
    see: str

    def verdict(self, evidence: Evidence) -> str:
        return self.test(evidence).verdict


_PLACES, _AVERAGES = "{numref}`tab-radatz-real-places`", "{numref}`tab-radatz-tree-truth`"
_SEARCHES, _SPREAD = "{numref}`tab-radatz-stability`", "{numref}`tab-radatz-spread`"
_CONTEST, _SIZES = "{doc}`/thesis/discussion`", "{numref}`fig-radatz-node-sizes`"

CLAIMS = (
    Claim("Under the LGM, LG comes first, LG Step second and Adj Tree third.", checks.podium, _PLACES),
    Claim(
        "The logistic models lead by far under the LGM, and by less under the TM.", checks.wide_gap, _PLACES
    ),
    Claim("Under the LGM, both forests are among the last three.", checks.forests_trail, _PLACES),
    Claim("The default tree gives only a few distinct probabilities.", checks.few_values, _SPREAD),
    Claim(
        "Under the LGM, the default tree beats the forests, as it varies much less.",
        checks.steady_tree,
        _SPREAD,
    ),
    Claim(
        "Under the TM, Adj Tree has the least bias and LG Step the least RMSE.",
        checks.tree_truth_leaders,
        _PLACES,
    ),
    Claim(
        "Even under the TM, plain LG beats the trees and forests on average.",
        checks.wins_under_tree_truth("lg"),
        _AVERAGES,
    ),
    Claim(
        "Even under the TM, LG Step beats them on average.",
        checks.wins_under_tree_truth("lg_step"),
        f"{_AVERAGES}, and the text below it for the part that Iowa's depth plays",
    ),
    Claim(
        "Under the TM, forests do well when almost all true probabilities are near 0 or 1.",
        checks.forests_like_extremes,
        _CONTEST,
    ),
    Claim("A forest's node size makes little difference.", checks.nodesize_is_idle, _SIZES),
    Claim("A small `minsplit` makes a tree's probabilities worse.", checks.small_minsplit_harms, _SIZES),
    Claim(
        "A tree stays far from a truth grown with its own settings.",
        checks.own_settings_fail,
        "{doc}`/thesis/results/internet`",
    ),
    Claim(
        "Logistic regression can still win when missing values are imputed.",
        checks.missing_values_are_no_obstacle,
        _CONTEST,
    ),
    Claim(
        "On Mease's circle, a product term lets LG beat trees.",
        checks.product_rescues_circle,
        "{ref}`circle`",
    ),
    Claim("A high AUC does not vouch for the probabilities.", checks.auc_misleads, _SEARCHES),
    Claim(
        "Class imbalance does not favour one kind of model.",
        checks.imbalance_is_idle,
        f"{{numref}}`tab-data-truths` for the mean probabilities and {_CONTEST} for the errors",
    ),
    Claim(
        "Under the TM, an adjusted tree or forest wins on the three smallest and widest data sets.",
        checks.small_sets_favour_trees,
        _CONTEST,
    ),
    Claim(
        "Trees and forests give more variable estimates than logistic models.",
        checks.trees_vary_more,
        _SPREAD,
    ),
    Claim(
        "Single trees are inferior to logistic regression for estimating probabilities.",
        checks.trees_are_inferior,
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
