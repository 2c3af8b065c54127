"""Subtrees of at most sixteen rows, where most of a forest's nodes lie.

Each row gets a lane and a node is a mask of lanes, so nothing is counted, sorted or moved. The splits are the
very ones that `search` and `partition` would give.
"""

from typing import Any

from trueprob.estimators.kernels.forest.gini import keep_better, no_cut, share_keys, was_found, winner
from trueprob.estimators.kernels.forest.lanes import (
    LANES,
    as_bits,
    as_mask,
    filled,
    gather,
    load,
    smallest,
    store,
    where,
)
from trueprob.estimators.kernels.forest.layout import PENDING_FIELDS
from trueprob.estimators.kernels.forest.pointers import advance, count_bits, lowest_bit, signed
from trueprob.estimators.kernels.forest.random_draws import LEFT_CHILD, derive, draw_columns
from trueprob.estimators.kernels.forest.rules import add_split, between_rows, leaf_link, mask_rule, may_split
from trueprob.estimators.kernels.forest.tallies import Bag, column_codes
from trueprob.estimators.kernels.jit import inlined


@inlined
def grow_small_subtree(table: Any, work: Any, batch: Any, bag: Bag, total: int, key: int, link: int) -> None:
    """Grow the whole subtree of a node that may be split."""
    _fill_lanes(table, work, bag)
    _put(work, 0, (1 << bag.size) - 1, total, key, link)
    height = 1
    while height:
        height -= 1
        node = advance(work.lane_pending, height * PENDING_FIELDS)
        members, total, key, link = node[0], node[1], node[2], node[3]
        draw_columns(table, work, key)
        best = _search(table, work, bag, members, total)
        if not was_found(best):
            continue
        turn, cut, left_total = winner(best)
        left, rule = _split(table, work, work.drawn[turn], cut, bag, members)
        links = add_split(batch, link, work.drawn[turn], rule)
        for side in range(2):
            child, tally = (members ^ left, total - left_total) if side else (left, left_total)
            child_key = derive(key, LEFT_CHILD + side)
            batch.links[links + side] = leaf_link(table, work, tally, child_key)
            _put(work, height, child, tally, child_key, links + side)
            height += may_split(table, work, count_bits(child), tally)


@inlined
def _fill_lanes(table: Any, work: Any, bag: Bag) -> None:
    for column in range(table.column_count):
        store(work.lane_codes, column * LANES, gather(column_codes(work, column), bag.rows))


@inlined
def _put(work: Any, height: int, members: int, total: int, key: int, link: int) -> None:
    node = advance(work.lane_pending, height * PENDING_FIELDS)
    node[0], node[1], node[2], node[3] = members, total, key, link


@inlined
def _search(table: Any, work: Any, bag: Bag, members: int, total: int) -> Any:
    best = no_cut(work.tallies)
    for turn in range(table.mtry):
        column = work.drawn[turn]
        keys = codes = advance(work.lane_codes, column * LANES)
        if table.level_counts[column]:
            keys = advance(work.lane_keys, column * LANES)
            level_tallies = _sum_equal(bag, codes, members)
            store(keys, 0, share_keys(table, level_tallies, load(codes, 0), table.level_counts[column]))
        best = keep_better(best, _sum_below(bag, keys, members), total, turn, load(codes, 0))
    return best


@inlined
def _sum_equal(bag: Bag, codes: Any, members: int) -> Any:
    """For each lane, the tally of the members with the same code."""
    own, sums = load(codes, 0), filled(codes, 0)
    while members:
        lane = lowest_bit(members)
        sums = where(own == codes[lane], sums + bag.tallies[lane], sums)
        members &= members - 1
    return sums


@inlined
def _sum_below(bag: Bag, keys: Any, members: int) -> Any:
    """For each lane, the tally of the members whose keys are no higher."""
    own, sums = load(keys, 0), filled(keys, 0)
    while members:
        lane = lowest_bit(members)
        sums = where(own >= keys[lane], sums + bag.tallies[lane], sums)
        members &= members - 1
    return sums


@inlined
def _split(table: Any, work: Any, column: int, cut: int, bag: Bag, members: int) -> tuple[int, int]:
    """The members that go left, and the rule."""
    codes = load(work.lane_codes, column * LANES)
    cut_lane = lowest_bit(as_bits(codes == cut) & members)
    if table.level_counts[column]:
        keys = advance(work.lane_keys, column * LANES)
        left = members & ~as_bits(load(keys, 0) > keys[cut_lane])
        left_levels, right_levels = _levels(work, column, left), _levels(work, column, members ^ left)
        return left, mask_rule(table, column, left_levels, right_levels, keys, LANES, cut_lane)
    right = members & as_bits(codes > cut)
    next_lane = lowest_bit(as_bits(codes == smallest(where(as_mask(right), codes, -1))) & members)
    return members ^ right, between_rows(work, bag.rows[cut_lane], bag.rows[next_lane])


@inlined
def _levels(work: Any, column: int, members: int) -> int:
    levels = 0
    while members:
        levels |= 1 << signed(work.lane_codes[column * LANES + lowest_bit(members)])
        members &= members - 1
    return levels
