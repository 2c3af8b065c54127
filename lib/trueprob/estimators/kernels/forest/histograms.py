"""A node's tallies by code, which take the place of sorting its rows."""

from typing import Any

from .compiling import inlined
from .lanes import LANES, load, store
from .layout import GROUP
from .pointers import advance, count_bits, signed
from .tallies import row_of, tally_of


@inlined
def count_tracked(table: Any, work: Any, entries: Any, size: int, histograms: Any) -> None:
    """Fill the histograms of all tracked columns in one pass over the rows."""
    for start in range(0, table.bin_count, LANES):
        store(histograms, start, 0)
    for position in range(size):
        entry = entries[position]
        tally, bins = tally_of(work, entry), advance(table.bins, row_of(entry) * table.tracked_count)
        for first in range(0, table.tracked_count, GROUP):
            histograms[bins[first]] += tally
            histograms[bins[first + 1]] += tally
            histograms[bins[first + 2]] += tally


@inlined
def subtract_tracked(table: Any, histograms: Any, part: Any) -> None:
    """Turn a node's histograms into those of one child, given the other child's."""
    for start in range(0, table.bin_count, LANES):
        store(histograms, start, load(histograms, start) - load(part, start))


@inlined
def count_column(work: Any, codes: Any, entries: Any, size: int) -> None:
    """Fill `work.histogram` for one untracked column."""
    for position in range(size):
        entry = entries[position]
        work.histogram[codes[row_of(entry)]] += tally_of(work, entry)


@inlined
def renumber_and_count(work: Any, codes: Any, span: int, entries: Any, size: int) -> int:
    """As `count_column`, after closing the gaps between the codes of these rows. Returns the new span.

    The node's descendants keep the new codes, so a histogram is never much longer than its node.
    """
    for position in range(size):
        code = signed(codes[row_of(entries[position])])
        work.occupied[code >> 6] |= 1 << (code & 63)
    words, new_span = (span + 63) >> 6, 0
    for word in range(words):
        work.earlier[word] = new_span
        new_span += count_bits(work.occupied[word])
    for position in range(size):
        entry = entries[position]
        code = signed(codes[row_of(entry)])
        rank = work.earlier[code >> 6] + count_bits(work.occupied[code >> 6] & ((1 << (code & 63)) - 1))
        codes[row_of(entry)] = rank
        work.histogram[rank] += tally_of(work, entry)
    for word in range(words):
        work.occupied[word] = 0
    return new_span
