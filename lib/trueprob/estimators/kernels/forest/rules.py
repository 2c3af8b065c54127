"""What a finished tree stores: the rule of a split and the vote of a leaf."""

from typing import Any

import numpy as np

from .chance import TIED_VOTE, draw_below
from .compiling import inlined
from .gini import ALL_SUBSETS_LEVELS
from .pointers import advance, signed
from .tallies import draws_and_events

SPLITS, LISTED = range(2)  # the entries of `Grove.used`
LINK_FIELDS, COLUMN = 3, 2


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
def leaf_link(work: Any, tally: int, key: int) -> int:
    """A leaf as a negative link, which holds its vote."""
    draws, events = draws_and_events(work, tally)
    return -1 - vote(draws, events, key)


@inlined
def is_event_leaf(link: int) -> bool:
    """Whether a link is a leaf that votes for the event."""
    return link == -2


@inlined
def between_rows(work: Any, low_row: int, high_row: int) -> int:
    """A number's rule until `set_thresholds` runs: the two rows next to the cut."""
    return (signed(work.originals[low_row]) << 32) | signed(work.originals[high_row])


@inlined
def set_thresholds(table: Any, grove: Any, first_split: int) -> None:
    """Make each number's rule the bits of its midpoint; larger values go right.

    The values are seldom in the processor's cache, and in a pass of its own no read waits for another.
    """
    for split in range(first_split, grove.used[SPLITS]):
        column, rule = grove.links[split * LINK_FIELDS + COLUMN], grove.rules[split]
        is_number = -signed(table.level_counts[column] == 0)  # all bits or none, to do without a branch
        values, rows = advance(table.values, column * table.row_count), rule & is_number
        low, high = values[rows >> 32], values[rows & 0xFFFFFFFF]
        middle = low / 2 + high / 2
        threshold = np.float64(middle if middle < high else low).view(np.int64)
        grove.rules[split] = (threshold & is_number) | (rule & ~is_number)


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
