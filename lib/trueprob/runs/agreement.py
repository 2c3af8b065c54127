"""When stored numbers agree with each other, or with recomputed ones."""

from functools import partial
from typing import Any, Literal

import numpy as np

from trueprob.runs.task import PER_REPLICATE, Arrays, Result, Task

TOLERANCE = 1e-9
LOOSE_TOLERANCE = 1e-6
"""For single precision, and for the measures, whose log odds magnify an estimate's rounding."""
Outcome = Literal["agrees", "fragile", "skipped", "FAILED"]


def broken_identities(task: Task, result: Result) -> str:
    close = partial(np.allclose, rtol=LOOSE_TOLERANCE, atol=LOOSE_TOLERANCE / 10, equal_nan=True)
    return ", ".join(name for name, *sides in task.identities(result) if not close(*sides))


def compare(task: Task | None, result: Result, twin: Result) -> Outcome:
    """On the replicates that both have, and on their summaries if they have as many."""
    shared = range(min(result.replicates, twin.replicates))
    outcomes = {judge(task, replicate_of(result, index), replicate_of(twin, index)) for index in shared}
    if outcomes != {"agrees"}:
        return "FAILED" if "FAILED" in outcomes else "fragile"
    same = result.replicates != twin.replicates or _agree(task, result.arrays, twin.arrays)
    return "agrees" if same else "FAILED"


def replicate_of(result: Result, index: int) -> Arrays:
    return {name: result[name][index] for name in PER_REPLICATE if name in result.arrays}


def judge(task: Task | None, stored: Arrays, recomputed: Arrays) -> Outcome:
    if _agree(task, stored, recomputed):
        return "agrees"
    return "fragile" if task and task.is_fragile(stored["scores"]) else "FAILED"


def _agree(task: Task | None, ours: Arrays, theirs: Arrays) -> bool:
    """On the numbers that both hold: a later version may keep more."""
    return all(
        _close(task, name, ours[name], theirs[name])
        for name in ours.keys() & theirs.keys() - {"libraries", "seconds"}
    )


def _close(task: Task | None, name: str, first: Any, second: Any) -> bool:
    if first.shape != second.shape or first.dtype.kind != "f":
        return np.array_equal(first, second)
    if task:
        first, second = task.comparable(name, first), task.comparable(name, second)
    tolerance = LOOSE_TOLERANCE if name == "measures" or first.dtype == np.float32 else TOLERANCE
    return np.allclose(first, second, rtol=tolerance, atol=tolerance, equal_nan=True)
