"""rpart's surrogates: the splits on other columns that best imitate a node's own."""

import numpy as np

from trueprob.estimators.kernels.cart_splits import (
    LEFT,
    RIGHT,
    Floats,
    Integers,
    Rows,
    Sides,
    known_rows,
    low_and_high,
    midpoint,
)
from trueprob.estimators.kernels.jit import kernel, part

_MOST_SURROGATES = 5


def surrogates(
    values: Floats, level_counts: Integers, order: Rows, primary: int, placed: Sides
) -> list[tuple[int, float, Sides]]:
    """The best five that beat sending every row to the larger side, best first, as `best_split` gives one."""
    found = _imitations(values, level_counts, order, primary, placed)
    return [split for _, split in sorted(found, key=lambda pair: -pair[0])[:_MOST_SURROGATES]]


@kernel
def _imitations(
    values: Floats, level_counts: Integers, order: Rows, primary: int, placed: Sides
) -> list[tuple[int, tuple[int, float, Sides]]]:
    left, right = _side_sizes(order[0], placed)
    larger = LEFT if left > right else RIGHT
    found = []
    for column in range(len(values)):
        rows = known_rows(values[column], order[column])
        if level_counts[column]:
            agreement, cut, sides = _closest_subset(
                values[column], rows, placed, level_counts[column], larger
            )
        else:
            agreement, cut, sides = _closest_cut(values[column], rows, placed)
        if column != primary and agreement > max(left, right):
            found.append((agreement, (column, cut, sides)))
    return found


@part
def _side_sizes(rows: Rows, placed: Sides) -> tuple[int, int]:
    left = right = 0
    for row in rows:
        left += placed[row] == LEFT
        right += placed[row] == RIGHT
    return left, right


@part
def _closest_cut(values: Floats, rows: Rows, placed: Sides) -> tuple[int, float, Sides]:
    left, right = _side_sizes(rows, placed)
    best, cut, side = 0, 0.0, LEFT
    low_left = low_right = 0
    for position in range(len(rows) - 1):
        low_left += placed[rows[position]] == LEFT
        low_right += placed[rows[position]] == RIGHT
        value, following = values[rows[position]], values[rows[position + 1]]
        if value != following and 2 <= low_left + low_right <= left + right - 2:
            if_left, if_right = low_left + right - low_right, low_right + left - low_left
            if max(if_left, if_right) > best:
                best, cut = max(if_left, if_right), midpoint(value, following)
                side = LEFT if if_left >= if_right else RIGHT
    return best, cut, low_and_high(side)


@part
def _closest_subset(
    codes: Floats, rows: Rows, placed: Sides, levels: int, larger: int
) -> tuple[int, float, Sides]:
    left, right = np.zeros(levels, np.int64), np.zeros(levels, np.int64)
    for row in rows:
        left[int(codes[row])] += placed[row] == LEFT
        right[int(codes[row])] += placed[row] == RIGHT
    sides = np.zeros(levels, np.int8)
    agreeing = disagreeing = 0
    for level in range(levels):
        if left[level] or right[level]:
            sides[level] = (
                larger if left[level] == right[level] else LEFT if left[level] > right[level] else RIGHT
            )
            agreeing += max(left[level], right[level])
            disagreeing += min(left[level], right[level])
    # As in R, a factor that imitates the split perfectly, or all but one row, is not used.
    return agreeing if disagreeing >= 2 else 0, np.nan, sides
