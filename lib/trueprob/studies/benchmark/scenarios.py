"""The first leaderboard's tables, truths and sizes, which were fixed before it was run."""

import hashlib
from collections.abc import Iterator
from functools import cache, partial

import numpy as np
import pandas as pd

from trueprob.data import load_dataset
from trueprob.estimators.encoding import encode
from trueprob.experiments.designs import Design, Sample, held_out_rows
from trueprob.experiments.scenarios import OBSERVED, Draw, Scenario
from trueprob.paths import project_path
from trueprob.runs import Axis, model_seed, random_stream
from trueprob.studies.scenarios import data_settings

TABLES = ("german", "adult", "spam", "pima", "liver")
TRUTHS = ("lgm", "tm", "smooth", "boosted", "network", "rare")
SIZES = (250, 2500)
_LARGE = ("adult", "spam")
"""The others have too few observed outcomes for the larger size."""
_FILE = project_path("data", "benchmark", "truths.parquet")


def cells(dataset: str) -> list[tuple[str, int]]:
    """The truth and size of each fit in a replicate."""
    planted = [(truth, size) for truth in TRUTHS for size in SIZES]
    return planted + [(OBSERVED, size) for size in (SIZES if dataset in _LARGE else SIZES[:1])]


def benchmark_table(dataset: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """One of the first leaderboard's five tables, with its true probabilities.

    Args:
        dataset: The table's name.

    Returns:
        Two DataFrames. One has the predictors, and the other a column for each truth and for the observed outcomes.

    >>> X, truths = benchmark_table("adult")
    >>> X.shape, truths.rare.mean().round(3).item()
    ((5000, 14), 0.02)
    """
    data, stored = load_dataset(dataset), pd.read_parquet(_FILE, filters=[("dataset", "==", dataset)])
    truths = stored[list(TRUTHS)].assign(**{OBSERVED: np.asarray(data.y, dtype=float)[stored.row]})
    return data.X.iloc[stored.row].reset_index(drop=True), truths


class EveryCell(Design):
    """Each truth at each size, scored on a fifth that each replicate holds out afresh.

    Once a table's other rows are used up they are drawn again, and every copy gets an outcome of its own.
    """

    def samples(self, inputs: dict[str, Scenario], seed: int, index: int) -> Iterator[Sample]:
        rows, seed = len(inputs[OBSERVED].truth), model_seed(seed, *self.stream, index)
        held, rest = np.split(
            random_stream(seed, "held out", self.dataset).permutation(rows), [held_out_rows(rows)]
        )
        for truth, size in cells(self.dataset):
            stream = partial(random_stream, seed, *self.stream, truth, index)
            random = stream("rows")
            training = np.append(random.permutation(rest), random.choice(rest, max(0, size - len(rest))))[
                :size
            ]
            scenario = inputs[truth].take(np.append(held, training))
            draw = Draw(
                scenario.outcomes(stream("outcomes")), len(held) + np.arange(size), np.arange(len(held))
            )
            yield Sample(scenario, draw, (truth, size))

    def axis(self, inputs: dict[str, Scenario]) -> Axis:
        return dict(zip(("truth", "size"), zip(*cells(self.dataset), strict=True), strict=True))


def design(dataset: str, *, as_frame: bool = False) -> Design:
    """With `as_frame`, the models get the DataFrame as it is."""
    settings = data_settings(dataset) | {"truth_values": _checksum(), "sizes": list(SIZES)}
    return EveryCell(dataset, "", settings, partial(_scenarios, dataset, as_frame), ("benchmark", dataset))


@cache
def _scenarios(dataset: str, as_frame: bool) -> dict[str, Scenario]:
    return by_truth(*benchmark_table(dataset), as_frame)


def by_truth(X: pd.DataFrame, truths: pd.DataFrame, as_frame: bool) -> dict[str, Scenario]:
    table = X if as_frame else encode(X)
    return {
        str(name): Scenario(table, values.to_numpy(), observed=name == OBSERVED)
        for name, values in truths.items()
    }


@cache
def _checksum() -> str:
    return hashlib.sha256(_FILE.read_bytes()).hexdigest()
