"""A stored result's replicates as a DataFrame, whichever study and version wrote it."""

from collections.abc import Iterator
from functools import cache

import pandas as pd

from trueprob.data import CATALOGUE, load_dataset
from trueprob.experiments.scenarios import training_rows
from trueprob.experiments.scoring import MEASURE_COLUMNS, SCORE_COLUMNS
from trueprob.paths import project_path
from trueprob.runs import Result

_OBSERVED_ONLY = ["brier", "log_loss"]
_TRUTH_ONLY = ["mse", "bias", "excess_log_loss", "tail_mse", "clipped_truths"]


def replicates_by_size(result: Result) -> Iterator[tuple[int, pd.DataFrame]]:
    """Each training size, with a row for each replicate and a column for each score and measure that it has."""
    sizes = result.key.settings.get("sizes") or [_size(result)]
    shape = result.replicates, len(sizes), -1
    for position, size in enumerate(sizes):
        frame = pd.DataFrame(
            result["scores"].reshape(shape)[:, position], columns=SCORE_COLUMNS[result.key.study]
        )
        frame["failed"] = frame.iloc[:, 0].isna()
        if "measures" in result.arrays:
            measures = pd.DataFrame(result["measures"].reshape(shape)[:, position], columns=MEASURE_COLUMNS)
            frame = frame.assign(**applicable(measures, observed="observed" in result.key.settings))
        else:
            sums = {"mse": "squared_error_sum", "bias": "error_sum"}
            frame = frame.assign(
                **{name: frame[total] / frame.rows for name, total in sums.items() if total in frame}
            )
        yield size, frame.drop(columns=["error_sum", "squared_error_sum"], errors="ignore")


def applicable(measures: pd.DataFrame, *, observed: bool) -> pd.DataFrame:
    """Without the columns that mean nothing for this kind of truth."""
    return measures.drop(columns=_TRUTH_ONLY if observed else _OBSERVED_ONLY)


def _size(result: Result) -> int:
    if "size" in result.arrays:
        return int(result["size"])
    dataset = result.key.dataset
    if dataset in _thesis_rows():
        return training_rows(_thesis_rows()[dataset])
    if dataset in CATALOGUE:
        return training_rows(len(load_dataset(dataset).X))
    return 4 * int(result["scores"][0, 0])  # Four training rows for each that validates.


@cache
def _thesis_rows() -> dict[str, int]:
    """From the committed table, so that no data file is needed."""
    table = pd.read_csv(project_path("outputs", "tables", "thesis_true_probabilities.csv"))
    return dict(zip(table.dataset, table.rows, strict=True))
