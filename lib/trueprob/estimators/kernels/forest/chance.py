"""Random numbers that depend only on where they are used.

Every tree and every node has a key, and a node's key follows from its parent's. So neither the order in which
nodes are grown nor a new use of chance changes any other draw.
"""

from typing import Any

import numpy as np

from .compiling import inlined, subroutine
from .pointers import advance, signed
from .tallies import make_entry, tally_of

# What a node's key is asked for. Column draws count upwards, so a new purpose takes a negative number.
LEFT_CHILD, RIGHT_CHILD, TIED_VOTE, FIRST_COLUMN = range(4)


@inlined
def derive(key: int, purpose: int) -> Any:
    """Output number `purpose` of the SplitMix64 generator (Steele, Lea and Flood 2014) seeded with `key`."""
    bits = np.uint64(key) + np.uint64(purpose + 1) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return signed(bits ^ (bits >> np.uint64(31)))


@inlined
def draw_below(limit: int, key: int, purpose: int) -> int:
    """One of 0, ..., limit - 1."""
    return (((derive(key, purpose) >> 32) & 0xFFFFFFFF) * limit) >> 32


@inlined
def draw_columns(table: Any, work: Any, key: int) -> None:
    """Put `mtry` different columns into `work.drawn`, by the first steps of a shuffle that is then undone."""
    for turn in range(table.mtry):
        pick = turn + draw_below(table.column_count - turn, key, FIRST_COLUMN + turn)
        work.drawn[turn] = work.deck[pick]
        work.deck[pick] = work.deck[turn]
    # A card first leaves its place by being drawn, so the drawn columns are the places that changed.
    for turn in range(table.mtry):
        work.deck[work.drawn[turn]] = work.drawn[turn]


@subroutine
def draw_bootstrap(table: Any, work: Any, key: int) -> tuple[int, int]:
    """Make an entry for each row drawn. Returns their number and their total tally."""
    picks = advance(work.entries, table.row_count)
    for row in range(table.row_count):
        work.draws[row] = 0
    for turn in range(table.row_count):
        picks[turn] = draw_below(table.row_count, key, turn)
    for turn in range(table.row_count):
        work.draws[picks[turn]] += 1
    total = 0
    for row in range(table.row_count):
        picks[row] = make_entry(row, work.draws[row], table.events[row])
        total += tally_of(work, picks[row])
    size = 0
    for row in range(table.row_count):
        work.entries[size] = picks[row]
        size += work.draws[row] != 0
    return size, total
