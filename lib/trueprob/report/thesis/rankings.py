"""The thesis's Tables 3.10 to 3.13: models ranked by absolute median bias and by median RMSE."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.stats import rankdata

from trueprob.report.style import model_label
from trueprob.report.thesis.summaries import by_model, countable, is_real, short_title
from trueprob.report.words import listing, number
from trueprob.studies.models import THESIS_TRUTHS
from trueprob.studies.published import printed_as, published

TIE_ERRORS = 2
"""Two figures tie when they are within this many standard errors of their difference."""
_PERTURBATIONS = 2000


@dataclass(frozen=True)
class Ranking:
    """One of the four tables. It averages over data sets either the models' ranks or their values."""

    number: str
    measure: str
    of_ranks: bool

    @property
    def title(self) -> str:
        medians = "absolute median bias" if self.measure == "bias" else "median RMSE"
        return f"ranks by {medians}" if self.of_ranks else f"{medians} times 1,000"

    @property
    def digits(self) -> int:
        return 2 if self.of_ranks else 1

    def cells(self, values: NDArray[np.float64]) -> NDArray[np.float64]:
        """What is averaged, from medians whose last axis is the models."""
        return rankdata(np.abs(values), axis=-1) if self.of_ranks else np.abs(values)

    def averages(self, summary: pd.DataFrame, truth: str) -> pd.DataFrame:
        """Each model's average over the data sets, best first, with its Monte Carlo error and its place."""
        values, errors = self._medians(countable(summary), truth)
        # An average rank has no formula for its error, so the medians are perturbed by theirs.
        noise = np.random.default_rng(0).standard_normal((_PERTURBATIONS, *values.shape))
        perturbed = self.cells(values.to_numpy() + noise * errors.fillna(0).to_numpy()).mean(axis=1)
        average = pd.Series(self.cells(values.to_numpy()).mean(axis=0), values.columns)
        error = pd.Series(perturbed.std(axis=0), values.columns)
        table = pd.DataFrame({"average": average, "mcse": error, "place": marked_ranks(average, error)})
        return table.sort_values("average", kind="stable")

    def table(self, summary: pd.DataFrame, *, beside_print: bool = False) -> pd.DataFrame:
        """The thesis's table, average first. With `beside_print`, the printed cell follows in brackets."""
        return pd.concat([self._half(summary, truth, beside_print) for truth in THESIS_TRUTHS])

    def reading(self, summary: pd.DataFrame) -> str:
        """The first three and the last under each truth."""
        sentences = []
        for truth in THESIS_TRUTHS:
            average = self.averages(summary, truth).average
            named = [f"{model_label(model)} ({value:.{self.digits}f})" for model, value in average.items()]
            sentences.append(
                f"Under the {truth.upper()} the leaders are {listing(named[:3])}; {named[-1]} is last."
            )
        return " ".join(sentences)

    def printed(self, truth: str) -> pd.DataFrame:
        """The printed table's half for one truth, by model."""
        tables = published("thesis_rankings")
        return tables[np.isclose(tables.table, float(self.number)) & (tables.truth == truth)].set_index(
            "model"
        )

    def _medians(self, summary: pd.DataFrame, truth: str) -> tuple[pd.DataFrame, pd.DataFrame]:
        column = f"median_{self.measure}"
        return by_model(summary, truth, column), by_model(summary, truth, f"{column}_mcse")

    def _half(self, summary: pd.DataFrame, truth: str, beside_print: bool) -> pd.DataFrame:
        averages, printed = self.averages(summary, truth), self.printed(truth)
        values, errors = self._medians(summary, truth)
        implied = printed[[printed_as(name) for name in countable(summary).dataset.unique()]].mean(axis=1)
        columns = {"Place": (averages.place, implied.rank(method="min").map(number))}
        columns["Average"] = averages.average.map("{:.2f}".format), implied.map("{:.2f}".format)
        for dataset, row in values.abs().iterrows():
            ours = marked_ranks(row, errors.loc[dataset]) if self.of_ranks else row.map(number)
            columns[short_title(dataset)] = ours, printed[printed_as(dataset)].map(number)
        cells = {name: _beside(*pair) if beside_print else pair[0] for name, pair in columns.items()}
        heads = {"Truth": truth.upper(), "Model": averages.index.to_series().map(model_label)}
        return pd.DataFrame(heads | cells, index=averages.index)


BIAS_RANKS = Ranking("3.10", "bias", of_ranks=True)
RMSE_RANKS = Ranking("3.11", "rmse", of_ranks=True)
BIAS_VALUES = Ranking("3.12", "bias", of_ranks=False)
RMSE_VALUES = Ranking("3.13", "rmse", of_ranks=False)
RANKINGS = (BIAS_RANKS, RMSE_RANKS, BIAS_VALUES, RMSE_VALUES)


def ties(values: pd.Series, errors: pd.Series) -> pd.DataFrame:
    """For each pair of models, whether their values are within Monte Carlo error of each other."""
    ours, spread = values.to_numpy(), errors.to_numpy()
    close = np.abs(ours[:, None] - ours) <= TIE_ERRORS * np.hypot(spread[:, None], spread)
    return pd.DataFrame(close, values.index, values.index)


def marked_ranks(values: pd.Series, errors: pd.Series) -> pd.Series:
    """Ranks as text, lowest value first. `=` marks one that is within Monte Carlo error of another.

    Equal values share their mean rank, as they do in the averages.
    """
    ranks, close = rankdata(values), ties(values, errors.fillna(0))
    return pd.Series(
        [f"{rank:g}{'=' * int(n > 1)}" for rank, n in zip(ranks, close.sum(axis=1), strict=True)],
        values.index,
    )


def places_table(summary: pd.DataFrame) -> pd.DataFrame:
    """Every table's places and averages on the real data sets alone, beside those that print implies."""
    summary = summary[summary.dataset.map(is_real)]
    datasets = [printed_as(dataset) for dataset in summary.dataset.unique()]
    halves = []
    for truth in THESIS_TRUTHS:
        models = RMSE_VALUES.averages(summary, truth).index
        cells = {"Truth": truth.upper(), "Model": models.to_series().map(model_label)}
        for ranking in RANKINGS:
            ours, printed = ranking.averages(summary, truth), ranking.printed(truth)[datasets].mean(axis=1)
            written = f"{{:.{ranking.digits}f}}".format
            cells[f"Thesis's Table {ranking.number}: place"] = _beside(
                ours.place, printed.rank(method="min").map(number)
            )
            cells[f"{ranking.number}: average"] = _beside(ours.average.map(written), printed.map(written))
        halves.append(pd.DataFrame(cells, index=models))
    return pd.concat(halves)


def _beside(ours: pd.Series, printed: pd.Series) -> pd.Series:
    return ours + "\N{NO-BREAK SPACE}(" + printed + ")"
