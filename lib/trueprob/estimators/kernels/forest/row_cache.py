"""Spare rows at the end of the scratch table, where a small subtree is grown.

Deep in a tree a node's rows lie far apart, and each read would miss the processor's cache. So the rows of a
node that has become small enough are copied side by side, and its whole subtree works on the copies.
"""

from typing import Any

from trueprob.estimators.kernels.forest.lanes import LANES
from trueprob.estimators.kernels.forest.layout import BAND
from trueprob.estimators.kernels.forest.pointers import advance
from trueprob.estimators.kernels.forest.tallies import Bag
from trueprob.estimators.kernels.jit import inlined


@inlined
def column_codes(table: Any, work: Any, column: int) -> Any:
    """One column's codes by row, the spare rows included."""
    return advance(work.codes, column * table.padded_rows)


@inlined
def band_marks(table: Any, work: Any, band: int) -> Any:
    """One band's marks by row, the spare rows included."""
    return advance(work.marks, band * table.padded_rows * (BAND // LANES))


@inlined
def cache_if_small(table: Any, work: Any, bag: Bag) -> None:
    """Replace the node's rows by copies, if they fit and are not copies already."""
    first = table.row_count
    if bag.size > table.padded_rows - first or bag.rows[0] >= first:
        return
    for column in range(table.column_count):
        codes = column_codes(table, work, column)
        for position in range(bag.size):
            codes[first + position] = codes[bag.rows[position]]
    for band in range(table.band_count):
        marks, words = band_marks(table, work, band), BAND // LANES
        for position in range(bag.size):
            for word in range(words):
                marks[(first + position) * words + word] = marks[bag.rows[position] * words + word]
    for position in range(bag.size):
        work.originals[first + position], bag.rows[position] = bag.rows[position], first + position
