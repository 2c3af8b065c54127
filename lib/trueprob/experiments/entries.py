"""The one reader of stored results: each model in each scenario, with its replicates' values by name."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from trueprob.experiments.measuring import BUILT_IN, FLAGS
from trueprob.measures.paired import Floats
from trueprob.runs import Arrays, Result

SCENARIO = ["dataset", "truth", "size"]
ENTRY = [*SCENARIO, "model"]
ROOTS = {"rmse": "mse", "tail_rmse": "tail_mse"}
"""Each is the root of a mean over replicates, and not a mean of roots."""
COUNTS = (*FLAGS, "unseen_level_rows", "synthetic_rows", "clipped_estimates", "clipped_truths")
_BOOKKEEPING = ("rows", "seconds", "failed", *COUNTS)
_SUMS = ("error_sum", "squared_error_sum")
RESERVED = (*ENTRY, "replicate", *BUILT_IN, *ROOTS, *_BOOKKEEPING, *_SUMS)
"""No measure of a reader's can have one of these names."""
_UNDER_ANY_TRUTH = ("slope", "intercept", "auc")
"""For these, NaN is an answer. Any other column that is NaN throughout does not apply to the entry."""
_DRAWN_FROM = (
    *("sha256", "recipe_version", "recipe_source", "table", "truth_version", "truth_source", "truth_values"),
    *("size", "sizes", "held_out"),
)
_SHARED_ROWS = 1 / 4
"""Held-out rows over training rows: the variance that more splits of one table cannot remove (Nadeau and Bengio)."""


class Labels(NamedTuple):
    """The names under which a result is shown. Its own axes take precedence."""

    dataset: str
    truth: str
    model: str


@dataclass(frozen=True, eq=False)
class Entry:
    """One model at one size of one scenario. `values` has each column of `result`, with a row for each replicate."""

    labels: Mapping[str, Any]
    values: Arrays
    result: Result

    @property
    def measures(self) -> list[str]:
        names = {column: measure for measure, column in ROOTS.items()}
        return [names.get(column, column) for column in self.values if column not in _BOOKKEEPING]

    @property
    def draws(self) -> tuple[Any, ...]:
        """Equal for two entries that met the same rows and outcomes."""
        key = self.result.key
        # A nested sample is the same whatever other sizes were run beside it.
        settings = {**key.settings, "sizes": None} if "held_out" in key.settings else key.settings
        return key.seed, key.dataset, key.truth, [settings.get(name) for name in _DRAWN_FROM]

    @property
    def observed(self) -> bool:
        return "brier" in self.values

    def of(self, measure: str) -> Floats:
        return self.values[ROOTS.get(measure, measure)]

    def table_luck(self, measure: str) -> tuple[Floats, Floats] | None:
        """On observed outcomes, two arrays with a row for each replicate that show the luck of the table.

        The variance of the first, and the squared mean of the second, add to the measure's squared error.
        """
        if not self.observed:
            return None
        by_fold, by_share = (self.result.named(name).get(measure) for name in ("by_fold", "by_share"))
        if by_fold is None or by_share is None:
            return self.of(measure)[:, None] * np.sqrt(_SHARED_ROWS), np.zeros((self.result.replicates, 1))
        return by_fold * np.sqrt(_SHARED_ROWS), by_share


def entries_of(result: Result, labels: Labels) -> Iterator[Entry]:
    scores = result.named("scores")
    named = result.named("measures") | result.named("seconds") | scores
    failed = np.asarray(np.isnan(list(scores.values())).all(axis=0))
    expected = {*_UNDER_ANY_TRUTH, *result.key.settings.get("measures", ())}
    for place, own in enumerate(result.labels()):
        values = {
            name: column[:, place]
            for name, column in named.items()
            if name not in _SUMS and (name in expected or not np.isnan(column[:, place]).all())
        }
        yield Entry(
            dict.fromkeys(ENTRY) | labels._asdict() | own, values | {"failed": failed[:, place]}, result
        )
