"""What the benchmarks share: the first replicate of a scenario, a stopwatch, and new processes."""

import os
import re
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from typing import Any
from unittest.mock import patch

import pandas as pd

from trueprob import load_dataset
from trueprob.studies.study import DEFAULT_SEED
from trueprob.studies.thesis import monte_carlo

TRUEPROB = str(Path(sys.executable).with_name("trueprob"))


def first_replicate(dataset: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Its training rows with the outcome of the LGM as `y`, and its validation rows."""
    task = monte_carlo(dataset, "lgm", "lg", DEFAULT_SEED)
    draw, X = task.draw(task.inputs(), 0), load_dataset(dataset).X
    return X.assign(y=draw.outcome).iloc[draw.training], X.iloc[draw.validation]


def processor() -> str:
    names = re.findall(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text())
    return names[0] if names else "unnamed processor"


def peak_megabytes() -> int:
    """This process's own; `getrusage` would count its parent's too."""
    return int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) // 1024


def cpu_seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """The median of so many runs."""
    seconds = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        seconds.append(time.process_time() - start)
    return median(seconds)


def python_seconds(arguments: list[str], folder: str | None = None) -> float:
    """CPU seconds of a new Python, from its start to its end."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run([sys.executable, *arguments], cwd=folder, check=True, capture_output=True)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def fit_and_predict(estimator: Any, train: pd.DataFrame, test: pd.DataFrame, repeats: int = 3) -> float:
    """CPU seconds, encoding included. The median of three runs leaves compilation out."""
    X = train.drop(columns="y")
    return cpu_seconds(lambda: estimator.fit(X, train.y).predict_proba(test), repeats)


def new_process(**variables: str) -> ProcessPoolExecutor:
    """One that has started, with these variables in its environment."""
    process = ProcessPoolExecutor(1, get_context("spawn"))
    with patch.dict(os.environ, variables):
        process.submit(int).result()
    return process


def in_new_process(work: Callable[..., Any], *arguments: Any, **variables: str) -> Any:
    with new_process(**variables) as process:
        return process.submit(work, *arguments).result()
