"""rpart's search for the best split of a node.

`values` has a row for each column. `order` holds, for each column, the node's rows sorted by their value,
missing ones last. A side is LEFT, RIGHT, or 0 for a row or level that a split cannot place.
"""

import numpy as np
from numpy.typing import NDArray

from trueprob.estimators.kernels.jit import kernel, part
from trueprob.estimators.kernels.sorting import sort_by

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Sides = NDArray[np.int8]
Rows = NDArray[np.uint32]
LEFT, RIGHT = -1, 1
_NEGLIGIBLE = 1e-10


@part
def known_rows(values: Floats, rows: Rows) -> Rows:
    """The sorted rows without those at their end that have no value."""
    stop = len(rows)
    while stop and np.isnan(values[rows[stop - 1]]):
        stop -= 1
    return rows[:stop]


@kernel
def best_split(
    values: Floats,
    level_counts: Integers,
    events: Integers,
    order: Rows,
    minbucket: int,
    largest_gain: Floats,
) -> tuple[int, float, Sides]:
    """The column (−1 if none helps), its cut, and the sides of its levels or of low and high values.

    `largest_gain[0]` is the fit's largest gain so far, beside which a tiny one counts as none.
    """
    best, best_gain = (-1, np.nan, np.zeros(0, np.int8)), 0.0
    for column in range(len(values)):
        rows = known_rows(values[column], order[column])
        if len(rows) < 2 * minbucket:
            continue
        if level_counts[column]:
            gain, cut, sides = _best_subset(values[column], events, rows, level_counts[column], minbucket)
        else:
            gain, cut, sides = _best_cut(values[column], events, rows, minbucket)
        largest_gain[0] = max(largest_gain[0], gain)
        if gain > max(best_gain, _NEGLIGIBLE * largest_gain[0]):
            best, best_gain = (column, cut, sides), gain
    return best


@part
def _term(count: int, size: int) -> float:
    share = count / size
    return size * (share * (1 - share))


@part
def _impurity(low_events: int, low_size: int, events: int, size: int) -> float:
    """The children's Gini impurity. Rounding settles exact ties in R, so terms are added in its order."""
    high_events, high_size = events - low_events, size - low_size
    first_class = _term(low_size - low_events, low_size) + _term(high_size - high_events, high_size)
    return first_class + _term(low_events, low_size) + _term(high_events, high_size)


@part
def _best_prefix(sizes: Integers, events: Integers, groups: int, minbucket: int) -> tuple[float, int, int]:
    """The gain of the best cut between ordered groups, how many groups lie below it, and their side.

    `sizes[k]` and `events[k]` count the first k groups together.
    """
    size, total = sizes[groups], events[groups]
    parent = _term(size - total, size) + _term(total, size)
    least, below, side = parent, 0, LEFT
    for cut in range(1, groups):
        low_size, low_events = sizes[cut], events[cut]
        if minbucket <= low_size <= size - minbucket:
            impurity = _impurity(low_events, low_size, total, size)
            if impurity < least:
                least, below = impurity, cut
                side = LEFT if low_events * size < total * low_size else RIGHT
    return parent - least, below, side


@part
def midpoint(low: float, high: float) -> float:
    """A cut with `low < cut <= high`, even between neighbouring or huge floats."""
    cut = low / 2 + high / 2
    return cut if cut > low else high


@part
def low_and_high(side: int) -> Sides:
    """A number's sides, given that of its low values."""
    sides = np.zeros(2, np.int8)
    sides[0], sides[1] = side, -side
    return sides


@part
def _best_cut(values: Floats, events: Integers, rows: Rows, minbucket: int) -> tuple[float, float, Sides]:
    ends, sums = np.empty(len(rows) + 1, np.int64), np.empty(len(rows) + 1, np.int64)
    ends[0] = sums[0] = groups = total = 0
    previous = np.nan
    for position in range(len(rows)):
        groups += values[rows[position]] != previous
        previous = values[rows[position]]
        total += events[rows[position]]
        ends[groups], sums[groups] = position + 1, total
    gain, below, side = _best_prefix(ends, sums, groups, minbucket)
    cut = midpoint(values[rows[ends[below] - 1]], values[rows[ends[below]]])
    return gain, cut, low_and_high(side)


@part
def _best_subset(
    codes: Floats, events: Integers, rows: Rows, levels: int, minbucket: int
) -> tuple[float, float, Sides]:
    sizes, counts = np.zeros(levels, np.int64), np.zeros(levels, np.int64)
    for row in rows:
        sizes[int(codes[row])] += 1
        counts[int(codes[row])] += events[row]
    present, shares, groups = np.zeros(levels, np.int64), np.zeros(levels), 0
    for level in range(levels):
        if sizes[level]:
            present[groups], shares[groups] = level, (sizes[level] - counts[level]) / sizes[level]
            groups += 1
    ranked, ends, sums = (
        np.zeros(groups, np.int64),
        np.zeros(groups + 1, np.int64),
        np.zeros(groups + 1, np.int64),
    )
    sort_by(shares, ranked, groups, True)
    for rank in range(groups):
        ends[rank + 1] = ends[rank] + sizes[present[ranked[rank]]]
        sums[rank + 1] = sums[rank] + counts[present[ranked[rank]]]
    gain, below, side = _best_prefix(ends, sums, groups, minbucket)
    sides = np.zeros(levels, np.int8)
    for rank in range(groups):
        sides[present[ranked[rank]]] = side if rank < below else -side
    return gain, np.nan, sides


@kernel
def place(values: Floats, cut: float, sides: Sides, rows: Rows, placed: Sides) -> int:
    """Give a side to the rows that have none, where this split can. Returns how many remain."""
    remaining = 0
    for row in rows:
        if not placed[row] and not np.isnan(values[row]):
            position = int(values[row]) if np.isnan(cut) else int(values[row] >= cut)
            placed[row] = sides[position] if position >= 0 else 0
        remaining += not placed[row]
    return remaining


@kernel
def rows_on_side(order: Rows, placed: Sides, side: int) -> Rows:
    """The child's `order`, flattened. It needs no sorting."""
    size = 0
    for row in order[0]:
        size += placed[row] == side
    # Every row is written and only some are kept, which spares a branch that cannot be predicted.
    child, filled = np.empty(len(order) * size + 1, np.uint32), 0
    for row in order.ravel():
        child[filled] = row
        filled += placed[row] == side
    return child[:-1]
