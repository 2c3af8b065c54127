"""Our numbers beside the 864 of the thesis's appendix, and the rule that scores them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from trueprob.data.published import printed_as, published
from trueprob.report.thesis.summaries import is_real
from trueprob.runs import Result
from trueprob.studies.thesis import CELL, THESIS, bias_rmse_table

ROUNDING = 0.5
STANDARD_ERRORS = 3
NEAR_ABSOLUTE, NEAR_RELATIVE = 3.0, 0.05
CENTRES = ("mean", "median")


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
