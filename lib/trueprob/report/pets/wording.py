"""How the learning-curve study's measures, means and records are written."""

from collections.abc import Iterable

import numpy as np

from trueprob.measures.comparisons import half_width
from trueprob.report.words import number

METRIC_TITLES = {"auc": "AUC", "mse": "MSE", "error": "Error rate"}
METRIC_WORDS = {"auc": "AUC", "mse": "MSE", "error": "error rate"}


def with_margin(runs: np.ndarray, digits: int = 3) -> str:
    """`0.912 ± 0.014`: a mean over runs and the half-width of its 95% interval."""
    return f"{number(runs.mean(), digits)}\N{NO-BREAK SPACE}±\N{NO-BREAK SPACE}{half_width(runs):.{digits}f}"


def as_record(counts: Iterable[float]) -> str:
    """`5.6–3.2–9.2`: wins, losses and ties."""
    return "–".join(f"{round(count, 1):g}" for count in counts)
