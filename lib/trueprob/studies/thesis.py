"""The Monte Carlo study of Radatz (2022): each model's errors against a known truth."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from trueprob.data import THESIS_DATASETS
from trueprob.errors import require_known
from trueprob.measures.errors import STATISTICS, ErrorAccumulator, error_sums, sums_as_means
from trueprob.runs import Arrays, Key, Result, Task, model_seed, random_stream
from trueprob.studies.models import MODELS, THESIS_MODELS, THESIS_TRUTHS, WITH_BASELINE, Model, Settings
from trueprob.studies.scenarios import Draw, Scenario, fit_failures, load_scenario, scenario_settings
from trueprob.studies.study import Study

SCORES = ("rows", "error_sum", "squared_error_sum", "not_converged", "separated", "unseen_level_rows")
CELL = ["dataset", "truth", "model", "measure", "statistic"]
"""The columns that name one number of the thesis's appendix."""


@dataclass(frozen=True)
class ScenarioTask(Task):
    """One model in one scenario. Its outcomes and splits are the same for every model."""

    study: ClassVar[str]
    seeds_of: ClassVar[str | None] = None
    """Another study, whose outcomes, splits and model seeds this one shares."""

    dataset: str
    truth: str
    name: str
    model: Model
    seed: int

    def keyed_by(self, settings: Settings) -> Key:
        described = scenario_settings(self.dataset, self.truth) | {"model_version": self.model.version}
        return Key(
            study=self.study,
            dataset=self.dataset,
            truth=self.truth,
            model=self.name,
            seed=self.seed,
            settings=described | settings,
        )

    def cost(self, inputs: Scenario) -> float:
        return self.model.cost * len(inputs.truth)

    def inputs(self) -> Scenario:
        return load_scenario(self.dataset, self.truth)

    def draw(self, scenario: Scenario, index: int) -> Draw:
        return scenario.draw(random_stream(self.seed, *self._replicate_name(index)))

    def estimator(self, settings: Settings, index: int, *names: str | int) -> Any:
        seed = model_seed(self.seed, *self._replicate_name(index), self.name, *names)
        return self.model.build(settings, seed)

    def _replicate_name(self, index: int) -> tuple[str | int, ...]:
        return self.seeds_of or self.study, self.dataset, self.truth, index


class MonteCarlo(ScenarioTask):
    """Fit the model to every replicate, and accumulate its errors on the validation rows."""

    study = "thesis"

    @property
    def settings(self) -> Settings:
        return self.model.settings(self.dataset, self.truth)

    @property
    def key(self) -> Key:
        return self.keyed_by(self.settings)

    def replicate(self, inputs: Scenario, index: int) -> Arrays:
        draw = self.draw(inputs, index)
        estimator = self.estimator(self.settings, index)
        estimate = inputs.estimate(estimator, draw)
        error = estimate - inputs.truth[draw.validation]
        scores = [*error_sums(error), *fit_failures(estimator), inputs.rows_with_unseen_level(draw)]
        return {"scores": np.array(scores, dtype=float), "estimate": estimate}

    def summarise(self, inputs: Scenario, replicates: Iterator[Arrays], count: int) -> Arrays:
        errors = ErrorAccumulator(inputs.truth, count)
        distinct = []
        for index, replicate in enumerate(replicates):
            errors.add(self.draw(inputs, index).validation, replicate["estimate"])
            distinct.append(len(np.unique(replicate["estimate"].round(6))))
        summary = errors.summary(random_stream(self.seed, self.study, self.dataset, self.truth, "bootstrap"))
        per_row = errors.row_figures() if self.name in THESIS_MODELS else {}
        return summary | per_row | {"distinct_estimates": np.array(distinct)}

    def comparable(self, name: str, values: NDArray[Any]) -> NDArray[Any]:
        return sums_as_means(values) if name == "scores" else values

    def is_fragile(self, scores: NDArray[Any]) -> bool:
        return bool(scores[SCORES.index("separated")] or scores[SCORES.index("not_converged")])


def replicate_scores(result: Result) -> pd.DataFrame:
    """One row a replicate, with the columns of SCORES."""
    return pd.DataFrame(result["scores"], columns=SCORES)


def bias_rmse_table(results: Sequence[Result]) -> pd.DataFrame:
    """The thesis's appendix in long form, times 1,000. Extremes have no Monte Carlo error."""
    rows = [
        (key.dataset, key.truth, key.model, measure, statistic, 1000 * value, 1000 * error, result.replicates)
        for result in results
        for key in [result.key]
        for measure in ("bias", "rmse")
        for statistic, value, error in zip(
            STATISTICS, result[measure], result[f"{measure}_mcse"], strict=True
        )
    ]
    return pd.DataFrame(rows, columns=[*CELL, "value_x1000", "mcse_x1000", "replicates"]).round(4)


def _tasks(dataset: str, models: Sequence[str], seed: int) -> list[Task]:
    return [
        MonteCarlo(dataset, truth, name, MODELS[name], seed) for truth in THESIS_TRUTHS for name in models
    ]


THESIS = Study(
    name=MonteCarlo.study,
    tasks=_tasks,
    datasets=THESIS_DATASETS,
    other_datasets=("census_nhis",),
    models=THESIS_MODELS,
    other_models=MODELS,
    also_in_book={"constant": THESIS_DATASETS, "adj_tree_depth_10": ["iowa"]},
    models_for_own_data=("lg", "lg_step", "tree", "rf"),
    replicates=1000,
    tables={"thesis_bias_rmse": bias_rmse_table},
)


def one_replicate(dataset: str, truth: str, seed: int, index: int = 0) -> pd.DataFrame:
    """A replicate of the study laid open: each row's truth, outcome and part, and each model's estimate."""
    require_known("data set", dataset, THESIS.all_datasets)
    require_known("truth", truth, THESIS_TRUTHS)
    tasks = [MonteCarlo(dataset, truth, name, MODELS[name], seed) for name in WITH_BASELINE]
    scenario = tasks[0].inputs()
    draw = tasks[0].draw(scenario, index)
    rows = pd.DataFrame({"truth": scenario.truth, "outcome": draw.outcome})
    estimates = {task.name: task.replicate(scenario, index)["estimate"] for task in tasks}
    return rows.assign(validation=rows.index.isin(draw.validation)).join(
        pd.DataFrame(estimates, draw.validation)
    )
