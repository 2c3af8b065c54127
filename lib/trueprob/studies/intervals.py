"""How often each kind of 90% interval holds a row's true probability, on the sealed tables."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from trueprob.estimators import Imputed, Logistic, StackedProbability, WithIntervals
from trueprob.experiments.designs import Sample
from trueprob.experiments.measuring import FLAGS, SUMS
from trueprob.experiments.model import Model
from trueprob.experiments.scenarios import Scenario
from trueprob.studies.benchmark import sealed
from trueprob.studies.benchmark.bands import BY_RISK
from trueprob.studies.benchmark.study import BoardTrial
from trueprob.studies.models import FEWEST_GAPS, MODELS
from trueprob.studies.rivals.intervals import BootstrapLogistic, VennAbersStack, WaldLogistic
from trueprob.studies.study import Study

SCORED_ROWS = 500
TRUTHS_A_TABLE, BARTS_TRUTHS = {250: 6, 2500: 3}, {250: 3, 2500: 1}
"""By training size. Where fits are slow, the tables take turns at the six truths."""


def _around_stack(stack_version: int) -> WithIntervals:
    return WithIntervals(StackedProbability())


def _around_logistic(stack_version: int, fewest_gaps: int) -> WithIntervals:
    return WithIntervals(Imputed(Logistic(), fewest_gaps))


def _venn_abers(stack_version: int) -> VennAbersStack:
    return VennAbersStack()


def _on_the_stack(build: Callable[..., object], cost: float, **settings: int) -> Model:
    stack = MODELS["stack"]
    model = Model.fixed(build, cost=cost, stack_version=stack.version, **settings)
    return replace(model, libraries=stack.libraries)


METHODS = {
    "stack_intervals": _on_the_stack(_around_stack, 350),
    "logistic_intervals": _on_the_stack(_around_logistic, 150, fewest_gaps=FEWEST_GAPS),
    "wald": Model.fixed(WaldLogistic, cost=2, fewest_gaps=FEWEST_GAPS),
    "bootstrap": Model.fixed(BootstrapLogistic, cost=40, fewest_gaps=FEWEST_GAPS),
    "venn_abers": _on_the_stack(_venn_abers, 80),
    "bart": MODELS["bart"],
    "stack": MODELS["stack"],
}
"""The plain stack has no interval, and is the yardstick for their times."""


class IntervalTrial(BoardTrial):
    """Its scores include such counts as `held_estimate_0`: the truths held where the estimate is in band 0."""

    study = "intervals"
    scores = SUMS | FLAGS | BY_RISK

    def cost(self, inputs: dict[str, Scenario]) -> float:
        columns = len(next(iter(inputs.values())).table.columns)
        return self.model.cost * sum(self.design.axis(inputs)["size"]) * columns


class FewHeldOut(sealed.EveryTruth):
    """The sealed leaderboard's samples, scored on the first of their held-out rows."""

    def samples(self, inputs: dict[str, Scenario], seed: int, index: int) -> Iterator[Sample]:
        for sample in super().samples(inputs, seed, index):
            yield sample._replace(draw=sample.draw._replace(validation=sample.draw.validation[:SCORED_ROWS]))


def _under(truths: Sequence[str], load: Callable[[], dict[str, Scenario]]) -> dict[str, Scenario]:
    return {truth: load()[truth] for truth in truths}


def _design(dataset: str, size: int, method: str) -> FewHeldOut:
    whole = sealed.design(dataset, size)
    step = len(sealed.TRUTHS) // (BARTS_TRUTHS if method == "bart" else TRUTHS_A_TABLE)[size]
    truths = list(sealed.TRUTHS[sealed.TABLES.index(dataset) % step :: step])
    settings = {**whole.settings, "truths": truths, "scored_rows": SCORED_ROWS}
    return FewHeldOut(dataset, "", settings, partial(_under, truths, whole.load), whole.stream)


def _tasks(dataset: str, models: Sequence[str], seed: int) -> list[IntervalTrial]:
    return [
        IntervalTrial(_design(dataset, size, name), name, replace(METHODS[name], built_in=True), seed)
        for name in models
        for size in sealed.SIZES
    ]


INTERVALS = Study(
    name=IntervalTrial.study, tasks=_tasks, datasets=sealed.TABLES, models=METHODS, replicates=1
)
