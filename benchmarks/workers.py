"""What a second worker gains, and how much memory a worker takes."""

import multiprocessing
import resource
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import Any

from trueprob import simulate


def speed_ups() -> dict[str, float]:
    """Throughput of two workers, and of two unrelated processes, against one worker."""
    alone, together = _warm_seconds(jobs=1), _warm_seconds(jobs=2)
    apart = max(_in_new_processes(partial(_warm_seconds, jobs=1), copies=2))
    return {"two workers": alone / together, "two independent processes": 2 * alone / apart}


def peak_megabytes() -> dict[str, float]:
    """Peak resident memory of a process that both computes and summarises, on the largest data set."""
    runs: dict[str, dict[str, Any]] = {
        "all six models at 5 replicates": {"replicates": 5},
        "the constant at 100": {"models": "constant", "replicates": 100},
        "the constant at 1,000": {"models": "constant", "replicates": 1000},
    }
    return {name: _in_new_processes(partial(_megabytes, **options))[0] for name, options in runs.items()}


def _seconds(**options: Any) -> float:
    with tempfile.TemporaryDirectory() as empty:
        start = time.perf_counter()
        simulate("thesis", store=empty, **options)
        return time.perf_counter() - start


def _warm_seconds(jobs: int) -> float:
    """The first run starts the workers and loads the kernels."""
    _seconds(datasets="hmeq", replicates=1, jobs=jobs)
    return _seconds(datasets="hmeq", replicates=20, jobs=jobs)


def _megabytes(**options: Any) -> float:
    _seconds(datasets="iowa", jobs=1, **options)
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def _in_new_processes(work: Callable[[], float], copies: int = 1) -> list[float]:
    # A fork server's children are small, whereas a child of this process would inherit its peak memory.
    with ProcessPoolExecutor(copies, multiprocessing.get_context("forkserver")) as pool:
        return [run.result() for run in [pool.submit(work) for _ in range(copies)]]
