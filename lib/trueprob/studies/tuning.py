"""The thesis's grid searches (its sections 3.1.4 and 3.1.6). A replicate is one whole search."""

from collections.abc import Sequence
from itertools import product

import numpy as np
import pandas as pd
from sklearn.metrics import brier_score_loss, roc_auc_score

from trueprob.runs import Arrays, Key, Result, Task
from trueprob.studies.models import MODELS, THESIS_TRUTHS, Settings
from trueprob.studies.scenarios import Scenario
from trueprob.studies.study import Study
from trueprob.studies.thesis import THESIS, ScenarioTask

GRIDS: dict[str, dict[str, tuple[float, ...]]] = {
    "adj_tree": {"minsplit": (1, 2, 5, 10, 20), "maxdepth": (3, 5, 10, 20), "cp": (-1, 0.01)},
    "adj_rf": {"ntree": (300, 500, 1000), "nodesize": (1, 50, 100, 500), "mtry": (3, 6, 9)},
}
SCORES = ("auc", "rmse", "brier")


def grid_settings(model: str) -> list[Settings]:
    """Every combination, with the last parameter changing fastest."""
    return [dict(zip(GRIDS[model], values, strict=True)) for values in product(*GRIDS[model].values())]


class GridSearch(ScenarioTask):
    """Each setting's validation AUC and Brier score, and the RMSE that a practitioner would not see."""

    study = "tuning"
    block_size = 1

    @property
    def key(self) -> Key:
        return self.keyed_by({"grid": GRIDS[self.name]})

    def replicate(self, inputs: Scenario, index: int) -> Arrays:
        draw = self.draw(inputs, index)
        grid = grid_settings(self.name)
        outcome, truth = draw.outcome[draw.validation], inputs.truth[draw.validation]
        scores = np.full((len(grid), len(SCORES)), np.nan)
        for position, settings in enumerate(grid):
            if settings.get("mtry", 0) <= len(inputs.table.columns):
                estimate = inputs.estimate(self.estimator(settings, index, position), draw)
                rmse = np.sqrt(np.mean((estimate - truth) ** 2))
                scores[position] = roc_auc_score(outcome, estimate), rmse, brier_score_loss(outcome, estimate)
        return {"scores": scores}


def searches(results: Sequence[Result]) -> pd.DataFrame:
    """One row for each setting tried on each draw, marking the chosen and the printed one."""
    rows = []
    for result in results:
        key = result.key
        grid = grid_settings(key.model)
        printed = MODELS[key.model].settings(key.dataset, key.truth)
        for draw, scores in enumerate(result["scores"], start=1):
            # Equal AUCs can differ in their last bits; the first of equals wins.
            best = np.nanargmax(scores[:, 0].round(12))
            rows += [
                {"dataset": key.dataset, "truth": key.truth, "model": key.model, "draw": draw, **settings}
                | dict(zip(SCORES, scores[position], strict=True))
                | {"chosen": position == best, "printed": settings == printed}
                for position, settings in enumerate(grid)
                if not np.isnan(scores[position, 0])
            ]
    return pd.DataFrame(rows)


def _chosen_table(results: Sequence[Result]) -> pd.DataFrame:
    return searches(results).query("chosen").drop(columns="chosen").round(6)


def _tasks(dataset: str, models: Sequence[str], seed: int) -> list[Task]:
    return [
        GridSearch(dataset, truth, name, MODELS[name], seed) for truth in THESIS_TRUTHS for name in models
    ]


TUNING = Study(
    name=GridSearch.study,
    tasks=_tasks,
    datasets=THESIS.datasets,
    other_datasets=THESIS.other_datasets,
    models=tuple(GRIDS),
    replicates=5,
    tables={"thesis_tuning": _chosen_table},
)
