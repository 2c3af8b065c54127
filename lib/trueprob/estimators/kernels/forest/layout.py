"""The arrays that the kernels read and write, and their sizes.

A *code* is a level's position, or a value's rank among the distinct values of its column, and a column's
*span* is the number of its codes.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from trueprob.estimators.kernels.forest.lanes import LANES

MASK_LEVELS = 63
"""Up to so many levels, a factor's split is one 64-bit mask, with a bit to spare for undeclared ones."""

TRACKED_SPAN = 32
"""Columns of at most this span are *tracked*: a node can inherit their histograms from its parent."""

BAND = 5 * LANES
"""The tracked histograms lie end to end, and their bins are counted so many at a time."""

BANDS_PER_DRAWN = 3
"""Every node pays for all tracked columns, so they may fill only so many bands for each column drawn."""

COMPACT_ROWS = 40_000
"""The largest node that `compaction` copies. A bootstrap gives it about 63,000 draws, which a short tally holds."""

SHORT_LIMIT = 2**16
"""Below so many rows, columns and levels, codes take 16 bits and tallies 32."""

LEAF_RULES = ("vote", "mean", "laplace")
VOTE, MEAN, LAPLACE = range(3)


class Table(NamedTuple):
    """The training data and the settings, shared by all threads."""

    row_count: int
    column_count: int
    mtry: int
    nodesize: int
    leaf_rule: int  # a position in `LEAF_RULES`
    regression: bool
    bootstrap: bool  # if not, `single_draws` already holds the tree's bag
    event_share: float
    small_size: int  # the largest node that `small_subtrees` takes over
    values: NDArray[np.float64]  # [column, row]
    codes: NDArray[Any]  # [column, row]
    spans: NDArray[np.int64]
    level_counts: NDArray[np.int64]  # 0 for a number
    single_draws: NDArray[Any]  # each row's tally if it is drawn once
    band_count: int
    bin_count: int  # the room for a node's tracked histograms
    first_bins: NDArray[np.int64]  # where a column's histogram starts; -1 if it is not tracked
    marks: NDArray[np.uint16]  # [band, row, word]: a bit for each bin that the row falls in
    first_keys: NDArray[np.int64]  # where a factor's part of `Work.level_keys` starts


class Work(NamedTuple):
    """One thread's scratch space. Lanes may reach past a node or a histogram, so buffers are padded."""

    room: int  # for so many rows
    rows: NDArray[Any]  # two halves; a split moves a node's rows from one to the other
    tallies: NDArray[Any]  # of those rows
    codes: NDArray[Any]  # [column, row], renumbered within nodes as these shrink
    marks: NDArray[np.uint16]
    originals: NDArray[np.uint32]  # the training row that each row is, or is a copy of
    pool: NDArray[np.int64]
    drawn: NDArray[np.int64]
    pending: NDArray[np.int64]  # [height in the stack, field]
    spans: NDArray[np.int64]  # [height, column]
    histograms: NDArray[Any]  # [height, bin]
    histogram: NDArray[Any]  # of one untracked column; all zero between uses
    below: NDArray[Any]  # [code]
    occupied: NDArray[np.int64]  # one bit a code; all zero between uses
    earlier: NDArray[np.int64]  # bits set in the words before each word of `occupied`
    level_keys: NDArray[Any]
    sorted_levels: NDArray[np.int64]
    lane_codes: NDArray[Any]  # [column, lane]
    lane_keys: NDArray[Any]  # [column, lane]
    lane_pending: NDArray[np.int64]


class TreeBatch(NamedTuple):
    """Some finished trees. Only splits are stored: a link below zero is a leaf, and holds its score."""

    roots: NDArray[np.int32]
    bag_keys: NDArray[np.int64]  # [tree]: the key of its bootstrap draw
    links: NDArray[np.int32]  # [split, (left, right, column)]
    rules: NDArray[np.int64]  # [split]: a threshold, a mask of levels, or a place in `level_lists`
    level_lists: NDArray[np.int32]  # a count, then ascending levels: the left ones, or the right for ~place
    used: NDArray[np.int64]  # how many splits, and how much of `level_lists`


PENDING_FIELDS = 5


def _padded(lengths: Any, unit: int = LANES) -> Any:
    return -(-lengths // unit) * unit


def _starts(lengths: NDArray[np.int64]) -> NDArray[np.int64]:
    return np.concatenate([[0], np.cumsum(lengths)])


def _mark_bins(bins: NDArray[np.int64], bin_count: int) -> NDArray[np.uint16]:
    row_count = bins.shape[1]
    marks = np.zeros((_padded(bin_count, BAND) // LANES, row_count), np.uint16)
    for column in bins:
        marks[column // LANES, np.arange(row_count)] |= (1 << column % LANES).astype(np.uint16)
    return np.ascontiguousarray(marks.reshape(-1, BAND // LANES, row_count).transpose(0, 2, 1))


def most_draws(row_count: int) -> int:
    """The size of the largest bag that may be given in place of the bootstrap."""
    return max(2 * row_count, SHORT_LIMIT - 1)


def make_table(
    values: NDArray[np.float64],
    level_counts: NDArray[np.int64],
    events: NDArray[np.int64],
    mtry: int,
    nodesize: int,
    leaf: str,
    regression: bool,
    event_share: float,
    bootstrap: bool,
) -> Table:
    """Code the columns once for all trees."""
    row_count, column_count = values.shape
    draws = row_count if bootstrap else most_draws(row_count)
    short = max(draws, column_count, level_counts.max()) < SHORT_LIMIT
    code_type, tally_type, half = (np.uint16, np.uint32, 16) if short else (np.uint32, np.int64, 32)
    by_column = np.array(values.T, dtype=np.float64, order="C")
    codes = np.empty(by_column.shape, code_type)
    for column, levels in enumerate(level_counts):
        codes[column] = by_column[column] if levels else np.unique(by_column[column], return_inverse=True)[1]
    spans = codes.max(axis=1).astype(np.int64) + 1
    tracked = (spans <= TRACKED_SPAN) & (level_counts <= MASK_LEVELS)
    tracked &= spans[tracked].sum() <= BANDS_PER_DRAWN * BAND * mtry
    first_bins = _starts(spans * tracked)
    marks = _mark_bins(codes[tracked] + first_bins[:-1][tracked, None], first_bins[-1])
    return Table(
        row_count=row_count,
        column_count=column_count,
        mtry=mtry,
        nodesize=min(nodesize, row_count),
        leaf_rule=LEAF_RULES.index(leaf),
        regression=regression,
        bootstrap=bootstrap,
        event_share=event_share,
        small_size=LANES if level_counts.max() <= MASK_LEVELS else 0,
        values=by_column,
        codes=codes,
        spans=spans,
        level_counts=level_counts,
        single_draws=(1 + (events << half)).astype(tally_type),
        band_count=len(marks),
        bin_count=len(marks) * BAND + LANES,
        first_bins=np.where(tracked, first_bins[:-1], -1),
        marks=marks,
        first_keys=_starts(_padded(spans) * (level_counts > 0)),
    )


def make_work(table: Table) -> Work:
    """Allocate all that growing needs, so that the kernels allocate nothing."""
    return _work(table, table.codes.copy(), table.marks, table.single_draws.dtype, int(table.spans.max()))


def make_compact_work(table: Table) -> Work | None:
    """A second scratch space, of short codes and tallies, for a table that needs long ones."""
    if table.codes.dtype == np.uint16:
        return None
    room = min(COMPACT_ROWS, table.row_count) if table.mtry < SHORT_LIMIT else 0
    marks = np.zeros((table.band_count, room, BAND // LANES), np.uint16)
    return _work(table, np.zeros((table.column_count, room), np.uint16), marks, np.uint32, SHORT_LIMIT)


def _work(table: Table, codes: NDArray[Any], marks: NDArray[np.uint16], tally_type: Any, span: int) -> Work:
    room, widest = codes.shape[1], _padded(span)
    # The smaller child is grown first, so each step up the stack at least halves the node.
    height = room.bit_length() + 2
    return Work(
        room=room,
        rows=np.zeros(2 * room + LANES, tally_type),
        tallies=np.zeros(2 * room + LANES, tally_type),
        codes=codes,
        marks=marks,
        originals=np.arange(room, dtype=np.uint32),
        pool=np.arange(table.column_count),
        drawn=np.zeros(table.mtry, np.int64),
        pending=np.zeros((height, PENDING_FIELDS), np.int64),
        spans=np.zeros((height, table.column_count), np.int64),
        histograms=np.zeros((height, table.bin_count), tally_type),
        histogram=np.zeros(widest, tally_type),
        below=np.zeros(widest, tally_type),
        occupied=np.zeros(widest // 64 + LANES, np.int64),
        earlier=np.zeros(widest // 64 + 1, np.int64),
        level_keys=np.zeros(table.first_keys[-1], tally_type),
        sorted_levels=np.zeros(widest, np.int64),
        lane_codes=np.zeros((table.column_count, LANES), tally_type),
        lane_keys=np.zeros((table.column_count, LANES), tally_type),
        lane_pending=np.zeros((LANES + 1, PENDING_FIELDS), np.int64),
    )


def make_batch(trees: int, capacity: int) -> TreeBatch:
    """Room for so many trees, with `capacity` splits and as many listed levels between them."""
    return TreeBatch(
        roots=np.empty(trees, np.int32),
        bag_keys=np.empty(trees, np.int64),
        links=np.empty((capacity, 3), np.int32),
        rules=np.empty(capacity, np.int64),
        level_lists=np.empty(capacity, np.int32),
        used=np.zeros(2, np.int64),
    )
