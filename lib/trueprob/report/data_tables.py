"""Tables of the data sets and their truths, from the `profiles` study."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from trueprob.data import CATALOGUE
from trueprob.experiments.truths import TRUTHS
from trueprob.report.thesis.summaries import short_title
from trueprob.report.words import BLANK, number
from trueprob.runs import Result
from trueprob.studies.profiles import distributions
from trueprob.studies.published import printed_as, published

STATISTICS = {"mean": "Mean", "median": "Median", "sd": "SD", "min": "Min", "max": "Max"}


def of_truth(profiles: Sequence[Result], truth: str) -> list[Result]:
    return [profile for profile in profiles if profile.key.truth == truth]


def fitted_trees(profiles: Sequence[Result]) -> list[Result]:
    """The tree truths that have leaves, which the census's equation has not."""
    return [profile for profile in profiles if "leaf_sizes" in profile.arrays]


def title(profile: Result) -> str:
    return CATALOGUE[profile.key.dataset].title


def sizes(profiles: Sequence[Result]) -> pd.DataFrame:
    """The thesis's Table 2.1. Variables include the outcome, even where it is only ever simulated."""
    printed = published("thesis_datasets").set_index("dataset")
    rows = []
    for profile in of_truth(profiles, "lgm"):
        source = CATALOGUE[profile.key.dataset]
        theirs = printed.reindex([printed_as(profile.key.dataset)]).iloc[0]
        rows.append(
            {
                "Data set": source.title,
                "Short name": short_title(profile.key.dataset),
                "Rows in file": _beside(source.rows, theirs["raw_rows"]),
                "Columns in file": _beside(source.columns, theirs["raw_variables"]),
                "Rows used": _beside(profile["histogram"].sum(), theirs["rows"]),
                "Variables used": _beside(len(profile["variables"]) + 1, theirs["variables"]),
            }
        )
    return pd.DataFrame(rows)


def variables(profile: Result) -> pd.DataFrame:
    """One of the thesis's Tables 2.2 to 2.10."""
    name = profile.key.dataset
    levels = published("thesis_levels")
    printed = levels[levels["dataset"] == printed_as(name)].set_index("variable")["levels"]
    rows = []
    for variable, distinct, is_factor in zip(
        profile["variables"], profile["distinct_values"], profile["is_factor"], strict=True
    ):
        kind = "Binary" if distinct == 2 else "Number"
        if is_factor:
            kind = f"{_beside(distinct, printed.get(variable, np.nan))}\N{NO-BREAK SPACE}levels"
        meaning = CATALOGUE[name].variables.get(variable, BLANK)
        rows.append({"Predictor": f"`{variable}`", "Meaning": meaning, "Type": kind})
    return pd.DataFrame(rows)


def against_print(profiles: Sequence[Result]) -> pd.DataFrame:
    """Our figures for each truth, the printed ones (`printed_mean` and so on), and the largest `gap`."""
    ours = distributions(profiles)
    printed = published("thesis_true_probabilities").set_index(["dataset", "truth"])[list(STATISTICS)]
    theirs = printed.reindex(zip(ours["dataset"].map(printed_as), ours["truth"], strict=True))
    theirs = theirs.reset_index(drop=True)
    gap = (ours[list(STATISTICS)] - theirs).abs().max(axis="columns")
    return ours.join(theirs.add_prefix("printed_")).assign(gap=gap)


def truth_figures(profiles: Sequence[Result]) -> pd.DataFrame:
    """A row of ours above each row of the thesis's."""
    rows = []
    for _, row in against_print(profiles).iterrows():
        names = {"Data set": CATALOGUE[row["dataset"]].title, "Truth": TRUTHS[row["truth"]].label}
        for source, prefix in (("Ours", ""), ("Printed", "printed_")):
            figures = {label: row[prefix + statistic] for statistic, label in STATISTICS.items()}
            rows.append(names | {"Source": source} | figures)
            names = dict.fromkeys(names, "")
    return pd.DataFrame(rows)


def bin_counts(profiles: Sequence[Result]) -> pd.DataFrame:
    """The counts and percentages that the thesis gives in prose, for bins 0.05 wide."""
    counts = {
        (one.key.dataset, one.key.truth): one["histogram"].reshape(-1, 2).sum(axis=1) for one in profiles
    }
    rows = []
    for row in published("thesis_bin_counts").itertuples():
        if (bins := counts.get((row.dataset, row.truth))) is not None:
            printed = row.rows if np.isnan(row.percent) else row.percent / 100 * bins.sum()
            rows.append(
                (short_title(row.dataset), row.truth.upper(), row.low, bins[round(20 * row.low)], printed)
            )
    return pd.DataFrame(rows, columns=["Data set", "Truth", "From", "Ours", "Printed"])


def trees(profiles: Sequence[Result]) -> pd.DataFrame:
    """The leaves of each fitted tree truth."""
    fitted = fitted_trees(profiles)
    return pd.DataFrame(
        {
            "Data set": title(profile),
            "Depth": int(profile["depth"]),
            "Leaves": len(profile["leaf_sizes"]),
            "Smallest leaf": profile["leaf_sizes"].min(),
            "Median leaf": float(np.median(profile["leaf_sizes"])),
            "Largest leaf": profile["leaf_sizes"].max(),
            "Rows at 0 (%)": 100 * figures.share_0,
            "Rows at 1 (%)": 100 * figures.share_1,
        }
        for profile, figures in zip(fitted, distributions(fitted).itertuples(), strict=True)
    )


def coefficients(profile: Result) -> pd.DataFrame:
    """A fitted logistic truth."""
    estimates, errors = profile["coefficients"], profile["standard_errors"]
    return pd.DataFrame(
        {
            "Term": [f"`{name}`" for name in profile["design_columns"]],
            "Coefficient": [_significant(value) for value in estimates],
            "Standard error": [_significant(value) for value in errors],
            "z": [number(value, 1) for value in estimates / errors],
            "p": ["<0.001" if value < 0.001 else number(value, 3) for value in profile["p_values"]],
        }
    )


def _beside(ours: float | None, printed: float) -> str:
    """Our count, and the printed one in brackets if it differs."""
    text = BLANK if ours is None else number(ours)
    return text if np.isnan(printed) or ours == printed else f"{text}\N{NO-BREAK SPACE}[{number(printed)}]"


def _significant(value: float) -> str:
    return number(value, max(0, 2 - int(np.floor(np.log10(abs(value) or 1)))))
