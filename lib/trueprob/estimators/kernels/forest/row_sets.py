"""A block of new rows, indexed so that the set of rows that a split sends right can be looked up.

A set of rows is one bit a row, in sixteen 64-bit lanes.
"""

from itertools import cycle
from math import ceil
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from trueprob.estimators.kernels.forest.lanes import LANES, as_bits, filled, load, positions, store, where
from trueprob.estimators.kernels.forest.layout import MASK_LEVELS, TreeBatch
from trueprob.estimators.kernels.forest.pointers import advance, as_pointers, count_bits, lowest_bit, signed
from trueprob.estimators.kernels.forest.rules import COLUMN
from trueprob.estimators.kernels.jit import inlined, kernel

BLOCK_ROWS = 64 * LANES

_MOST_CELLS = 2**19  # a cell's set takes 128 bytes, so a very wide table gets shorter blocks
_SORTING_COLUMNS = 4

# A factor has a ready-made set for every subset of each run of six levels.
_RUN = 6
_SUBSETS = 2**_RUN

# A number's search tree has three tiers: every 256th sorted value, every 16th, and all.
_TIER_STARTS = (0, LANES, 6 * LANES)
_PIVOTS = _TIER_STARTS[-1] + BLOCK_ROWS + LANES


class Block(NamedTuple):
    """Up to `BLOCK_ROWS` rows."""

    row_count: int
    column_count: int
    column_words: int  # the length of one column's sets
    level_counts: NDArray[np.int64]
    values: NDArray[np.float64]  # [column, row]
    order: NDArray[np.int64]  # [column, rank]
    pivots: NDArray[np.float64]  # [column, place in the search tree]
    sets: NDArray[np.int64]  # [column, set, lane]


def rows_by_block(values: NDArray[np.float64], batch: TreeBatch) -> list[NDArray[np.intp]]:
    """The rows to index together. Rows that are alike in the columns that these trees use most reach fewer splits."""
    length = max(1, min(BLOCK_ROWS, _MOST_CELLS // values.shape[1]))
    blocks = [np.arange(len(values))]
    if len(values) > length:
        uses = np.bincount(batch.links[:, COLUMN].clip(min=0))
        columns = cycle(np.argsort(-uses)[:_SORTING_COLUMNS])
        while len(blocks[0]) > length:
            column = values[:, next(columns)]
            blocks = [half for rows in blocks for half in _halves(rows, column, length) if len(half)]
    return blocks


def _halves(rows: NDArray[np.intp], column: NDArray[np.float64], length: int) -> list[NDArray[np.intp]]:
    """The lower half is never the smaller, and fills whole blocks."""
    return np.split(rows[column[rows].argsort()], [ceil(len(rows) / (2 * length)) * length])


def first_rows(count: int) -> NDArray[np.int64]:
    """The set of the first so many rows of a block."""
    return np.packbits(np.arange(BLOCK_ROWS) < count, bitorder="little").view("<i8")


def make_block(values: NDArray[np.float64], level_counts: NDArray[np.int64]) -> Block:
    """Index these rows."""
    row_count, column_count = values.shape
    by_column = np.array(values.T, dtype=np.float64, order="C")
    order = by_column.argsort(axis=1)
    ascending = np.take_along_axis(by_column, order, axis=1)
    pivots = np.full((column_count, _PIVOTS), np.inf)
    for start, stride in zip(_TIER_STARTS, (LANES**2, LANES, 1), strict=True):
        pivots[:, start : start + row_count // stride] = ascending[:, stride - 1 :: stride]
    level_sets = (min(level_counts.max(), MASK_LEVELS) // _RUN + 1) * _SUBSETS
    sets = np.empty((column_count, max(row_count + 1, level_sets), LANES), np.int64)
    block = Block(row_count, column_count, sets[0].size, level_counts, by_column, order, pivots, sets)
    _fill_sets(block)
    return block


@kernel
def _fill_sets(arrays: Block) -> None:
    block = as_pointers(arrays)
    for column in range(block.column_count):
        sets, level_count = advance(block.sets, column * block.column_words), block.level_counts[column]
        if level_count == 0:
            _fill_by_rank(sets, advance(block.order, column * block.row_count), block.row_count)
        elif level_count <= MASK_LEVELS:
            _fill_by_level(
                sets, advance(block.values, column * block.row_count), block.row_count, level_count
            )


@inlined
def _fill_by_rank(sets: Any, order: Any, row_count: int) -> None:
    """Set k holds all rows but the k lowest."""
    store(sets, row_count * LANES, 0)
    for rank in range(row_count - 1, -1, -1):
        store(sets, rank * LANES, load(sets, (rank + 1) * LANES))
        _add_row(sets, rank, order[rank])


@inlined
def _fill_by_level(sets: Any, levels: Any, row_count: int, level_count: int) -> None:
    count = (level_count // _RUN + 1) * _SUBSETS
    for index in range(count):
        store(sets, index * LANES, 0)
    for row in range(row_count):
        # The mask treats the level after the last as absent, which suits an undeclared one.
        level = signed(levels[row]) if levels[row] >= 0 else level_count
        _add_row(sets, level // _RUN * _SUBSETS + (1 << level % _RUN), row)
    for index in range(count):
        subset = index % _SUBSETS
        first = subset & -subset
        store(
            sets,
            index * LANES,
            load(sets, (index - first) * LANES) | load(sets, (index - subset + first) * LANES),
        )


@inlined
def _add_row(sets: Any, index: int, row: int) -> None:
    sets[index * LANES + (row >> 6)] |= 1 << (row & 63)


@inlined
def going_right(block: Any, batch: Any, column: int, rule: int, members: Any) -> Any:
    """The members of the set at this pointer that a split sends right."""
    sets, level_count = advance(block.sets, column * block.column_words), block.level_counts[column]
    if level_count == 0:
        pivots, threshold = advance(block.pivots, column * _PIVOTS), signed(rule).view(np.float64)
        rank = _descend(
            pivots, 2, _descend(pivots, 1, _descend(pivots, 0, 0, threshold), threshold), threshold
        )
        return load(members, 0) & load(sets, rank * LANES)
    if level_count > MASK_LEVELS:
        levels = advance(block.values, column * block.row_count)
        unlisted = _unlisted(levels, batch.level_lists, max(rule, ~rule), members)
        return load(members, 0) - unlisted if rule < 0 else unlisted
    right = filled(sets, 0)
    for first in range(0, level_count + 1, _RUN):
        right = right | load(sets, ((rule >> first) & (_SUBSETS - 1)) * LANES)
        sets = advance(sets, _SUBSETS * LANES)
    return load(members, 0) & right


@inlined
def _descend(pivots: Any, tier: int, group: int, threshold: float) -> int:
    """How many pivots of this tier do not exceed the threshold, given as much for the tier above."""
    return group * LANES + count_bits(as_bits(load(pivots, _TIER_STARTS[tier] + group * LANES) <= threshold))


@inlined
def _unlisted(levels: Any, level_lists: Any, start: int, members: Any) -> Any:
    right, lanes = filled(members, 0), positions(members)
    for lane in range(LANES):
        word = members[lane]
        while word:
            if not _is_listed(level_lists, start, signed(levels[lane * 64 + lowest_bit(word)])):
                right = where(lanes == lane, right | (word & -word), right)
            word &= word - 1
    return right


@inlined
def _is_listed(level_lists: Any, start: int, level: int) -> bool:
    low, high = start + 1, start + level_lists[start]
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if level_lists[middle] < level else (low, middle)
    return level_lists[low] == level
