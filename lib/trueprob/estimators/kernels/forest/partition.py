"""Carrying out the chosen split: its rule, and the rows on each side.

The left side fills the target from its start and the right side from its end, sixteen rows at a time.
AVX-512 has instructions for that, and other processors go by a table of permutations.
"""

from typing import Any

from trueprob.estimators.kernels.forest.gini import ABSENT
from trueprob.estimators.kernels.forest.lanes import (
    HAS_AVX512,
    LANES,
    as_bits,
    as_mask,
    filled,
    gather,
    load,
    smallest,
    store_chosen,
    store_parted,
    where,
)
from trueprob.estimators.kernels.forest.layout import MASK_LEVELS
from trueprob.estimators.kernels.forest.pointers import advance, count_bits, half_width
from trueprob.estimators.kernels.forest.rules import LISTED, between_rows, falls_left, mask_rule
from trueprob.estimators.kernels.forest.tallies import Bag, column_codes
from trueprob.estimators.kernels.jit import inlined, part


@inlined
def _move_exactly(bag: Bag, start: int, goes_left: int, target: Bag, left_size: int) -> int:
    """Move the rows from `start` on, given a bit for each. Returns the size of the left side so far."""
    inside = _inside(bag, start)
    left, right = goes_left & inside, ~goes_left & inside
    right_start = bag.size - (start - left_size) - count_bits(right)
    rows, tallies = load(bag.rows, start), load(bag.tallies, start)
    store_chosen(target.rows, left_size, rows, as_mask(left))
    store_chosen(target.tallies, left_size, tallies, as_mask(left))
    store_chosen(target.rows, right_start, rows, as_mask(right))
    store_chosen(target.tallies, right_start, tallies, as_mask(right))
    return left_size + count_bits(left)


@inlined
def _move_with_room(bag: Bag, start: int, goes_left: int, target: Bag, left_size: int) -> int:
    """The same by `store_parted`, until the sides are about to meet; then row by row."""
    waiting = bag.size - start
    if waiting >= LANES + 8:
        store_parted(target.rows, left_size, left_size + waiting, load(bag.rows, start), goes_left)
        store_parted(target.tallies, left_size, left_size + waiting, load(bag.tallies, start), goes_left)
        return left_size + count_bits(goes_left)
    for position in range(start, start + min(waiting, LANES)):
        place = left_size + (bag.size - 1 - position) * (~goes_left & 1)
        target.rows[place], target.tallies[place] = bag.rows[position], bag.tallies[position]
        left_size += goes_left & 1
        goes_left >>= 1
    return left_size


_move = _move_exactly if HAS_AVX512 else _move_with_room


@inlined
def _inside(bag: Bag, start: int) -> int:
    return (1 << min(bag.size - start, LANES)) - 1


@inlined
def _split_by_value(work: Any, codes: Any, cut: int, bag: Bag, target: Bag) -> tuple[int, int]:
    """Send codes up to `cut` left. Returns the size of the left side and the rule."""
    half = half_width(bag.rows)
    lowest, highest, left_size = filled(bag.rows, -1), filled(bag.rows, 0), 0
    for start in range(0, bag.size, LANES):
        own = gather(codes, advance(bag.rows, start))
        left_size = _move(bag, start, as_bits(own <= cut), target, left_size)
        # Codes on the left wrap round, so the two rows next to the cut have the extreme marks.
        marks, inside = ((own - (cut + 1)) << half) | load(bag.rows, start), as_mask(_inside(bag, start))
        lowest = where(inside, where(lowest > marks, marks, lowest), lowest)
        highest = where(inside, where(marks > highest, marks, highest), highest)
    row_bits = (1 << half) - 1
    return left_size, between_rows(work, ~smallest(highest ^ -1) & row_bits, smallest(lowest) & row_bits)


@inlined
def _split_by_mask(
    table: Any, column: int, codes: Any, keys: Any, span: int, cut: int, bag: Bag, target: Bag
) -> tuple[int, int]:
    """Send left the levels whose keys do not exceed that of level `cut`. Returns as `_split_by_value`."""
    left_levels = present = left_size = 0
    for start in range(0, span, LANES):
        left_levels |= as_bits(load(keys, start) <= keys[cut]) << start
        present |= as_bits(load(keys, start) <= ABSENT - 1) << start
    for start in range(0, bag.size, LANES):
        own = gather(codes, advance(bag.rows, start))
        half_masks = where(own > 31, filled(own, left_levels >> 32), left_levels)
        left_size = _move(bag, start, as_bits((half_masks >> (own & 31)) & 1 > 0), target, left_size)
    return left_size, mask_rule(table, column, left_levels, present ^ left_levels, keys, span, cut)


@part
def _split_by_list(
    table: Any,
    column: int,
    codes: Any,
    keys: Any,
    span: int,
    cut: int,
    bag: Bag,
    target: Bag,
    work: Any,
    batch: Any,
) -> tuple[int, int]:
    """As `_split_by_mask`, for a factor with too many levels for a mask. It may have been renumbered.

    The side that absent levels do not take is listed.
    """
    levels, left_size = advance(table.codes, column * table.row_count), 0
    for start in range(0, bag.size, LANES):
        goes_left = 0
        for lane in range(min(bag.size - start, LANES)):
            row = bag.rows[start + lane]
            goes_left |= (keys[codes[row]] <= keys[cut]) << lane
            work.below[codes[row]] = levels[work.originals[row]]
        left_size = _move(bag, start, goes_left, target, left_size)
    rule, count = batch.used[LISTED], 0
    list_right = table.regression and falls_left(table.event_share, keys, span, cut)
    for code in range(span):
        if keys[code] < ABSENT and (keys[code] > keys[cut]) == list_right:
            count += 1
            batch.level_lists[rule + count] = work.below[code]
    batch.level_lists[rule] = count
    batch.used[LISTED] = rule + count + 1
    return left_size, ~rule if list_right else rule


@inlined
def partition(
    table: Any, work: Any, batch: Any, column: int, span: int, cut: int, bag: Bag, target: Bag
) -> tuple[int, int]:
    """Move the rows to their sides of the cut. Returns the size of the left side and the rule."""
    codes, level_count = column_codes(work, column), table.level_counts[column]
    if level_count == 0:
        return _split_by_value(work, codes, cut, bag, target)
    keys = advance(work.level_keys, table.first_keys[column])
    if level_count <= MASK_LEVELS:
        return _split_by_mask(table, column, codes, keys, span, cut, bag, target)
    return _split_by_list(table, column, codes, keys, span, cut, bag, target, work, batch)
