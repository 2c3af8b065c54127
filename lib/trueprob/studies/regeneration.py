"""Every result that the book shows, computed by one command."""

from collections.abc import Iterator
from pathlib import Path

from trueprob.errors import require_whole
from trueprob.runs import Result, Task
from trueprob.runs.runner import obtain
from trueprob.runs.store import open_workspace
from trueprob.studies.registry import STUDIES
from trueprob.studies.simulation import study_tasks
from trueprob.studies.study import DEFAULT_SEED, Study


def book_tasks(study: Study, seed: int = DEFAULT_SEED) -> list[Task]:
    """The study's default work, and the other models that the book shows."""
    tasks = study_tasks(study, seed=seed)
    for model, datasets in study.also_in_book.items():
        tasks += study_tasks(study, datasets=list(datasets), models=model, seed=seed)
    return list(dict.fromkeys(tasks))


def simulate_all(
    *,
    replicates: int | None = None,
    seed: int = DEFAULT_SEED,
    jobs: int | None = None,
    scheduler: str | None = None,
    store: str | Path | None = None,
) -> Iterator[tuple[str, list[Result]]]:
    """Each study's name and results in turn, at its full number of replicates or at `replicates` if fewer."""
    if replicates is not None:
        require_whole("replicates", replicates, minimum=2)  # The book's intervals need two.
    workspace = open_workspace(store)
    plan = {
        name: dict.fromkeys(book_tasks(study, seed), min(study.replicates, replicates or study.replicates))
        for name, study in STUDIES.items()
    }
    for wanted in plan.values():
        for task, count in wanted.items():
            if not workspace.holds(task.key, count):
                task.inputs()  # An absent file stops the run now, and not hours into it.
    for name, wanted in plan.items():
        yield name, obtain(wanted, workspace, jobs=jobs, scheduler=scheduler, repair=True)
