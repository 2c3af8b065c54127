"""What the benchmarks share: the first replicate of a scenario, a stopwatch, and the machine's description."""

import os
import re
import time
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pandas as pd

from trueprob import load_dataset
from trueprob.report.words import listing
from trueprob.studies.study import DEFAULT_SEED
from trueprob.studies.thesis import monte_carlo


def first_replicate(dataset: str, truth: str = "lgm") -> tuple[pd.DataFrame, pd.DataFrame]:
    """Its training rows with the outcome as `y`, and its validation rows."""
    task = monte_carlo(dataset, truth, "lg", DEFAULT_SEED)
    draw, X = task.draw(task.inputs(), 0), load_dataset(dataset).X
    return X.assign(y=draw.outcome).iloc[draw.training], X.iloc[draw.validation]


def processor() -> str:
    return (
        re.findall(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text()) or ["an unnamed processor"]
    )[0]


def machine() -> str:
    packages = listing(f"{name} {version(name)}" for name in ("numba", "numpy", "scikit-learn"))
    return f"Measured on {os.cpu_count()} cores of {processor()}, with {packages}."


def cpu_seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """The median of so many runs."""
    seconds = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        seconds.append(time.process_time() - start)
    return float(pd.Series(seconds).median())


def fit_and_predict(estimator: Any, train: pd.DataFrame, test: pd.DataFrame, repeats: int = 3) -> float:
    """CPU seconds, encoding included. The median of three runs leaves compilation out."""
    X = train.drop(columns="y")
    return cpu_seconds(lambda: estimator.fit(X, train.y).predict_proba(test), repeats)
