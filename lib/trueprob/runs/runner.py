"""Return results from the store, and compute the ones that it lacks."""

import logging
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from trueprob.errors import InputError
from trueprob.runs.archive import DamagedFile
from trueprob.runs.blocks import blocks_of
from trueprob.runs.store import Workspace
from trueprob.runs.task import Arrays, Key, Result, Task
from trueprob.runs.workers import compute_blocks

log = logging.getLogger(__name__)


def obtain(
    wanted: Mapping[Task, int],
    workspace: Workspace,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    repair: bool = False,
) -> list[Result]:
    """The result of each task at its number of replicates. With `repair`, damaged ones are recomputed."""
    found = {task: _find(task.key, count, workspace, repair) for task, count in wanted.items()}
    lacking = {task: count for task, count in wanted.items() if found[task] is None}
    computed = dict(_compute(lacking, workspace, jobs, scheduler))
    return [found[task] or computed[task] for task in wanted]


def _find(key: Key, count: int, workspace: Workspace, repair: bool) -> Result | None:
    damage = None
    for store in (workspace.reference, workspace.writable):
        try:
            return store.read(store.path(key, count))
        except FileNotFoundError:
            continue
        except DamagedFile as error:
            damage = error
    if damage and not repair:
        raise InputError(f"{damage}; recompute it with `{_command(key, count, damage)}`.") from damage
    if damage:
        log.warning("%s; recomputing it.", damage)
    return None


def _command(key: Key, count: int, damage: DamagedFile) -> str:
    options = f"--dataset {key.dataset} --replicates {count} --seed {key.seed}"
    return f"trueprob simulate {key.study} {options} --store {damage.path.parents[1]}"


def _compute(
    wanted: Mapping[Task, int], workspace: Workspace, jobs: int | None, scheduler: str | None
) -> Iterator[tuple[Task, Result]]:
    # All data is read first, so that an absent file stops the run at its start.
    inputs = {task: task.inputs() for task in wanted}
    work = [
        (block, inputs[task])
        for task, count in wanted.items()
        for block in blocks_of(task, count)
        if not block.is_saved(workspace.blocks)
    ]
    unfinished = Counter(block.task for block, _ in work)
    for task in wanted.keys() - unfinished.keys():
        yield task, _finish(task, inputs[task], wanted[task], workspace)
    for block, replicates in compute_blocks(work, jobs=jobs, scheduler=scheduler):
        task = block.task
        block.save(workspace.blocks, replicates)
        unfinished[task] -= 1
        if not unfinished[task]:
            yield task, _finish(task, inputs[task], wanted[task], workspace)


def _finish(task: Task, inputs: Any, count: int, workspace: Workspace) -> Result:
    """Merge the blocks in index order, holding one at a time."""
    scores = []

    def in_order() -> Iterator[Arrays]:
        for block in blocks_of(task, count):
            for replicate in block.load(workspace.blocks):
                scores.append(replicate["scores"])
                yield replicate

    replicates = in_order()
    with threadpool_limits(1):
        summary = task.summarise(inputs, replicates, count)
    for _ in replicates:  # The scores of those that the summary did not need.
        pass
    result = Result(task.key, {**summary, "scores": np.array(scores)}, computed_now=True)
    workspace.writable.write(result)
    return result
