"""Finding the leaf that each row reaches in each tree, for all that a count of votes cannot answer.

A leaf is known by its *place*: the position of its link in the batch's flattened links.
"""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from trueprob.estimators.kernels.forest.lanes import LANES, as_bits, load, store
from trueprob.estimators.kernels.forest.layout import TreeBatch
from trueprob.estimators.kernels.forest.pointers import advance, as_pointers, lowest_bit, prefetch
from trueprob.estimators.kernels.forest.prediction import WIDEST
from trueprob.estimators.kernels.forest.random_draws import draw_below
from trueprob.estimators.kernels.forest.row_sets import (
    BLOCK_ROWS,
    Block,
    first_rows,
    going_right,
    make_block,
    rows_by_block,
)
from trueprob.estimators.kernels.forest.rules import COLUMN, LINK_FIELDS, NO_COLUMN
from trueprob.estimators.kernels.jit import inlined, kernel

IN_BAG = -1
"""The place of a row that was kept from a tree because the tree had drawn it."""

OutOfBag = bool | Callable[[int], NDArray[np.bool_]]
"""Whether a tree is asked only about the rows that it did not draw; or a mask of these, given its bag's key."""

_TREES_AT_ONCE = 64  # so that their places stay in the processor's cache


class _Walk(NamedTuple):
    """The splits that some row reaches at this depth and the next, and the leaves reached so far."""

    splits: NDArray[np.int64]
    sets: NDArray[np.int64]
    leaves: NDArray[np.int64]
    leaf_sets: NDArray[np.int64]


def find_leaves(
    batches: list[TreeBatch],
    values: NDArray[np.float64],
    level_counts: NDArray[np.int64],
    *,
    out_of_bag: OutOfBag,
) -> Iterator[tuple[int, NDArray[np.intp], NDArray[np.int64]]]:
    """Piece by piece: a batch's number, some rows, and their places in some of its trees as [tree, row].

    With `out_of_bag`, `values` must be the training rows.
    """
    blocks = rows_by_block(values, batches[0])
    starts = [_starting_sets(batch, blocks, out_of_bag) for batch in batches]
    shapes = 2 * WIDEST, (2 * WIDEST, LANES), WIDEST, (WIDEST, LANES)
    walk = _Walk(*(np.empty(shape, np.int64) for shape in shapes))
    for block_number, rows in enumerate(blocks):
        block = make_block(values[rows], level_counts)
        for number, batch in enumerate(batches):
            for first in range(0, len(batch.roots), _TREES_AT_ONCE):
                sets = starts[number][first : first + _TREES_AT_ONCE, block_number].copy()
                places = np.full((len(sets), len(rows)), IN_BAG, np.int64)
                _place_rows(batch, block, walk, first, sets, places)
                yield number, rows, places


def sum_scores(
    batches: list[TreeBatch],
    values: NDArray[np.float64],
    level_counts: NDArray[np.int64],
    *,
    out_of_bag: OutOfBag = False,
) -> NDArray[np.int64]:
    """For each row, the sum of its leaves' scores and, below that, the number of trees that took part."""
    sums = np.zeros((2, len(values)), np.int64)
    for number, rows, places in find_leaves(batches, values, level_counts, out_of_bag=out_of_bag):
        asked = places != IN_BAG
        sums[0, rows] += ((-1 - batches[number].links.take(places)) * asked).sum(axis=0, dtype=np.int64)
        sums[1, rows] += asked.sum(axis=0)
    return sums


def _starting_sets(
    batch: TreeBatch, blocks: list[NDArray[np.intp]], out_of_bag: OutOfBag
) -> NDArray[np.int64]:
    """The set of rows to send down each tree, as [tree, block, lane]."""
    everyone = np.array([first_rows(len(rows)) for rows in blocks])
    sets = np.broadcast_to(everyone, (len(batch.roots), *everyone.shape))
    if callable(out_of_bag):
        sets, asked = sets.copy(), np.zeros((len(blocks), BLOCK_ROWS), dtype=bool)
        for tree, mask in enumerate(map(out_of_bag, batch.bag_keys)):
            for number, rows in enumerate(blocks):
                asked[number, : len(rows)] = mask[rows]
            sets[tree] = np.packbits(asked, axis=1, bitorder="little").view("<i8")
    elif out_of_bag:
        sets, bits = sets.copy(), np.empty(sum(map(len, blocks)), np.int64)
        for number, rows in enumerate(blocks):
            bits[rows] = number * BLOCK_ROWS + np.arange(len(rows))
        _remove_drawn(batch.bag_keys, bits, sets.reshape(len(sets), -1))
    return sets


@kernel
def _remove_drawn(bag_keys: NDArray[np.int64], bits: NDArray[np.int64], sets: NDArray[np.int64]) -> None:
    """Repeat the draws of `draw_bootstrap`, and clear each drawn row's bit."""
    for tree in range(len(bag_keys)):
        for turn in range(len(bits)):
            bit = bits[draw_below(len(bits), bag_keys[tree], turn)]
            sets[tree, bit >> 6] &= ~(1 << (bit & 63))


@kernel
def _place_rows(
    batch: TreeBatch,
    block: Block,
    arrays: _Walk,
    first: int,
    sets: NDArray[np.int64],
    places: NDArray[np.int64],
) -> None:
    walk = as_pointers(arrays)
    for tree in range(len(sets)):
        walk.splits[0] = batch.roots[first + tree]
        for lane in range(LANES):
            walk.sets[lane] = sets[tree, lane]
        for leaf in range(_reach_leaves(as_pointers(batch), as_pointers(block), walk)):
            lanes = as_bits(load(walk.leaf_sets, leaf * LANES) > 0)
            while lanes:
                lane = lowest_bit(lanes)
                word = walk.leaf_sets[leaf * LANES + lane]
                while word:
                    places[tree, lane * 64 + lowest_bit(word)] = walk.leaves[leaf]
                    word &= word - 1
                lanes &= lanes - 1


@inlined
def _reach_leaves(batch: Any, block: Any, walk: Any) -> int:
    """Go down from the walk's first split as `prediction` does. Returns the number of leaves with rows."""
    place = walk.splits[0] * LINK_FIELDS
    if batch.links[place + COLUMN] == NO_COLUMN:
        return _queue(batch, walk, place, load(walk.sets, 0), 0, 0)[1]
    start, stop, leaf_count = 0, 1, 0
    while start < stop:
        next_start = next_stop = WIDEST - start
        for position in range(start, stop):
            split, members = walk.splits[position], advance(walk.sets, position * LANES)
            place = split * LINK_FIELDS
            right = going_right(block, batch, batch.links[place + COLUMN], batch.rules[split], members)
            ends = _queue(batch, walk, place, load(members, 0) - right, next_stop, leaf_count)
            next_stop, leaf_count = _queue(batch, walk, place + 1, right, ends[0], ends[1])
        start, stop = next_start, next_stop
    return leaf_count


@inlined
def _queue(batch: Any, walk: Any, place: int, members: Any, splits: int, leaves: int) -> tuple[int, int]:
    """Write a child at the ends of both queues and lengthen the right one, to do without a branch."""
    link, has_rows = batch.links[place], as_bits(members > 0) != 0
    prefetch(advance(batch.links, link * LINK_FIELDS))
    prefetch(advance(batch.rules, link))
    walk.splits[splits], walk.leaves[leaves] = link, place
    store(walk.sets, splits * LANES, members)
    store(walk.leaf_sets, leaves * LANES, members)
    return splits + (has_rows & (link >= 0)), leaves + (has_rows & (link < 0))
