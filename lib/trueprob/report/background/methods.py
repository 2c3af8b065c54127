"""Tables and figures of the downstream study. `means` is `summary.means` for one data set."""

from collections.abc import Mapping, Sequence
from textwrap import fill

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from trueprob.experiments.truths import TRUTHS
from trueprob.methods.ranking import Floats, distort
from trueprob.report.style import GREY, INK, model_colour, model_label, new_figure, probability_axes
from trueprob.report.words import BLANK, listing, number, with_error
from trueprob.studies.downstream.summary import COUNTS, DISTORTIONS, MAIN_MEASURES, UNMOVED
from trueprob.studies.models import THESIS_MODELS
from trueprob.studies.published import published

METHODS = {
    "auc": ("AUC", "ROC curve"),
    "lift": ("Lift", "Lift chart"),
    "matching": ("Matching", "Propensity score matching"),
    "quantile_strata": ("Quantile strata", "Propensity score stratification"),
    "fixed_strata": ("Fixed strata", "Propensity score stratification"),
    "covariate_adjustment": ("Covariate adjustment", None),
    "ipw": ("IPW, normalised", "Propensity score weighting"),
    "ipw_unnormalised": ("IPW, unnormalised", "Propensity score weighting"),
    "nonresponse": ("Survey weighting", None),
    "uplift": ("Two-model uplift", "Two-model approach (uplift)"),
    "two_stage": ("Two-stage revenue", "Two-stage modeling (uplift or other)"),
    "cost_based": ("Cost-based decision", "Cost-based decisions"),
}
"""Each method's label, and its entry in the thesis's Table 1.1."""

_DECIMALS = {"auc": 3, "profit_lost": 0, "revenue_bias": 0} | dict.fromkeys(
    ("lift", "bias", "rmse", *COUNTS), 2
)
_INPUTS = {
    "truth": "Truth",
    "distorted_flat": "Slope 0.5",
    "distorted": "Slope 2",
    "distorted_shift": "Shift +1",
    "naive": "Naive",
    "lg_in_sample": "LG, in sample",
}
_COUNTS = {
    "exact_0_or_1": "Exactly 0 or 1",
    "beyond_weight_bound": "Moved for weighting",
    "rows_in_dropped_strata": "In a dropped fixed stratum",
    "troubled_fits": "Troubled fits",
}
COMPARED = ("truth", *THESIS_MODELS, "naive")
Cell = tuple[str, str]
"""A method and a measure."""


def input_label(name: str) -> str:
    return _INPUTS.get(name, model_label(name))


def by_method(methods: Sequence[str], measure: str) -> dict[str, Cell]:
    """Columns or panels that show one measure of these methods."""
    return {METHODS[method][0]: (method, measure) for method in methods}


EFFECTS = by_method(["matching", "quantile_strata", "fixed_strata", "covariate_adjustment", "ipw"], "bias")
LOSSES = by_method(["cost_based", "two_stage", "uplift"], "profit_lost")
RANKING_AND_SURVEY = {
    "AUC": ("auc", "auc"),
    "Lift": ("lift", "lift"),
    "Survey mean, bias": ("nonresponse", "bias"),
    "Survey mean, RMSE": ("nonresponse", "rmse"),
}


def _by_input(means: pd.DataFrame, truth: str, method: str, measure: str) -> pd.DataFrame:
    chosen = (means["truth"] == truth) & (means["method"] == method) & (means["measure"] == measure)
    return means[chosen].set_index("input")


def _if_it_varies(error: float) -> float:
    return error if error > UNMOVED else np.nan


def quoted(means: pd.DataFrame, truth: str, method: str, name: str, measure: str) -> str:
    """One mean with its Monte Carlo error, which is left out where nothing varies."""
    value, error = _by_input(means, truth, method, measure).loc[name, ["value", "mcse"]]
    return with_error(value, _if_it_varies(error), _DECIMALS[measure])


def span(means: pd.DataFrame, method: str, measure: str) -> str:
    """`from 1.0 (0.1) with LG to …`: the models nearest to zero and furthest from it, under each truth."""
    spans = []
    for truth in means["truth"].unique():
        sizes = _by_input(means, truth, method, measure).loc[list(THESIS_MODELS), "value"].abs()
        least, most = (
            f"{quoted(means, truth, method, name, measure)} with {input_label(name)}"
            for name in (sizes.idxmin(), sizes.idxmax())
        )
        spans.append(f"from {least} to {most} under the {TRUTHS[truth].label}")
    return ", and ".join(spans)


def distortion_table(means: pd.DataFrame, truth: str) -> pd.DataFrame:
    inputs = ("truth", *DISTORTIONS, "naive")
    return pd.DataFrame(
        {"Method": METHODS[method][0]}
        | {input_label(name): quoted(means, truth, method, name, measure) for name in inputs}
        for method, measure in MAIN_MEASURES.items()
    )


def _printed_verdicts() -> pd.Series:
    """By our name for the method, where the thesis lists it."""
    printed = published("thesis_methods").set_index("entry")["verdict"]
    return pd.Series({method: printed[entry] for method, (_, entry) in METHODS.items() if entry})


def verdict_table(movement: pd.DataFrame) -> pd.DataFrame:
    printed = _printed_verdicts()
    return pd.DataFrame(
        {
            "Method": METHODS[method][0],
            "Largest change in a replicate": number(
                moved["largest_change"], _DECIMALS[MAIN_MEASURES[method]]
            ),
            "Largest change in the mean (%)": with_error(
                100 * moved["share"], _if_it_varies(100 * moved["share_mcse"])
            ),
            "Derived": moved["verdict"],
            "Printed": printed.get(method, "not listed"),
        }
        for method, moved in movement.iterrows()
    )


def verdict_reading(movement: pd.DataFrame) -> str:
    printed = _printed_verdicts()
    derived = movement.loc[printed.index, "verdict"]
    others = [
        f"*{METHODS[method][0]}* is {verdict}" for method, verdict in derived[derived != printed].items()
    ]
    same = len(printed) - len(others)
    agreement = f"Of the {len(printed)} rows that have a printed verdict, {same} get the same one here."
    return f"{agreement} Of the rest, {listing(others)}." if others else agreement


def damage_table(
    means: pd.DataFrame, columns: Mapping[str, Cell], inputs: Sequence[str] = COMPARED
) -> pd.DataFrame:
    return pd.DataFrame(
        {"Truth": TRUTHS[truth].label, "Input": input_label(name)}
        | {
            header: quoted(means, truth, method, name, measure)
            for header, (method, measure) in columns.items()
        }
        for truth in means["truth"].unique()
        for name in inputs
    )


def counts_table(means: pd.DataFrame) -> pd.DataFrame:
    columns = {header: ("estimates", count) for count, header in _COUNTS.items()}
    return damage_table(means, columns, (*DISTORTIONS, *THESIS_MODELS)).replace("0.00", BLANK)


def distortion_figure(truths: Mapping[str, Floats]) -> Figure:
    figure, (spread, curves) = new_figure(1, 2, height=3.3, width_ratios=[1.25, 1])
    bins, grid = np.linspace(0.025, 0.975, 20), np.linspace(0, 1, 201)
    spread.hist(truths["lgm"], bins, label=TRUTHS["lgm"].label, color="#c8c8c8")
    spread.hist(truths["tm"], bins, label=TRUTHS["tm"].label, color=INK, histtype="step", linewidth=1.2)
    spread.set(xlim=(0, 1), xlabel="True probability", ylabel="Rows", title="The truths")
    spread.legend()
    for (name, settings), line in zip(DISTORTIONS.items(), ("--", "-", ":"), strict=True):
        curves.plot(grid, distort(grid, **settings), line, color=INK, label=input_label(name))
    probability_axes(curves, "The distortions")
    curves.set(xlabel="True probability", ylabel="Distorted probability")
    curves.legend(loc="lower right")
    return figure


def damage_figure(means: pd.DataFrame, panels: Mapping[str, Cell], unit: str) -> Figure:
    """A panel for each method and a row for each truth, with bars of two Monte Carlo errors."""
    truths = means["truth"].unique()
    figure, axes = new_figure(len(truths), len(panels), height=4.6, sharex=True, sharey=True)
    for truth, row in zip(truths, axes, strict=True):
        for ax, (title, cell) in zip(row, panels.items(), strict=True):
            found = _by_input(means, truth, *cell)
            ax.axvline(0, color=GREY, linewidth=0.8)
            ax.axvline(found.loc["naive", "value"], color=GREY, linewidth=0.8, linestyle="--")
            for name in COMPARED[:-1]:
                value, error = found.loc[name, ["value", "mcse"]]
                look = {"fmt": "o", "color": model_colour(name), "markersize": 4.5}
                ax.errorbar(value, input_label(name), xerr=2 * np.nan_to_num(error), **look)
            ax.set(title=fill(title, 18) if truth == truths[0] else "", ylim=(len(COMPARED) - 1.4, -0.6))
            ax.locator_params(axis="x", nbins=4, steps=[1, 2, 5, 10])
            ax.grid(axis="y", color="#eeeeee")
        row[0].set_ylabel(f"Under {TRUTHS[truth].label}", fontweight="bold")
    naive = Line2D(
        [], [], color=GREY, linewidth=0.8, linestyle="--", label="Naive: one probability for all rows"
    )
    figure.legend(handles=[naive], loc="outside upper right")
    figure.supxlabel(unit, fontsize="medium")
    return figure
