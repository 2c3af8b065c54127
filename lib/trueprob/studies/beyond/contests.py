"""More models and more truths, on the outcomes and splits of the thesis's study."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.metrics import brier_score_loss, roc_auc_score

from trueprob.measures.decomposition import ErrorSplit
from trueprob.measures.errors import TRUTH_BINS, error_sums, overall_rmse, sums_as_means, truth_bins
from trueprob.runs import Arrays, Result, Task
from trueprob.studies.beyond.models import BEYOND_MODELS
from trueprob.studies.models import THESIS_TRUTHS
from trueprob.studies.scenarios import Scenario, fit_failures
from trueprob.studies.study import Study
from trueprob.studies.thesis import THESIS, MonteCarlo
from trueprob.studies.truths import SURFACE_TRUTHS

SCORES = ("rows", "error_sum", "squared_error_sum", "not_converged", "separated", "oob_auc", "oob_brier")

NEW_TRUTHS = tuple(SURFACE_TRUTHS)
WITH_NEW_TRUTHS = ("german", "marketing", "churn")
UNDER_NEW_TRUTHS = ("constant", "lg", "lg_step", "splines", "tree", "rf", "rf_mean_50", "boosting", "stack")
WITH_THIRD_ORDER = ("census", "iowa", "marketing", "churn")
"""These have few numeric columns for their rows. On German credit one such search takes minutes."""


class Contest(MonteCarlo):
    """One model's errors. The thesis's own models give the numbers that they give in its study."""

    study = "beyond"
    seeds_of = THESIS.name

    def replicate(self, inputs: Scenario, index: int) -> Arrays:
        draw = self.draw(inputs, index)
        estimator = self.estimator(self.settings, index)
        error = inputs.estimate(estimator, draw) - inputs.truth[draw.validation]
        out_of_bag = _out_of_bag(estimator, draw.outcome[draw.training])
        scores = [*error_sums(error), *fit_failures(estimator), *out_of_bag]
        weights = np.asarray(getattr(estimator, "weights_", ()), dtype=float)
        return {"scores": np.array(scores), "error": error, "weights": weights}

    def summarise(self, inputs: Scenario, replicates: Iterator[Arrays], count: int) -> Arrays:
        """`bins` holds, for each bin of the truth, the number of estimates and the sums of truths and of errors."""
        split, bins, weights = ErrorSplit(len(inputs.truth), count), np.zeros((TRUTH_BINS, 3)), []
        for index, replicate in enumerate(replicates):
            rows, error = self.draw(inputs, index).validation, replicate["error"]
            truth = inputs.truth[rows]
            split.add(rows, error)
            np.add.at(bins, truth_bins(truth), np.column_stack([np.ones_like(error), truth, error]))
            weights.append(replicate["weights"])
        parts = {"parts": split.parts(), "parts_mcse": split.parts_mcse()}
        return parts | {"bins": bins, "weights": np.array(weights)}

    def comparable(self, name: str, values: NDArray[Any]) -> NDArray[Any]:
        return sums_as_means(values) if name in ("scores", "bins") else values


def _out_of_bag(estimator: Any, outcome: NDArray[np.int64]) -> list[float]:
    if not hasattr(estimator, "oob_proba_"):
        return [np.nan, np.nan]
    estimate = estimator.oob_proba_[:, 1]
    return [roc_auc_score(outcome, estimate), brier_score_loss(outcome, estimate)]


def rmse_table(results: Sequence[Result]) -> pd.DataFrame:
    """Overall RMSE and its Monte Carlo error."""
    rows = []
    for result in results:
        key, scores = result.key, pd.DataFrame(result["scores"], columns=SCORES)
        rmse = overall_rmse(scores["rows"].to_numpy(), scores["squared_error_sum"].to_numpy())
        rows.append((key.dataset, key.truth, key.model, *rmse, result.replicates))
    return pd.DataFrame(rows, columns=["dataset", "truth", "model", "rmse", "mcse", "replicates"]).round(6)


def _is_entered(dataset: str, truth: str, model: str) -> bool:
    if truth in NEW_TRUTHS and dataset not in WITH_NEW_TRUTHS:
        return False
    if model == "lg_step_3":
        # A search among separated fits is slow, and an immutable state invites separation.
        return dataset in WITH_THIRD_ORDER and truth != "immutable"
    return truth in THESIS_TRUTHS or model in UNDER_NEW_TRUTHS


def _tasks(dataset: str, models: Sequence[str], seed: int) -> list[Task]:
    return [
        Contest(dataset, truth, name, BEYOND_MODELS[name], seed)
        for truth in (*THESIS_TRUTHS, *NEW_TRUTHS)
        for name in models
        if _is_entered(dataset, truth, name)
    ]


BEYOND = Study(
    name=Contest.study,
    tasks=_tasks,
    datasets=THESIS.datasets,
    models=tuple(BEYOND_MODELS),
    replicates=30,
    tables={"beyond_rmse": rmse_table},
)
