"""What balancing the classes does to the probabilities of a rare event, and what undoes it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import product
from operator import methodcaller
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression

from trueprob.data import load_dataset
from trueprob.errors import imported
from trueprob.estimators import Recalibrated
from trueprob.estimators.base import BinaryClassifier
from trueprob.estimators.encoding import Encoded, encode
from trueprob.estimators.wrapper import estimate_with, fit_copy
from trueprob.experiments.designs import REDRAWN, NestedSizes
from trueprob.experiments.measuring import Fit
from trueprob.experiments.scenarios import Scenario
from trueprob.experiments.synthetic_rows import GROWN, Growable
from trueprob.experiments.trial import Trial
from trueprob.methods.decisions import net_benefit
from trueprob.methods.prevalence import adjust_prevalence
from trueprob.runs import Arrays, Task
from trueprob.studies import surfaces
from trueprob.studies.models import Model
from trueprob.studies.scenarios import data_settings
from trueprob.studies.study import Study

PREVALENCE, SIZE, MOST_COLUMNS = 0.02, 2500, 20
THRESHOLDS = (0.005, 0.01, 0.02, 0.03, 0.05, 0.07, 0.1)
"""The risks at which one might act on a rare event."""
LEARNERS = {
    "logistic": partial(LogisticRegression, max_iter=1000),
    "forest": partial(RandomForestClassifier, n_estimators=50, min_samples_leaf=10),
    "boosting": partial(HistGradientBoostingClassifier, max_depth=2),
}
REMEDIES = ("nothing", "weights", "undersampling", "smote")
CORRECTIONS = ("raw", "shifted", "platt")
_RESAMPLING = ("undersampling", "smote")
_TOO_SMALL = ("german",)


class Shifted(BinaryClassifier):
    """Moves the estimates of a model that balances its classes back to the training rows' prevalence."""

    def __init__(self, estimator: Any) -> None:
        self.estimator = estimator

    def _fit(self, table: Encoded, events: NDArray[np.int64]) -> None:
        self.estimator_, self.prevalence_ = fit_copy(self.estimator, table, events), events.mean()

    def _estimate(self, table: Encoded) -> NDArray[np.float64]:
        return adjust_prevalence(estimate_with(self.estimator_, table), 0.5, self.prevalence_)


def _estimator(learner: str, remedy: str, correction: str, **settings: Any) -> Any:
    model = LEARNERS[learner](class_weight="balanced" if remedy == "weights" else None, **settings)
    if remedy in _RESAMPLING:
        library = imported("imblearn")
        sampler = (
            library.over_sampling.SMOTE if remedy == "smote" else library.under_sampling.RandomUnderSampler
        )
        model = library.pipeline.make_pipeline(sampler(), model)
    return {"raw": model, "shifted": Shifted(model), "platt": Recalibrated(model)}[correction]


ENTRANTS = {
    f"{learner}_{remedy}_{correction}": replace(
        Model.fixed(partial(_estimator, learner, remedy, correction), **LEARNERS[learner].keywords),
        cost=(1 if learner == "logistic" else 20) * (6 if correction == "platt" else 1),
        libraries=("scikit-learn", "imbalanced-learn") if remedy in _RESAMPLING else ("scikit-learn",),
        built_in=True,
    )
    for learner, remedy, correction in product(LEARNERS, REMEDIES, CORRECTIONS)
    if (remedy, correction) != ("nothing", "shifted")
}


def _benefits(estimate: NDArray[np.float64], truth: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.array([net_benefit(estimate, truth, threshold) for threshold in THRESHOLDS])


def _benefit(threshold: float, fit: Fit) -> float:
    return net_benefit(fit.estimate, fit.truth, threshold)


class RareEvents(Trial):
    study = "rare_events"
    scores: ClassVar = {f"net_benefit_{risk}": partial(_benefit, risk) for risk in THRESHOLDS}
    several_fits = True
    block_size = 5

    def kept(self, folds: Sequence[Fit]) -> Arrays:
        truth = folds[0].truth
        return {"ideal": _benefits(truth, truth), "everyone": _benefits(np.ones_like(truth), truth)}

    def summary(self, inputs: Scenario, replicates: Iterator[tuple[int, Arrays]], count: int) -> Arrays:
        """At each threshold, the mean net benefit of knowing the truth, and that of acting on every row."""
        finished = [replicate for _, replicate in replicates]
        return {name: np.mean([one[name][0] for one in finished], axis=0) for name in ("ideal", "everyone")}


@cache
def _scenario(dataset: str, truth: str) -> Scenario:
    """Numeric columns alone, on one scale, since SMOTE measures distances and interpolates."""
    data = load_dataset(dataset)
    logs = data.X.select_dtypes("number").iloc[:, :MOST_COLUMNS].transform(np.log1p)
    X = (logs - logs.mean()) / logs.std()
    if truth == "linear":
        surface = methodcaller("dot", np.linalg.lstsq(X, np.asarray(data.y, dtype=float))[0])
        truth_of = surfaces.with_mean(surface, X, PREVALENCE)
    else:
        truth_of = surfaces.smooth_truth(X, dataset, PREVALENCE)
    scenario = Scenario(encode(X), truth_of(X))
    return Growable.of(scenario, X, truth_of) if dataset in _TOO_SMALL else scenario


def _tasks(dataset: str, models: Sequence[str], seed: int) -> list[Task]:
    settings = data_settings(dataset) | {"truth_version": 1, "prevalence": PREVALENCE, "sizes": [SIZE]}
    settings |= REDRAWN | (GROWN if dataset in _TOO_SMALL else {})
    designs = [
        NestedSizes(dataset, truth, settings, partial(_scenario, dataset, truth), ("rare", dataset, truth))
        for truth in ("linear", "smooth")
    ]
    return [RareEvents(design, name, ENTRANTS[name], seed) for design in designs for name in models]


RARE_EVENTS = Study(
    name=RareEvents.study,
    tasks=_tasks,
    datasets=("adult", "spam"),
    other_datasets=_TOO_SMALL,
    models=ENTRANTS,
    replicates=10,
)
