"""A table of cells under its column names, found among titles, empty rows and footnotes."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from trueprob.auditing.reading.cells import Cells
from trueprob.auditing.reading.limits import check_size
from trueprob.auditing.reading.names import find, key, nearest, quoted, some, tidy
from trueprob.errors import InputError

Names = str | Iterable[str] | None

TOP_ROWS = 100
"""The header is looked for among so many filled rows."""

Row = tuple[int, Sequence[Any]]
"""A row's number, as a spreadsheet shows it, and its cells."""

# Not a year, which may name a column.
_NUMBER = re.compile(r"(?!(?:19|20)\d\d$)-?\d[\d.,]*")
# What pandas and readr call a column that had no name.
_PLACEHOLDER = re.compile(r"(unnamed: \d+|\.\.\.\d+)?")


@dataclass(frozen=True, eq=False)
class Sheet:
    """`cells` is as the file had it, header included, and is indexed by row number."""

    title: str
    cells: pd.DataFrame
    delimiter: str = ""
    notes: list[str] = field(default_factory=list)
    index: pd.Index | None = None
    """A DataFrame's own."""

    def __post_init__(self) -> None:
        names = [tidy(name) for name in self.cells.columns if is_name(name)]
        check_size(self.title, rows=len(self.cells), columns=len(names))
        counts = Counter(map(key, names))
        if repeated := [quoted(find(name, names)) for name, count in counts.items() if count > 1]:
            raise InputError(
                f"{self.title} repeats the column name {some(repeated)} (case and padding aside); "
                "give each column a name of its own."
            )
        if not names or not len(self.cells):
            raise InputError(f"{self.title} has no data; give a row of column names with rows below it.")

    @property
    def positions(self) -> dict[str, int]:
        """Where each named column is."""
        return {tidy(name): place for place, name in enumerate(self.cells.columns) if is_name(name)}

    def column(self, name: str) -> Cells:
        return Cells.of(name, self.cells.iloc[:, self.positions[name]])

    def columns_named(self, names: Names, option: str) -> list[str]:
        """Commas part names, unless a column has the whole as its name."""
        parts = ([name] if find(name, self.positions) else name.split(",") for name in listed(names))
        return list(
            dict.fromkeys(self.column_named(one, option) for part in parts for one in part if tidy(one))
        )

    def column_named(self, name: object, option: str) -> str:
        """The sheet's spelling of the name that was given to `option`."""
        names = self.positions
        if (found := find(name, names)) is not None:
            return found
        raise InputError(
            f"{self.title} has no column {quoted(name)}; give {option} one of its columns, of which the "
            f"nearest is {quoted(nearest(name, names))}. They are {some(map(quoted, names), 40)}."
        )


def listed(names: Names) -> list[str]:
    if names is None:
        return []
    return list(map(str, names if isinstance(names, Iterable) and not isinstance(names, str) else [names]))


def is_name(cell: object) -> bool:
    return cell is not None and not _PLACEHOLDER.fullmatch(key(cell))


def is_filled(cell: object) -> bool:
    return cell is not None and bool(tidy(cell))


def _is_number(cell: object) -> bool:
    return bool(_NUMBER.fullmatch(tidy(cell)))


def names_in(cells: Sequence[Any], wanted: Collection[str]) -> int:
    """How many of the wanted column names this row has."""
    return len({key(cell) for cell in cells if cell is not None} & {key(name) for name in wanted})


def header_position(top: Sequence[Row], wanted: Collection[str]) -> int:
    """Of the rows over half as full as the fullest, the first with most wanted names.

    A later row that holds a number is data, even if a label in it is also a column's name.
    """
    filled = [sum(map(is_filled, cells)) for _, cells in top]
    first, *later = [place for place, count in enumerate(filled) if 2 * count > max(filled)]
    candidates = [first, *(place for place in later if not any(map(_is_number, top[place][1])))]
    candidates += [place for place in range(first) if filled[place] > 1]  # A header with many gaps.
    return max(candidates, key=lambda place: names_in(top[place][1], wanted))
