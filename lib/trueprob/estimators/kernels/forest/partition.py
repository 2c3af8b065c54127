"""Carrying out the chosen split: its rule, and the rows on each side.

Every row is written to both ends of the target and only one end moves on, so no branch depends on the data.
"""

from typing import Any

from .compiling import inlined
from .gini import ABSENT
from .layout import MASK_LEVELS
from .pointers import advance, signed
from .rules import LISTED, between_rows, mask_rule
from .tallies import row_of


@inlined
def split_by_value(
    table: Any, work: Any, column: int, cut: int, entries: Any, size: int, target: Any
) -> tuple[int, int]:
    """Send codes up to `cut` left. Returns the size of the left side and the rule."""
    codes = advance(work.codes, column * table.row_count)
    left_size, far_end = 0, advance(target, size)
    for position in range(size):
        entry, far_end = entries[position], advance(far_end, -1)
        code = signed(codes[row_of(entry)])
        target[left_size] = far_end[left_size] = entry
        work.owners[code] = position
        left_size += code <= cut
    following = cut + 1
    while not _is_owned(work, codes, following, entries, size):
        following += 1
    low, high = entries[work.owners[cut]], entries[work.owners[following]]
    return left_size, between_rows(row_of(low), row_of(high))


@inlined
def _is_owned(work: Any, codes: Any, code: int, entries: Any, size: int) -> bool:
    """Whether a row of the node has this code. `owners` is never cleared, so its claim must be checked."""
    return codes[row_of(entries[min(signed(work.owners[code]), size - 1)])] == code


@inlined
def split_by_level(
    table: Any, work: Any, grove: Any, column: int, span: int, cut: int, entries: Any, size: int, target: Any
) -> tuple[int, int]:
    """Send left the levels whose keys do not exceed that of level `cut`. Returns as `split_by_value`."""
    codes = advance(work.codes, column * table.row_count)
    keys = advance(work.level_keys, table.first_keys[column])
    left_size, far_end, cut_key = 0, advance(target, size), keys[cut]
    for position in range(size):
        entry, far_end = entries[position], advance(far_end, -1)
        target[left_size] = far_end[left_size] = entry
        left_size += keys[codes[row_of(entry)]] <= cut_key
    if table.level_counts[column] > MASK_LEVELS:
        for position in range(left_size):
            work.owners[codes[row_of(target[position])]] = row_of(target[position])
        return left_size, _list_rule(table, work, grove, column, keys, span, cut_key)
    left_levels = present = 0
    for level in range(span):
        left_levels |= signed(keys[level] <= cut_key) << level
        present |= signed(keys[level] != ABSENT) << level
    return left_size, mask_rule(left_levels, present ^ left_levels, table.level_counts[column])


@inlined
def _list_rule(table: Any, work: Any, grove: Any, column: int, keys: Any, span: int, cut_key: int) -> Any:
    start, count = grove.used[LISTED], 0
    for code in range(span):
        if keys[code] <= cut_key:
            count += 1
            grove.level_lists[start + count] = table.codes[column * table.row_count + work.owners[code]]
    grove.level_lists[start] = count
    grove.used[LISTED] = start + count + 1
    return start
