"""The exhibits of the design chapter: one replicate step by step, and what many replicates add."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from trueprob.report.style import INK, model_colour, model_label, new_figure, probability_axes
from trueprob.report.thesis.summaries import overview
from trueprob.report.words import with_error
from trueprob.runs import Result
from trueprob.studies.models import THESIS_MODELS


def first_rows(replicate: pd.DataFrame, count: int = 8) -> pd.DataFrame:
    """The truth, the drawn outcome and the drawn part of the first rows."""
    rows = replicate.head(count)
    return pd.DataFrame(
        {
            "Row": rows.index + 1,
            "True probability": rows.truth,
            "Outcome drawn": rows.outcome,
            "Part": np.where(rows.validation, "validation", "training"),
        }
    )


def first_estimates(replicate: pd.DataFrame, count: int = 6) -> pd.DataFrame:
    """Every model's estimate for the first validation rows."""
    rows = replicate[replicate.validation].head(count).drop(columns=["outcome", "validation"])
    table = rows.rename(columns={"truth": "Truth"}).rename(columns=model_label)
    return table.set_axis(pd.Index(rows.index + 1, name="Row")).reset_index()


def replicate_scatter(replicate: pd.DataFrame) -> Figure:
    """Estimates against the truth on one replicate's validation rows, with the constant as a dashed line."""
    rows = replicate[replicate.validation]
    figure, axes = new_figure(2, 3, height=5.3, sharex=True, sharey=True)
    for ax, model in zip(axes.flat, THESIS_MODELS, strict=True):
        ax.scatter(rows.truth, rows[model], s=9, color=model_colour(model), alpha=0.65, linewidth=0)
        ax.axhline(rows.constant.iloc[0], color=INK, linestyle="--", linewidth=0.7)
        rmse = np.sqrt(np.mean((rows[model] - rows.truth) ** 2))
        probability_axes(ax, f"{model_label(model)}: RMSE {rmse:.3f}")
    figure.supxlabel("True probability", fontsize="medium")
    figure.supylabel("Estimated probability", fontsize="medium")
    return figure


def measures_table(results: Sequence[Result]) -> pd.DataFrame:
    """Every summary of one scenario, a row for each model."""
    summary = overview(results)
    heads = {
        "mean_bias": "Mean bias",
        "median_bias": "Median bias",
        "mean_rmse": "Mean RMSE",
        "median_rmse": "Median RMSE",
        "overall_rmse": "Overall RMSE",
    }
    cells = {
        head: list(map(with_error, summary[name], summary[f"{name}_mcse"])) for name, head in heads.items()
    }
    return pd.DataFrame({"Model": summary.model.map(model_label), **cells})
