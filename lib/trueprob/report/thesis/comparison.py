"""Our numbers beside the 864 of the thesis's appendix, and the rule that scores them."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.colors import BoundaryNorm, ListedColormap
from matplotlib.figure import Figure

from trueprob.report.style import INK, model_label, new_figure
from trueprob.report.thesis.summaries import MEASURE_LABELS, is_real, short_title
from trueprob.report.thesis.tables import as_appendix
from trueprob.report.words import listing, number, with_error
from trueprob.runs import Result
from trueprob.studies.published import printed_as, published
from trueprob.studies.thesis import CELL, THESIS, bias_rmse_table

ROUNDING = 0.5
STANDARD_ERRORS = 3
NEAR_ABSOLUTE, NEAR_RELATIVE = 3.0, 0.05
NEAR_WORDS = f"within {NEAR_ABSOLUTE / 1000:g} or {NEAR_RELATIVE:.0%}"
CENTRES = ("mean", "median")
_STEPS = (-30, -10, -3, -1, 1, 3, 10, 30)
_SHADES = ("#2166AC", "#4393C3", "#92C5DE", "#D1E5F0", "#F7F7F7", "#FDDBC7", "#F4A582", "#D6604D", "#B2182B")


def compare(results: Sequence[Result]) -> pd.DataFrame:
    """One row a printed number, times 1,000, with ours, the difference and the verdicts.

    A mean or median of a real data set is `scored`. It `agrees` if the difference is at most the print's
    rounding plus three standard errors of the difference between our run and one of 1,000 replicates. Any cell
    is `near` if it is within 0.003 or 5% of print.
    """
    cells = bias_rmse_table(results).rename(columns={"value_x1000": "ours", "mcse_x1000": "mcse"})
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


def score_table(cells: pd.DataFrame) -> pd.DataFrame:
    """Scored cells that agree, and that are near, by model and measure."""
    scored = cells[cells.scored]
    groups = [(model_label(model), rows) for model, rows in scored.groupby("model", sort=False)]
    table = []
    for label, rows in [*groups, ("All", scored)]:
        counts = {
            f"{MEASURE_LABELS[measure]}: {verdict}": f"{part[verdict].sum()} of {len(part)}"
            for measure, part in rows.groupby("measure")
            for verdict in ("agrees", "near")
        }
        table.append({"Model": label, **counts, "Largest difference": rows.difference.abs().max()})
    return pd.DataFrame(table)


def score_reading(cells: pd.DataFrame) -> str:
    scored = cells[cells.scored]
    return (
        f"Of our {len(scored)} means and medians on the real data sets, {scored.agrees.sum()} "
        f"({scored.agrees.mean():.1%}) agree with the printed ones to within rounding and Monte Carlo error, and "
        f"{scored.near.sum()} ({scored.near.mean():.1%}) are {NEAR_WORDS} of print."
    )


def run_length_reading(cells: pd.DataFrame) -> str:
    """Which data sets fall short of the thesis's replicates. Empty if none does."""
    counts = cells.groupby("dataset", sort=False).replicates.min()
    if counts.min() >= THESIS.replicates:
        return ""
    lengths = "".join(
        f"{count:,} for {listing(map(short_title, names))}, and "
        for count, names in counts[counts > counts.min()].groupby(counts).groups.items()
    )
    uneven = cells.groupby("dataset").replicates.nunique().max() > 1
    lengths += (
        f"{'at least ' if uneven else ''}{counts.min():,}{' for the other data sets' if lengths else ''}"
    )
    return (
        f"**This is not the full run.** The thesis has {THESIS.replicates:,} replicates of each scenario, and this "
        f"page has {lengths}. With fewer, the margin for Monte Carlo error is wider, and a row's RMSE tends to come "
        "out too low, so the scores will change."
    )


def side_by_side(cells: pd.DataFrame) -> pd.DataFrame:
    """One data set's appendix table three times over: ours, printed, and the difference."""
    failed = np.where(cells.scored & ~cells.agrees, "†", "")
    lines = {
        "ours": list(map(with_error, cells.ours, cells.mcse)),
        "printed": [number(value) for value in cells.printed],
        "difference": [number(value, 1) + mark for value, mark in zip(cells.difference, failed, strict=True)],
    }
    return as_appendix(pd.concat(cells.assign(line=name, cell=lines[name]) for name in lines), "cell", "line")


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
