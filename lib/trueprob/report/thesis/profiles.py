"""The data sets and their truths as frames, from the `profiles` study, which needs no data file."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from trueprob.data import CATALOGUE
from trueprob.data.published import printed_as, published
from trueprob.runs import Result
from trueprob.studies.profiles import BIN_EDGES, distributions


def truth_figures(profiles: Sequence[Result]) -> pd.DataFrame:
    """One row for each of the five figures that the thesis prints of a truth: `ours` and `printed`."""
    statistics = ["mean", "median", "sd", "min", "max"]
    ours = distributions(profiles).set_index(["dataset", "truth"])[statistics]
    printed = published("thesis_true_probabilities").set_index(["dataset", "truth"])[statistics]
    theirs = printed.loc[ours.rename(index=printed_as, level="dataset").index].set_axis(ours.index)
    both = pd.DataFrame({"ours": ours.stack(), "printed": theirs.stack()})
    return both.rename_axis(["dataset", "truth", "statistic"]).reset_index()


def truth_bins(profiles: Sequence[Result]) -> pd.DataFrame:
    """The `rows` of each truth in bins 0.025 wide, which hold their `low` edge."""
    return _gathered(profiles, "histogram", lambda one: {"low": BIN_EDGES[:-1], "rows": one["histogram"]})


def leaves(profiles: Sequence[Result]) -> pd.DataFrame:
    """Every leaf of the fitted tree truths: its `rows` and `probability`, and the tree's `depth`."""
    arrays = {"depth": "depth", "rows": "leaf_sizes", "probability": "leaf_truths"}
    return _gathered(profiles, "depth", lambda one: {name: one[array] for name, array in arrays.items()})


def coefficients(profiles: Sequence[Result]) -> pd.DataFrame:
    """Every `term` of the fitted logistic truths, with its `coefficient`, standard `error` and `p` value."""
    arrays = {
        "term": "design_columns",
        "coefficient": "coefficients",
        "error": "standard_errors",
        "p": "p_values",
    }
    return _gathered(
        profiles, "coefficients", lambda one: {name: one[array] for name, array in arrays.items()}
    )


def predictors(profiles: Sequence[Result]) -> pd.DataFrame:
    """Every `variable` with its `meaning` and `kind`, and for a category its `levels` and `printed_levels`."""
    printed = published("thesis_levels").set_index(["dataset", "variable"]).levels

    def columns(profile: Result) -> dict[str, Any]:
        name, variables, distinct = profile.key.dataset, profile["variables"], profile["distinct_values"]
        return {
            "variable": variables,
            "meaning": [CATALOGUE[name].variables.get(variable) for variable in variables],
            "kind": np.select([profile["is_factor"], distinct == 2], ["Category", "Binary"], "Number"),
            "levels": pd.Series(distinct, dtype="Int64").where(profile["is_factor"]),
            "printed_levels": pd.array([printed.get((printed_as(name), one)) for one in variables], "Int64"),
        }

    return _gathered([one for one in profiles if one.key.truth == "lgm"], "variables", columns)


def _gathered(
    profiles: Sequence[Result], needed: str, columns: Callable[[Result], dict[str, Any]]
) -> pd.DataFrame:
    """The columns of every profile that has the needed array. The census's equations have few."""
    frames = [
        pd.DataFrame({"dataset": one.key.dataset, "truth": one.key.truth} | columns(one))
        for one in profiles
        if needed in one.arrays
    ]
    return pd.concat(frames, ignore_index=True) if frames else pd.DataFrame(columns=["dataset", "truth"])
