"""The best split of a node, from the histograms of its drawn columns."""

from typing import Any

from trueprob.estimators.kernels.forest.gini import keep_better, no_cut, share_keys
from trueprob.estimators.kernels.forest.histograms import count_column, renumber_and_count
from trueprob.estimators.kernels.forest.lanes import (
    LANES,
    filled,
    last,
    load,
    positions,
    running_sum,
    store,
    where,
)
from trueprob.estimators.kernels.forest.layout import MASK_LEVELS
from trueprob.estimators.kernels.forest.pointers import advance, signed
from trueprob.estimators.kernels.forest.tallies import Bag, column_codes
from trueprob.estimators.kernels.jit import inlined, part
from trueprob.estimators.kernels.sorting import sort_by

SPARSE = 3
"""A column is renumbered once it has this many codes for each row of the node."""


@inlined
def search(table: Any, work: Any, height: int, bag: Bag, total: int) -> Any:
    """Score every cut of the drawn columns for the node at this height of the stack."""
    best = no_cut(work.tallies)
    spans = advance(work.spans, height * table.column_count)
    for turn in range(table.mtry):
        column = work.drawn[turn]
        level_count = table.level_counts[column]
        if table.first_bins[column] >= 0:
            histogram = advance(work.histograms, height * table.bin_count + table.first_bins[column])
        else:
            histogram, codes = work.histogram, column_codes(work, column)
            if spans[column] > SPARSE * bag.size and not 0 < level_count <= MASK_LEVELS:
                spans[column] = renumber_and_count(work, codes, spans[column], bag)
            else:
                count_column(work, codes, bag)
        if level_count:
            keys = advance(work.level_keys, table.first_keys[column])
            best = _score_levels(best, table, work, histogram, keys, spans[column], level_count, total, turn)
        else:
            best = _score_values(best, work, histogram, spans[column], total, turn)
    return best


@inlined
def _bins(histogram: Any, start: int, span: int) -> Any:
    """Sixteen bins, with zeros in place of the next column's."""
    return where(positions(histogram) + start <= span - 1, load(histogram, start), 0)


@inlined
def _score_values(best: Any, work: Any, histogram: Any, span: int, total: int, turn: int) -> Any:
    before, codes = filled(histogram, 0), positions(histogram)
    for start in range(0, span, LANES):
        sums = running_sum(_bins(histogram, start, span))
        store(work.histogram, start, 0)
        best = keep_better(best, before + sums, total, turn, codes)
        before, codes = before + last(sums), codes + LANES
    return best


@inlined
def _score_levels(
    best: Any,
    table: Any,
    work: Any,
    histogram: Any,
    keys: Any,
    span: int,
    level_count: int,
    total: int,
    turn: int,
) -> Any:
    """Each level stands for the cut that sends it left, with all levels whose keys are no higher."""
    for start in range(0, span, LANES):
        store(
            keys,
            start,
            share_keys(table, _bins(histogram, start, span), positions(keys) + start, level_count),
        )
    if span > MASK_LEVELS:
        _sum_below_by_sorting(histogram, keys, span, work.sorted_levels, work.below)
    else:
        _sum_below_by_pairs(histogram, keys, span, work.below)
    for start in range(0, span, LANES):
        store(work.histogram, start, 0)
        best = keep_better(best, load(work.below, start), total, turn, positions(keys) + start)
    return best


@inlined
def _sum_below_by_pairs(histogram: Any, keys: Any, span: int, below: Any) -> None:
    for start in range(0, span, LANES):
        own_keys, sums = load(keys, start), filled(below, 0)
        for level in range(span):
            sums = where(own_keys >= keys[level], sums + histogram[level], sums)
        store(below, start, sums)


@part
def _sum_below_by_sorting(histogram: Any, keys: Any, span: int, order: Any, below: Any) -> None:
    store(below, (span - 1) // LANES * LANES, 0)
    sort_by(keys, order, span, False)
    total = 0
    for position in range(span):
        total += signed(histogram[order[position]])
        below[order[position]] = total
    for position in range(span - 1, 0, -1):
        if keys[order[position - 1]] == keys[order[position]]:
            below[order[position - 1]] = below[order[position]]
