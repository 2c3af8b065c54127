"""A node's in-bag rows, their codes and their counts.

A *tally* holds bootstrap draws in its low half and the events among them in its high half, so that one
addition sums both.
"""

from typing import Any, NamedTuple

from trueprob.estimators.kernels.forest.lanes import LANES
from trueprob.estimators.kernels.forest.layout import BAND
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
def column_codes(work: Any, column: int) -> Any:
    """One column's codes by row."""
    return advance(work.codes, column * work.room)


@inlined
def band_marks(work: Any, band: int) -> Any:
    """One band's marks by row."""
    return advance(work.marks, band * work.room * (BAND // LANES))


@inlined
def draws_and_events(work: Any, tally: int) -> tuple[int, int]:
    """Unpack a tally."""
    half = half_width(work.tallies)
    return tally & ((1 << half) - 1), tally >> half
