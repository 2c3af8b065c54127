"""Carrying out the chosen split: its rule, and the rows on each side.

Every row is written to both ends of the target and only one end moves on, so no branch depends on the data.
"""

from typing import Any

import numpy as np

from .gini import ABSENT
from .layout import MASK_LEVELS
from .pointers import advance, inlined, signed
from .rules import LISTED, mask_rule, threshold_rule


@inlined
def split_by_value(
    table: Any, work: Any, column: int, cut: int, rows: Any, size: int, target: Any
) -> tuple[int, int]:
    """Send codes up to `cut` left. Returns the size of the left side and the rule."""
    codes = advance(work.codes, column * table.row_count)
    left_size, gap = 0, np.uint64(1 << 62)
    for position in range(size):
        row = rows[position]
        code = signed(codes[row])
        target[left_size] = target[size - 1 - position + left_size] = row
        work.owners[code] = row
        left_size += code <= cut
        gap = min(gap, np.uint64(code - cut - 1))  # codes on the left wrap round to huge numbers
    low_row, high_row = work.owners[cut], work.owners[cut + 1 + signed(gap)]
    return left_size, threshold_rule(table, column, signed(low_row), signed(high_row))


@inlined
def split_by_level(
    table: Any, work: Any, grove: Any, column: int, span: int, cut: int, rows: Any, size: int, target: Any
) -> tuple[int, int]:
    """Send left the levels whose keys do not exceed that of level `cut`. Returns as `split_by_value`."""
    codes = advance(work.codes, column * table.row_count)
    keys = advance(work.level_keys, table.first_keys[column])
    left_size, cut_key = 0, keys[cut]
    for position in range(size):
        row = rows[position]
        target[left_size] = target[size - 1 - position + left_size] = row
        left_size += keys[codes[row]] <= cut_key
    if table.level_counts[column] > MASK_LEVELS:
        for position in range(left_size):
            work.owners[codes[target[position]]] = target[position]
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
