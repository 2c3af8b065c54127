"""Counts that share an integer.

A *tally* holds bootstrap draws in its low half and the events among them in its high half, so that one
addition sums both. An *entry* holds an in-bag row with its own draws and events, so that they move as one.
"""

from typing import Any

from .compiling import inlined
from .pointers import half_width, signed


@inlined
def draws_and_events(work: Any, tally: int) -> tuple[int, int]:
    """Unpack a tally."""
    half = half_width(work.histogram)
    return tally & ((1 << half) - 1), tally >> half


@inlined
def make_entry(row: int, draws: int, is_event: int) -> int:
    """The row takes 32 bits, and each count 16."""
    return row | ((signed(draws) * (1 + (signed(is_event) << 16))) << 32)


@inlined
def row_of(entry: int) -> int:
    """An entry's row."""
    return entry & 0xFFFFFFFF


@inlined
def tally_of(work: Any, entry: int) -> int:
    """An entry's tally. In a short table this compiles to a single shift."""
    return ((entry >> 32) & 0xFFFF) | (((entry >> 48) & 0xFFFF) << half_width(work.histogram))
