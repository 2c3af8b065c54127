"""What is recorded of one fit, and the order in which a stored result holds it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import brier_score_loss, roc_auc_score

from trueprob.experiments.scenarios import Draw, Scenario, fit_failures
from trueprob.methods.decisions import net_benefit

Floats = NDArray[np.float64]

THRESHOLDS = (0.005, 0.01, 0.02, 0.03, 0.05, 0.07, 0.1)
"""The risks above which one might act on a rare event."""


@dataclass(frozen=True, eq=False)
class Fit:
    """A fitted estimator, with its estimates for the validation rows of one draw."""

    scenario: Scenario
    draw: Draw
    estimator: Any
    estimate: Floats

    @cached_property
    def truth(self) -> Floats:
        return self.scenario.truth[self.draw.validation]

    @cached_property
    def error(self) -> Floats:
        return self.estimate - self.truth

    def on_outcomes(self, score: Callable[..., float]) -> float:
        return score(self.draw.outcome[self.draw.validation], self.estimate)

    def out_of_bag(self, score: Callable[..., float]) -> float:
        if not hasattr(self.estimator, "oob_proba_"):
            return np.nan
        return score(self.draw.outcome[self.draw.training], self.estimator.oob_proba_[:, 1])

    def benefit(self, threshold: float) -> float:
        return net_benefit(self.estimate, self.truth, threshold)


_BENEFITS = {f"net_benefit_{risk}": partial(Fit.benefit, threshold=risk) for risk in THRESHOLDS}
SCORERS: dict[str, Callable[[Fit], float]] = {
    "rows": lambda fit: len(fit.error),
    "error_sum": lambda fit: fit.error.sum(),
    "squared_error_sum": lambda fit: np.square(fit.error).sum(),
    "bias": lambda fit: fit.error.mean(),
    "mse": lambda fit: np.square(fit.error).mean(),
    "rmse": lambda fit: np.sqrt(np.square(fit.error).mean()),
    "median_error": lambda fit: np.median(np.abs(fit.error)),
    "outcome_auc": lambda fit: fit.on_outcomes(roc_auc_score),
    "outcome_brier": lambda fit: fit.on_outcomes(brier_score_loss),
    "oob_auc": lambda fit: fit.out_of_bag(roc_auc_score),
    "oob_brier": lambda fit: fit.out_of_bag(brier_score_loss),
    "not_converged": lambda fit: fit_failures(fit.estimator)[0],
    "separated": lambda fit: fit_failures(fit.estimator)[1],
    "unseen_level_rows": lambda fit: fit.scenario.rows_with_unseen_level(fit.draw),
    **_BENEFITS,
}

FLAGS = ("not_converged", "separated")
_SUMS = ("rows", "error_sum", "squared_error_sum")
SCORE_COLUMNS = {
    "experiment": (*_SUMS, *FLAGS, "unseen_level_rows"),
    "thesis": (*_SUMS, *FLAGS, "unseen_level_rows"),
    "benchmark": (*_SUMS, *FLAGS, "unseen_level_rows"),
    "beyond": (*_SUMS, *FLAGS, "oob_auc", "oob_brier"),
    "tuning": ("outcome_auc", "rmse", "outcome_brier"),
    "convergence": ("mse", *FLAGS),
    "circle": ("rows", "squared_error_sum"),
    "redone": (*_SUMS, *FLAGS, "median_error"),
    "line_to_tree": ("mse", *FLAGS),
    "rare_events": tuple(_BENEFITS),
    "audit": ("bias", "mse", "separated"),
}
"""The last axis of each study's `scores`. Stored files depend on this order."""

MEASURE_COLUMNS = (
    *("mse", "bias", "excess_log_loss", "brier", "log_loss", "slope", "intercept", "tail_mse", "auc"),
    *("clipped_estimates", "clipped_truths"),
)
"""The last axis of `measures`, in every study. A measure that does not apply is NaN."""


def measure_row(measures: dict[str, float]) -> list[float]:
    return [measures.get(name, np.nan) for name in MEASURE_COLUMNS]
