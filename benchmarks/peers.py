"""Our estimators beside other programs, on one thread."""

from contextlib import ExitStack
from functools import partial
from pathlib import Path

import pandas as pd
from scipy.stats import gmean
from sklearn.ensemble import RandomForestClassifier

import c45
import real_outcomes
from oracles import ask_r
from timing import cpu_seconds, first_replicate, fit_and_predict, new_process
from trueprob.data import THESIS_DATASETS
from trueprob.estimators import Forest, StepwiseLogistic
from trueprob.estimators.encoding import encode


def instruction_sets() -> dict[str, dict[str, str]]:
    """Those that this processor has, with the variables that hold Numba to each."""
    flags = Path("/proc/cpuinfo").read_text().split()
    if "avx512f" in flags:
        return {"AVX-512": {}, "AVX2": {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": ""}}
    return {"AVX2" if "avx2" in flags else "without AVX2": {}}


def forest() -> pd.DataFrame:
    with ExitStack() as stack:
        ours = {name: stack.enter_context(new_process(**held)) for name, held in instruction_sets().items()}
        rows = []
        for dataset in THESIS_DATASETS:
            train, test = first_replicate(dataset)
            work = partial(fit_and_predict, Forest(random_state=0), train, test)
            seconds = {name: process.submit(work).result() for name, process in ours.items()}
            peers = {"scikit-learn": _scikit_learn(train, test)}
            peers.update(
                ask_r(Path(__file__).resolve().with_name("forests.R"), train=train, test=test).iloc[0]
            )
            for name, own in seconds.items():
                ratios = {f"× {peer}": theirs / own for peer, theirs in peers.items()}
                rows.append({"Data set": dataset, "Instructions": name, "Our seconds": own, **ratios})
    by_set = pd.DataFrame(rows).groupby("Instructions")
    return pd.concat([_with_mean(part).assign(Instructions=name) for name, part in by_set])


def _scikit_learn(train: pd.DataFrame, test: pd.DataFrame) -> float:
    """It has no categorical splits. Level numbers serve, and keep its table as narrow as ours."""
    coded_train, coded_test = (encode(part[list(test)]).values for part in (train, test))
    model = RandomForestClassifier(500, random_state=0)
    return cpu_seconds(lambda: model.fit(coded_train, train.y).predict_proba(coded_test))


def stepwise() -> pd.DataFrame:
    """On the data set with the fewest columns, since R takes minutes on the others."""
    train, test = first_replicate("marketing")
    settings = pd.DataFrame({"stepwise": [1], "interactions": [1]})
    in_r = ask_r("logistic.R", train=train, test=test, settings=settings).seconds.item()
    ours = fit_and_predict(StepwiseLogistic(interactions=True), train, test)
    return pd.DataFrame([{"Data set": "marketing", "Our seconds": ours, "× R's `step`": in_r / ours}])


def tree() -> pd.DataFrame:
    ours, weka = c45.seconds()
    return _with_mean(pd.DataFrame({"Data set": c45.DATASETS, "Our seconds": ours, "× J48": weka / ours}))


def stack() -> pd.DataFrame:
    """The two take turns on each data set's first fold."""
    datasets = [dataset for half in real_outcomes.HALVES.values() for dataset in half]
    for model in real_outcomes.MODELS.values():  # Loads the kernels, and CatBoost.
        model(next(real_outcomes.folds("hepatitis")), 0)
    rows = []
    for dataset in datasets:
        fold = next(real_outcomes.folds(dataset))
        ours, theirs = (cpu_seconds(partial(model, fold, 0)) for model in real_outcomes.MODELS.values())
        rows.append((dataset, len(fold.y), ours, theirs / ours))
    table = pd.DataFrame(rows, columns=["Data set", "Training rows", "Our seconds", "× CatBoost"])
    return _with_mean(table.sort_values("Training rows"))


def _with_mean(table: pd.DataFrame) -> pd.DataFrame:
    means = {"Data set": "**Geometric mean**", **table.filter(like="×").apply(gmean)}
    return pd.concat([table, pd.DataFrame([means])])
