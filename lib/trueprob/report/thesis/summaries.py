"""The stored results of the Monte Carlo study as frames that the tables and figures share."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from trueprob.data import CATALOGUE
from trueprob.measures.errors import STATISTICS, overall_rmse
from trueprob.runs import Result
from trueprob.studies.thesis import replicate_scores

MEASURE_LABELS = {"bias": "Bias", "rmse": "RMSE"}
LOGISTIC = ["lg", "lg_step"]
TREE_BASED = ["tree", "adj_tree", "rf", "adj_rf"]
FORESTS = ["rf", "adj_rf"]


def select(results: Sequence[Result], **labels: str | Sequence[str]) -> list[Result]:
    """The results with these labels, as in `select(results, truth="tm", model=["lg", "rf"])`."""
    allowed = {name: [value] if isinstance(value, str) else value for name, value in labels.items()}
    return [one for one in results if all(getattr(one.key, name) in allowed[name] for name in allowed)]


def is_real(dataset: str) -> bool:
    return not CATALOGUE[dataset].synthetic


def real(results: Sequence[Result]) -> list[Result]:
    """Without the synthetic data set."""
    return [result for result in results if is_real(result.key.dataset)]


def countable(summary: pd.DataFrame) -> pd.DataFrame:
    """The rows that may enter a count or an average: those of real data sets, if there are any."""
    of_real = summary.dataset.map(is_real)
    return summary[of_real] if of_real.any() else summary


def short_title(dataset: str) -> str:
    """For column heads and axes, where the catalogue's title is too long."""
    title = {"hmeq": "HMEQ", "census_nhis": "Census NHIS"}.get(dataset, dataset.title())
    return f"{title} (synthetic)" if CATALOGUE[dataset].synthetic else title


def overview(results: Sequence[Result]) -> pd.DataFrame:
    """One row a (data set, truth, model), with errors times 1,000. `x_mcse` is the Monte Carlo error of `x`."""
    return pd.DataFrame([_overview_row(result) for result in results])


def by_model(summary: pd.DataFrame, truth: str, column: str) -> pd.DataFrame:
    """One column of an overview under one truth, as data sets by models."""
    rows = summary[summary.truth == truth]
    wide = rows.pivot(index="dataset", columns="model", values=column)
    return wide.loc[rows.dataset.unique(), rows.model.unique()]


def _overview_row(result: Result) -> dict[str, object]:
    key, scores = result.key, replicate_scores(result)
    overall, overall_error = overall_rmse(scores.rows.to_numpy(), scores.squared_error_sum.to_numpy())
    errors = {"overall_rmse": overall, "overall_rmse_mcse": overall_error, "spread": _spread(result)}
    for measure in MEASURE_LABELS:
        for statistic in ("mean", "median"):
            position = STATISTICS.index(statistic)
            errors[f"{statistic}_{measure}"] = result[measure][position]
            errors[f"{statistic}_{measure}_mcse"] = result[f"{measure}_mcse"][position]
    return {
        "dataset": key.dataset,
        "truth": key.truth,
        "model": key.model,
        "replicates": result.replicates,
        "distinct_estimates": np.median(result["distinct_estimates"]),
        **{name: 1000 * float(value) for name, value in errors.items()},
    }


def _spread(result: Result) -> float:
    """The standard deviation of a row's estimate from one replicate to the next, pooled over rows."""
    if "row_count" not in result.arrays or result["row_count"].max() < 2:
        return np.nan
    counts = result["row_count"]
    squares = counts * (result["row_rmse"].astype(float) ** 2 - result["row_bias"].astype(float) ** 2)
    return float(np.sqrt(max(np.nansum(squares), 0) / np.maximum(counts - 1, 0).sum()))
