"""`benchmark`: a reader's models beside the stored entrants, on the same draws."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from trueprob.errors import InputError, Names, choose, require_whole
from trueprob.experiments.classifiers import is_classifier, reads_frames
from trueprob.experiments.entries import Labels
from trueprob.runs import Task
from trueprob.runs.files import scratch_folder
from trueprob.runs.runner import obtain
from trueprob.runs.store import open_workspace
from trueprob.studies.benchmark import scenarios, sealed
from trueprob.studies.benchmark.board import Board
from trueprob.studies.benchmark.entries import ON_EITHER_BOARD
from trueprob.studies.benchmark.study import BENCHMARK, BoardTrial
from trueprob.studies.simulation import simulate
from trueprob.studies.study import DEFAULT_SEED
from trueprob.workflows.arguments import as_model, file_safe, labelled, repeat_warnings


def benchmark(
    models: Any = None,
    *,
    replicates: int | None = None,
    datasets: Names = None,
    large: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    store: str | Path | None = None,
) -> Board:
    """Run your models in the leaderboard's scenarios, and set them beside the stored entrants.

    Args:
        models: As for `experiment`. Without any, this is the stored board. An entrant's name gets " (yours)".
        replicates: The first so many of those that are stored; by default all.
        datasets: Some of the ten sealed tables; by default all. Or some of the first leaderboard's: "german",
            "adult", "spam", "pima" and "liver", which have other truths and entrants.
        large: Whether your models also meet 20,000 rows, on the four largest tables.
        jobs: Worker processes; by default, one for each core.
        scheduler: The address of a Dask cluster to compute on.
        store: A folder in which to keep your models' results, so that an interrupted run resumes.

    Returns:
        A `Board` of the entrants and your models.

    >>> benchmark(datasets="youth").leaderboard().set_index("model").rmse_ratio["xgboost"].item() > 1.5
    True
    """
    jobs = None if jobs is None else require_whole("jobs", jobs, minimum=1)
    tables = choose("data set", datasets, sealed.TABLES, scenarios.TABLES)
    study = BENCHMARK if tables[0] in scenarios.TABLES else sealed.SEALED
    if others := [table for table in tables if table not in study.datasets]:
        raise InputError(
            f"{tables[0]} and {others[0]} belong to different leaderboards; run each on its own."
        )
    if large and not set(tables) & set(sealed.LARGE_TABLES):
        raise InputError(f"Only {', '.join(sealed.LARGE_TABLES)} have 20,000 rows; name one of them.")
    own = {
        trial: Labels(table, "", own_label(label))
        for label, given in ({} if models is None else labelled("model", models)).items()
        for table in tables
        for trial in _entries(label, given, table, large)
    }
    stored = simulate(study.name, datasets=tables, jobs=jobs, scheduler=scheduler)
    most = min(result.replicates for result in stored)
    count = most if replicates is None else require_whole("replicates", replicates, minimum=1)
    if count > most:
        raise InputError(f"The entrants have {most} replicates; ask for no more than that.")
    board = Board(result.take(0, count) for result in stored)
    if not own:
        return board
    with scratch_folder() as passing:
        wanted: dict[Task, int] = dict.fromkeys(own, count)
        results = obtain(
            wanted, open_workspace(store or passing), jobs=jobs, scheduler=scheduler, repair=True
        )
    repeat_warnings(list(own.values()), results)
    return board + Board(results, list(own.values()))


def _entries(label: str, given: Any, table: str, large: bool) -> Iterator[BoardTrial]:
    """The smaller sizes share a trial, so that a model which fails at one of them is still scored."""
    as_frame = is_classifier(given) and reads_frames(given)
    entry = given if isinstance(given, str) else file_safe(label), as_model(label, given), DEFAULT_SEED
    if table in scenarios.TABLES:
        yield BoardTrial(scenarios.design(table, as_frame=as_frame), *entry)
        return
    yield sealed.SealedTrial(sealed.design(table, *sealed.SIZES, as_frame=as_frame), *entry)
    if large and table in sealed.LARGE_TABLES:
        yield sealed.SealedTrial(sealed.design(table, sealed.LARGE_SIZE, as_frame=as_frame), *entry)


def own_label(label: str) -> str:
    return f"{label} (yours)" if label in ON_EITHER_BOARD else label
