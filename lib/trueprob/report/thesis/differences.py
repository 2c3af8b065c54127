"""Why some of our numbers differ from the thesis's: checks against R, and other readings of its text."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from trueprob.paths import project_path
from trueprob.report.style import model_label
from trueprob.report.thesis.comparison import compare
from trueprob.report.thesis.summaries import FORESTS, overview, select, short_title
from trueprob.report.words import counted, number, with_error
from trueprob.runs import Result
from trueprob.studies.thesis import CELL, THESIS

GROUPS = {
    "Iowa's depth": "These belong to Iowa's adjusted tree.",
    "Median of medians": "These median biases agree once they are read as medians of the rows' medians.",
    "Short run": "These RMSEs lie below print in a scenario with fewer replicates than the thesis had. A short run "
    "errs in that direction ({ref}`measures`), but only the full one can show that this is the cause.",
    "Iowa's data": "These belong to other models on Iowa, whose preparation we could recover only nearly.",
    "Unexplained": "We cannot account for these.",
}


def paired_table() -> pd.DataFrame:
    """The recorded fits of R and of our estimators to the same replicates."""
    paired = _paired().sort_values(["dataset", "truth"], ignore_index=True)
    equal = paired.share_equal.map("{:.2%}".format).mask(paired.model.isin(FORESTS))
    heads = {"mean_bias": "Mean bias", "median_bias": "Median bias", "overall_rmse": "Overall RMSE"}
    figures = {
        head: list(map(with_error, paired[f"{name}_x1000_ours"], paired[f"{name}_x1000_r"]))
        for name, head in heads.items()
    }
    return _scenario_columns(paired).assign(
        Replicates=paired.replicates, **{"Equal estimates": equal}, **figures
    )


def paired_reading() -> str:
    paired = _paired()
    gap = (paired.overall_rmse_x1000_ours - paired.overall_rmse_x1000_r).abs()
    fixed = paired[~paired.model.isin(FORESTS)]
    return (
        f"In each of the {len(fixed)} comparisons without a forest, at least {fixed.share_equal.min():.2%} of our "
        "estimates equal R's to six decimals. "
        f"Over all {len(paired)}, the overall RMSE differs from R's by at most {gap.max() / 1000:.4f}."
    )


def medians_table(results: Sequence[Result]) -> pd.DataFrame:
    """For each model, how the pooled median and the median of the rows' medians compare with print."""
    cells = _with_other_median(results).query("scored and measure == 'bias' and statistic == 'median'")
    rows = [
        {
            "Model": model_label(model),
            "Pooled: distance": np.sqrt(np.mean(part.difference**2)),
            "Pooled: agrees": f"{part.agrees.sum()} of {len(part)}",
            "Of medians: distance": np.sqrt(np.mean(part.other_difference**2)),
            "Of medians: agrees": f"{part.other_agrees.sum()} of {len(part)}",
        }
        for model, part in cells.groupby("model", sort=False)
    ]
    return pd.DataFrame(rows)


def depth_table(results: Sequence[Result], deeper: Sequence[Result]) -> pd.DataFrame:
    """Iowa's printed RMSEs of Adj Tree beside ours at two depths."""
    cells, at_ten = _at_two_depths(results, deeper)
    return pd.DataFrame(
        {
            "Truth": cells.truth.str.upper(),
            "Row RMSE": cells.statistic,
            "Printed": cells.printed.astype(int),
            "Ours, depth 5": list(map(with_error, cells.ours, cells.mcse)),
            "Ours, depth 10": list(map(with_error, at_ten.ours, at_ten.mcse)),
        }
    )


def depth_reading(results: Sequence[Result], deeper: Sequence[Result]) -> str:
    at_five, at_ten = _at_two_depths(results, deeper)
    return (
        f"The largest difference from print is {at_five.difference.abs().max() / 1000:.3f} at depth 5 and "
        f"{at_ten.difference.abs().max() / 1000:.3f} at depth 10. At depth 10, {at_ten.agrees.sum()} of the "
        f"{len(at_ten)} numbers would pass the rule."
        + ("" if at_ten.agrees.all() else " So a greater depth is not the whole explanation.")
    )


def _at_two_depths(results: Sequence[Result], deeper: Sequence[Result]) -> list[pd.DataFrame]:
    renamed = [Result(replace(one.key, model="adj_tree"), one.arrays) for one in deeper]
    return [
        compare(trees).query("measure == 'rmse' and scored")
        for trees in (select(results, dataset="iowa", model="adj_tree"), renamed)
    ]


def with_deeper_tree(summary: pd.DataFrame, deeper: Sequence[Result]) -> pd.DataFrame:
    """An overview in which the deeper trees take the place of Adj Tree on their data set."""
    labels = ["dataset", "truth", "model"]
    replaced = summary.set_index(labels)
    replaced.update(overview(deeper).assign(model="adj_tree").set_index(labels))
    return replaced.reset_index()


def recovered_score(results: Sequence[Result], trees: Sequence[Result]) -> int:
    """The scored numbers that agree, given these trees for Iowa and the median of the rows' medians."""
    renamed = [Result(replace(one.key, model="adj_tree"), one.arrays) for one in trees]
    others = [one for one in results if (one.key.dataset, one.key.model) != ("iowa", "adj_tree")]
    cells = _with_other_median([*others, *renamed]).query("scored")
    return int(np.where(cells.other.isna(), cells.agrees, cells.other_agrees).sum())


def disagreements_table(results: Sequence[Result]) -> pd.DataFrame:
    """The scored cells that fail the rule, by group."""
    failed = _failures(results).sort_values("group", kind="stable")
    return _scenario_columns(failed).assign(
        Number=failed.statistic + " " + failed.measure.map({"bias": "bias", "rmse": "RMSE"}),
        Ours=failed.ours,
        Printed=failed.printed.astype(int),
        Allowed=failed.allowed,
        Group=failed.group,
    )


def groups_reading(results: Sequence[Result]) -> str:
    """A line for each group of failing cells: how many, how large, and what we make of them."""
    failed = _failures(results)
    lines = [
        f"- **{group}** ({len(part)}, of which {part.near.sum()} near). {GROUPS[group]} The largest difference is "
        f"{number(part.difference.abs().max() / 1000, 4)}."
        for group, part in failed.groupby("group", observed=True)
    ]
    return "\n".join(
        [
            f"The rule rejects {counted(len(failed), 'number')} ({{numref}}`tab-radatz-disagreements`).\n",
            *lines,
        ]
    )


def _failures(results: Sequence[Result]) -> pd.DataFrame:
    failed = _with_other_median(results).query("scored and not agrees")
    iowa = failed.dataset == "iowa"
    short = (failed.replicates < THESIS.replicates) & (failed.measure == "rmse") & (failed.difference < 0)
    belongs = [iowa & (failed.model == "adj_tree"), failed.other_agrees, short, iowa]
    *explained, rest = GROUPS
    return failed.assign(group=pd.Categorical(np.select(belongs, explained, rest), list(GROUPS)))


def _with_other_median(results: Sequence[Result]) -> pd.DataFrame:
    other = pd.DataFrame(
        [
            (r.key.dataset, r.key.truth, r.key.model, "bias", "median", 1000 * r["median_of_row_medians"])
            for r in results
        ],
        columns=[*CELL, "other"],
    )
    cells = compare(results).merge(other, on=CELL, how="left")
    difference = cells.other - cells.printed
    return cells.assign(other_difference=difference, other_agrees=difference.abs() <= cells.allowed)


def _paired() -> pd.DataFrame:
    return pd.read_csv(project_path("outputs", "tables", "thesis_paired_with_r.csv"))


def _scenario_columns(rows: pd.DataFrame) -> pd.DataFrame:
    labels = {"Data set": rows.dataset.map(short_title), "Truth": rows.truth.str.upper()}
    return pd.DataFrame(labels | {"Model": rows.model.map(model_label)})
