"""A frame of numbers in two forms: formatted for the page, and as it is for a download."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
from markdown_it import MarkdownIt

from trueprob.book.plain import plain
from trueprob.errors import InputError, require_known
from trueprob.report.page import inert
from trueprob.report.words import BLANK, signed

Digits = int | str | Mapping[str, int | str]
Names = str | Sequence[str]

_STARTS_AS_NUMBER = re.compile(rf"[*+−<>≤≥ ]*[\d{BLANK}]|$")
_PLAIN_NUMBER = re.compile(r"[-+]?[\d.]*")
_MARKDOWN = MarkdownIt("commonmark")


def formatted(
    frame: pd.DataFrame, digits: Digits, errors: Mapping[str, str], bold: Mapping[str, str]
) -> pd.DataFrame:
    """Every cell as Markdown. Columns of errors and of flags join the columns that they qualify."""
    for column in [*errors, *errors.values(), *bold, *bold.values()]:
        require_known("column", column, [str(name) for name in frame])
    cells = {}
    for column in frame.columns.drop([*errors.values(), *bold.values()]):
        precision = digits.get(column, 3) if isinstance(digits, Mapping) else digits
        form = f"z,.{precision}f" if isinstance(precision, int) else precision
        texts = [_cell(value, form) for value in frame[column]]
        if column in errors:
            texts = [
                text if pd.isna(error) else f"{text}\N{NO-BREAK SPACE}({_cell(error, form.lstrip('+'))})"
                for text, error in zip(texts, frame[errors[column]], strict=True)
            ]
        if column in bold:
            texts = [
                f"**{text}**" if flag else text for text, flag in zip(texts, frame[bold[column]], strict=True)
            ]
        cells[column] = texts
    return pd.DataFrame(cells)


def spread(cells: pd.DataFrame, columns: Names, values: Names) -> pd.DataFrame:
    """A long table made wide, with rows and columns in the order of their first appearance."""
    across, shown = ([names] if isinstance(names, str) else list(names) for names in (columns, values))
    for column in across + shown:
        require_known("column", column, [str(name) for name in cells])
    down = [column for column in cells if column not in across + shown]
    if cells.duplicated(down + across).any():
        raise InputError(
            f"Some rows share their {', '.join(down + across)}; keep a column that tells them apart."
        )
    rows: dict[tuple[str, ...], dict[str, str]] = {}
    headers: dict[str, None] = {}
    for record in cells.to_dict("records"):
        row = rows.setdefault(tuple(record[name] for name in down), {name: record[name] for name in down})
        for value in shown:
            header = ", ".join([record[name] for name in across] + ([value] if len(shown) > 1 else []))
            row[header], headers[header] = record[value], None
    return pd.DataFrame(rows.values(), columns=[*down, *headers]).fillna(BLANK)


def as_markdown(cells: pd.DataFrame) -> str:
    sides = ["right" if cells[column].map(_is_figure).all() else "left" for column in cells]
    headers = [_escaped(column) for column in cells]
    return cells.to_markdown(index=False, headers=headers, colalign=sides, disable_numparse=True)


def as_csv(frame: pd.DataFrame) -> str:
    """Numbers unrounded, and text without its markup."""
    words = frame.select_dtypes(exclude=["number", "bool"])
    bare = frame.copy()
    bare[words.columns] = words.astype(object).map(_bare)
    return bare.rename(columns=_bare).to_csv(index=False, lineterminator="\n")


def _cell(value: Any, form: str) -> str:
    if pd.isna(value):
        return BLANK
    if pd.api.types.is_float(value):
        return signed(value, form)
    return signed(value, ",") if pd.api.types.is_integer(value) else _escaped(value)


def _bare(cell: object) -> object:
    """A cell's visible text. An apostrophe goes before what a spreadsheet would run."""
    if not isinstance(cell, str):
        return cell
    tokens = _MARKDOWN.parseInline(plain(cell, {}))[0].children or []
    parts = (
        " " if token.type == "softbreak" else token.content for token in tokens if token.type != "html_inline"
    )
    text = "".join(parts).replace("−", "-").replace("\N{NO-BREAK SPACE}", " ").strip()
    return text if _PLAIN_NUMBER.fullmatch(text) else inert(text)


def _is_figure(cell: str) -> bool:
    return len(cell) < 24 and bool(_STARTS_AS_NUMBER.match(cell))


def _escaped(value: object) -> str:
    return str(value).replace("|", r"\|").replace("\n", " ")
