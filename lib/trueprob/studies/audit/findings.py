"""What an audit found: scores with paired errors, and the recommendation that follows from them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from trueprob.data.own import NewRows
from trueprob.data.own.reading import Account
from trueprob.measures.calibration import BINS
from trueprob.measures.comparisons import fold_error
from trueprob.measures.paired import mean_rmse
from trueprob.runs import Result
from trueprob.studies.audit.candidates import BASELINE, CANDIDATES, MODELS
from trueprob.studies.audit.screening import LEAK_AUC, repeated_rows
from trueprob.studies.audit.subject import Subject
from trueprob.studies.audit.tasks import FOLD_SCORES, FOLDS

MEASURES = ("brier", "log_loss", "auc")
_ROUNDING = 1e-12


@dataclass(frozen=True, eq=False)
class Findings:
    """Totals only: no row of the table is in here. `results` are the folds' and then the truths'."""

    account: Account
    results: Sequence[Result]
    leaks: dict[str, float]
    repeated_rows: int
    predicted: int = 0
    new_row_notes: Sequence[str] = ()

    @classmethod
    def of(cls, subject: Subject, results: Sequence[Result]) -> Self:
        aucs = zip(subject.reading.data.X, subject.column_aucs.tolist(), strict=True)
        leaks = {name: auc for name, auc in aucs if auc >= LEAK_AUC}
        return cls(subject.reading.account, results, leaks, repeated_rows(subject.table))

    def predicting(self, new: NewRows) -> Self:
        return replace(self, predicted=len(new.X), new_row_notes=new.notes)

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
        return pd.DataFrame(values.reshape(-1, len(MODELS)), columns=list(MODELS))

    def bins(self, model: str) -> NDArray[np.float64]:
        """The reliability bins' totals for one pass over the rows, averaged over replicates."""
        totals = self._scores[:, :, list(MODELS).index(model), len(FOLD_SCORES) :]
        return totals.sum(axis=1).mean(axis=0).reshape(-1, BINS)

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

    @property
    def recommended(self) -> str:
        return self.within(1)[0]

    def errors(self, truth: str) -> pd.DataFrame:
        """Each model's bias and RMSE against a truth, with the RMSE's Monte Carlo error."""
        bias, squares, _ = self.truths[truth]["scores"].T
        rmse = [mean_rmse([row]) for row in squares]
        return pd.DataFrame(rmse, list(MODELS), ["rmse", "error"]).assign(bias=bias.mean(axis=1))
