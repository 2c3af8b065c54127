"""What the thesis's claims are tested on, and what a test finds."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import pandas as pd

from trueprob.measures.errors import overall_rmse
from trueprob.report.thesis.settings import choices
from trueprob.report.thesis.summaries import (
    by_model,
    overview,
    real,
    select,
)
from trueprob.runs import Result
from trueprob.studies.tuning import searches


class Finding(NamedTuple):
    conditions: Iterable[bool]
    evidence: str

    @property
    def verdict(self) -> str:
        met = list(self.conditions)
        return "Holds" if all(met) else "Holds in part" if any(met) else "Does not hold"


class Evidence:
    """The three studies' results, without the synthetic census."""

    def __init__(self, results: Sequence[Result], tuning: Sequence[Result], circle: Sequence[Result]) -> None:
        self.results = real(results)
        self.summary = overview(self.results)
        self.tried = searches(real(tuning))
        self.choices = choices(real(tuning))
        self.circle = {result.key.model: 1000 * overall_rmse(*result["scores"].T)[0] for result in circle}

    def mean(self, truth: str, column: str = "median_rmse") -> pd.Series:
        return by_model(self.summary, truth, column).mean()

    def truth_shares(self) -> pd.DataFrame:
        """For each scenario, the share of estimates in each bin of the truth."""
        counts = {
            (one.key.truth, one.key.dataset): one["estimate_histogram"].sum(axis=1)
            for one in select(self.results, model="lg")
        }
        return pd.DataFrame({scenario: row / row.sum() for scenario, row in counts.items()}).T

    def forest_handicap(self) -> pd.Series:
        """For each scenario, RF's overall RMSE as a multiple of LG's."""
        errors = self.summary.set_index(["model", "truth", "dataset"]).overall_rmse
        return errors["rf"] / errors["lg"]
