"""From a fit in the design's coordinates to coefficients of the original columns, and back to log odds.

Products of numbers far from zero, such as a year and its square, get huge coefficients that nearly cancel.
Coefficients are therefore held in extended precision, so that machines agree on the estimates.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import solve_triangular
from scipy.special import expit

from trueprob.estimators.encoding import Encoded, Floats
from trueprob.estimators.glm.likelihood import Fit, Likelihood, unit_axes
from trueprob.estimators.glm.terms import Term, column_positions

Extended = NDArray[np.longdouble]

CANCELLING = 200.0
"""A fit is refined when the typical sizes of its columns' parts in the log odds add up to more than this."""


def log_odds(table: Encoded, terms: Sequence[Term], coefficients: Extended) -> Floats:
    """The design matrix times the coefficients."""
    total = np.full(len(table), coefficients[0])
    for term, positions in zip(terms, column_positions(terms), strict=True):
        total += term.times(table, coefficients[positions])
    return total.astype(np.float64)


def original_coefficients(
    table: Encoded, terms: Sequence[Term], likelihood: Likelihood, fit: Fit
) -> tuple[Extended, NDArray[np.bool_]]:
    """A coefficient for each column, 0 for an aliased one, and which columns are not aliased."""
    design = likelihood.design
    basis, kept = design.span(range(len(terms)))
    triangle = basis @ (design.columns[kept].T * design.lengths[kept])
    coefficients = np.zeros(len(kept), dtype=np.longdouble)
    coefficients[kept] = solve_triangular(triangle, basis @ fit.point.coefficients)

    cancelling = np.abs(coefficients) @ design.lengths > CANCELLING * np.sqrt(len(table))
    if cancelling and fit.converged and not fit.separated:
        # One Newton step on the original columns removes the rounding error of the factorisation.
        estimates = expit(log_odds(table, terms, coefficients))
        residuals = likelihood.weighted(likelihood.events - estimates).astype(np.longdouble)
        sums = np.concatenate(
            [[residuals.sum()], *(term.transposed_times(table, residuals) for term in terms)]
        )
        score = solve_triangular(triangle, sums[kept].astype(np.float64), trans="T") @ basis
        axes = unit_axes(basis, likelihood.information(fit.point, slack=0.01))
        coefficients[kept] += solve_triangular(triangle, basis @ (axes @ score @ axes))
    return coefficients, kept
