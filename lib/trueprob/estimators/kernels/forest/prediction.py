"""Sending rows down the trees."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..jit import kernel
from .layout import MASK_LEVELS, Grove
from .pointers import as_pointers, inlined, signed
from .rules import COLUMN, LINK_FIELDS, leaf_value, sortable

BLOCK = 1024
"""Rows that go down a tree together."""


class _Walk(NamedTuple):
    cells: NDArray[np.int64]
    level_counts: NDArray[np.int64]
    walkers: NDArray[np.int64]  # the rows that have not reached a leaf
    links: NDArray[np.int32]  # where each row is


@kernel
def as_cells(values: NDArray[np.float64], level_counts: NDArray[np.int64]) -> NDArray[np.int64]:
    """Rows in the form that rules test. An undeclared level stays -1, which picks a mask's last bit."""
    cells = np.empty(values.shape, np.int64)
    for row in range(values.shape[0]):
        for column in range(values.shape[1]):
            value = values[row, column]
            cells[row, column] = signed(value) if level_counts[column] else sortable(value)
    return cells


@kernel
def add_leaf_values(
    grove: Grove, cells: NDArray[np.int64], level_counts: NDArray[np.int64], sums: NDArray[np.float64]
) -> None:
    """Add to each row's sum the value of its leaf in every tree."""
    row_count, width = cells.shape
    walkers, links = np.empty(BLOCK, np.int64), np.empty(BLOCK, np.int32)
    for first in range(0, row_count, BLOCK):
        size = min(BLOCK, row_count - first)
        for root in grove.roots:
            pointers = as_pointers(_Walk(cells[first:], level_counts, walkers, links))
            _descend(as_pointers(grove), pointers, root, size, width)
            for row in range(size):
                sums[np.uint64(first + row)] += leaf_value(links[row])


@inlined
def _descend(grove: Any, walk: Any, root: int, size: int, width: int) -> None:
    """Move all rows down one step at a time, so that no row waits for its own last step or for a branch."""
    for row in range(size):
        walk.walkers[row], walk.links[row] = row, root
    while size:
        remaining = 0
        for position in range(size):
            row = walk.walkers[position]
            split = signed(walk.links[row])
            column, rule = grove.links[split * LINK_FIELDS + COLUMN], grove.rules[split]
            cell, level_count = walk.cells[row * width + column], walk.level_counts[column]
            right = ((cell > rule) & (level_count == 0)) | ((rule >> (cell & 63)) & (level_count > 0))
            if level_count > MASK_LEVELS:
                right = signed(not _is_listed(grove.level_lists, rule, cell))
            link = walk.links[row] = grove.links[split * LINK_FIELDS + right]
            walk.walkers[remaining] = row
            remaining += link >= 0
        size = remaining


@inlined
def _is_listed(level_lists: Any, start: int, level: int) -> bool:
    low, high = start + 1, start + level_lists[start]
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if level_lists[middle] < level else (low, middle)
    return level_lists[low] == level
