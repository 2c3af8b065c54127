"""Sending a block of rows down the trees, as one set of rows a node."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from trueprob.estimators.kernels.forest.lanes import LANES, as_bits, as_mask, filled, load, store, where
from trueprob.estimators.kernels.forest.layout import TreeBatch
from trueprob.estimators.kernels.forest.pointers import advance, as_pointers, prefetch, signed
from trueprob.estimators.kernels.forest.row_sets import (
    BLOCK_ROWS,
    Block,
    first_rows,
    going_right,
    make_block,
    rows_by_block,
)
from trueprob.estimators.kernels.forest.rules import COLUMN, LINK_FIELDS, is_event_leaf
from trueprob.estimators.kernels.jit import inlined, kernel

WIDEST = BLOCK_ROWS + 1  # the sets at one depth share no row, and one more is written before it is tested


class _Walk(NamedTuple):
    """The splits that some row reaches at this depth and the next, and the votes so far."""

    splits: NDArray[np.int64]
    sets: NDArray[np.int64]
    everyone: NDArray[np.int64]
    votes: NDArray[np.int32]


def count_votes(
    batches: list[TreeBatch], values: NDArray[np.float64], level_counts: NDArray[np.int64]
) -> Any:
    """For each row, the number of trees that vote for the event."""
    votes = np.empty(len(values))
    splits, sets = np.empty(2 * WIDEST, np.int64), np.empty((2 * WIDEST, LANES), np.int64)
    for rows in rows_by_block(values, batches[0]):
        block = make_block(values[rows], level_counts)
        walk = _Walk(splits, sets, first_rows(len(rows)), np.zeros(BLOCK_ROWS, np.int32))
        for batch in batches:
            _add_votes(batch, block, walk)
        votes[rows] = walk.votes[: block.row_count]
    return votes


@kernel
def _add_votes(batch: TreeBatch, block: Block, arrays: _Walk) -> None:
    walk = as_pointers(arrays)
    for root in batch.roots:
        store(walk.sets, 0, _voters(as_pointers(batch), as_pointers(block), walk, root))
        for start in range(0, BLOCK_ROWS, LANES):
            votes = load(walk.votes, start)
            store(walk.votes, start, where(as_mask(walk.sets[start >> 6] >> (start & 63)), votes + 1, votes))


@inlined
def _voters(batch: Any, block: Any, walk: Any, root: int) -> Any:
    """The rows for which this tree votes for the event. Depth by depth, no split waits for the last."""
    walk.splits[0] = root
    store(walk.sets, 0, load(walk.everyone, 0))
    voters, start, stop = filled(walk.sets, 0), 0, 1
    while start < stop:
        next_start = next_stop = WIDEST - start
        for place in range(start, stop):
            split, members = walk.splits[place], advance(walk.sets, place * LANES)
            links = advance(batch.links, split * LINK_FIELDS)
            right = going_right(block, batch, links[COLUMN], batch.rules[split], members)
            voters, next_stop = _arrive(batch, walk, links[0], load(members, 0) - right, voters, next_stop)
            voters, next_stop = _arrive(batch, walk, links[1], right, voters, next_stop)
        start, stop = next_start, next_stop
    return voters


@inlined
def _arrive(batch: Any, walk: Any, link: int, members: Any, voters: Any, place: int) -> tuple[Any, int]:
    """Queue a split that has rows, or take a leaf's vote, without a branch."""
    walk.splits[place] = link
    prefetch(advance(batch.links, link * LINK_FIELDS))
    prefetch(advance(batch.rules, link))
    store(walk.sets, place * LANES, members)
    return voters | (members & -signed(is_event_leaf(link))), place + (
        (link >= 0) & (as_bits(members > 0) != 0)
    )
