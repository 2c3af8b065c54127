"""Whether a model's error goes to zero as its training sample grows."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from math import ceil, sqrt
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from trueprob.estimators import CartTree, Forest, Logistic, StepwiseLogistic
from trueprob.measures.decomposition import PARTS, ErrorSplit
from trueprob.measures.paired import mean_rmse
from trueprob.runs import Arrays, Key, Result, Task, model_seed, random_stream
from trueprob.studies.beyond.populations import (
    IN_FULL,
    REAL_SIZES,
    SYNTHETIC,
    SYNTHETIC_SIZES,
    TEST_ROWS,
    Population,
    load_population,
)
from trueprob.studies.models import THESIS_TRUTHS, Model, Settings
from trueprob.studies.scenarios import Draw, fit_failures, scenario_settings
from trueprob.studies.study import Study

SCORES = ("squared_error", "not_converged", "separated")
NTREE = 100


@dataclass(frozen=True)
class Learner:
    """An estimator and its fixed settings. Those named in `growing` are the square root of the sample size."""

    estimator: Callable[..., Any]
    fixed: Settings
    growing: tuple[str, ...] = ()
    version: int = 1

    def build(self, rows: int, random_state: int) -> Any:
        settings = self.fixed | dict.fromkeys(self.growing, ceil(sqrt(rows)))
        return Model(self.estimator).build(settings, random_state)


LEARNERS = {
    "lg": Learner(Logistic, {}),
    "lg_step": Learner(StepwiseLogistic, {"interactions": True}),
    "tree": Learner(CartTree, {}),
    "tree_growing": Learner(CartTree, {"cp": -1}, ("minbucket",)),
    "rf": Learner(Forest, {"ntree": NTREE}),
    "rf_vote_growing": Learner(Forest, {"ntree": NTREE}, ("nodesize",)),
    "rf_mean_growing": Learner(Forest, {"ntree": NTREE, "leaf": "mean"}, ("nodesize",)),
}


@dataclass(frozen=True)
class GrowingSample(Task):
    """`scores[replicate, size, score]`. Within a replicate, each training sample contains the one before."""

    dataset: str
    truth: str
    name: str
    seed: int

    block_size = 2

    @property
    def sizes(self) -> tuple[int, ...]:
        return SYNTHETIC_SIZES if self.dataset in SYNTHETIC else REAL_SIZES

    @property
    def key(self) -> Key:
        learner = LEARNERS[self.name]
        settings = {} if self.dataset in SYNTHETIC else scenario_settings(self.dataset, self.truth)
        settings |= {"version": 1, "sizes": list(self.sizes), "test_rows": TEST_ROWS}
        settings |= {"model_version": learner.version, "growing": list(learner.growing), **learner.fixed}
        names = {"dataset": self.dataset, "truth": self.truth, "model": self.name}
        return Key(study="convergence", seed=self.seed, settings=settings, **names)

    def cost(self, inputs: Population) -> float:
        return self.sizes[-1]

    def inputs(self) -> Population:
        return load_population(self.dataset, self.truth, self.seed)

    def replicate(self, inputs: Population, index: int) -> Arrays:
        names = ("convergence", self.dataset, self.truth, index)
        random = random_stream(self.seed, *names)
        scenario = inputs.sample(self.sizes[-1], random)
        outcome, test = scenario.outcomes(random), np.arange(TEST_ROWS)
        scores, errors = [], []
        for size in self.sizes:
            estimator = LEARNERS[self.name].build(size, model_seed(self.seed, *names, self.name, size))
            draw = Draw(outcome, TEST_ROWS + np.arange(size), test)
            errors.append(scenario.estimate(estimator, draw) - scenario.truth[test])
            scores.append([np.square(errors[-1]).mean(), *fit_failures(estimator)])
        return {"scores": np.array(scores, dtype=float), "errors": np.array(errors)}

    def summarise(self, inputs: Population, replicates: Iterator[Arrays], count: int) -> Arrays:
        splits = [ErrorSplit(TEST_ROWS, count) for _ in self.sizes]
        for replicate in replicates:
            for split, error in zip(splits, replicate["errors"], strict=True):
                split.add(np.arange(TEST_ROWS), error)
        return {
            "parts": np.array([split.parts() for split in splits]),
            "parts_mcse": np.array([split.parts_mcse() for split in splits]),
        }

    def is_fragile(self, scores: NDArray[Any]) -> bool:
        return bool(scores[:, 1:].any())


def convergence_table(results: Sequence[Result]) -> pd.DataFrame:
    """One row for each problem, model and sample size."""
    rows = []
    for result in results:
        key = result.key
        for position, size in enumerate(key.settings["sizes"]):
            rmse, mcse = mean_rmse([result["scores"][:, position, 0]])
            row = {"dataset": key.dataset, "truth": key.truth, "model": key.model, "rows": size}
            row |= {"rmse": rmse, "mcse": mcse} | dict(zip(PARTS, result["parts"][position], strict=True))
            row |= dict(zip([f"{part}_mcse" for part in PARTS], result["parts_mcse"][position], strict=True))
            rows.append(row | {"replicates": result.replicates})
    return pd.DataFrame(rows).round(9)


def _tasks(dataset: str, models: Sequence[str], seed: int) -> list[Task]:
    truths = SYNTHETIC.get(dataset, THESIS_TRUTHS)
    return [GrowingSample(dataset, truth, name, seed) for truth in truths for name in models]


CONVERGENCE = Study(
    name="convergence",
    tasks=_tasks,
    datasets=(*IN_FULL, *SYNTHETIC),
    models=LEARNERS,
    replicates=10,
    tables={"beyond_convergence": convergence_table},
)
