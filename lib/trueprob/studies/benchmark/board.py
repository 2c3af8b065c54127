"""The benchmark's results, and the leaderboard that ranks them."""

from functools import cached_property

import numpy as np
import pandas as pd

from trueprob.errors import InputError, require_known
from trueprob.experiments.contrasts import LOSSES
from trueprob.experiments.entries import ROOTS, SCENARIO
from trueprob.experiments.results import Results
from trueprob.experiments.scenarios import OBSERVED
from trueprob.studies.benchmark.entries import ON_EITHER_BOARD
from trueprob.studies.benchmark.ranking import monte_carlo_error, over_tables, rank_agreement

STAND_IN = "constant"
"""A fit that raised is given this model's loss, so that failing in hard scenarios gains nothing."""


class Board(Results):
    """`Results` whose models can be ranked over tables. `benchmark` returns one.

    Args:
        results: Those of `simulate("sealed")`, or of `simulate("benchmark")` for the first leaderboard.

    >>> from trueprob import simulate
    >>> board = Board(simulate("benchmark", datasets="german", models=["constant", "ridge"]))
    >>> board.leaderboard().model.tolist()
    ['ridge', 'constant']
    """

    def leaderboard(self) -> pd.DataFrame:
        """A row for each model, the best first, over the scenarios that all of them met.

        `rmse_ratio` is the geometric mean of its RMSE over the best entrant's, with the two errors of `ranking`,
        and `worst_ratio` the largest such ratio. `brier_ratio` is that mean on the observed outcomes.
        """
        ranking, fits = self.ranking(), self._fits.groupby("model")
        columns = {
            "rmse_ratio": ranking.ratio,
            "rmse_ratio_mcse": ranking.mcse,
            "rmse_ratio_se": ranking.se,
            "worst_ratio": self.ratios().dropna().max(),
            "brier_ratio": self.ranking(OBSERVED).ratio,
            "seconds": ranking.seconds,
            "replicates": fits.replicate.nunique(),
            "failures": fits.failed.sum(),
        }
        return pd.DataFrame(columns, ranking.index).reset_index()

    def ranking(
        self, truth: str | None = None, size: int | None = None, loss: str | None = None
    ) -> pd.DataFrame:
        """The models in order of their typical loss, as a multiple of the best entrant's.

        Args:
            truth: One truth, or "observed"; by default all the known ones.
            size: One number of training rows; by default those at which every model ran.
            loss: As for `ratios`; by default the RMSE, or on observed outcomes the Brier score.

        Returns:
            A row for each model, with its typical `ratio`; its Monte Carlo error `mcse`, for these tables; its
            standard error `se`, for tables in general; the `best` and `worst` place that `se` allows; and the CPU
            `seconds` of a fit.

        >>> from trueprob import benchmark
        >>> benchmark().ranking("logistic", 2500).index[0]
        'ridge'
        """
        loss = loss or ("brier" if truth == OBSERVED else "rmse")
        ratios = self.ratios(loss)
        for level, chosen in {"truth": truth, "size": size}.items():
            found = ratios.index.get_level_values(level)
            if chosen is not None and chosen not in found:
                valid = ", ".join(map(str, found.unique()))
                raise InputError(
                    f"No scenario has the {level} {chosen!r} and the loss {loss!r}; choose from: {valid}."
                )
            ratios = ratios if chosen is None else ratios[found == chosen]
        ratios = ratios.dropna(axis="columns", how="all").dropna()
        ranking, losses = over_tables(ratios), self._losses(loss)[ratios.columns]
        losses = losses[losses.index.droplevel("replicate").isin(ratios.index)]
        error = monte_carlo_error(losses, _entrants(ratios).idxmin(axis="columns"))
        ranking.insert(1, "mcse", ranking.ratio * error / (2 if loss in ROOTS else 1))
        return ranking.assign(seconds=self.medians("seconds").reindex(ratios.index).mean())

    def places(self, truth: str | None = None, size: int | None = None) -> pd.DataFrame:
        """The `best` and `worst` place that each model could have, for a `truth` and `size` as in `ranking`.

        Two models tie unless a paired 95% t interval over the tables parts them.
        """
        return self.ranking(truth, size)[["best", "worst"]]

    def agreement(self) -> pd.DataFrame:
        """How well each truth's order of the models agrees with their order on the same table's observed outcomes.

        By truth: Spearman's `correlation`, as a mean over tables, and its standard error `se`.
        """
        return rank_agreement(self.ratios().dropna(), self.ratios("brier").dropna())

    def ratios(self, loss: str = "rmse") -> pd.DataFrame:
        """Each model's `loss`, such as "rmse" or "brier", as a multiple of the best entrant's in each scenario.

        It is NaN at a size that the model skips, so `dropna()` leaves the scenarios that `leaderboard` ranks.
        """
        means = self._losses(require_known("loss", loss, LOSSES)).groupby(SCENARIO, sort=False).mean()
        ratios = means.div(_entrants(means).min(axis="columns"), axis="index")
        return np.sqrt(ratios) if loss in ROOTS else ratios

    def medians(self, column: str) -> pd.DataFrame:
        """Each model's median in each scenario of a `column` of `per_replicate`, such as "slope"."""
        return self._by_model(column).groupby(SCENARIO, sort=False).median()

    @cached_property
    def _fits(self) -> pd.DataFrame:
        return self.per_replicate()

    @cached_property
    def _wide(self) -> pd.DataFrame:
        return self._fits.astype({"failed": float}).pivot(index=[*SCENARIO, "replicate"], columns="model")

    def _by_model(self, column: str) -> pd.DataFrame:
        return self._wide[require_known("column", column, self._wide.columns.unique(0).tolist())].dropna(
            how="all"
        )

    def _losses(self, loss: str) -> pd.DataFrame:
        """NaN where a model was not entered."""
        wide = self._by_model(ROOTS.get(loss, loss))
        entered = self._by_model("failed").loc[wide.index].notna()
        return wide.mask(wide.isna() & entered, wide[STAND_IN], axis="index") if STAND_IN in wide else wide

    def _display(self) -> tuple[pd.DataFrame, list[str]]:
        note = "Ratios are to the best entrant in each scenario. `summary()` has every scenario."
        return self.leaderboard().set_index("model").round(3), [note]


def _entrants(by_model: pd.DataFrame) -> pd.DataFrame:
    """A reader's model does not move the mark, unless it stands alone."""
    return by_model[[name for name in by_model if name in ON_EITHER_BOARD] or by_model.columns]
