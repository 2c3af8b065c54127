"""The trial of one model on one table, and the first leaderboard."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from trueprob.experiments.measuring import Fit
from trueprob.experiments.trial import Trial
from trueprob.runs import Arrays, Columns
from trueprob.studies.benchmark.board import Board
from trueprob.studies.benchmark.entries import ENTRANTS
from trueprob.studies.benchmark.scenarios import TABLES, design
from trueprob.studies.models import find_model
from trueprob.studies.study import Study


class BoardTrial(Trial):
    """It also records `seconds`, the CPU time of a fit and its estimates."""

    study = "benchmark"
    several_fits = True
    block_size = 1

    def columns(self) -> Columns:
        return {**super().columns(), "seconds": ["seconds"]}

    def kept(self, folds: Sequence[Fit]) -> Arrays:
        return {"seconds": np.round([folds[0].seconds], 4)}

    def cost(self, inputs: Any) -> float:
        """The sizes are about the same on every table, so it is the columns that tell the tables apart."""
        return super().cost(inputs) * len(next(iter(inputs.values())).table.columns)

    def is_fragile(self, scores: Arrays) -> bool:
        """On unscaled columns, lbfgs magnifies a processor's rounding even when it converges."""
        return self.name == "sklearn_logistic" or super().is_fragile(scores)


def trials(dataset: str, models: Sequence[str], seed: int) -> list[BoardTrial]:
    return [BoardTrial(design(dataset), name, find_model(name), seed) for name in models]


BENCHMARK = Study(
    name=BoardTrial.study,
    tasks=trials,
    datasets=TABLES,
    models=ENTRANTS,
    replicates=10,
    tables={
        "leaderboard": lambda results: Board(results).leaderboard().round(6),
        "benchmark": lambda results: Board(results).summary().round(6),
    },
)
