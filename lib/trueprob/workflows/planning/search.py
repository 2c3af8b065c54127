"""`sample_size`: run the engine at the sizes that each learning curve asks for, until none asks for more."""

import warnings
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import product
from math import ceil
from typing import Any, ClassVar

import numpy as np

from trueprob.errors import InputError, require_whole
from trueprob.experiments.classifiers import is_classifier, reads_frames
from trueprob.experiments.designs import MOST_HELD_OUT, NestedSizes
from trueprob.experiments.entries import Labels
from trueprob.experiments.measuring import FLAGS, Fit
from trueprob.experiments.results import Results
from trueprob.experiments.scenarios import Scenario
from trueprob.runs import Result, Task, random_stream
from trueprob.runs.files import scratch_folder
from trueprob.runs.runner import obtain
from trueprob.runs.store import Workspace
from trueprob.workflows.arguments import as_model, labelled, repeat_warnings
from trueprob.workflows.experiment import LARGEST_SIZE
from trueprob.workflows.planning.curves import Curve
from trueprob.workflows.planning.pilot import pilot_truths
from trueprob.workflows.planning.plan import WORST_ERROR, Plan, require_aim
from trueprob.workflows.trial import ExperimentTrial
from trueprob.workflows.truths import TableTruth

SMALLEST_SIZE = 25
POPULATION = 5 * MOST_HELD_OUT
"""The fewest rows that studies are drawn from, so that each is scored on 5,000 and their luck hardly counts."""


def _mean_absolute_error(fit: Fit) -> float:
    return np.abs(fit.error).mean()


@dataclass(frozen=True, eq=False, kw_only=True)
class SizeTrial(ExperimentTrial):
    """It measures only what a plan needs, since the other measures would take longer than a regression does."""

    study = "sample_size"
    scores: ClassVar = {"mae": _mean_absolute_error} | FLAGS
    built_in_measures = ()
    several_fits = True
    block_size = 10


def sample_size(
    data: Any,
    *,
    truths: Any = None,
    models: Any = "lg",
    within: float = 0.03,
    assurance: float = 0.8,
    target: Any = None,
    positive: Any = None,
    replicates: int = 200,
    most_rows: int = 102_400,
    seed: int = 1,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Plan:
    """The least training size at which a model's risks are near enough to the true ones, found by simulation.

    Studies are drawn from a population that is the pilot, made up to 25,000 rows or more with synthetic ones. Each
    is scored on 5,000 other rows of it. Such a population can be easier to learn than the real one, so for a forest or
    a booster the size tends to be low. A study whose model raises an exception misses the aim.

    Args:
        data: The pilot: a DataFrame, or a name from the catalogue. It needs 50 rows, and 3 for each parameter.
        truths: As for `experiment`, but each must be known for new rows: a function such as `logistic_truth`
            gives, or a name or classifier that is fitted to `target`. By default "lgm".
        models: As for `experiment`.
        within: The aim: the most that a study's risks may be off, as a mean absolute error.
        assurance: The share of studies that must meet the aim.
        target: The pilot's real outcome, as the name of its column or as an array.
        positive: The class of `target` that is the event.
        replicates: Simulated studies at each size next to the answer. Four times as many halve its interval.
        most_rows: The largest size to try.
        seed: The synthetic rows and all studies follow from it.
        jobs: Worker processes; by default, one for each core.
        scheduler: The address of a Dask cluster to compute on.

    Returns:
        A `Plan`, with `table()`, `plot()` and `protocol()`.

    >>> from trueprob import load_dataset, logistic_truth
    >>> X = load_dataset("pima").X[["age", "glucose", "mass"]]
    >>> truth = logistic_truth(X, prevalence=0.3, auc=0.75)
    >>> plan = sample_size(X, truths={"mine": truth}, within=0.05, replicates=20, jobs=1)
    >>> plan.table().columns.tolist()
    ['truth', 'model', 'rows', 'low', 'high', 'events']
    """
    require_aim(within, assurance)
    require_whole(f"At an assurance of {assurance:g}, replicates", replicates, minimum=_fewest(assurance))
    seed, ladder = require_whole("seed", seed, minimum=0), _ladder(most_rows)
    jobs = None if jobs is None else require_whole("jobs", jobs, minimum=1)
    entrants = {label: (given, as_model(label, given)) for label, given in labelled("model", models).items()}
    dataset, planted = pilot_truths(data, truths, target, positive)
    _warn_of_a_loose_aim(planted, within)
    population = cache(partial(_population, seed))

    def trial(names: Labels, size: int) -> Task:
        truth, (given, model) = planted[names.truth], entrants[names.model]
        as_frame, rows = is_classifier(given) and reads_frames(given), max(POPULATION, size + MOST_HELD_OUT)
        whole, load = truth.design(None, as_frame, with_X=False), partial(population, truth, as_frame, rows)
        stream = ("sample_size", whole.dataset, whole.truth)
        design = NestedSizes(
            whole.dataset, whole.truth, {"sizes": [size], "label": names.truth}, load, stream
        )
        return SizeTrial(design, names.model, model, seed)

    found: dict[tuple[Labels, int], Result] = {}
    errors: dict[Labels, dict[int, Any]] = defaultdict(dict)
    searches = [Labels(dataset, *names) for names in product(planted, entrants)]
    with scratch_folder() as folder:
        while wanted := {
            (names, size): count
            for names in searches
            for size, count in Curve(errors[names], within, assurance).wanted(ladder, replicates).items()
        }:
            tasks = {trial(*one): count for one, count in wanted.items()}
            results = obtain(tasks, Workspace.within(folder), jobs=jobs, scheduler=scheduler)
            for (names, size), result in zip(wanted, results, strict=True):
                found[names, size] = result
                errors[names][size] = np.nan_to_num(result.named("scores")["mae"].ravel(), nan=WORST_ERROR)
    order = [(names, size) for names in searches for size in sorted(errors[names])]
    labels, results = [names for names, _ in order], [found[one] for one in order]
    repeat_warnings(labels, results)
    prevalence = {label: truth.probabilities.mean() for label, truth in planted.items()}
    table = next(iter(planted.values())).table
    is_grown = len(table.data.X) < max(POPULATION, max(size for _, size in found) + MOST_HELD_OUT)
    return Plan(
        Results(results, labels, notes=[table.note(dataset)]),
        within=within,
        assurance=assurance,
        prevalence=prevalence,
        pilot_rows=len(table.data.X) if is_grown else None,
    )


def _population(seed: int, truth: TableTruth, as_frame: bool, rows: int) -> Scenario:
    """Training and scoring rows must be of one kind. Scored on a held-out part of the pilot, a model that learnt
    from synthetic rows seems worse than it is, and the few rows add their own luck to every study's error."""
    pilot = np.arange(len(truth.probabilities))
    if len(pilot) >= rows:
        return truth.design(None, as_frame, with_X=False).load()
    growable = truth.design(rows, as_frame, with_X=False).load()
    grown = growable.grown(pilot, rows, random_stream(seed, "population"))
    return replace(grown, X=None)


def _fewest(assurance: float) -> int:
    """The interval of a quantile needs about four studies beyond it."""
    return ceil(round(4 / min(assurance, 1 - assurance), 6))


def _ladder(most_rows: int) -> list[int]:
    """Sizes that double. Between two of them a learning curve is nearly straight on logarithmic axes."""
    if require_whole("most_rows", most_rows, minimum=2 * SMALLEST_SIZE) > LARGEST_SIZE:
        raise InputError(f"most_rows can be at most {LARGEST_SIZE:,}.")
    return [
        int(most_rows) >> steps for steps in reversed(range(int(most_rows // SMALLEST_SIZE).bit_length()))
    ]


def _warn_of_a_loose_aim(truths: dict[str, TableTruth], within: float) -> None:
    for label, truth in truths.items():
        if (spread := np.abs(truth.probabilities - truth.probabilities.mean()).mean()) <= within:
            warnings.warn(
                f"Under the truth {label!r}, giving every row the prevalence is off by only {spread:.2g}, so a model "
                f"that ignores the predictors meets the aim of {within:g}; choose a smaller `within`.",
                stacklevel=3,
            )
