"""New rows that resemble a table's own, for training samples larger than the table.

Copies would not do: a flexible model treats a row that it meets many times quite unlike many similar rows.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.neighbors import NearestNeighbors

from trueprob.estimators.encoding import Encoded, Floats, encode
from trueprob.experiments.scenarios import SYNTHETIC, Scenario

Rows = NDArray[np.intp]

GROWN = {"synthetic_version": 2}
"""For the settings of a result that has such rows. Raise it when they would come out differently."""
NEIGHBOURS = 20
"""With ten, a grown pilot was easier for a forest to learn than its table, and with forty it was harder."""
_CANDIDATES = 2 * NEIGHBOURS
"""Enough that twenty are left when the held-out rows are passed over."""
_MOST_LEVELS = 20


@dataclass(frozen=True, eq=False, kw_only=True)
class Growable(Scenario):
    """A scenario whose truth, `truth_of`, is a function of any rows. `nearest` has each row's neighbours."""

    X: pd.DataFrame
    truth_of: Callable[[pd.DataFrame], Floats]
    nearest: Rows

    @classmethod
    def of(cls, scenario: Scenario, X: pd.DataFrame, truth_of: Callable[[pd.DataFrame], Any]) -> Self:
        return cls(scenario.table, scenario.truth, X=X, truth_of=truth_of, nearest=nearest_rows(X))

    def grown(self, real: Rows, size: int, random: np.random.Generator) -> Scenario:
        """These rows of the table, and then synthetic ones that stem from them alone, up to `size` in all."""
        new = synthetic_rows(self.X, self.nearest, real, size - len(real), random)
        X = pd.concat([self.X.take(real), new], ignore_index=True)
        table = encode(X, self.table.columns) if isinstance(self.table, Encoded) else X
        positions = np.append(real, np.full(len(new), SYNTHETIC))
        return Scenario(table, self.truth_of(X), X=X, positions=positions)


def nearest_rows(X: pd.DataFrame) -> Rows:
    """For each row the nearest ones, itself among them, by standardised ranks and indicators of common levels."""
    coordinates = []
    for _, values in X.items():
        if pd.api.types.is_numeric_dtype(values):
            ranks = values.rank().astype(float)
            coordinates += [((ranks - ranks.mean()) / ranks.std()).fillna(0), values.isna()]
        else:
            common = values.value_counts(dropna=False).index[:_MOST_LEVELS]
            coordinates += [values.isin([level]) for level in common]
    points = np.column_stack(coordinates).astype(float)
    search = NearestNeighbors(n_neighbors=min(_CANDIDATES, len(X))).fit(points)
    return search.kneighbors(points, return_distance=False)


def synthetic_rows(
    X: pd.DataFrame, nearest: Rows, donors: Rows, count: int, random: np.random.Generator
) -> pd.DataFrame:
    """Each new row starts from one of `donors`, and takes every cell from one of that row's twenty nearest donors.

    Each column then gets the donors' own distribution back. A larger `count` begins with the rows of a smaller one.
    """
    is_donor = np.isin(nearest, donors)
    donors_first = np.take_along_axis(nearest, np.argsort(~is_donor, axis=1, kind="stable"), axis=1)
    is_alone, available = ~is_donor.any(axis=1), is_donor.sum(axis=1).clip(1, NEIGHBOURS)
    donors_first[is_alone, 0] = np.flatnonzero(is_alone)
    chances = (np.arange(nearest.shape[1]) < available[donors, None]) / available[donors, None]
    use = np.bincount(donors_first[donors].ravel(), chances.ravel(), len(X))[donors].astype(float)
    start, *streams = random.spawn(1 + X.shape[1])
    centres, columns = donors[(start.random(count) * len(donors)).astype(np.intp)], {}
    for (name, values), stream in zip(X.items(), streams, strict=True):
        choice, luck, step = stream.random((count, 3)).T
        rows = donors_first[centres, (choice * available[centres]).astype(np.intp)]
        rows = _spread_out(rows, _ranks(values, donors), donors, use, luck)
        columns[name] = _moved(values.take(rows).reset_index(drop=True), values.take(donors), step)
    return pd.DataFrame(columns)


def _ranks(values: pd.Series, donors: Rows) -> Rows:
    """Each donor's place among the distinct numbers, or among a few levels by their frequency. Otherwise -1."""
    column, ranks = values.take(donors), np.full(len(values), -1)
    if pd.api.types.is_numeric_dtype(column):
        ranks[donors] = pd.factorize(column, sort=True)[0]
    elif column.nunique() <= _MOST_LEVELS:
        ranks[donors] = column.astype(object).value_counts().index.get_indexer(column.astype(object))
    return ranks


def _spread_out(rows: Rows, ranks: Rows, donors: Rows, use: Floats, luck: Floats) -> Rows:
    """In place of each of `rows`, the donor whose quantile among the donors is that row's among the drawn cells.

    A central row is many rows' neighbour, and so has more `use`. Left at that, a column would lose its tails,
    which is where a flexible model errs most.
    """
    is_ranked, is_moved = ranks[donors] >= 0, ranks[rows] >= 0
    ranked, drawn = donors[is_ranked], ranks[rows[is_moved]]
    shares = np.bincount(ranks[ranked], use[is_ranked])
    quantiles = (shares.cumsum()[drawn] - shares[drawn] * luck[is_moved]) / shares.sum()
    places = (quantiles * len(ranked)).astype(np.intp).clip(0, len(ranked) - 1)
    moved = rows.copy()
    moved[is_moved] = ranked[np.argsort(ranks[ranked], kind="stable")][places]
    return moved


def _moved(cells: pd.Series, column: pd.Series, step: Floats) -> pd.Series:
    """A fraction that only one row has is moved part of the way to its neighbours in the column, so it is no copy."""
    if not pd.api.types.is_float_dtype(column) or not (column.dropna() % 1).any():
        return cells
    counts = column.value_counts().sort_index()
    places = counts.index.get_indexer(cells)
    moved = np.interp(places + step - 0.5, np.arange(len(counts)), counts.index.to_numpy(float))
    return cells.mask((places >= 0) & (counts.to_numpy()[places] == 1), pd.Series(moved).astype(cells.dtype))
