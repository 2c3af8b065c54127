"""What a finished tree stores: the rule of a split and the value of a leaf."""

from typing import Any

import numpy as np

from .chance import TIED_VOTE, draw_below
from .gini import ALL_SUBSETS_LEVELS
from .pointers import half_width, inlined

SPLITS, LISTED = range(2)  # the entries of `Grove.used`
LINK_FIELDS, COLUMN = 3, 2


@inlined
def draws_and_events(work: Any, tally: int) -> tuple[int, int]:
    """Unpack a tally."""
    half = half_width(work.tallies)
    return tally & ((1 << half) - 1), tally >> half


@inlined
def may_split(table: Any, work: Any, size: int, tally: int) -> bool:
    """Whether a node below the root is impure and has more than `nodesize` distinct rows."""
    draws, events = draws_and_events(work, tally)
    return (size > table.nodesize) & (events > 0) & (events < draws)


@inlined
def vote(draws: int, events: int, key: int) -> bool:
    """The leaf rule: the majority of the draws. As in randomForest, the event wins one tie in three."""
    return 2 * events + (draw_below(3, key, TIED_VOTE) == 0) > draws


@inlined
def leaf_link(work: Any, tally: int, key: int) -> Any:
    """A leaf's value as a negative link: the inverted bits of a single-precision number."""
    draws, events = draws_and_events(work, tally)
    return ~np.float32(vote(draws, events, key)).view(np.int32)


@inlined
def leaf_value(link: int) -> Any:
    """The reverse of `leaf_link`."""
    return np.int32(~link).view(np.float32)


@inlined
def sortable(value: float) -> Any:
    """An integer that orders as the number does, so that thresholds and masks can share an array."""
    bits = np.float64(value + 0.0).view(np.int64)  # adding zero turns -0.0 into 0.0
    return bits ^ ((bits >> 63) & 0x7FFFFFFFFFFFFFFF)


@inlined
def threshold_rule(table: Any, column: int, low_row: int, high_row: int) -> Any:
    """The midpoint of two rows' values; larger values go right."""
    low = table.values[column * table.row_count + low_row]
    high = table.values[column * table.row_count + high_row]
    middle = low / 2 + high / 2
    return sortable(middle if low <= middle < high else low)


@inlined
def mask_rule(left_levels: int, right_levels: int, level_count: int) -> int:
    """The mask of the levels that go right, which is the side richer in events.

    Absent levels follow the last level present if the factor has few levels, and otherwise go right.
    """
    absent_go_right = (level_count > ALL_SUBSETS_LEVELS) | (right_levels > left_levels)
    return ~left_levels if absent_go_right else right_levels


@inlined
def add_split(grove: Any, link: int, column: int, rule: int) -> Any:
    """Store a split and point `link` at it. Returns the place of its left link; the right one follows."""
    split = grove.used[SPLITS]
    grove.used[SPLITS] = split + 1
    grove.links[link] = split
    grove.links[split * LINK_FIELDS + COLUMN] = column
    grove.rules[split] = rule
    return split * LINK_FIELDS
