"""Growing trees: the stack of nodes that wait to be split."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from trueprob.estimators.kernels.forest.compaction import copy_node, fits, shortened
from trueprob.estimators.kernels.forest.gini import was_found, winner
from trueprob.estimators.kernels.forest.histograms import count_tracked, subtract_tracked
from trueprob.estimators.kernels.forest.layout import PENDING_FIELDS, Table, TreeBatch, Work
from trueprob.estimators.kernels.forest.partition import partition
from trueprob.estimators.kernels.forest.pointers import advance, as_pointers
from trueprob.estimators.kernels.forest.random_draws import LEFT_CHILD, derive, draw_bootstrap, draw_columns
from trueprob.estimators.kernels.forest.rules import (
    COLUMN,
    LINK_FIELDS,
    LISTED,
    NO_COLUMN,
    SPLITS,
    add_bare_root,
    add_split,
    leaf_link,
    may_split,
    set_thresholds,
)
from trueprob.estimators.kernels.forest.search import search
from trueprob.estimators.kernels.forest.small_subtrees import grow_small_subtree
from trueprob.estimators.kernels.forest.tallies import bag_at, column_codes, draws_and_events
from trueprob.estimators.kernels.jit import inlined, kernel, part

_BAG, _ROOT = range(2)  # what a tree's key is asked for


@kernel
def grow_trees(
    table: Table, work: Work, compact: Work | None, batch: TreeBatch, seeds: NDArray[np.int64]
) -> int:
    """Grow a tree for each seed while the batch has room, and return how many were finished.

    Both classes must occur and some column must vary, since classification draws a bare root again,
    unless the bag is given.
    """
    capacity = len(batch.rules)
    table_, work_, batch_ = as_pointers(table), as_pointers(work), as_pointers(batch)
    for tree in range(len(seeds)):
        root = batch.roots[tree] = batch.used[SPLITS]
        attempt = 0
        while batch.used[SPLITS] == root:
            key = derive(seeds[tree], attempt)
            batch.bag_keys[tree] = derive(key, _BAG)
            if not _grow_tree(table_, work_, as_pointers(compact), batch_, capacity, key):
                return tree
            attempt += 1
        if batch.links[root, COLUMN] != NO_COLUMN:
            set_thresholds(table_, batch_, root)
    return len(seeds)


@inlined
def _grow_tree(table: Any, work: Any, compact: Any, batch: Any, capacity: int, key: int) -> bool:
    """False if the batch ran out of room."""
    size, total = draw_bootstrap(table, work, derive(key, _BAG))
    draws, events = draws_and_events(work, total)
    root, root_key = batch.used[SPLITS], derive(key, _ROOT)
    if root == capacity:
        return False
    _reset_columns(table, work)
    # The root has no parent, so its link goes to a place that its own left link then overwrites.
    _start(table, work, (0, size, total, root_key, root * LINK_FIELDS))
    if 0 < events < draws and not _grow_nodes(table, work, compact, batch, capacity):
        return False
    if (table.regression or not table.bootstrap) and batch.used[SPLITS] == root:
        add_bare_root(batch, leaf_link(table, work, total, root_key))
    return True


@inlined
def _grow_nodes(table: Any, work: Any, compact: Any, batch: Any, capacity: int) -> bool:
    """Grow the subtree of the stack's first node. False if the batch ran out of room."""
    height = 0
    while height >= 0:
        start, size, total, key, link = _get(work, height)
        if max(batch.used[SPLITS], batch.used[LISTED]) + size > capacity:
            return False
        if compact is not None and fits(work, compact, size, total):
            spans = advance(work.spans, height * table.column_count)
            copy_node(table, work, compact, spans, bag_at(work, start, size))
            _start(table, compact, (0, size, shortened(work, compact, total), key, link))
            if not _grow_nodes(table, compact, None, batch, capacity):
                return False
            height -= 1
        elif size <= table.small_size:
            grow_small_subtree(table, work, batch, bag_at(work, start, size), total, key, link)
            height -= 1
        else:
            height = _split_node(table, work, batch, height, start, size, total, key, link)
    return True


@part
def _reset_columns(table: Any, work: Any) -> None:
    for column in range(table.column_count):
        work.spans[column] = table.spans[column]
        if table.first_bins[column] < 0:
            codes, first_codes = (
                column_codes(work, column),
                advance(table.codes, column * table.row_count),
            )
            for row in range(table.row_count):
                codes[row] = first_codes[row]


@inlined
def _put(work: Any, height: int, fields: tuple[int, int, int, int, int]) -> None:
    """A node's fields are the start and size of its bag, its tally, its key and the place of its link."""
    node = advance(work.pending, height * PENDING_FIELDS)
    node[0], node[1], node[2], node[3], node[4] = fields


@inlined
def _get(work: Any, height: int) -> tuple[int, int, int, int, int]:
    node = advance(work.pending, height * PENDING_FIELDS)
    return node[0], node[1], node[2], node[3], node[4]


@inlined
def _start(table: Any, work: Any, fields: tuple[int, int, int, int, int]) -> None:
    _put(work, 0, fields)
    count_tracked(table, work, bag_at(work, 0, fields[1]), work.histograms)


@inlined
def _split_node(
    table: Any, work: Any, batch: Any, height: int, start: int, size: int, total: int, key: int, link: int
) -> int:
    """Replace the top node of the stack by those of its children that may be split. Returns the new top."""
    bag = bag_at(work, start, size)
    draw_columns(table, work, key)
    best = search(table, work, height, bag, total)
    if not was_found(best):
        return height - 1
    turn, cut, left_total = winner(best)
    column = work.drawn[turn]
    start += work.room if start < work.room else -work.room
    span = work.spans[height * table.column_count + column]
    left_size, rule = partition(table, work, batch, column, span, cut, bag, bag_at(work, start, size))
    links = add_split(batch, link, column, rule)
    left = (start, left_size, left_total, derive(key, LEFT_CHILD), links)
    right = (start + left_size, size - left_size, total - left_total, derive(key, LEFT_CHILD + 1), links + 1)
    # Every node is a leaf until it is split.
    batch.links[links] = leaf_link(table, work, left[2], left[3])
    batch.links[links + 1] = leaf_link(table, work, right[2], right[3])
    smaller, larger = (left, right) if 2 * left_size < size else (right, left)
    return _stack_children(table, work, height, smaller, larger)


@inlined
def _stack_children(table: Any, work: Any, height: int, smaller: Any, larger: Any) -> int:
    """The larger child takes over its parent's place and histograms, less what the smaller one counts."""
    keep_smaller = may_split(table, work, smaller[1], smaller[2])
    keep_larger = may_split(table, work, larger[1], larger[2])
    if not (keep_smaller or keep_larger):
        return height - 1
    top = height + keep_larger
    if larger[1] > table.small_size:
        histograms = advance(work.histograms, top * table.bin_count)
        count_tracked(table, work, bag_at(work, smaller[0], smaller[1]), histograms)
        if keep_larger:
            subtract_tracked(table, advance(work.histograms, height * table.bin_count), histograms)
            spans = advance(work.spans, height * table.column_count)
            for column in range(table.column_count):
                spans[table.column_count + column] = spans[column]
    _put(work, height, larger)
    _put(work, top, smaller)
    return top if keep_smaller else height
