"""Our results against the paper's: MAX AUC, the winner cells, the discretisation losses and Figure 8."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from trueprob.measures.comparisons import Runs, half_width
from trueprob.studies.pets.curves import Curves
from trueprob.studies.pets.recommendation import choose_algorithm
from trueprob.studies.pets.tables import CELLS
from trueprob.studies.pets.variants import ALGORITHMS, CONTESTS, METRICS
from trueprob.studies.published import published

AUC_TOLERANCE = 0.02
AGREEMENTS = ("exact", "overlapping", "contradicting")
PRINTED_RECORD = (5.6, 3.2, 9.2)
"""RDT's wins, losses and ties against bagging on AUC, from the paper's section 7."""
PRINTED_LOSSES = {"RDT": 5.7, "BaggingPET": 3.35}
"""Percent of AUC lost with two bins, from its section 7.3."""


_PRINTED = published("zhang_table2").set_index("dataset")


def printed_row(curves: Curves) -> pd.Series:
    """The data set's row of the printed Table 2. Both Spectf files answer to the one row."""
    return _PRINTED.loc[curves.title.removesuffix(" (corrected)")]


def printed_winners(curves: Curves, metric: str, contest: str) -> tuple[str, ...]:
    """A cell of that row."""
    return tuple(printed_row(curves)[f"{metric}_{contest}"].split("/"))


def max_aucs(sets: Sequence[Curves], reading: str = "default") -> pd.DataFrame:
    """MAX AUC, the half-width of that mean's interval, and the printed value, by title."""

    def row(curves: Curves) -> dict[str, float]:
        runs = np.hstack([curves.of(algorithm, "auc", reading) for algorithm in ALGORITHMS])
        best = runs[:, runs.mean(axis=0).argmax()]
        return {
            "ours": best.mean(),
            "margin": float(half_width(best)),
            "printed": printed_row(curves).max_auc,
        }

    table = pd.DataFrame([row(curves) for curves in sets], index=[curves.title for curves in sets])
    difference = table["ours"] - table["printed"]
    return table.assign(difference=difference, close=difference.abs() <= AUC_TOLERANCE)


def agreement(ours: Sequence[str], printed: Sequence[str]) -> str:
    """The order within a cell does not count."""
    if set(ours) == set(printed):
        return "exact"
    return "overlapping" if set(ours) & set(printed) else "contradicting"


def winner_cells(sets: Sequence[Curves], reading: str = "default") -> pd.DataFrame:
    """One row for each data set, metric and contest."""
    rows = []
    for curves in sets:
        for metric, contest in CELLS.values():
            ours, printed = curves.winners(metric, contest, reading), printed_winners(curves, metric, contest)
            rows.append((curves.title, metric, contest, ours, printed, agreement(ours, printed)))
    return pd.DataFrame(rows, columns=["dataset", "metric", "contest", "ours", "printed", "agreement"])


def auc_losses(curves: Curves, algorithm: str) -> Runs:
    """Percent of AUC lost to binning, averaged over sizes, with a row a run and a column a bin count."""
    return 100 * (1 - curves.discretised(algorithm) / curves.of(algorithm, "auc")).mean(axis=2).T


def picks(sets: Sequence[Curves], reading: str = "default", *, printed: bool = False) -> pd.DataFrame:
    """Figure 8's pick from each run's training rows, and whether it and each fixed choice is a winner.

    With `printed`, the rule is given the printed MAX AUC and judged by the printed winners.
    """
    rows = []
    for curves in sets:
        categorical, paper = curves.feature_types != "Continuous", printed_row(curves)
        for metric, contest in CELLS.values():
            winners = (
                printed_winners(curves, metric, contest)
                if printed
                else curves.winners(metric, contest, reading)
            )
            fixed = {algorithm: algorithm in winners for algorithm in CONTESTS[contest]}
            for run, separability in enumerate([paper.max_auc] if printed else curves.estimated_separability):
                pick = choose_algorithm(separability, categorical, metric, contest == "ensemble")
                about = {"dataset": curves.title, "run": run, "metric": metric, "contest": contest}
                rows.append(about | {"pick": pick, "rule": pick in winners} | fixed)
    return pd.DataFrame(rows)


def hits(chosen: pd.DataFrame, contest: str) -> pd.DataFrame:
    """On how many data sets each way of choosing names a winner, as a mean over runs, by metric."""
    ways = ["rule", *CONTESTS[contest]]
    won = chosen[chosen["contest"] == contest].set_index(["metric", "dataset", "run"])[ways].astype(bool)
    # The rule is told the metric, so its fair rival may depend on the metric too.
    best = won.drop(columns="rule").groupby("metric").mean().idxmax(axis=1)
    won["best by metric"] = pd.concat(won.loc[[metric], name] for metric, name in best.items())
    counts = won.groupby(["metric", "dataset"]).mean().groupby("metric").sum().loc[list(METRICS)]
    counts.loc["all"] = won.groupby(["dataset", "run"]).all().groupby("dataset").mean().sum()
    return counts
