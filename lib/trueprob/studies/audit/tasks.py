"""An audit's work: the folds of a cross-validation, and the thesis's experiment under each truth."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from trueprob.data import CATALOGUE, Dataset
from trueprob.estimators import StepwiseLogistic
from trueprob.estimators.encoding import Encoded
from trueprob.estimators.wrapper import stratified_folds
from trueprob.experiments.scenarios import Scenario
from trueprob.experiments.truths import CENSUS_DATASETS, fit_tm
from trueprob.measures.calibration import bin_totals
from trueprob.measures.scores import clipped_log_loss, score
from trueprob.runs import Arrays, Key, Task, model_seed, random_stream
from trueprob.studies.audit.candidates import VERSION, fit_all, imputed, sample_rows
from trueprob.studies.audit.screening import strongest_columns
from trueprob.studies.audit.subject import OWN, Subject, catalogued
from trueprob.studies.models import THESIS_TRUTHS
from trueprob.studies.study import Study, data_settings

STUDY = "audit"
FOLDS, REPLICATES = 5, 5
EXPERIMENT_ROWS = 10_000
TRUTH_PARAMETERS = (20, 60)
"""The stepwise search starts from a coefficient for every four rows of the smaller class, within these."""
CLIP = 1e-6

FOLD_SCORES = ("brier", "log_loss", "auc", "rows", "clipped", "separated", "separability")
"""A model's scores in a fold. The totals of its reliability bins follow them."""


@dataclass(frozen=True)
class AuditTask(Task):
    """All models at once. No seed depends on the table's name, so a file and its DataFrame agree."""

    block_size: ClassVar[int] = 1
    subject: Subject | None
    dataset: str
    part: str
    seed: int

    @property
    def key(self) -> Key:
        settings = {"version": VERSION} | (data_settings(self.dataset) if self.dataset != OWN else {})
        return Key(study=STUDY, dataset=self.dataset, model=self.part, seed=self.seed, settings=settings)

    def __getstate__(self) -> dict[str, Any]:
        """Workers get the inputs, and need no second copy of the table."""
        return vars(self) | {"subject": None}

    @property
    def audited(self) -> Subject:
        assert self.subject, "inputs are read on the caller's side"
        return self.subject

    def fitted(self, table: Encoded, events: NDArray[np.int64], index: int) -> Iterator[Any]:
        return fit_all(table, events, partial(model_seed, self.seed, STUDY, self.part, index))


class Fold(AuditTask):
    """One fold of the cross-validation. A replicate deals the rows into folds afresh."""

    def inputs(self) -> tuple[Encoded, NDArray[np.int64]]:
        return self.audited.table, self.audited.events

    def cost(self, inputs: tuple[Encoded, NDArray[np.int64]]) -> float:
        return len(inputs[1])

    def replicate(self, inputs: tuple[Encoded, NDArray[np.int64]], index: int) -> Arrays:
        table, events = inputs
        folds = stratified_folds(events, FOLDS, model_seed(self.seed, STUDY, "folds", index))
        training, held = folds[int(self.part.removeprefix("fold")) - 1]
        outside, outcome = table.take(held), events[held]
        scores = []
        for model in self.fitted(table.take(training), events[training], index):
            estimate = model.predict_proba(outside)[:, 1]
            found, (log_loss, clipped) = score(outcome, estimate), clipped_log_loss(outcome, estimate, CLIP)
            about = getattr(model, "separated_", False), getattr(model, "separability_", np.nan)
            bins = bin_totals(outcome, estimate, by=_at_even_odds(estimate, events.mean())).ravel()
            scores.append([found.mse / 2, log_loss, found.auc, len(held), clipped, *about, *bins])
        return {"scores": np.array(scores)}

    def is_fragile(self, scores: NDArray[Any]) -> bool:
        return bool(scores[:, FOLD_SCORES.index("separated")].any())


def _at_even_odds(estimate: NDArray[np.float64], share: float) -> NDArray[np.float64]:
    """The estimates if the classes were equally common. Bins of these stay useful when events are rare."""
    return estimate * (1 - share) / (estimate * (1 - share) + (1 - estimate) * share)


@dataclass(frozen=True, eq=False)
class FittedTruth:
    """`size` is the tree's depth, or the terms that the search kept; `offered` is the predictors it had."""

    scenario: Scenario
    size: int
    offered: int


class Experiment(AuditTask):
    """Each model's mean and mean squared error against a truth that was fitted to the table."""

    def inputs(self) -> FittedTruth:
        subject = self.audited
        rows = sample_rows(subject.events, EXPERIMENT_ROWS, random_stream(self.seed, STUDY, "sample"))
        table, events = subject.table.take(rows), subject.events[rows]
        if self.part == "tm":
            offered = table
            model = fit_tm(OWN, Dataset(subject.reading.data.X.iloc[rows], events))
            size = model.maxdepth
        else:
            offered = strongest_columns(table, events, subject.column_aucs, *TRUTH_PARAMETERS)
            model = imputed(StepwiseLogistic()).fit(offered, events)
            size = len(model.estimator_.terms_)
        return FittedTruth(Scenario(table, model.predict_proba(offered)[:, 1]), size, len(offered.columns))

    def cost(self, inputs: FittedTruth) -> float:
        return len(inputs.scenario.truth)

    def replicate(self, inputs: FittedTruth, index: int) -> Arrays:
        scenario = inputs.scenario
        draw = scenario.draw(random_stream(self.seed, STUDY, self.part, index))
        outside, scores = scenario.table.take(draw.validation), []
        for model in self.fitted(scenario.table.take(draw.training), draw.outcome[draw.training], index):
            error = model.predict_proba(outside)[:, 1] - scenario.truth[draw.validation]
            scores.append([error.mean(), np.square(error).mean(), getattr(model, "separated_", False)])
        return {"scores": np.array(scores)}

    def summarise(self, inputs: FittedTruth, replicates: Iterator[Arrays], count: int) -> Arrays:
        return {"truth": np.array([len(inputs.scenario.truth), inputs.size, inputs.offered])}

    def is_fragile(self, scores: NDArray[Any]) -> bool:
        return bool(scores[:, -1].any())


def audit_tasks(subject: Subject, seed: int) -> list[Task]:
    folds = [Fold(subject, subject.name, f"fold{number}", seed) for number in range(1, FOLDS + 1)]
    return [*folds, *(Experiment(subject, subject.name, truth, seed) for truth in THESIS_TRUTHS)]


def _tasks(dataset: str, models: Sequence[str], seed: int) -> list[Task]:
    return audit_tasks(catalogued(dataset), seed)


AUDIT = Study(
    name=STUDY,
    tasks=_tasks,
    datasets=["german"],
    other_datasets=[name for name in CATALOGUE if name not in CENSUS_DATASETS],
    replicates=REPLICATES,
)
