"""The sealed test: ten tables that shaped no entrant. data/board/seal.yml fixes it, and a test holds this to that."""

import hashlib
from collections.abc import Iterator, Sequence
from functools import cache, partial

import pandas as pd
from scipy.special import expit

from trueprob.errors import require_known
from trueprob.experiments.designs import REDRAWN, Design, NestedSizes, Sample
from trueprob.experiments.measuring import SCORES
from trueprob.experiments.scenarios import OBSERVED, Scenario
from trueprob.paths import project_path
from trueprob.runs import Axis
from trueprob.studies.benchmark.bands import BY_RISK
from trueprob.studies.benchmark.board import Board
from trueprob.studies.benchmark.entries import SEALED_ENTRANTS
from trueprob.studies.benchmark.scenarios import by_truth
from trueprob.studies.benchmark.study import BoardTrial
from trueprob.studies.models import find_model
from trueprob.studies.study import Study

LARGE_TABLES = ("flights", "diamonds", "fertility", "employment")
TABLES = (*LARGE_TABLES, "crashes", "hotel", "youth", "lending", "caravan", "computing")
TRUTHS = ("logistic", "additive", "tree", "boosted", "network", "rare")
SIZES, LARGE_SIZE = (250, 2500), 20_000
TOO_DEAR_WHEN_LARGE = ("network_tuned", "bart", "catboost_tuned")
_FOLDER = project_path("data", "board")


def sealed_table(dataset: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """One of the sealed tables, with its true probabilities.

    Args:
        dataset: The table's name.

    Returns:
        Two DataFrames. One has the predictors, and the other a column for each truth and for the observed outcomes.

    >>> X, truths = sealed_table("computing")
    >>> X.shape, truths.rare.mean().round(3).item()
    ((4331, 7), 0.02)
    """
    table = pd.read_parquet(_FOLDER / f"{require_known('data set', dataset, TABLES)}.parquet")
    hundredths = pd.read_parquet(
        _FOLDER / "truths.parquet", columns=TRUTHS, filters=[("dataset", "==", dataset)]
    )
    return table.drop(columns="y"), expit(hundredths / 100).assign(**{OBSERVED: table.y.astype(float)})


class EveryTruth(Design):
    """Each truth in turn, on rows and outcomes of its own, as `NestedSizes` draws them."""

    def samples(self, inputs: dict[str, Scenario], seed: int, index: int) -> Iterator[Sample]:
        for truth, scenario in inputs.items():
            nested = NestedSizes(self.dataset, truth, self.settings, self.load, (*self.stream, truth))
            for sample in nested.samples(scenario, seed, index):
                yield sample._replace(names=(truth, *sample.names))

    def axis(self, inputs: dict[str, Scenario]) -> Axis:
        sizes = self.settings["sizes"]
        return {"truth": [truth for truth in inputs for _ in sizes], "size": sizes * len(inputs)}


class SealedTrial(BoardTrial):
    study = "sealed"


class BandedTrial(SealedTrial):
    """For a model with intervals. The study of intervals reads BART's from here, since its fits take an hour."""

    scores = SCORES | BY_RISK


def design(dataset: str, *sizes: int, as_frame: bool = False) -> Design:
    """With `as_frame`, the models get the DataFrame as it is."""
    settings = {"sha256": checksum(dataset), "truth_values": checksum("truths"), "sizes": list(sizes)}
    load = partial(_scenarios, dataset, as_frame)
    return EveryTruth(dataset, "", settings | REDRAWN, load, (SealedTrial.study, dataset))


def trials(dataset: str, models: Sequence[str], seed: int) -> list[SealedTrial]:
    """One for each size and model, so that a result is small enough to commit as it finishes."""
    return [
        (BandedTrial if name == "bart" else SealedTrial)(design(dataset, size), name, find_model(name), seed)
        for name in models
        for size in (*SIZES, LARGE_SIZE)
        if size in SIZES or (dataset in LARGE_TABLES and name not in TOO_DEAR_WHEN_LARGE)
    ]


@cache
def checksum(name: str) -> str:
    return hashlib.sha256((_FOLDER / f"{name}.parquet").read_bytes()).hexdigest()


@cache
def _scenarios(dataset: str, as_frame: bool) -> dict[str, Scenario]:
    return by_truth(*sealed_table(dataset), as_frame)


SEALED = Study(
    name=SealedTrial.study,
    tasks=trials,
    datasets=TABLES,
    models=SEALED_ENTRANTS,
    replicates=2,
    tables={"sealed_leaderboard": lambda results: Board(results).leaderboard().round(6)},
)
