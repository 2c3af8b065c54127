"""What one fitted model says, to second order, about the models one term away."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import lapack

from trueprob.estimators.encoding import Floats
from trueprob.estimators.glm.design import ALIASED, Design
from trueprob.estimators.glm.likelihood import cholesky, unit_axes
from trueprob.estimators.kernels.linear import orthonormalise, orthonormalise_groups

Owned = tuple[Floats, NDArray[np.int64]]
"""A row for each degree of freedom, and the term that each belongs to."""


class Neighbours:
    """A term's move drops it if it is in the model, and otherwise adds it.

    Attributes:
        degrees: By term, how much its move changes the rank.
        statistics: By term, the Wald statistic of its drop or the score statistic of its addition.
    """

    def __init__(
        self,
        design: Design,
        terms: Sequence[int],
        absent: Sequence[int],
        coefficients: Floats,
        score: Floats,
        information: Floats,
    ) -> None:
        self._design, self._terms = design, terms
        self._score, self._information = score, information
        self._basis, self._kept = design.span(terms)
        self._axes = unit_axes(self._basis, information)
        self._position = self._axes @ (information @ coefficients + score)

        constraints, self._leaving = self._constraints()
        self._constraints_on_axes, _ = orthonormalise_groups(constraints @ self._axes.T, self._leaving, -1.0)
        self._new_directions, self._entering = self._directions(absent)
        factor = cholesky(information)
        whitened_score, _ = lapack.dtrtrs(factor, score, trans=1)
        whitened, _ = orthonormalise_groups(self._new_directions @ factor.T, self._entering, -1.0)

        owners = np.concatenate([self._leaving, self._entering])
        z_values = np.concatenate([self._constraints_on_axes @ self._position, whitened @ whitened_score])
        self.degrees = np.bincount(owners, minlength=len(design.widths))
        self.statistics = np.bincount(owners, z_values**2, minlength=len(design.widths))

    def start(self, term: int) -> tuple[Floats, Floats]:
        """The one-step estimate of the coefficients after a term's move, and unit axes for that model."""
        if term not in self._terms:
            basis, _ = orthonormalise(self._new_directions[self._entering == term])
            added = unit_axes(basis, self._information)
            return self._position @ self._axes + added @ self._score @ added, np.vstack([self._axes, added])
        constraints = self._constraints_on_axes[self._leaving == term]
        rows = np.column_stack([self._axes, self._position, constraints.T])
        for _ in constraints:
            rows = _without_last_column(rows)
        axes, position = np.ascontiguousarray(rows[:, :-1]), rows[:, -1]
        return position @ axes, axes

    def _owners(self, terms: Sequence[int]) -> NDArray[np.int64]:
        numbers = np.array(terms, dtype=np.int64)
        return np.repeat(numbers, self._design.widths[numbers])

    def _constraints(self) -> Owned:
        """Rows whose products with the coefficients must vanish for a term to leave."""
        columns = self._design.columns[self._design.column_numbers(self._terms)]
        inverse, _ = lapack.dtrtri(self._basis @ columns[self._kept].T)
        duals = np.zeros_like(columns)
        duals[self._kept] = np.triu(inverse) @ self._basis
        constraints, owners = duals[1:], self._owners(self._terms)
        # When a term that shares in an aliasing leaves, other columns take over part of its work.
        tangled = ~self._kept | (np.abs(duals @ columns[~self._kept].T) > 1e-7).any(axis=1)
        for term in set(owners[tangled[1:]].tolist()):
            rest, _ = self._design.span([other for other in self._terms if other != term])
            lost, _ = orthonormalise(self._basis - self._basis @ rest.T @ rest, 1e-2)
            lost = lost[: max(len(self._basis) - len(rest), 0)]
            constraints = np.vstack([constraints[owners != term], lost])
            owners = np.append(owners[owners != term], np.full(len(lost), term))
        return constraints, owners

    def _directions(self, absent: Sequence[int]) -> Owned:
        """What each absent term would add to the span, made uncorrelated with the model's own axes."""
        columns, owners = self._design.columns[self._design.column_numbers(absent)[1:]], self._owners(absent)
        directions, kept = orthonormalise_groups(
            columns - columns @ self._basis.T @ self._basis, owners, ALIASED
        )
        return directions - directions @ self._information @ self._axes.T @ self._axes, owners[kept]


def _without_last_column(rows: Floats) -> Floats:
    """Reflect the rows so that only the first has a part in the last column, and leave out both."""
    mirror = rows[:, -1].copy()
    mirror[0] += np.copysign(np.sqrt(mirror @ mirror), mirror[0])
    return rows[1:, :-1] - np.outer(mirror[1:], mirror @ rows[:, :-1] * (2 / (mirror @ mirror)))
