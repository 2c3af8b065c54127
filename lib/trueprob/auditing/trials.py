"""An audit's work for the engine: five folds on the observed outcomes, and the thesis's design under each truth."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from trueprob.auditing.candidates import COMPARED
from trueprob.auditing.reading import PreparedTable, prepare_catalogued
from trueprob.auditing.truths import TRUTH_LABELS, FittedTruth, fit_truth
from trueprob.data import CATALOGUE
from trueprob.estimators.wrapper import stratified_folds
from trueprob.experiments.designs import FOLDS, Design, Sample
from trueprob.experiments.scenarios import Draw, Scenario, data_settings
from trueprob.experiments.scoring import Fit
from trueprob.experiments.trial import Trial
from trueprob.experiments.truths import CENSUS_DATASETS
from trueprob.measures.accuracy import against_outcomes
from trueprob.measures.calibration import bin_totals
from trueprob.runs import Arrays, Key, Task, model_seed, random_stream
from trueprob.studies.registry import STUDIES
from trueprob.studies.study import Study

STUDY = "audit"
VERSION = 1
"""Raise it when the folds, truths or scores change. The models have their versions in the registry."""
REPLICATES = 5
FOLD_SCORES = ("brier", "log_loss", "auc", "rows", "clipped", "separated", "separability")
"""A model's scores in a fold. The totals of its reliability bins follow them."""


class AuditTrial(Trial):
    """Every model in turn. Its own `model` is the stack, whose fit of boosting serves twice."""

    study = STUDY
    several_fits = True
    block_size = 1

    @cached_property
    def key(self) -> Key:
        # First versions go unnamed, as in the keys that release 0.1 stored.
        versions = {f"{name}_version": model.version for name, model in COMPARED.items() if model.version > 1}
        settings = {"version": VERSION, **self.design.settings, **versions}
        names = {"dataset": self.design.dataset, "model": self.design.truth}
        return Key(study=STUDY, seed=self.seed, settings=settings, **names)

    def libraries(self) -> tuple[str, ...]:
        return tuple({library for model in COMPARED.values() for library in model.libraries})

    def fits(self, inputs: Scenario, index: int) -> Iterator[Fit]:
        (sample,) = self.design.samples(inputs, self.seed, index)
        stack = self.fit(sample, self.settings, index)
        boosting = stack.estimator.members_["boosting"]
        boosted = boosting.predict_proba(inputs.table.take(sample.draw.validation))[:, 1]
        shared = {"stack": stack, "boosting": replace(stack, estimator=boosting, estimate=boosted)}
        for name, model in COMPARED.items():
            trial = replace(self, name=name, model=model)
            yield shared.get(name) or trial.fit(sample, trial.settings, index)

    def __getstate__(self) -> dict[str, Any]:
        """Workers get the inputs, and need no second copy of the table."""
        return vars(self) | {"design": replace(self.design, load=None)}  # type: ignore[arg-type]


class TruthTrial(AuditTrial):
    def summarise(self, inputs: FittedTruth, replicates: Iterator[Arrays], count: int) -> Arrays:
        return {"truth": np.array([len(inputs.truth), inputs.size, inputs.offered])}


class FoldTrial(AuditTrial):
    def measures(self, fit: Fit) -> dict[str, float]:
        return against_outcomes(fit.truth, fit.estimate)

    def scores(self, fit: Fit | None) -> list[float]:
        assert fit, "no fit is skipped"
        found = self.measures(fit)
        found |= {"rows": len(fit.truth), "clipped": found["clipped_estimates"]}
        found["separated"] = getattr(fit.estimator, "separated_", False)
        found["separability"] = getattr(fit.estimator, "separability_", np.nan)
        by = _at_even_odds(fit.estimate, fit.scenario.truth.mean())
        bins = bin_totals(fit.draw.outcome[fit.draw.validation], fit.estimate, by)
        return [*(found[name] for name in FOLD_SCORES), *bins.ravel()]

    def column(self, scores: NDArray[Any], name: str) -> NDArray[Any]:
        return scores[..., FOLD_SCORES.index(name)]


def _at_even_odds(estimate: NDArray[np.float64], share: float) -> NDArray[np.float64]:
    """The estimates if the classes were equally common. Bins of these stay useful when events are rare."""
    return estimate * (1 - share) / (estimate * (1 - share) + (1 - estimate) * share)


@dataclass(frozen=True, eq=False)
class OneFold(Design):
    """One fold of a cross-validation, so that even a single replicate keeps several workers busy."""

    fold: int

    def samples(self, inputs: Scenario, seed: int, index: int) -> Iterator[Sample]:
        outcome = inputs.truth.astype(np.int64)
        folds = stratified_folds(outcome, FOLDS, model_seed(seed, STUDY, "folds", index))
        yield Sample(inputs, Draw(outcome, *folds[self.fold]))


def audit_trials(load: Callable[[], PreparedTable], seed: int, dataset: str | None = None) -> list[Task]:
    """The folds and then the truths. No seed depends on the table's name, so a file and its DataFrame agree."""
    name, settings = (dataset, data_settings(dataset)) if dataset else ("own", {})
    stack = ("stack", COMPARED["stack"], seed)

    @cache
    def observed() -> Scenario:
        return Scenario(load().encoded, load().events.astype(float))

    def planted(truth: str) -> FittedTruth:
        return fit_truth(load(), truth, random_stream(seed, STUDY, "sample"))

    trials: list[Task] = []
    for fold in range(FOLDS):
        part = f"fold{fold + 1}"
        trials.append(FoldTrial(OneFold(name, part, settings, observed, (STUDY, part), fold), *stack))
    for truth in TRUTH_LABELS:
        design = Design(name, truth, settings, partial(planted, truth), (STUDY, truth))
        trials.append(TruthTrial(design, *stack))
    return trials


def _tasks(dataset: str, models: Sequence[str], seed: int) -> list[Task]:
    return audit_trials(cache(partial(prepare_catalogued, dataset)), seed, dataset)


AUDIT = STUDIES[STUDY] = Study(
    name=STUDY,
    tasks=_tasks,
    datasets=["german"],
    other_datasets=[name for name in CATALOGUE if name not in CENSUS_DATASETS],
    replicates=REPLICATES,
)
