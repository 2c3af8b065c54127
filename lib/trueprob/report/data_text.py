"""Computed sentences about the data sets and their truths."""

from collections.abc import Sequence

import pandas as pd

from trueprob.data import CATALOGUE
from trueprob.experiments import census_equations
from trueprob.experiments.truths import true_probabilities
from trueprob.report.data_tables import against_print, fitted_trees, title
from trueprob.report.words import listing
from trueprob.runs import Result
from trueprob.studies.profiles import distributions
from trueprob.studies.published import published

READINGS = {"stated": "Stated", "recovered": "Recovered", "guess": "Our guess"}
SMALL_LEAF = 20


def agreement(profiles: Sequence[Result]) -> str:
    """Which data sets come how close to the printed figures."""
    gaps = against_print(profiles).groupby("dataset", sort=False)["gap"].max().dropna()
    gaps.index = [CATALOGUE[name].title for name in gaps.index]
    close = gaps.round(4) <= 0.0001
    sentences = [f"For {name} the largest difference is {gap:.4f}." for name, gap in gaps[~close].items()]
    if close.any():
        names = listing(gaps.index[close])
        sentences.insert(0, f"For {names}, all ten figures are within one unit of the last printed digit.")
    return " ".join(sentences)


def selection(profile: Result) -> str:
    """What the stepwise search dropped, and whether the fit is separated."""
    dropped = [f"`{name}`" for name in profile["variables"][~profile["kept"]]]
    text = f"The stepwise search {f'drops {listing(dropped)}' if dropped else 'keeps every predictor'}."
    if profile["separated"]:
        runaway = profile["design_columns"][profile["standard_errors"].argmax()]
        text += (
            f" The fit is separated: `{runaway}` has no finite best coefficient, so the table shows only "
            "where the iteration stopped. The rows concerned have a truth of practically 0 or 1."
        )
    return text


def account(dataset: str) -> str:
    """A data set's heading, origin, event, preparation and caveats."""
    source = CATALOGUE[dataset]
    origin = f"[{source.credit}]({source.url})" if source.url else source.credit
    facts = f"Event\n: {source.event}.\n\nSource\n: {origin}. Licence: {source.licence}."
    steps = "\n".join(f"- **{READINGS[reading]}.** {step}" for reading, step in source.preparation)
    return "\n\n".join([f"### {source.title}", facts, steps, " ".join(source.notes)])


def tree_lessons(profiles: Sequence[Result]) -> str:
    """How small the leaves are and how many rows are certain, over the fitted tree truths."""
    trees = fitted_trees(profiles)
    titles = [title(tree) for tree in trees]
    sizes = [tree["leaf_sizes"] for tree in trees]
    leaves = pd.Series([(size < SMALL_LEAF).mean() for size in sizes], titles)
    rows = pd.Series([size[size < SMALL_LEAF].sum() / size.sum() for size in sizes], titles)
    certain = distributions(trees).set_axis(titles).eval("share_0 + share_1")
    return (
        f"The share of leaves that are *small*, with fewer than {SMALL_LEAF} rows, {_span(leaves)}, and the "
        f"share of rows that they hold {_span(rows)}. The share of rows in a *pure* leaf, whose true "
        f"probability is exactly 0 or 1, {_span(certain)}."
    )


def census_checks() -> dict[str, float]:
    """The equations' values for the people at the printed extremes, and the printed figures."""
    woman = {"SEX_A": 1, "AGEP_A": 18, "EDUC_A": 2, "INCGRP_A": 1, "TELCEL_A": 1, "TELCURWRK_A": 1}
    people = pd.DataFrame({"SEX_A": [0, 1, 1], "AGEP_A": [18, 97, 85], "RACEALLP_A": [2, 1, 1]})
    printed = published("thesis_true_probabilities").set_index(["dataset", "truth"]).loc["census"]
    return {
        **dict(
            zip(
                ("black_man_18", "white_woman_97", "white_woman_85"),
                census_equations.lgm(people),
                strict=True,
            )
        ),
        "woman_18": census_equations.tm(pd.DataFrame([woman]))[0],
        "synthetic_mean": true_probabilities("census", "lgm").mean(),
        "flipped_mean": 1 - true_probabilities("census", "lgm").mean(),
        "printed_mean": printed.loc["lgm", "mean"],
        "printed_min": printed.loc["lgm", "min"],
        "printed_max": printed.loc["lgm", "max"],
        "printed_tm_min": printed.loc["tm", "min"],
    }


def _span(shares: pd.Series) -> str:
    if len(shares) == 1:
        return f"is {shares.iloc[0]:.0%}"
    return f"runs from {shares.min():.0%} ({shares.idxmin()}) to {shares.max():.0%} ({shares.idxmax()})"
