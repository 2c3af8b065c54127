"""What a second worker gains, and how much memory a worker takes."""

import tempfile
import time
from typing import Any

import pandas as pd

from timing import in_new_process, new_process, peak_megabytes
from trueprob import simulate


def memory() -> pd.DataFrame:
    rows = [("All six models at 2 replicates", in_new_process(_megabytes, {"replicates": 2}))]
    for count in (100, 1000):
        megabytes = in_new_process(_megabytes, {"models": "constant", "replicates": count})
        rows.append((f"The constant at {count:,}", megabytes))
    return pd.DataFrame(rows, columns=["The thesis's study, on Iowa", "Peak MB"])


def speed_ups() -> pd.DataFrame:
    """Two unrelated processes show what the machine allows."""
    alone, together = _warm_seconds(jobs=1), _warm_seconds(jobs=2)
    with new_process() as first, new_process() as second:
        apart = max(run.result() for run in [process.submit(_warm_seconds, 1) for process in (first, second)])
    rows = [("Two workers", alone / together), ("Two independent processes", 2 * alone / apart)]
    return pd.DataFrame(rows, columns=["Run by", "Work done, against one worker"])


def _seconds(**options: Any) -> float:
    with tempfile.TemporaryDirectory() as empty:
        start = time.perf_counter()
        simulate("thesis", store=empty, **options)
        return time.perf_counter() - start


def _warm_seconds(jobs: int) -> float:
    """The first run starts the workers and loads the kernels."""
    _seconds(datasets="hmeq", replicates=1, jobs=jobs)
    return _seconds(datasets="hmeq", replicates=10, jobs=jobs)


def _megabytes(options: dict[str, Any]) -> float:
    """Of a process that both computes and summarises, on the largest data set."""
    _seconds(datasets="iowa", jobs=1, **options)
    return peak_megabytes()
