"""A design matrix X, factorised once as X = QT with orthonormal Q.

Every fit works on Q, where the normal equations are well conditioned however collinear the products are, and
every question of rank is put to the small matrix T. The factors' part of Q is never formed: it stays as level
codes and a small matrix that makes their indicators orthonormal.
"""

from collections.abc import Sequence

import numpy as np
from scipy.linalg import eigh, lapack

from trueprob.estimators.encoding import Encoded, Floats
from trueprob.estimators.glm.terms import Term, column_positions
from trueprob.estimators.kernels.linear import add_level_effects, gram_blocks, level_sums, orthonormalise

ALIASED = 1e-11
"""As in glm, a column is aliased when earlier columns leave less than this share of its length."""


class Design:
    """Products with Q. Each row of `columns` is a column of X, scaled to length 1, on the axes of Q."""

    def __init__(self, table: Encoded, terms: Sequence[Term]) -> None:
        self.positions = column_positions(terms)
        self.widths = np.array([len(columns) for columns in self.positions], dtype=np.int64)
        factors = [index for index, term in enumerate(terms) if term.levels is not None]
        numbers = [index for index, term in enumerate(terms) if term.levels is None]
        indicators, slots = self._code_factors(table, [terms[index] for index in factors])
        values = np.empty((len(numbers), len(table)))
        with np.errstate(over="ignore"):
            for row, index in zip(values, numbers, strict=True):
                row[:] = terms[index].numbers(table)
                if not np.isfinite(row @ row):
                    raise ValueError(f"The values of {terms[index].name!r} are too large; rescale them.")
        along_levels, beyond_levels = self._factorise_numbers(values.T)

        split = len(self._whitener)
        self.size = split + len(beyond_levels)
        columns = np.zeros((len(slots) + len(numbers), self.size))
        is_number = np.zeros(len(columns), dtype=bool)
        is_number[[self.positions[index][0] for index in numbers]] = True
        columns[~is_number, :split] = indicators[slots]
        columns[is_number] = np.vstack([along_levels, beyond_levels]).T
        lengths = np.linalg.norm(columns, axis=1)
        self.lengths = np.where(lengths > 0, lengths, 1.0)
        self.columns = columns / self.lengths[:, None]

    def times(self, point: Floats) -> Floats:
        """Q @ point."""
        split = len(self._whitener)
        product = self._dense @ point[split:]
        add_level_effects(self._slots, point[:split] @ self._whitener, product)
        return product

    def transposed_times(self, values: Floats) -> Floats:
        """Q.T @ values."""
        sums = level_sums(self._slots, values, self._width)
        return np.concatenate([self._whitener @ sums, values @ self._dense])

    def gram(self, weights: Floats, rows: np.ndarray | slice = slice(None)) -> Floats:
        """Q.T @ diag(weights) @ Q, over these rows of Q. The weights may be negative."""
        split = len(self._whitener)
        pairs, mixed, dense = gram_blocks(self._slots[rows], self._dense_by_row[rows], weights, self._width)
        gram = np.empty((self.size, self.size))
        gram[:split, :split] = self._whitener @ pairs @ self._whitener.T
        gram[:split, split:] = self._whitener @ mixed
        gram[split:, :split] = gram[:split, split:].T
        gram[split:, split:] = dense
        return gram

    def column_numbers(self, terms: Sequence[int]) -> np.ndarray:
        """The columns of the model with an intercept and these terms."""
        return np.array([0, *(column for term in terms for column in self.positions[term])])

    def span(self, terms: Sequence[int]) -> tuple[Floats, np.ndarray]:
        """Orthonormal rows that span a model, and which of its columns are not aliased."""
        return orthonormalise(self.columns[self.column_numbers(terms)], ALIASED)

    def _code_factors(self, table: Encoded, factors: Sequence[Term]) -> tuple[Floats, np.ndarray]:
        """Give every level a slot. Returns the coordinates of the intercept and of each slot's indicator,
        and which of these rows are columns of X."""
        sizes = [len(term.column_names) + 1 for term in factors] or [1]
        starts = np.cumsum([0, *sizes[:-1]])
        self._width = sum(sizes)
        # Without a factor, the intercept is a factor of one level.
        self._slots = np.zeros((len(table), len(sizes)), dtype=np.uint32)
        for index, term in enumerate(factors):
            self._slots[:, index] = starts[index] + term.positions(table)
        counts, _, _ = gram_blocks(self._slots, np.empty((len(table), 0)), np.ones(len(table)), self._width)
        # Counts are exact, so dependence among indicators shows clearly even in the normal equations.
        scale = np.diag(counts) ** -0.5
        variances, axes = eigh(counts * np.outer(scale, scale), driver="evd", check_finite=False)
        real = variances > 1e-11
        self._whitener = (axes[:, real] * variances[real] ** -0.5).T * scale
        indicators = (axes[:, real] * variances[real] ** 0.5) / scale[:, None]
        intercept = indicators[: sizes[0]].sum(axis=0)
        return np.vstack([indicators, intercept]), np.array([-1, *np.delete(np.arange(self._width), starts)])

    def _factorise_numbers(self, values: Floats) -> tuple[Floats, Floats]:
        """Split numeric columns into their coordinates along the indicators and along the rest of Q."""
        along_levels = np.zeros((len(self._whitener), values.shape[1]))
        for column, along in zip(values.T, along_levels.T, strict=True):
            for _ in range(2):  # The second pass removes the rounding error of the first.
                share = self._whitener @ level_sums(self._slots, column, self._width)
                add_level_effects(self._slots, -share @ self._whitener, column)
                along += share
        self._dense, beyond_levels = _qr(values)
        self._dense_by_row = np.ascontiguousarray(self._dense)
        return along_levels, beyond_levels


def _qr(values: Floats) -> tuple[Floats, Floats]:
    """The thin QR decomposition, by LAPACK's recursive routine, which is the faster one on tall matrices."""
    size = min(values.shape)
    q = np.eye(len(values), size, order="F")
    if size == 0:
        return q, values[:0]
    packed, blocks, _ = lapack.dgeqrt(min(size, 32), values, overwrite_a=True)
    q, _ = lapack.dgemqrt(packed[:, :size], blocks, q, overwrite_c=True)
    return q, np.triu(packed[:size])
