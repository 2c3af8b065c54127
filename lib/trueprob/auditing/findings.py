"""What an audit found: scores with paired errors, and the recommendation that follows from them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from trueprob.auditing.candidates import BASELINE, CANDIDATES, COMPARED
from trueprob.auditing.reading import Account, PreparedTable
from trueprob.auditing.screening import LEAK_AUC, repeated_rows
from trueprob.auditing.trials import FOLD_SCORES
from trueprob.estimators.subjects import subjects_repeat
from trueprob.experiments.designs import FOLDS
from trueprob.measures.calibration import BINS, calibration_by_chance, split_mse
from trueprob.measures.comparisons import fold_error
from trueprob.measures.paired import mean_rmse
from trueprob.runs import Result

MEASURES = {"brier": "Brier score", "log_loss": "Log loss", "auc": "AUC"}
_ROUNDING = 1e-12


@dataclass(frozen=True, eq=False)
class Findings:
    """Totals only: no row of the table is in here. `results` are the folds' and then the truths'."""

    account: Account
    results: Sequence[Result]
    leaks: dict[str, float]
    repeated_rows: int
    repeated_subjects: bool = False

    @classmethod
    def of(cls, prepared: PreparedTable, results: Sequence[Result]) -> Self:
        aucs = zip(prepared.data.X, prepared.column_aucs.tolist(), strict=True)
        leaks = {name: auc for name, auc in aucs if auc >= LEAK_AUC}
        repeats = repeated_rows(prepared.encoded), subjects_repeat(prepared.encoded, prepared.events)
        return cls(prepared.account, results, leaks, *repeats)

    @property
    def replicates(self) -> int:
        return self.results[0].replicates

    @property
    def seed(self) -> int:
        return self.results[0].key.seed

    @property
    def truths(self) -> dict[str, Result]:
        return {result.key.model: result for result in self.results[FOLDS:]}

    @cached_property
    def _scores(self) -> NDArray[np.float64]:
        """By replicate, fold, model and score."""
        return np.stack([result["scores"] for result in self.results[:FOLDS]], axis=1)

    def folds(self, measure: str) -> pd.DataFrame:
        """A row for each fold of each replicate, and a column for each model."""
        values = self._scores[..., FOLD_SCORES.index(measure)]
        return pd.DataFrame(values.reshape(-1, len(COMPARED)), columns=list(COMPARED))

    def bins(self, model: str) -> NDArray[np.float64]:
        """The reliability bins' totals for one pass over the rows, averaged over replicates."""
        totals = self._scores[:, :, list(COMPARED).index(model), len(FOLD_SCORES) :]
        return totals.sum(axis=1).mean(axis=0).reshape(-1, BINS)

    def miscalibration(self, model: str) -> NDArray[np.float64]:
        """The root mean square gap between a bin's estimates and its events: as found, and as chance would give."""
        totals = self.bins(model)
        return np.sqrt(np.array([split_mse(totals).calibration, calibration_by_chance(totals)]) / 2)

    @property
    def summary(self) -> pd.DataFrame:
        """Each candidate's mean scores over the folds."""
        means = pd.DataFrame({measure: self.folds(measure).mean() for measure in MEASURES})
        return means.drop(BASELINE).rename_axis("model").reset_index()

    def best(self, measure: str = "brier") -> str:
        means = self.folds(measure).mean().drop(BASELINE)
        return str(means.idxmax() if measure == "auc" else means.idxmin())

    def gaps(self, measure: str = "brier", against: str | None = None) -> pd.DataFrame:
        """Each model's mean `gap` to another, by default the best, and its paired standard `error`."""
        scores = self.folds(measure)
        differences = scores.sub(scores[against or self.best(measure)], axis=0)
        return pd.DataFrame({"gap": differences.mean(), "error": fold_error(differences.to_numpy(), FOLDS)})

    def within(self, errors: float) -> list[str]:
        """The candidates within so many paired standard errors of the best Brier score, simplest first."""
        gaps = self.gaps()
        return [name for name in CANDIDATES if gaps.gap[name] <= errors * gaps.error[name] + _ROUNDING]

    @cached_property
    def recommended(self) -> str:
        return self.within(1)[0]

    @property
    def has_skill(self) -> bool:
        """Whether the recommended model beats the constant by more than two paired standard errors."""
        gap, error = self.gaps(against=self.recommended).loc[BASELINE]
        return bool(gap > 2 * error)

    def errors(self, truth: str) -> pd.DataFrame:
        """Each model's `rmse` against a truth, with its Monte Carlo `error`, and its `bias`."""
        bias, squares, _ = self.truths[truth]["scores"].T
        rmse = [mean_rmse([row]) for row in squares]
        return pd.DataFrame(rmse, list(COMPARED), ["rmse", "error"]).assign(bias=bias.mean(axis=1))
