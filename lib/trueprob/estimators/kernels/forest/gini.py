"""Scoring sixteen cuts at a time by their fall in Gini impurity.

For a 0/1 outcome that is twice the fall in the sum of squares, so regression needs no score of its own.

Each lane remembers the best cut that it has seen in the node: its gain, its left tally and its tag. A tag
packs the column's turn in the draw above the last code on the left, so the lowest tag is the first cut.
"""

from typing import Any

from trueprob.estimators.kernels.forest.lanes import as_bits, as_floats, filled, float_bits, smallest, where
from trueprob.estimators.kernels.forest.pointers import half_width
from trueprob.estimators.kernels.jit import inlined

ALL_SUBSETS_LEVELS = 10
"""randomForest tries all subsets of so many declared levels; with more, or in regression, it parts
only unequal shares."""

ABSENT = 0x7FFFFFFF
"""The key of a level without rows in the node. It sorts after all others."""


@inlined
def _draws_and_events(tallies: Any) -> tuple[Any, Any]:
    half = half_width(tallies)
    return as_floats(tallies & ((1 << half) - 1)), as_floats(tallies >> half)


@inlined
def no_cut(like: Any) -> tuple[Any, Any, Any]:
    """The state before any cut is seen. A gain of zero beats it."""
    zeros = filled(like, 0)
    return as_floats(zeros) - 1, zeros, zeros


@inlined
def keep_better(best: Any, left: Any, total: int, turn: int, codes: Any) -> tuple[Any, Any, Any]:
    """Score the cuts that put the tallies `left` on the left.

    The gain is the fall in impurity times a constant of the node. With an empty side it is 0/0, which beats
    nothing, and a code that no row has only repeats the cut before it under a later tag.
    """
    all_draws, all_events = _draws_and_events(filled(left, total))
    draws, events = _draws_and_events(left)
    excess = events * all_draws - draws * all_events
    gain = excess * excess / (draws * (all_draws - draws))
    better = gain > best[0]
    tags = codes | (turn << half_width(codes))
    return where(better, gain, best[0]), where(better, left, best[1]), where(better, tags, best[2])


@inlined
def was_found(best: Any) -> bool:
    """Whether any drawn column can split the node."""
    return as_bits(best[0] >= 0) != 0


@inlined
def winner(best: Any) -> tuple[int, int, int]:
    """The turn, code and left tally of the first cut with the highest gain."""
    gains, lefts, tags = best
    shortfalls = where(gains >= 0, filled(tags, ABSENT) - float_bits(gains, tags), -1)
    highest = shortfalls == smallest(shortfalls)
    tag = smallest(where(highest, tags, -1))
    left = smallest(where(highest & (tags == tag), lefts, -1))
    half = half_width(tags)
    return tag >> half, tag & ((1 << half) - 1), left


@inlined
def share_keys(table: Any, tallies: Any, codes: Any, level_count: int) -> Any:
    """Keys that order levels by share of events. With two classes the best subset is a cut in that order.

    Where all subsets count, the level breaks ties, so that equal shares can still be parted for no gain.
    """
    draws, events = _draws_and_events(tallies)
    keys = float_bits(events / draws, tallies)
    tie_bits = 15 * ((level_count <= ALL_SUBSETS_LEVELS) & (not table.regression))
    return where(tallies > 0, (keys & ~tie_bits) | (codes & tie_bits), ABSENT)
