"""Turn the rows of a text file or a worksheet into a sheet."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

import pandas as pd

from trueprob.auditing.reading.limits import check_size
from trueprob.auditing.reading.names import key, some
from trueprob.auditing.reading.sheet import TOP_ROWS, Row, Sheet, header_position, is_filled, is_name
from trueprob.errors import InputError

_CHUNK_CELLS = 500_000


def filled_rows(rows: Iterable[Sequence[Any]]) -> Iterator[Row]:
    return ((number, cells) for number, cells in enumerate(rows, 1) if any(map(is_filled, cells)))


def lay_out(title: str, rows: Iterator[Row], wanted: Collection[str], delimiter: str = "") -> Sheet:
    """The table under the header. A worksheet has no delimiter."""
    top = list(islice(rows, TOP_ROWS))
    if not top:
        raise InputError(f"{title} is empty; give a row of column names with rows below it.")
    position = header_position(top, wanted)
    (number, header), first = top[position], top[position + 1 :]
    check_size(title, columns=sum(map(is_name, header)))
    notes = [f"The column names are in row {number}; what is above them was skipped."] if position else []
    if delimiter not in ("", ",") and _has_row_names(header, first):
        header = ["", *header]
    header = ["" if cell is None else cell for cell in header]

    body = _fitted(title, header, _data_rows(header, chain(first, rows), notes), is_text=bool(delimiter))
    chunks, count = [pd.DataFrame(columns=range(len(header)), dtype="str" if delimiter else object)], 0
    while chunk := dict(islice(body, _CHUNK_CELLS // len(header) + 1)):
        check_size(title, rows=(count := count + len(chunk)))
        chunks.append(pd.DataFrame(list(chunk.values()), list(chunk), dtype="str" if delimiter else object))
    return Sheet(title, pd.concat(chunks).set_axis(header, axis=1), delimiter, notes)


def _has_row_names(header: Sequence[Any], rows: Sequence[Row]) -> bool:
    """R's write.table starts each row with its name, and gives that column no place in the header."""
    longer = all(len(cells) == len(header) + 1 for _, cells in rows)
    return longer and any(is_filled(cells[-1]) for _, cells in rows)


def _data_rows(header: Sequence[Any], rows: Iterable[Row], notes: list[str]) -> Iterator[Row]:
    """Without repeats of the header, or footnotes: lone cells at the end, set off by an empty row."""
    names = [key(cell) for cell in header]
    repeats: list[int] = []
    footnotes: list[Row] = []
    previous = None
    for number, cells in rows:
        set_off = bool(footnotes) or (previous is not None and number > previous + 1)
        previous = number
        if set_off and len(header) > 2 and sum(map(is_filled, cells)) == 1:
            footnotes.append((number, cells))
            continue
        yield from footnotes
        footnotes = []
        if all(key("" if cell is None else cell) == name for cell, name in zip(cells, names, strict=False)):
            repeats.append(number)
        else:
            yield number, cells
    if repeats:
        notes.append(f"Skipped as a repeat of the column names: row {some(repeats)}.")
    if footnotes:
        notes.append(f"Skipped as a footnote: row {some(number for number, _ in footnotes)}.")


def _fitted(title: str, header: Sequence[Any], rows: Iterable[Row], *, is_text: bool) -> Iterator[Row]:
    """Each row at the header's width. In text, a row of another width may have its cells out of place."""
    width = len(header)
    needed = max(place for place, cell in enumerate(header, 1) if is_filled(cell)) if is_text else 0
    for number, cells in rows:
        if len(cells) < needed or any(map(is_filled, cells[width:])):
            remedy = (
                "give each row one cell a column, with quotes around any cell that holds the separator"
                if is_text
                else "name that column or clear it"
            )
            raise InputError(
                f"Row {number} of {title} does not match the header's {width} cells, having {len(cells)}; {remedy}."
            )
        yield number, cells if len(cells) == width else [*cells, *[""] * width][:width]
