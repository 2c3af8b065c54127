"""Gradient boosting of symmetric trees, in which all the nodes of one depth make the same split.

A row's leaf is then a number with one bit for each split. `bins[feature, row]` holds the binned predictors. A
split sends one bin to the right if the feature is unordered, and otherwise all the bins above a cut.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from trueprob.estimators.kernels.jit import borrowing_part, kernel, part

Floats = NDArray[np.float64]
Bytes = NDArray[np.uint8]
Sums = NDArray[np.complex128]
"""Residuals in the real part and their variances in the imaginary part, so that one addition serves both."""

PENALTY = 1.0
"""The ridge penalty on a leaf's value."""


class Binned(NamedTuple):
    bins: Bytes
    bin_counts: NDArray[np.intp]
    unordered: NDArray[np.bool_]


class Trees(NamedTuple):
    """`features[tree, depth]`, `cuts[tree, depth]` and `values[tree, leaf]`."""

    features: NDArray[np.intp]
    cuts: Bytes
    values: Floats


@kernel
def add_trees(table: Binned, trees: Trees, log_odds: Floats) -> None:
    """Add the trees' values to each row's log odds."""
    for tree in range(len(trees.values)):
        leaves = np.zeros(len(log_odds), np.uint8)
        for depth in range(trees.cuts.shape[1]):
            _descend(table, trees.features[tree, depth], trees.cuts[tree, depth], leaves)
        _add_values(trees.values[tree], leaves, log_odds)


@kernel
def grow_trees(
    table: Binned,
    events: Floats,
    weights: Floats,
    log_odds: Floats,
    tried: NDArray[np.intp],
    noise: Floats,
    rate: float,
) -> Trees:
    """Grow trees on the first rows, which are those that have `events`, and update the log odds of all rows.

    Each split is the best among the features `tried[tree, depth]`, once `noise[tree, depth]` is added to their gains.
    """
    count, depths, _ = tried.shape
    features, cuts = np.zeros((count, depths), np.intp), np.zeros((count, depths), np.uint8)
    values = np.zeros((count, 1 << depths))
    for tree in range(count):
        residuals, chance_gain = _residuals(events, weights, log_odds)
        leaves = np.zeros(len(log_odds), np.uint8)
        for depth in range(depths):
            totals, best = _totals(residuals, leaves, 1 << depth), -np.inf
            for draw, feature in enumerate(tried[tree, depth]):
                gains = _gains(table, feature, residuals, leaves, totals)
                cut = gains.argmax()
                gain = gains[cut] + chance_gain * noise[tree, depth, draw]
                if gain > best:
                    best, features[tree, depth], cuts[tree, depth] = gain, feature, cut
            _descend(table, features[tree, depth], cuts[tree, depth], leaves)
        for leaf, total in enumerate(_totals(residuals, leaves, 1 << depths)):
            values[tree, leaf] = rate * total.real / (total.imag + PENALTY)
        _add_values(values[tree], leaves, log_odds)
    return Trees(features, cuts, values)


@part
def _residuals(events: Floats, weights: Floats, log_odds: Floats) -> tuple[Sums, float]:
    """Also the gain to be expected from halving the rows at random."""
    residuals, squares, variance = np.empty(len(events), np.complex128), 0.0, PENALTY
    for row in range(len(events)):
        estimate = 1 / (1 + np.exp(-log_odds[row]))
        residual = complex(weights[row] * (events[row] - estimate), weights[row] * estimate * (1 - estimate))
        residuals[row] = residual
        squares += residual.real * residual.real
        variance += residual.imag
    return residuals, squares / variance


@part
def _totals(residuals: Sums, leaves: Bytes, leaf_count: int) -> Sums:
    totals = np.zeros(leaf_count, np.complex128)
    for row in range(len(residuals)):
        totals[leaves[row]] += residuals[row]
    return totals


@part
def _gains(table: Binned, feature: int, residuals: Sums, leaves: Bytes, totals: Sums) -> Floats:
    """For each cut, twice the fall in the log loss that a Newton step in every new leaf promises."""
    bins, bin_count, unordered = table.bins[feature], table.bin_counts[feature], table.unordered[feature]
    sums = np.zeros((len(totals), bin_count), np.complex128)
    for row in range(len(residuals)):
        sums[leaves[row], bins[row]] += residuals[row]
    gains = np.zeros(bin_count)
    for leaf, total in enumerate(totals):
        if total == 0:
            continue
        sides = sums[leaf]
        if not unordered:
            _accumulate(sides)
        for cut in range(bin_count):
            gains[cut] += _gain(sides[cut], total - sides[cut])
    return gains


@borrowing_part
def _accumulate(sums: Sums) -> None:
    running = 0j
    for position in range(len(sums)):
        running += sums[position]
        sums[position] = running


@part
def _gain(left: complex, right: complex) -> float:
    left_variance, right_variance = left.imag + PENALTY, right.imag + PENALTY
    # Over a common denominator, since division is the slowest step.
    numerator = left.real * left.real * right_variance + right.real * right.real * left_variance
    return numerator / (left_variance * right_variance)


@borrowing_part
def _descend(table: Binned, feature: int, cut: int, leaves: Bytes) -> None:
    bins, unordered = table.bins[feature], table.unordered[feature]
    for row in range(len(leaves)):
        leaves[row] = 2 * leaves[row] + (bins[row] == cut if unordered else bins[row] > cut)


@borrowing_part
def _add_values(values: Floats, leaves: Bytes, log_odds: Floats) -> None:
    for row in range(len(leaves)):
        log_odds[row] += values[leaves[row]]
