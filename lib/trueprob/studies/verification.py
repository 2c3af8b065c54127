"""Check that stored results are whole and are what today's code computes."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from io import StringIO
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from trueprob.data import MissingData
from trueprob.errors import InputError
from trueprob.paths import project_path
from trueprob.runs import Key, Result, Task, random_stream
from trueprob.runs.archive import DamagedFile
from trueprob.runs.blocks import Block
from trueprob.runs.store import Store
from trueprob.runs.workers import compute_blocks
from trueprob.studies.registry import STUDIES
from trueprob.studies.simulation import stored_counts, study_tasks

TOLERANCE = 1e-9
Outcome = Literal["agrees", "fragile", "skipped", "FAILED"]


@dataclass(frozen=True)
class Finding:
    """What became of one check. A fragile one differs, but is of a kind that may differ between machines."""

    outcome: Outcome
    subject: str
    detail: str


def verify_store(store: Store, jobs: int | None = None) -> Iterator[Finding]:
    """Check every file against its checksum, and recompute one replicate of each from its seeds."""
    results, damaged = _read_all(store)
    yield from damaged
    work, expected = [], {}
    for result in results:
        task = _current_task(result.key)
        if task is None:
            yield Finding("skipped", _name(result), "made by another version of its study, data or model")
            continue
        try:
            inputs = task.inputs()
        except MissingData:
            yield Finding("skipped", _name(result), f"the data set {result.key.dataset} is absent")
            continue
        index = int(random_stream(0, _name(result)).integers(result.replicates))
        block = Block(task, range(index, index + 1))
        work.append((block, inputs))
        expected[block] = result
    recomputed = {block: replicate["scores"] for block, (replicate,) in compute_blocks(work, jobs=jobs)}
    for block, result in expected.items():
        index = block.indices.start
        outcome = _judge(block.task, result["scores"][index], recomputed[block])
        yield Finding(outcome, _name(result), f"replicate {index + 1} recomputed")


def verify_tables(store: Store) -> Iterator[Finding]:
    """Check each CSV file of outputs/tables against the results that it summarises."""
    for study in STUDIES.values():
        for name, make in study.tables.items():
            path = project_path("outputs", "tables", f"{name}.csv")
            wanted = stored_counts(study_tasks(study), store, study.replicates)
            try:
                made = make([store.read(store.path(task.key, count)) for task, count in wanted.items()])
                # Through text, so that both tables have the types that a reader of the file gets.
                expected = pd.read_csv(StringIO(made.to_csv(index=False)))
                pd.testing.assert_frame_equal(pd.read_csv(path), expected, rtol=TOLERANCE, atol=TOLERANCE)
            except (AssertionError, FileNotFoundError, ValueError):
                remedy = f"trueprob simulate {study.name} --store outputs/results --table {path}"
                yield Finding("FAILED", path.name, f"does not match the stored results; run `{remedy}`")
            else:
                yield Finding("agrees", path.name, "remade from the stored results")


def compare_stores(store: Store, other: Store) -> Iterator[Finding]:
    """Compare results with the same key: their shared replicates, and all else if they are as many."""
    (ours, damaged), (theirs, damaged_there) = _read_all(store), _read_all(other)
    yield from damaged + damaged_there
    for result in ours:
        twins = [twin for twin in theirs if twin.key == result.key]
        if not twins:
            yield Finding("skipped", _name(result), f"not in {other.root}")
        for twin in twins:
            shared = min(result.replicates, twin.replicates)
            yield Finding(_compare(result, twin), _name(result), f"{shared} replicates compared")


def _compare(result: Result, twin: Result) -> Outcome:
    task = _current_task(result.key)
    outcomes = {_judge(task, *pair) for pair in zip(result["scores"], twin["scores"], strict=False)}
    if outcomes != {"agrees"}:
        return "FAILED" if "FAILED" in outcomes else "fragile"
    if result.replicates != twin.replicates:
        return "agrees"
    same = result.arrays.keys() == twin.arrays.keys()
    same = same and all(_close(task, name, result[name], twin[name]) for name in twin.arrays)
    return "agrees" if same else "FAILED"


def _judge(task: Task | None, stored: NDArray[Any], recomputed: NDArray[Any]) -> Outcome:
    if _close(task, "scores", stored, recomputed):
        return "agrees"
    return "fragile" if task and task.is_fragile(stored) else "FAILED"


def _close(task: Task | None, name: str, first: NDArray[Any], second: NDArray[Any]) -> bool:
    if first.shape != second.shape or first.dtype.kind != "f":
        return np.array_equal(first, second)
    if task:
        first, second = task.comparable(name, first), task.comparable(name, second)
    tolerance = max(TOLERANCE, 2 * float(np.finfo(first.dtype).eps))
    return np.allclose(first, second, rtol=tolerance, atol=tolerance, equal_nan=True)


def _read_all(store: Store) -> tuple[list[Result], list[Finding]]:
    if not store.root.is_dir():
        raise InputError(f"There is no store at {store.root}; name a folder that `trueprob simulate` wrote.")
    results, damaged = [], []
    for path in store.paths():
        try:
            results.append(store.read(path))
        except DamagedFile:
            damaged.append(_damaged(path, store))
    return results, damaged


def _damaged(path: Path, store: Store) -> Finding:
    command = f"trueprob simulate {path.parent.name} --store {store.root}"
    return Finding("FAILED", str(path), f"damaged or changed; recompute it with `{command}` and its options")


def _current_task(key: Key) -> Task | None:
    """The task that has this key today, if any does."""
    with suppress(KeyError, InputError):
        study = STUDIES[key.study]
        models = [key.model] if key.model in [*study.models, *study.other_models] else None
        tasks = study_tasks(study, datasets=[key.dataset], models=models, seed=key.seed)
        return next((task for task in tasks if task.key == key), None)
    return None


def _name(result: Result) -> str:
    return f"{result.key.stem}.n{result.replicates}"
