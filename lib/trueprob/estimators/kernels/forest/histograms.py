"""A node's tallies by code, which take the place of sorting its rows."""

from typing import Any

from trueprob.estimators.kernels.forest.lanes import LANES, as_mask, filled, load, store, where
from trueprob.estimators.kernels.forest.layout import BAND
from trueprob.estimators.kernels.forest.pointers import advance, count_bits, signed
from trueprob.estimators.kernels.forest.tallies import Bag, band_marks
from trueprob.estimators.kernels.jit import inlined


@inlined
def count_tracked(table: Any, work: Any, bag: Bag, histograms: Any) -> None:
    """Fill the histograms of all tracked columns, keeping a band of bins at a time in registers."""
    words = BAND // LANES
    for band in range(table.band_count):
        all_marks = band_marks(work, band)
        first = second = third = fourth = fifth = filled(histograms, 0)
        for position in range(bag.size):
            tally, marks = bag.tallies[position], advance(all_marks, bag.rows[position] * words)
            first = _add_marked(first, marks[0], tally)
            second = _add_marked(second, marks[1], tally)
            third = _add_marked(third, marks[2], tally)
            fourth = _add_marked(fourth, marks[3], tally)
            fifth = _add_marked(fifth, marks[4], tally)
        bins = advance(histograms, band * BAND)
        store(bins, 0, first)
        store(bins, LANES, second)
        store(bins, 2 * LANES, third)
        store(bins, 3 * LANES, fourth)
        store(bins, 4 * LANES, fifth)


@inlined
def _add_marked(sums: Any, marks: int, tally: int) -> Any:
    return where(as_mask(marks), sums + tally, sums)


@inlined
def subtract_tracked(table: Any, histograms: Any, part: Any) -> None:
    """Turn a node's histograms into those of one child, given the other child's."""
    for start in range(0, table.band_count * BAND, LANES):
        store(histograms, start, load(histograms, start) - load(part, start))


@inlined
def count_column(work: Any, codes: Any, bag: Bag) -> None:
    """Fill `work.histogram` for one untracked column."""
    for position in range(bag.size):
        work.histogram[codes[bag.rows[position]]] += bag.tallies[position]


@inlined
def renumber_and_count(work: Any, codes: Any, span: int, bag: Bag) -> int:
    """As `count_column`, after closing the gaps between the codes of these rows. Returns the new span.

    The node's descendants keep the new codes, so a histogram is never much longer than its node.
    """
    new_span = find_occupied(work, codes, span, bag)
    for position in range(bag.size):
        row = bag.rows[position]
        codes[row] = rank = occupied_below(work, codes[row])
        work.histogram[rank] += bag.tallies[position]
    clear_occupied(work, span)
    return new_span


@inlined
def find_occupied(work: Any, codes: Any, span: int, bag: Bag) -> int:
    """Note which codes these rows have, and return how many."""
    for position in range(bag.size):
        code = signed(codes[bag.rows[position]])
        work.occupied[code >> 6] |= 1 << (code & 63)
    count = 0
    for word in range((span + 63) >> 6):
        work.earlier[word] = count
        count += count_bits(work.occupied[word])
    return count


@inlined
def occupied_below(work: Any, code: int) -> int:
    word, bit = signed(code) >> 6, signed(code) & 63
    return work.earlier[word] + count_bits(work.occupied[word] & ((1 << bit) - 1))


@inlined
def clear_occupied(work: Any, span: int) -> None:
    for word in range(0, (span + 63) >> 6, LANES):
        store(work.occupied, word, 0)
