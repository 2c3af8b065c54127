"""The circle of Mease et al. (2007), on which the thesis says that a product term rescues logistic regression."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from trueprob.estimators.encoding import encode
from trueprob.runs import Arrays, Key, Task, model_seed, random_stream
from trueprob.studies.models import MODELS
from trueprob.studies.scenarios import Scenario
from trueprob.studies.study import Study

ROWS, SIDE, INNER_RADIUS, OUTER_RADIUS = 1250, 50, 8, 28

CONTESTANTS: dict[str, tuple[str, tuple[str, ...]]] = {
    "lg": ("lg", ()),
    "lg_product": ("lg", ("x1 * x2",)),
    "lg_squares": ("lg", ("x1 * x1", "x2 * x2")),
    "tree": ("tree", ()),
    "rf": ("rf", ()),
}
"""Each is a model of the thesis, and the columns that it gets besides x1 and x2."""


def circle_points(rows: int, random: np.random.Generator) -> tuple[pd.DataFrame, NDArray[np.float64]]:
    """Synthetic points in a square, and a probability that falls evenly from 1 to 0 between two circles."""
    points = SIDE * random.random((rows, 2))
    radius = np.hypot(*(points - SIDE / 2).T)
    truth = np.asarray(np.interp(radius, [INNER_RADIUS, OUTER_RADIUS], [1, 0]))
    return pd.DataFrame(points, columns=["x1", "x2"]), truth


@dataclass(frozen=True)
class Circle(Task):
    """One contestant's errors on fixed points, with fresh outcomes and splits."""

    name: str
    seed: int

    @property
    def key(self) -> Key:
        model, columns = CONTESTANTS[self.name]
        shape = [ROWS, SIDE, INNER_RADIUS, OUTER_RADIUS]
        settings = {"shape": shape, "columns": columns, "model_version": MODELS[model].version}
        return Key(study="circle", dataset="circle", model=self.name, seed=self.seed, settings=settings)

    def inputs(self) -> Scenario:
        points, truth = circle_points(ROWS, random_stream(self.seed, "circle"))
        added = {formula: points.eval(formula) for formula in CONTESTANTS[self.name][1]}
        return Scenario(encode(points.assign(**added)), truth)

    def replicate(self, inputs: Scenario, index: int) -> Arrays:
        draw = inputs.draw(random_stream(self.seed, "circle", index))
        estimator = MODELS[CONTESTANTS[self.name][0]].build(
            {}, model_seed(self.seed, "circle", index, self.name)
        )
        error = inputs.estimate(estimator, draw) - inputs.truth[draw.validation]
        return {"scores": np.array([len(error), np.square(error).sum()])}


def _tasks(dataset: str, models: Sequence[str], seed: int) -> list[Task]:
    return [Circle(name, seed) for name in models]


CIRCLE = Study(name="circle", tasks=_tasks, datasets=["circle"], models=CONTESTANTS, replicates=100)
