"""How often each kind of 90% interval holds a row's true probability, on the draws of the sealed test.

BART and the plain stack meet the same draws there, so their results are read from that study.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from trueprob.estimators import Imputed, Logistic, StackedProbability, WithIntervals
from trueprob.experiments.designs import REDRAWN, Design
from trueprob.experiments.model import Model
from trueprob.experiments.scenarios import OBSERVED, Scenario
from trueprob.studies.benchmark import scenarios, sealed
from trueprob.studies.models import FEWEST_GAPS, MODELS
from trueprob.studies.rivals.intervals import BootstrapLogistic, VennAbersStack, WaldLogistic
from trueprob.studies.study import Study


def _around_stack(stack_version: int) -> WithIntervals:
    return WithIntervals(StackedProbability())


def _around_logistic(stack_version: int, fewest_gaps: int) -> WithIntervals:
    return WithIntervals(Imputed(Logistic(), fewest_gaps))


def _venn_abers(stack_version: int) -> VennAbersStack:
    return VennAbersStack()


def _on_the_stack(build: Callable[..., object], cost: float, version: int = 1, **settings: int) -> Model:
    stack = MODELS["stack"]
    model = Model.fixed(build, cost=cost, version=version, stack_version=stack.version, **settings)
    return replace(model, libraries=stack.libraries)


METHODS = {
    "stack_intervals": _on_the_stack(_around_stack, 300, version=2),
    "logistic_intervals": _on_the_stack(_around_logistic, 150, version=2, fewest_gaps=FEWEST_GAPS),
    "wald": Model.fixed(WaldLogistic, cost=2, fewest_gaps=FEWEST_GAPS),
    "bootstrap": Model.fixed(BootstrapLogistic, cost=40, fewest_gaps=FEWEST_GAPS),
    "venn_abers": _on_the_stack(_venn_abers, 80),
}


class IntervalTrial(sealed.BandedTrial):
    study = "intervals"


def _known_truths(load: Callable[[], dict[str, Scenario]]) -> dict[str, Scenario]:
    return {truth: scenario for truth, scenario in load().items() if not scenario.observed}


def _designs(dataset: str) -> Iterator[Design]:
    """The first leaderboard's tables have rougher truths. They meet each size that needs no copies of rows."""
    if dataset in sealed.TABLES:
        yield from (sealed.design(dataset, size) for size in sealed.SIZES)
        return
    first = scenarios.design(dataset)
    for size in (size for truth, size in scenarios.cells(dataset) if truth == OBSERVED):
        settings = {**first.settings, "sizes": [size]} | REDRAWN
        yield sealed.EveryTruth(dataset, "", settings, first.load, (IntervalTrial.study, dataset))


def _tasks(dataset: str, models: Sequence[str], seed: int) -> list[IntervalTrial]:
    designs = [replace(one, load=partial(_known_truths, one.load)) for one in _designs(dataset)]
    return [
        IntervalTrial(design, name, replace(METHODS[name], built_in=True), seed)
        for name in models
        for design in designs
    ]


INTERVALS = Study(
    name=IntervalTrial.study,
    tasks=_tasks,
    datasets=sealed.TABLES,
    other_datasets=scenarios.TABLES,
    models=METHODS,
    also_in_book={"stack_intervals": scenarios.TABLES},
    replicates=1,
)
