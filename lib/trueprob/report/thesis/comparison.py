"""Our numbers beside the 864 of the thesis's appendix, and the rule that scores them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from matplotlib.colors import BoundaryNorm, ListedColormap
from matplotlib.figure import Figure

from trueprob.data.published import printed_as, published
from trueprob.report.style import INK, model_label, new_figure
from trueprob.report.thesis.summaries import MEASURE_LABELS, is_real, short_title
from trueprob.runs import Result
from trueprob.studies.thesis import CELL, THESIS, bias_rmse_table

ROUNDING = 0.5
STANDARD_ERRORS = 3
NEAR_ABSOLUTE, NEAR_RELATIVE = 3.0, 0.05
CENTRES = ("mean", "median")
_STEPS = (-30, -10, -3, -1, 1, 3, 10, 30)
_SHADES = ("#2166AC", "#4393C3", "#92C5DE", "#D1E5F0", "#F7F7F7", "#FDDBC7", "#F4A582", "#D6604D", "#B2182B")


def against_print(results: Sequence[Result], *, row_medians: bool = False) -> pd.DataFrame:
    """One row a printed number, times 1,000, with ours, the difference and the verdicts.

    A mean or median of a real data set is `scored`. It `agrees` if the difference is at most the print's
    rounding plus three standard errors of the difference between our run and one of 1,000 replicates. Any cell
    is `near` if it is within 0.003 or 5% of print. With `row_medians`, our median bias is the median of the
    rows' median errors, and keeps the pooled median's margin.
    """
    cells = bias_rmse_table(results).rename(columns={"value_x1000": "ours", "mcse_x1000": "mcse"})
    if row_medians:
        median_bias = (cells.measure == "bias") & (cells.statistic == "median")
        cells.loc[median_bias, "ours"] = [1000 * float(one["median_of_row_medians"]) for one in results]
    printed = published("thesis_bias_rmse").set_index(CELL).value_x1000
    names = pd.MultiIndex.from_frame(cells[CELL].assign(dataset=cells.dataset.map(printed_as)))
    cells["printed"] = printed.loc[names].to_numpy(dtype=float)
    cells["difference"] = cells.ours - cells.printed
    error = cells.mcse * np.sqrt(1 + cells.replicates / THESIS.replicates)
    cells["allowed"] = ROUNDING + STANDARD_ERRORS * error
    cells["scored"] = cells.statistic.isin(CENTRES) & cells.dataset.map(is_real)
    cells["agrees"] = cells.difference.abs() <= cells.allowed
    cells["near"] = cells.difference.abs() <= np.maximum(NEAR_ABSOLUTE, NEAR_RELATIVE * cells.printed.abs())
    return cells


def with_adjusted_tree(results: Sequence[Result], trees: Sequence[Result]) -> list[Result]:
    """The results with `trees` in the place of Adj Tree, in the scenarios that they cover."""
    stand_ins = {(tree.key.dataset, tree.key.truth, "adj_tree"): tree.arrays for tree in trees}
    return [
        replace(one, arrays=stand_ins.get((one.key.dataset, one.key.truth, one.key.model), one.arrays))
        for one in results
    ]


def difference_map(cells: pd.DataFrame) -> Figure:
    """Every difference as one square: scenarios down, and models within statistics across."""
    figure, axes = new_figure(2, 4, height=8.4, sharex=True, sharey=True)
    norm = BoundaryNorm(_STEPS, len(_SHADES), extend="both")
    for ax, ((measure, statistic), panel) in zip(
        axes.flat, cells.groupby(["measure", "statistic"], sort=False), strict=True
    ):
        models = panel.model.unique()
        grid = panel.difference.to_numpy().reshape(-1, len(models))
        squares = ax.pcolormesh(
            grid, cmap=ListedColormap(_SHADES), norm=norm, edgecolor="white", linewidth=0.5
        )
        rows, columns = np.nonzero((panel.scored & ~panel.agrees).to_numpy().reshape(grid.shape))
        ax.scatter(columns + 0.5, rows + 0.5, marker="x", s=16, color=INK, linewidth=0.9)
        scenarios = [
            f"{short_title(row.dataset)}, {row.truth.upper()}" for row in panel[:: len(models)].itertuples()
        ]
        ax.set_xticks(np.arange(len(models)) + 0.5, map(model_label, models), rotation=90)
        ax.set_yticks(np.arange(len(scenarios)) + 0.5, scenarios)
        ax.set(title=f"{MEASURE_LABELS[measure]}, {statistic}", ylim=(len(scenarios), 0), frame_on=False)
        ax.tick_params(length=0)
    label = "Ours minus printed, times 1,000"
    figure.colorbar(squares, ax=axes, location="top", shrink=0.7, aspect=35, label=label)
    return figure
