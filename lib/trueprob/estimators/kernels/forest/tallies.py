"""A node's in-bag rows and their counts.

A *tally* holds bootstrap draws in its low half and the events among them in its high half, so that one
addition sums both.
"""

from typing import Any, NamedTuple

from trueprob.estimators.kernels.forest.pointers import advance, half_width
from trueprob.estimators.kernels.jit import inlined


class Bag(NamedTuple):
    """Pointers to some distinct rows and to their tallies."""

    rows: Any
    tallies: Any
    size: int


@inlined
def bag_at(work: Any, start: int, size: int) -> Bag:
    """The rows of the node that owns this stretch of the scratch space."""
    return Bag(advance(work.rows, start), advance(work.tallies, start), size)


@inlined
def draws_and_events(work: Any, tally: int) -> tuple[int, int]:
    """Unpack a tally."""
    half = half_width(work.tallies)
    return tally & ((1 << half) - 1), tally >> half
