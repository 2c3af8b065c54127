"""The contests' results on the real data sets, ready for paired comparisons."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from trueprob.data import CATALOGUE
from trueprob.errors import InputError
from trueprob.experiments.models import NODE_SIZES, forest_name
from trueprob.measures.decomposition import PARTS
from trueprob.measures.paired import Estimate, Floats, mean_rmse, rmse_ratio
from trueprob.runs import Result
from trueprob.studies.beyond.contests import SCORES

Entry = tuple[str, str, str]
"""A data set, a truth and a model."""

CRITERIA = {"auc": -1, "brier": 1}
"""What a forest can be tuned on, and the sign that makes the lowest value the best."""


def tuned_name(leaf: str, criterion: str) -> str:
    return f"rf_{leaf}_{criterion}"


@dataclass(frozen=True, eq=False)
class Standings:
    """Each entry's result, and its mean squared error in every replicate."""

    results: dict[Entry, Result]
    squares: dict[Entry, Floats]

    @classmethod
    def of(cls, results: Iterable[Result]) -> Self:
        """Without synthetic data sets. A forest with all its node sizes is also entered as tuned among them."""
        real = {
            (one.key.dataset, one.key.truth, one.key.model): one
            for one in results
            if not CATALOGUE[one.key.dataset].synthetic
        }
        if not real:
            raise InputError(
                "These averages leave out the synthetic census; name at least one real data set."
            )
        if min(one.replicates for one in real.values()) < 2:
            raise InputError("Monte Carlo errors need at least 2 replicates; ask for more.")
        squares = {
            entry: _score(one, "squared_error_sum") / _score(one, "rows") for entry, one in real.items()
        }
        return cls(real, squares | _tuned(real, squares))

    def among(self, datasets: Collection[str]) -> Self:
        return type(self)(
            {entry: one for entry, one in self.results.items() if entry[0] in datasets},
            {entry: one for entry, one in self.squares.items() if entry[0] in datasets},
        )

    def datasets(self, truth: str, model: str) -> list[str]:
        return [entry[0] for entry in self.squares if entry[1:] == (truth, model)]

    def rmse(self, truth: str, model: str) -> Estimate:
        """Overall RMSE, averaged over the data sets."""
        return mean_rmse([self.squares[name, truth, model] for name in self.datasets(truth, model)])

    def rmse_on(self, dataset: str, truth: str, model: str) -> Estimate:
        return mean_rmse([self.squares[dataset, truth, model]])

    def ratio(self, truth: str, model: str, baseline: str) -> Estimate:
        """The ratio of those averages, on the data sets where `model` ran."""
        names = self.datasets(truth, model)
        return rmse_ratio(*([self.squares[name, truth, one] for name in names] for one in (model, baseline)))

    def ratios(self, truth: str, model: str, baseline: str) -> dict[str, Estimate]:
        """The ratio on each data set."""
        return {
            name: self.among([name]).ratio(truth, model, baseline) for name in self.datasets(truth, model)
        }

    def ratio_values(self, truth: str, model: str, baseline: str) -> dict[str, float]:
        """The same, without their Monte Carlo errors."""
        return {name: ratio.value for name, ratio in self.ratios(truth, model, baseline).items()}

    def record(self, truth: str, model: str, baseline: str) -> tuple[int, int, int]:
        """On how many data sets the model wins, loses and ties, by two paired standard errors."""
        ratios = self.ratios(truth, model, baseline).values()
        wins, losses = sum(one.is_below(1) for one in ratios), sum(one.is_above(1) for one in ratios)
        return wins, losses, len(ratios) - wins - losses

    def best(self, truth: str, models: Iterable[str]) -> str:
        return min(models, key=lambda model: self.rmse(truth, model).value)

    def parts(self, truth: str, model: str) -> pd.DataFrame:
        """The `value` and `mcse` of squared bias and of variance, averaged over the data sets."""
        results = self.of_model(truth, model)
        values, errors = (np.array([one[name] for one in results]) for name in ("parts", "parts_mcse"))
        mcse = np.linalg.norm(errors, axis=0) / len(results)
        return pd.DataFrame({"value": values.mean(axis=0), "mcse": mcse}, index=PARTS)

    def of_model(self, truth: str, model: str) -> list[Result]:
        return [self.results[name, truth, model] for name in self.datasets(truth, model)]

    def mean_errors(self, truth: str, model: str) -> list[float]:
        """The mean of estimate less truth on each data set."""
        results = self.of_model(truth, model)
        return [_score(one, "error_sum").sum() / _score(one, "rows").sum() for one in results]

    def troubled_share(self, truth: str, model: str) -> float:
        """The share of fits that were separated or did not converge."""
        flags = [
            _score(one, "not_converged") + _score(one, "separated") for one in self.of_model(truth, model)
        ]
        return float(np.mean(np.concatenate(flags) > 0))


def _score(result: Result, name: str) -> Floats:
    return result["scores"][:, SCORES.index(name)]


def _tuned(results: dict[Entry, Result], squares: dict[Entry, Floats]) -> dict[Entry, Floats]:
    """In each replicate, the error of the node size with the best out-of-bag score."""
    tuned = {}
    for dataset, truth in dict.fromkeys(entry[:2] for entry in results):
        for leaf in ("vote", "mean"):
            ladder = [(dataset, truth, forest_name(leaf, size)) for size in NODE_SIZES]
            if all(rung in results for rung in ladder):
                for criterion, sign in CRITERIA.items():
                    chosen = np.argmin(
                        [sign * _score(results[rung], f"oob_{criterion}") for rung in ladder], 0
                    )
                    errors = np.choose(chosen, [squares[rung] for rung in ladder])
                    tuned[dataset, truth, tuned_name(leaf, criterion)] = errors
    return tuned
