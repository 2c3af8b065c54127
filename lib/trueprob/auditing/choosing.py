"""A study of choosing among models by a test set: plain measures, and the audit's own rule, against a known truth."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import Any

import numpy as np

from trueprob.auditing.judgement import Judgement
from trueprob.auditing.labels import NEVER_ADVISED, RECALIBRATED
from trueprob.auditing.recommendation import recalibrated, recommend
from trueprob.data import load_dataset
from trueprob.errors import ModelFailed
from trueprob.estimators.encoding import encode
from trueprob.experiments.designs import Design, Sample
from trueprob.experiments.measuring import Fit, fit_failures
from trueprob.experiments.scenarios import Draw, Scenario
from trueprob.experiments.synthetic_rows import GROWN, Growable
from trueprob.experiments.trial import Trial
from trueprob.measures.accuracy import Floats, against_outcomes
from trueprob.measures.calibration import bin_totals
from trueprob.measures.intervals import Outcomes
from trueprob.runs import Arrays, Axis, Columns, Key, Task, random_stream
from trueprob.studies.models import find_model
from trueprob.studies.scenarios import scenario_settings
from trueprob.studies.study import Study
from trueprob.studies.truths import AS_FUNCTIONS

TRAINING_ROWS, TEST_ROWS = 1000, [100, 300, 1000, 3000, 10_000]
TRUTHS = ("lgm", "smooth", "tm")
CANDIDATES = ("constant", "logistic", "tuned_tree", "averaging_forest", "boosting", "stack")
ON_THE_TEST_SET = ("brier", "log_loss", "auc", "slope", "ece", "brier_error")
"""The last is the paired standard error of the gap to the best Brier score among the eligible."""
RULE_VERSION = 2
"""Raise it when the audit would recommend differently."""


class OneTestSet(Design):
    """Each smaller test set is the first rows of the largest."""

    def samples(self, inputs: Scenario, seed: int, index: int) -> Iterator[Sample]:
        random = random_stream(seed, *self.stream, index)
        rows = random.permutation(len(inputs.truth))
        yield Sample(inputs, Draw(inputs.outcomes(random), rows[:TRAINING_ROWS], rows[-TEST_ROWS[-1] :]))


@dataclass(frozen=True, eq=False)
class Choice(Task):
    """Every candidate on one draw, since the audit's rule looks at them all together.

    `mse` is a candidate's distance from the truth. `advised_mse` is that of the one which the audit recommends,
    after any recalibration, and is NaN for the others. `eligible` marks those that it chose from.
    """

    design: Design
    seed: int
    block_size = 5

    @cached_property
    def trials(self) -> dict[str, Trial]:
        return {name: Trial(self.design, name, find_model(name), self.seed) for name in CANDIDATES}

    @cached_property
    def key(self) -> Key:
        sizes = {"size": TRAINING_ROWS, "test_rows": TEST_ROWS, "rule_version": RULE_VERSION}
        settings = {**self.design.settings, **sizes} | {
            name: one.described() for name, one in self.trials.items()
        }
        names = {"dataset": self.design.dataset, "truth": self.design.truth}
        return Key(study="observable", seed=self.seed, settings=settings, **names)

    def columns(self) -> Columns:
        return {
            "scores": [
                "mse",
                *(f"test_{name}" for name in ON_THE_TEST_SET),
                "eligible",
                "advised_mse",
                "separated",
            ]
        }

    def axes(self, inputs: Any) -> Sequence[Axis]:
        return [{"size": [TRAINING_ROWS]}, {"test_rows": TEST_ROWS}, {"model": CANDIDATES}]

    def libraries(self) -> tuple[str, ...]:
        return tuple({library for trial in self.trials.values() for library in trial.libraries()})

    def cost(self, inputs: Any) -> float:
        return TRAINING_ROWS * sum(trial.model.cost for trial in self.trials.values())

    def inputs(self) -> Scenario:
        return self.design.load()

    def replicate(self, inputs: Scenario, index: int) -> Arrays:
        fits = {}
        for name, trial in self.trials.items():
            (fit,) = trial.fits(inputs, index)
            if isinstance(fit, ModelFailed):
                raise fit
            fits[name] = fit
        return {"scores": np.array([list(_scores(fits, rows)) for rows in TEST_ROWS], dtype=float)}

    def is_fragile(self, scores: Arrays) -> bool:
        return bool(scores["separated"].any())


def _scores(fits: Mapping[str, Fit], rows: int) -> Iterator[list[float]]:
    separated = {name: fit_failures(fit.model)[1] for name, fit in fits.items()}
    eligible = {name: fit for name, fit in fits.items() if name not in NEVER_ADVISED and not separated[name]}
    advised, risks = _advice(eligible, rows)
    losses = {name: np.square(fit.estimate - fit.y)[:rows] for name, fit in fits.items()}
    best = min((losses[name] for name in eligible), key=np.mean)
    for name, fit in fits.items():
        y, estimate = fit.y[:rows], fit.estimate[:rows]
        _, events, expected, _ = bin_totals(y, estimate)
        seen = against_outcomes(y.astype(float), estimate) | {"ece": np.abs(events - expected).sum() / rows}
        seen["brier_error"] = np.std(losses[name] - best, ddof=1) / np.sqrt(rows)
        advised_mse = np.square(risks - fit.truth).mean() if name == advised else np.nan
        measures = [seen[one] for one in ON_THE_TEST_SET]
        yield [np.square(fit.error).mean(), *measures, name in eligible, advised_mse, separated[name]]


def _advice(fits: Mapping[str, Fit], rows: int) -> tuple[str, Floats]:
    """The model that the audit recommends from so many test rows, and its risks for all of them."""
    judged = {
        name: Judgement(Outcomes.of(fit.y[:rows]), fit.estimate[None, :rows]) for name, fit in fits.items()
    }
    judged |= recalibrated(judged)
    chosen = recommend(judged, None)
    name, mend = chosen.removesuffix(RECALIBRATED), judged[chosen].mend
    return name, mend.apply(fits[name].estimate) if mend else fits[name].estimate


@cache
def _scenario(dataset: str, truth: str) -> Scenario:
    """A small table is made up with synthetic rows."""
    data, needed = load_dataset(dataset), 2 * TEST_ROWS[-1]
    truth_of, rows = AS_FUNCTIONS[truth](dataset, data), np.arange(len(data.X))
    scenario = Scenario(encode(data.X), truth_of(data.X))
    if len(rows) >= needed:
        return scenario
    return Growable.of(scenario, data.X, truth_of).grown(rows, needed, random_stream(0, dataset))


def _tasks(dataset: str, models: Sequence[str], seed: int) -> list[Task]:
    def design(truth: str) -> Design:
        load, settings = partial(_scenario, dataset, truth), scenario_settings(dataset, truth) | GROWN
        return OneTestSet(dataset, truth, settings, load, ("observable", dataset, truth))

    return [Choice(design(truth), seed) for truth in TRUTHS]


OBSERVABLE = Study(name="observable", tasks=_tasks, datasets=("adult", "german", "pima"), replicates=20)
