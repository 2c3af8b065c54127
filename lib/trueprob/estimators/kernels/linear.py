"""Linear algebra for logistic regression: indicator columns held as level codes, and Gram-Schmidt.

`slots[i, f]` is the indicator column in which row i has a 1 for factor f.
"""

import numpy as np
from numpy.typing import NDArray

from trueprob.estimators.kernels.jit import compiler, kernel

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
Slots = NDArray[np.uint32]

RUN = 96

summing_kernel = compiler(fastmath={"reassoc", "contract"})
"""It must not use `**`. Numba compiles that once, with or without these flags as its first caller has them."""


@kernel
def add_level_effects(slots: Slots, effects: Floats, totals: Floats) -> None:
    """Add indicators @ effects to `totals`."""
    for row in range(slots.shape[0]):
        total = totals[row]
        for factor in range(slots.shape[1]):
            total += effects[slots[row, factor]]
        totals[row] = total


@kernel
def level_sums(slots: Slots, values: Floats, width: int) -> Floats:
    """indicators.T @ values."""
    sums = np.zeros(width)
    for row in range(slots.shape[0]):
        value = values[row]
        for factor in range(slots.shape[1]):
            sums[slots[row, factor]] += value
    return sums


@kernel
def level_products(slots: Slots, weights: Floats, dense: Floats, width: int) -> Floats:
    """indicators.T @ diag(weights) @ dense."""
    sums = np.zeros((width, dense.shape[1]))
    for row in range(slots.shape[0]):
        weight = weights[row]
        for factor in range(slots.shape[1]):
            slot = slots[row, factor]
            for column in range(dense.shape[1]):
                sums[slot, column] += weight * dense[row, column]
    return sums


@kernel
def level_pairs(slots: Slots, weights: Floats, width: int) -> Floats:
    """indicators.T @ diag(weights) @ indicators."""
    sums = np.zeros((width, width))
    for row in range(slots.shape[0]):
        weight = weights[row]
        for factor in range(slots.shape[1]):
            slot = slots[row, factor]
            for earlier in range(factor + 1):
                sums[slot, slots[row, earlier]] += weight
    for slot in range(width):
        for earlier in range(slot):
            sums[earlier, slot] = sums[slot, earlier]
    return sums


@kernel
def weighted_gram(dense: Floats, weights: Floats) -> Floats:
    """dense.T @ diag(weights) @ dense, in runs of rows short enough to stay in the cache."""
    rows, width = dense.shape
    gram, part = np.zeros((width, width)), np.empty((width, width))
    scaled = np.empty((RUN, width))
    for start in range(0, rows if width else 0, RUN):
        count = min(RUN, rows - start)
        for row in range(count):
            weight = weights[start + row]
            for column in range(width):
                scaled[row, column] = weight * dense[start + row, column]
        np.dot(scaled[:count].T, dense[start : start + count], part)
        gram += part
    return gram


@summing_kernel
def _remove_projection(vector: Floats, basis: Floats, first: int, end: int) -> float:
    """Make `vector` orthogonal to these orthonormal rows of `basis`, and return its squared length."""
    for row in range(first, end):
        share = 0.0
        for position in range(len(vector)):
            share += basis[row, position] * vector[position]
        for position in range(len(vector)):
            vector[position] -= share * basis[row, position]
    square = 0.0
    for position in range(len(vector)):
        square += vector[position] * vector[position]
    return square


@kernel
def orthonormalise_groups(
    vectors: Floats, groups: NDArray[np.int64], tolerance: float
) -> tuple[Floats, Mask]:
    """Gram-Schmidt within each run of rows of one group, leaving out remainders no longer than `tolerance`.

    Returns the orthonormal rows, and which of `vectors` gave one.
    """
    basis = np.empty(vectors.shape)
    kept = np.zeros(len(vectors), dtype=np.bool_)
    vector = np.empty(vectors.shape[1])
    first = end = 0
    for row in range(len(vectors)):
        if row > 0 and groups[row] != groups[row - 1]:
            first = end
        before = 0.0
        for position in range(len(vector)):
            vector[position] = vectors[row, position]
            before += vector[position] * vector[position]
        square = _remove_projection(vector, basis, first, end)
        if square < 0.01 * before:
            # After heavy cancellation one pass leaves rounding error along the earlier rows.
            square = _remove_projection(vector, basis, first, end)
        length = np.sqrt(square)
        if length > tolerance:
            for position in range(len(vector)):
                basis[end, position] = vector[position] / length
            kept[row] = True
            end += 1
    return basis[:end], kept


def orthonormalise(vectors: Floats, tolerance: float = 0.0) -> tuple[Floats, Mask]:
    """`orthonormalise_groups` with all rows in one group."""
    return orthonormalise_groups(
        np.ascontiguousarray(vectors), np.zeros(len(vectors), dtype=np.int64), tolerance
    )
