"""Linear algebra for logistic regression: indicator columns held as level codes, and Gram-Schmidt.

`slots[i, f]` is the indicator column in which row i has a 1 for factor f.
"""

import numpy as np
from numpy.typing import NDArray

from .jit import compiler, kernel

Floats = NDArray[np.float64]
Slots = NDArray[np.uint32]

summing_kernel = compiler(fastmath={"reassoc", "contract"})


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
    """The lower triangle of indicators.T @ diag(weights) @ indicators."""
    sums = np.zeros((width, width))
    for row in range(slots.shape[0]):
        weight = weights[row]
        for factor in range(slots.shape[1]):
            slot = slots[row, factor]
            for earlier in range(factor + 1):
                sums[slot, slots[row, earlier]] += weight
    return sums


@summing_kernel
def _dot(left: Floats, right: Floats) -> float:
    total = 0.0
    for position in range(len(left)):
        total += left[position] * right[position]
    return total


@summing_kernel
def _remove_projection(basis: Floats, count: int) -> None:
    """Make row `count` orthogonal to the orthonormal rows before it."""
    vector = basis[count]
    for row in range(count):
        direction = basis[row]
        share = _dot(direction, vector)
        for position in range(len(vector)):
            vector[position] -= share * direction[position]


@kernel
def orthonormalise(vectors: Floats, tolerance: float) -> tuple[Floats, NDArray[np.bool_]]:
    """Orthonormal rows that span `vectors`, and which of these left a remainder longer than `tolerance`."""
    basis = np.empty_like(vectors)
    kept = np.zeros(len(vectors), dtype=np.bool_)
    count = 0
    for row in range(len(vectors)):
        vector = basis[count]
        for position in range(len(vector)):
            vector[position] = vectors[row, position]
        before = _dot(vector, vector)
        _remove_projection(basis, count)
        if _dot(vector, vector) < 0.01 * before:
            # After heavy cancellation one pass leaves rounding error along the earlier rows.
            _remove_projection(basis, count)
        length = np.sqrt(_dot(vector, vector))
        if length > tolerance:
            for position in range(len(vector)):
                vector[position] /= length
            kept[row] = True
            count += 1
    return basis[:count], kept


@kernel
def block_projections(vectors: Floats, sizes: NDArray[np.int64], target: Floats) -> Floats:
    """The squared length of the projection of `target` on each consecutive block of rows."""
    squares = np.zeros(len(sizes))
    start = 0
    for block in range(len(sizes)):
        basis, _ = orthonormalise(vectors[start : start + sizes[block]], 0.0)
        for row in range(len(basis)):
            squares[block] += _dot(basis[row], target) ** 2
        start += sizes[block]
    return squares
