"""An audit's work for the engine: folds of the observed outcomes, and the thesis's design under each truth."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from trueprob.auditing.candidates import COMPARED
from trueprob.auditing.labels import BASELINE, NEVER_ADVISED
from trueprob.auditing.sampled import Sampled
from trueprob.auditing.truths import TRUTH_LABELS, FittedTruth, fit_truth
from trueprob.auditing.validation import Validation
from trueprob.data import CATALOGUE
from trueprob.data.own.prepared import PreparedTable, prepare_catalogued
from trueprob.errors import ModelFailed
from trueprob.estimators.arcsine import reaching
from trueprob.estimators.sampling import PLAIN
from trueprob.estimators.uncertainty import Uncertainty
from trueprob.experiments.designs import FOLDS, Design, Sample
from trueprob.experiments.measuring import FLAGS, Fit
from trueprob.experiments.scenarios import OBSERVED, Draw, Scenario
from trueprob.experiments.trial import Attempt, Trial
from trueprob.measures.accuracy import auc
from trueprob.measures.coverage import LEVEL, of_intervals
from trueprob.runs import Arrays, Axis, Key, Result, Task, model_seed, random_stream
from trueprob.studies import AUDIT_REPLICATES
from trueprob.studies.models import Model
from trueprob.studies.registry import STUDIES
from trueprob.studies.scenarios import data_settings
from trueprob.studies.study import Study
from trueprob.studies.truths import CENSUS_DATASETS

STUDY = "audit"
VERSION = 5
"""Raise it when the folds, truths or scores change. The models have their versions in the registry."""
TRUTH_REFITS = 4
"""Fewer than the saved interval has. They take half the time, and hold the truth almost as often."""
SURELY_LOW = 0.83
"""Where the stack's held-out AUC is below this, no ensemble of trees will reach Zhang's line of 0.9."""


@dataclass(frozen=True, eq=False)
class AuditTrial(Trial):
    """Each of `models` in turn. Its own `model` is the stack, whose fit of boosting serves twice."""

    study = STUDY
    several_fits = True
    built_in_measures = ()
    block_size = 1

    models: Mapping[str, Model] = field(default_factory=lambda: COMPARED)

    @cached_property
    def key(self) -> Key:
        versions = {f"{name}_version": model.version for name, model in COMPARED.items()}
        settings = {"version": VERSION, **self.design.settings, **versions}
        names = {"dataset": self.design.dataset, "model": self.design.truth}
        return Key(study=STUDY, seed=self.seed, settings=settings, **names)

    def axes(self, inputs: Scenario) -> Sequence[Axis]:
        return [{"truth": [self.design.truth], **self.design.axis(inputs)}, {"model": list(self.models)}]

    def libraries(self) -> tuple[str, ...]:
        return tuple({library for model in COMPARED.values() for library in model.libraries})

    def fits(self, inputs: Scenario, index: int) -> Iterator[Attempt]:
        (sample,) = self.design.samples(inputs, self.seed, index)
        stack = self.fit(sample, self.settings, index)
        for name, model in self.models.items():
            trial = replace(self, name=name, model=model)
            if name == "stack" or not isinstance(stack, Fit):
                yield stack
            elif name == "boosting":
                boosting = stack.model.members_[name]
                estimate = boosting.predict_proba(inputs.table.take(sample.draw.validation))[:, 1]
                yield replace(stack, model=boosting, estimate=estimate)
            elif self.skips(name, index):
                yield replace(stack, model=None, estimate=np.full_like(stack.estimate, np.nan))
            else:
                spared = {"separability": np.nan} if name == "zhang_tree" and self._is_settled(stack) else {}
                yield trial.fit(sample, trial.settings | spared, index)

    def skips(self, name: str, index: int) -> bool:
        return False

    def _is_settled(self, stack: Fit) -> bool:
        """Whether Zhang's rule must take random trees, which spares ten fits. The first fold measures it anyway."""
        if self.design.truth == "fold1":
            return False
        reached = auc(stack.draw.outcome[stack.draw.training].astype(float), stack.model.held_out_)
        return reached < SURELY_LOW or not stack.scenario.table.level_counts.any()


def _of_interval(measure: str, fit: Fit) -> float:
    return np.nan if fit.interval is None else of_intervals(fit.truth, fit.interval)[measure]


class TruthTrial(AuditTrial):
    scores: ClassVar = {
        "bias": lambda fit: fit.error.mean(),
        "mse": lambda fit: np.square(fit.error).mean(),
        "separated": FLAGS["separated"],
        "coverage": partial(_of_interval, "coverage"),
        "width": partial(_of_interval, "width"),
    }

    def fits(self, inputs: Scenario, index: int) -> Iterator[Attempt]:
        """Each model gets the interval that the audit's predictions would have, which costs no further stack."""
        attempts = dict(zip(self.models, super().fits(inputs, index), strict=True))
        if not isinstance(stack := attempts["stack"], Fit):
            yield from attempts.values()
            return
        (outcome, training, held), seed = stack.draw, model_seed(self.seed, *self.design.stream, index)
        table, events = inputs.table.take(training), outcome[training]
        uncertainty = Uncertainty(
            stack.model, table, events, PLAIN, np.random.RandomState(seed), TRUTH_REFITS
        )
        interval = uncertainty.interval(inputs.table.take(held), LEVEL)
        for one in attempts.values():
            yield replace(one, interval=reaching(interval, one.estimate)) if isinstance(one, Fit) else one

    def summary(self, inputs: FittedTruth, replicates: Iterator[tuple[int, Arrays]], count: int) -> Arrays:
        return {"truth": np.array([len(inputs.truth), inputs.size, inputs.offered])}


def _for_population(fit: Fit) -> NDArray[np.float64]:
    if fit.model is None:
        return fit.estimate
    return fit.scenario.for_population(fit.estimate, fit.draw.training)  # type: ignore[attr-defined]


class FoldTrial(AuditTrial):
    """It keeps every held-out `estimate`, by model, with its `row` and `replicate`. `Findings` measures them."""

    scores: ClassVar = {
        "mean_estimate": lambda fit: _for_population(fit).mean(),
        "separated": FLAGS["separated"],
        "separability": lambda fit: getattr(fit.model, "separability_", np.nan),
    }

    def skips(self, name: str, index: int) -> bool:
        """Further replicates only sharpen the choice, in which these models have no part."""
        return index > 0 and name in NEVER_ADVISED and name != BASELINE

    def kept(self, folds: Sequence[Fit]) -> Arrays:
        return {"estimate": _for_population(folds[0])}

    def summarise(self, inputs: Sampled, replicates: Iterator[Arrays], count: int) -> Arrays:
        """Every model is judged on every row, so one failure is too many."""
        listed = list(replicates)
        if failure := next((one["failures"][0] for one in listed if "failures" in one), None):
            raise ModelFailed(str(failure))
        rows = [self.draw(inputs, index).validation for index in range(count)]
        return {
            "estimate": np.hstack([one["estimate"] for one in listed]),
            "row": np.hstack(rows),
            "replicate": np.repeat(np.arange(count), list(map(len, rows))),
        }

    def identities(self, result: Result) -> Iterator[tuple[str, Any, Any]]:
        means = [
            result["estimate"][:, result["replicate"] == one].mean(axis=1) for one in range(result.replicates)
        ]
        yield "the estimates", means, result.named("scores")["mean_estimate"]


@dataclass(frozen=True, eq=False)
class OneFold(Design):
    """One fold of a cross-validation, so that even a single replicate keeps several workers busy."""

    fold: int

    def axis(self, inputs: Sampled) -> Axis:
        return {**super().axis(inputs), "truth": [OBSERVED], "fold": [self.fold + 1]}

    def samples(self, inputs: Sampled, seed: int, index: int) -> Iterator[Sample]:
        yield Sample(inputs, Draw(inputs.truth.astype(np.int64), *inputs.splits(seed, index)[self.fold]))


def fold_trials(
    load: Callable[[], Sampled],
    seed: int,
    dataset: str | None = None,
    models: Mapping[str, Model] = COMPARED,
    count: int = FOLDS,
) -> list[Task]:
    """No seed depends on the table's name, so a file and its DataFrame agree."""
    name, settings = (dataset, data_settings(dataset)) if dataset else ("own", {})
    parts = (f"fold{fold + 1}" for fold in range(count))
    designs = (OneFold(name, part, settings, load, (STUDY, part), fold) for fold, part in enumerate(parts))
    return [FoldTrial(design, "stack", COMPARED["stack"], seed, models) for design in designs]


def truth_trials(load: Callable[[], PreparedTable], seed: int, dataset: str | None = None) -> list[Task]:
    def planted(truth: str) -> FittedTruth:
        return fit_truth(load(), truth, random_stream(seed, STUDY, "sample"))

    name, settings = (dataset, data_settings(dataset)) if dataset else ("own", {})
    designs = (
        Design(name, truth, settings, partial(planted, truth), (STUDY, truth)) for truth in TRUTH_LABELS
    )
    return [TruthTrial(design, "stack", COMPARED["stack"], seed) for design in designs]


def _tasks(dataset: str, models: Sequence[str], seed: int) -> list[Task]:
    prepared = cache(partial(prepare_catalogued, dataset))
    folds = fold_trials(cache(lambda: Validation.of(prepared()).with_links().rows), seed, dataset)
    return folds + truth_trials(prepared, seed, dataset)


AUDIT = STUDIES[STUDY] = Study(
    name=STUDY,
    tasks=_tasks,
    datasets=["german"],
    other_datasets=[name for name in CATALOGUE if name not in CENSUS_DATASETS],
    replicates=AUDIT_REPLICATES,
)
