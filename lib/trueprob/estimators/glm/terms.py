"""The terms of a model formula, and the columns that they put in the design matrix."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import accumulate, combinations_with_replacement, pairwise

import numpy as np
from numpy.typing import NDArray

from trueprob.estimators.encoding import Encoded, Floats

INTERCEPT = "(Intercept)"


@dataclass(frozen=True)
class Term:
    """A number, a product of numbers, or a factor: what enters or leaves a model as a whole.

    `sources` are positions in the table. A factor's `levels` are the codes that get an indicator.
    """

    name: str
    sources: tuple[int, ...]
    column_names: tuple[str, ...]
    levels: tuple[int, ...] | None = None

    def numbers(self, table: Encoded) -> Floats:
        """The column of a number or a product."""
        return reduce(np.multiply, (table.values[:, source] for source in self.sources))

    def positions(self, table: Encoded) -> NDArray[np.intp]:
        """Each row's indicator, counted from 1. The first level and levels unseen in training get 0."""
        source = self.sources[0]
        # The spare last entry is where the code of an undeclared level, -1, points.
        lookup = np.zeros(len(table.columns[source].levels or ()) + 1, dtype=np.intp)
        lookup[list(self.levels or ())] = np.arange(1, len(self.column_names) + 1)
        return lookup[table.values[:, source].astype(np.intp)]

    def times(self, table: Encoded, coefficients: NDArray[np.floating]) -> NDArray[np.floating]:
        """The term's columns times a vector or a matrix of coefficients."""
        if self.levels is None:
            return np.multiply.outer(self.numbers(table), coefficients[0])
        return np.insert(coefficients, 0, 0.0, axis=0)[self.positions(table)]

    def transposed_times(self, table: Encoded, values: NDArray[np.floating]) -> NDArray[np.floating]:
        """The inner product of each of the term's columns with `values`, in the precision of those."""
        if self.levels is None:
            return np.array([self.numbers(table) @ values])
        sums = np.zeros(len(self.levels) + 1, dtype=values.dtype)
        np.add.at(sums, self.positions(table), values)
        return sums[1:]


def main_terms(table: Encoded) -> list[Term]:
    """One term for each predictor. A factor's baseline is the first of its levels that has a row."""
    terms = []
    for source, column in enumerate(table.columns):
        if column.levels is None:
            terms.append(Term(column.name, (source,), (column.name,)))
        else:
            levels = np.flatnonzero(np.bincount(table.values[:, source].astype(np.intp)))[1:].tolist()
            names = tuple(f"{column.name}[{column.levels[level]}]" for level in levels)
            terms.append(Term(column.name, (source,), names, tuple(levels)))
    return terms


def product_terms(table: Encoded, excluded: Collection[str], order: int = 2) -> list[Term]:
    """The products of 2 to `order` numeric columns. A column of k values enters at most k − 1 times."""
    names = {
        source: column.name
        for source, column in enumerate(table.columns)
        if column.levels is None and column.name not in excluded
    }
    highest = {source: max(1, len(np.unique(table.values[:, source])) - 1) for source in names}
    terms = []
    for size in range(2, order + 1):
        for sources in combinations_with_replacement(names, size):
            powers = Counter(sources).items()
            if all(power <= highest[source] for source, power in powers):
                name = ":".join(names[source] + f"^{power}" * (power > 1) for source, power in powers)
                terms.append(Term(name, sources, (name,)))
    return terms


def column_names(terms: Sequence[Term]) -> list[str]:
    """The design matrix's header."""
    return [INTERCEPT, *(name for term in terms for name in term.column_names)]


def column_positions(terms: Sequence[Term]) -> list[range]:
    """Where each term's columns stand in the design matrix."""
    bounds = accumulate((len(term.column_names) for term in terms), initial=1)
    return [range(start, end) for start, end in pairwise(bounds)]
