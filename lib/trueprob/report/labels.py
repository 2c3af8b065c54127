"""What a page calls each data set, truth, measure and column."""

from collections.abc import Mapping

import pandas as pd

from trueprob.data import CATALOGUE, THESIS_DATASETS
from trueprob.report.style import model_label

TRUTH_TITLES = {
    "lgm": "Logistic truth (LGM)",
    "tm": "Tree truth (TM)",
    "smooth": "Smooth truth",
    "immutable": "Immutable state",
}
_HEADINGS = {
    **{name: name.upper() for name in ("lgm", "tm", "auc", "mse", "rmse", "mcse")},
    "dataset": "Data set",
    "metric": "Measure",
    "error": "Error rate",
    "distinct": "Distinct estimates",
    "chance": "Chance level",
    "margin": "±",
    "median_rmse": "Median row RMSE",
    "mean_rmse": "Mean row RMSE",
    "overall_rmse": "Overall RMSE",
}


def heading(name: str) -> str:
    """Of a column, a measure or a truth: `geometric_mean` is "Geometric mean", and `rmse` is "RMSE"."""
    return _HEADINGS.get(name, name[:1].upper() + name[1:].replace("_", " "))


def short_title(dataset: str) -> str:
    """For column heads and axes, where the title of one of the thesis's data sets is too long."""
    if dataset not in (*THESIS_DATASETS, "census_nhis"):
        return dataset
    title = {"hmeq": "HMEQ", "census_nhis": "Census NHIS"}.get(dataset, dataset.title())
    return f"{title} (synthetic)" if CATALOGUE[dataset].synthetic else title


def labelled(frame: pd.DataFrame, headings: Mapping[str, str] | None = None) -> pd.DataFrame:
    """With the book's names for its data sets, truths, models and measures, and a `heading` for each column.

    `headings` gives other ones.
    """
    names = {"dataset": short_title, "model": model_label} | dict.fromkeys(
        ("truth", "measure", "metric"), heading
    )
    named = frame.assign(**{column: frame[column].map(names[column]) for column in names if column in frame})
    return named.rename(columns=lambda column: (headings or {}).get(column, heading(column)))
