"""The stored entrants, and the task of one model on one table."""

import time
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from trueprob.errors import ModelFailed
from trueprob.experiments.designs import Sample
from trueprob.experiments.models import MODELS
from trueprob.experiments.peers import PEERS
from trueprob.experiments.planting import OBSERVED
from trueprob.experiments.scoring import MEASURE_COLUMNS, measure_row
from trueprob.experiments.trial import Trial
from trueprob.measures.accuracy import against_outcomes, against_truth
from trueprob.runs import Arrays, Result
from trueprob.studies.benchmark.scenarios import design

OURS = (
    *("constant", "lg", "ridge", "splines", "tree", "rf", "rf_regression", "averaging_forest"),
    *("bagging", "rdt", "boosting", "stack"),
)
_TOO_DEAR = ("catboost_shallow", "sklearn_extra_trees_leaves")
ENTRANTS = (*OURS, *(name for name in PEERS if name not in _TOO_DEAR))


class Entry(Trial):
    """A fit that raises is counted. `seconds` are the process's CPU time for a fit and its estimates."""

    study = "benchmark"
    several_fits = True
    block_size = 1

    def replicate(self, inputs: Any, index: int) -> Arrays:
        records = [self._scored(sample, index) for sample in self.design.samples(inputs, self.seed, index)]
        return {name: np.array([record[name] for record in records]) for name in records[0]}

    def _scored(self, sample: Sample, index: int) -> dict[str, Any]:
        start, fit, failure, measures = time.process_time(), None, "", {}
        try:
            fit = self.fit(sample, self.settings, index)
        except ModelFailed as error:
            failure = str(error)
        seconds = time.process_time() - start
        if fit:
            measures = (against_outcomes if OBSERVED in sample.names else against_truth)(
                fit.truth, fit.estimate
            )
        scores = np.array(self.scores(fit), dtype=float)
        return {"scores": scores, "measures": measure_row(measures), "seconds": seconds, "failure": failure}

    def summarise(self, inputs: Any, replicates: Iterator[Arrays], count: int) -> Arrays:
        seconds, failures = zip(*((one["seconds"], one["failure"]) for one in replicates), strict=True)
        messages = np.concatenate(failures).tolist()
        if all(messages):
            raise ModelFailed(f"{messages[0].rstrip('.')}. It failed in every fit to {self.design.dataset}.")
        distinct = list(dict.fromkeys(filter(None, messages)))
        return {"seconds": np.round(seconds, 4), "failures": np.array(distinct[:5], dtype=str)}

    def identities(self, result: Result) -> Iterator[tuple[str, Any, Any]]:
        rows, squares = (self.column(result["scores"], name) for name in ("rows", "squared_error_sum"))
        losses = (result["measures"][..., MEASURE_COLUMNS.index(name)] for name in ("mse", "brier"))
        yield "the measures", np.fmax(*losses), squares / rows


def entries(dataset: str, models: Sequence[str], seed: int) -> list[Entry]:
    return [Entry(design(dataset), name, MODELS[name], seed) for name in models]
