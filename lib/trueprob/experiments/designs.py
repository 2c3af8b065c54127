"""How a replicate gets its rows and outcomes. No design knows the model, so all models meet the same ones."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from trueprob.estimators.held_out import stratified_folds
from trueprob.experiments.scenarios import Draw, Scenario, load_scenario, scenario_settings, training_rows
from trueprob.runs import model_seed, random_stream

FOLDS = 5
MOST_HELD_OUT = 5000


class Sample(NamedTuple):
    """What one fit gets. `names` tell its seed from those of the replicate's other fits."""

    scenario: Scenario
    draw: Draw
    names: tuple[str | int, ...] = ()


@dataclass(frozen=True, eq=False)
class Design:
    """The thesis's design: fresh outcomes for every row, and a fresh 80/20 split.

    `settings` identify the rows and the truth in a key, `load` reads them, and `stream` names the random numbers.
    """

    dataset: str
    truth: str
    settings: Mapping[str, Any]
    load: Callable[[], Any]
    stream: tuple[str, ...]

    def samples(self, inputs: Any, seed: int, index: int) -> Iterator[Sample]:
        yield Sample(inputs, inputs.draw(random_stream(seed, *self.stream, index)))

    def sizes(self, inputs: Any) -> list[int]:
        """The training rows behind each row of a replicate's scores."""
        return [training_rows(len(inputs.truth))]


def thesis_design(dataset: str, truth: str, study: str = "thesis") -> Design:
    """A data set of the catalogue under a named truth. Another `study` has other outcomes and splits."""
    load = partial(load_scenario, dataset, truth)
    return Design(dataset, truth, scenario_settings(dataset, truth), load, (study, dataset, truth))


class CrossValidation(Design):
    """The observed outcomes, dealt afresh into five stratified folds."""

    def samples(self, inputs: Scenario, seed: int, index: int) -> Iterator[Sample]:
        outcome = inputs.truth.astype(np.int64)
        folds = stratified_folds(outcome, FOLDS, model_seed(seed, *self.stream, index))
        for fold, (training, held) in enumerate(folds):
            yield Sample(inputs, Draw(outcome, training, held), (fold,))


class FixedSize(Design):
    """`settings["size"]` training rows, scored on rows that are held out once and for all.

    The size seeds no draw, so each sample begins with every smaller one. Once the other rows are used up, they
    are drawn again with replacement, and every copy gets an outcome of its own.
    """

    def samples(self, inputs: Scenario, seed: int, index: int) -> Iterator[Sample]:
        (size,), rows = self.sizes(inputs), len(inputs.truth)
        shuffled = random_stream(seed, "held out", self.stream[1]).permutation(rows)
        held, rest = np.split(shuffled, [held_out_rows(rows)])
        random = random_stream(seed, *self.stream, index, "rows")
        training = np.append(random.permutation(rest), random.choice(rest, max(0, size - len(rest))))[:size]
        scenario = inputs.take(np.append(held, training))
        outcome = scenario.outcomes(random_stream(seed, *self.stream, index, "outcomes"))
        yield Sample(scenario, Draw(outcome, len(held) + np.arange(size), np.arange(len(held))), (size,))

    def sizes(self, inputs: Scenario) -> list[int]:
        return [self.settings["size"]]


class FixedSizes(Design):
    """The samples of `FixedSize` at each of `settings["sizes"]`, kept in one result."""

    def samples(self, inputs: Scenario, seed: int, index: int) -> Iterator[Sample]:
        for size in self.sizes(inputs):
            one = FixedSize(self.dataset, self.truth, {"size": size}, self.load, self.stream)
            yield from one.samples(inputs, seed, index)

    def sizes(self, inputs: Scenario) -> list[int]:
        return self.settings["sizes"]


def held_out_rows(rows: int) -> int:
    return min(rows - training_rows(rows), MOST_HELD_OUT)


def sample_rows(events: NDArray[np.int64], most: int, random: np.random.Generator) -> NDArray[np.intp]:
    """About `most` rows with the classes in proportion, but with 1 in 100 of each if there are so many."""
    if len(events) <= most:
        return np.arange(len(events))
    rarer, other = sorted((random.permutation(np.flatnonzero(events == label)) for label in (0, 1)), key=len)
    rarer = rarer[: max(round(most * len(rarer) / len(events)), most // 100)]
    return np.sort(np.concatenate([rarer, other[: most - len(rarer)]]))
