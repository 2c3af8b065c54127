"""Our forest and stepwise search beside their peers, on one thread."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd
from sklearn.ensemble import RandomForestClassifier

from oracles import ask_r
from timing import cpu_seconds, first_replicate, fit_and_predict
from trueprob import load_dataset
from trueprob.data import THESIS_DATASETS
from trueprob.estimators import Forest, StepwiseLogistic
from trueprob.estimators.encoding import encode
from trueprob.studies.registry import STUDIES
from trueprob.studies.simulation import study_tasks

Timing = tuple[str, str, str, float, float]
"""The work, the data set, the peer, its seconds, and ours."""

STEPWISE_DATASETS = ("iowa", "marketing", "churn")
"""With few columns, since R takes minutes even on these."""


def forests() -> Iterator[Timing]:
    for dataset in THESIS_DATASETS:
        train, test = first_replicate(dataset)
        ours = fit_and_predict(Forest(random_state=0), train, test)
        in_r = ask_r(Path(__file__).resolve().with_name("forests.R"), train=train, test=test).iloc[0]
        for peer, seconds in {"scikit-learn": _scikit_learn(train, test), **in_r}.items():
            yield "Default forest", dataset, peer, seconds, ours


def stepwise() -> Iterator[Timing]:
    settings = pd.DataFrame({"stepwise": [1], "interactions": [1]})
    for dataset in STEPWISE_DATASETS:
        train, test = first_replicate(dataset)
        in_r = ask_r("logistic.R", train=train, test=test, settings=settings).seconds.item()
        ours = fit_and_predict(StepwiseLogistic(interactions=True), train, test)
        yield "Stepwise with product terms", dataset, "R's step", in_r, ours


def whole_replicate() -> Iterator[Timing]:
    work = [(task, task.inputs()) for task in study_tasks(STUDIES["thesis"])]
    ours = cpu_seconds(lambda: [task.replicate(inputs, 0) for task, inputs in work], repeats=3)
    unit = _scikit_learn(*first_replicate("loan"), repeats=3)
    yield "One replicate of everything", "all", "one scikit-learn forest on loan", unit, ours


def tenfold_rows() -> Iterator[Timing]:
    """On the two largest tables of real rows, with their real outcomes."""
    for dataset in ("iowa", "adult"):
        data = load_dataset(dataset)
        rows = data.X.assign(y=data.y).dropna().sample(frac=1, random_state=0)
        seconds = []
        for part in (rows[: len(rows) // 10], rows):
            cut = len(part) * 4 // 5
            seconds.append(fit_and_predict(Forest(random_state=0), part[:cut], part[cut:].drop(columns="y")))
        yield "Forest at ten times the rows", dataset, "itself on a tenth", seconds[0], seconds[1]


def _scikit_learn(train: pd.DataFrame, test: pd.DataFrame, repeats: int = 1) -> float:
    """It has no categorical splits. Level numbers serve, and keep its table as narrow as ours."""
    coded_train, coded_test = (pd.DataFrame(encode(part[list(test)]).values) for part in (train, test))
    forest = RandomForestClassifier(500, random_state=0)
    return cpu_seconds(lambda: forest.fit(coded_train, train.y).predict_proba(coded_test), repeats)
