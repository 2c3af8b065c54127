"""Copying a node of a large table into a scratch space of its own, where its whole subtree is grown.

There its rows lie side by side and stay in the processor's cache, and its codes and tallies take half the bits.
"""

from typing import Any

from trueprob.estimators.kernels.forest.histograms import clear_occupied, find_occupied, occupied_below
from trueprob.estimators.kernels.forest.lanes import LANES
from trueprob.estimators.kernels.forest.layout import BAND
from trueprob.estimators.kernels.forest.pointers import half_width
from trueprob.estimators.kernels.forest.tallies import Bag, band_marks, column_codes, draws_and_events
from trueprob.estimators.kernels.jit import inlined, part


@inlined
def fits(work: Any, compact: Any, size: int, total: int) -> bool:
    return size <= compact.room and draws_and_events(work, total)[0] < 1 << half_width(compact.tallies)


@inlined
def shortened(work: Any, compact: Any, tally: int) -> int:
    draws, events = draws_and_events(work, tally)
    return draws | (events << half_width(compact.tallies))


@part
def copy_node(table: Any, work: Any, compact: Any, spans: Any, bag: Bag) -> None:
    """Make these rows the first of `compact`, and their columns' spans the first of its stack."""
    for position in range(bag.size):
        compact.rows[position], compact.originals[position] = position, bag.rows[position]
        compact.tallies[position] = shortened(work, compact, bag.tallies[position])
    for column in range(table.column_count):
        compact.spans[column] = _copy_codes(work, compact, column, spans[column], bag)
    for band in range(table.band_count):
        marks, copies, words = band_marks(work, band), band_marks(compact, band), BAND // LANES
        for position in range(bag.size):
            for word in range(words):
                copies[position * words + word] = marks[bag.rows[position] * words + word]


@inlined
def _copy_codes(work: Any, compact: Any, column: int, span: int, bag: Bag) -> int:
    """Codes that are too long are renumbered. Returns the span of the copies."""
    codes, copies = column_codes(work, column), column_codes(compact, column)
    if span < 1 << half_width(compact.tallies):
        for position in range(bag.size):
            copies[position] = codes[bag.rows[position]]
        return span
    new_span = find_occupied(work, codes, span, bag)
    for position in range(bag.size):
        copies[position] = occupied_below(work, codes[bag.rows[position]])
    clear_occupied(work, span)
    return new_span
