"""A sheet as predictors and a target, with an account of every decision."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from trueprob.auditing.reading.cells import SAMPLE, Cells
from trueprob.auditing.reading.columns import Coding, Column, left_out, type_column
from trueprob.auditing.reading.files import read_sheet
from trueprob.auditing.reading.limits import MOST_PARAMETERS
from trueprob.auditing.reading.names import find, quoted, some, tidy
from trueprob.auditing.reading.numbers import NumberStyle
from trueprob.auditing.reading.sheet import Sheet, is_name
from trueprob.auditing.reading.target import Target, read_target
from trueprob.auditing.screening import single_column_aucs
from trueprob.data import CATALOGUE, Dataset, load_dataset
from trueprob.errors import InputError
from trueprob.estimators.encoding import Encoded, encode

Names = str | Iterable[str] | None


@dataclass(frozen=True, kw_only=True)
class Account:
    """How a table was read. It holds names, labels and counts, but no rows."""

    title: str
    delimiter: str
    rows: int
    events: int
    target: Target
    columns: list[Column]
    notes: list[str]

    @property
    def predictors(self) -> list[Column]:
        return [column for column in self.columns if column.kind != "left out"]


@dataclass(frozen=True, eq=False)
class PreparedTable:
    """The data, its account, and what it takes to read new rows in the same way."""

    data: Dataset
    account: Account
    codings: dict[str, Coding]
    style: NumberStyle

    @cached_property
    def encoded(self) -> Encoded:
        return encode(self.data.X)

    @property
    def events(self) -> NDArray[np.int64]:
        return np.asarray(self.data.y)

    @cached_property
    def column_aucs(self) -> NDArray[np.float64]:
        return single_column_aucs(self.encoded, self.events)


def prepare(
    sheet: Sheet,
    target: str,
    *,
    positive: object = None,
    categorical: Names = None,
    ignore: Names = None,
    decimal: str | None = None,
    numeric: Names = None,
) -> PreparedTable:
    target = sheet.column_named(target, "--target")
    categories, ignored = _named(sheet, categorical, "--categorical"), _named(sheet, ignore, "--ignore")
    numbers = _named(sheet, numeric, "--numeric")
    if both := numbers & categories:
        raise InputError(f"{quoted(min(both))} is named by both --numeric and --categorical; choose one.")
    if target in ignored:
        raise InputError(f"The target {quoted(target)} cannot be ignored; take it out of --ignore.")
    labels, outcome = read_target(sheet.column(target), positive)
    notes, known = list(sheet.notes), outcome >= 0
    if not known.all():
        notes.append(f"Left out for a missing target: row {some(sheet.cells.index[~known])}.")
    style = number_style(sheet, sheet.positions.keys() - {target, *ignored, *categories}, decimal)

    columns, values, codings = [], {}, {}
    for cells, is_named in _columns(sheet.cells[known], target):
        if not is_named or cells.name in ignored:
            column, content = left_out(cells, "as asked" if is_named else "no name, so taken for row names")
        else:
            column, content = type_column(
                cells, style, categorical=cells.name in categories, numeric=cells.name in numbers
            )
        columns.append(column)
        if isinstance(content, Coding):
            codings[cells.name], values[cells.name] = content, content.apply(cells)
        elif content is not None:
            values[cells.name] = content
    data = Dataset(pd.DataFrame(values), outcome[known].astype(np.int64))
    account = Account(
        title=sheet.title,
        delimiter=sheet.delimiter,
        rows=int(known.sum()),
        events=int((outcome == 1).sum()),
        target=labels,
        columns=columns,
        notes=notes,
    )
    _check_predictors(account)
    return PreparedTable(data, account, codings, style)


def prepare_catalogued(dataset: str, **choices: Any) -> PreparedTable:
    """A data set of the catalogue, read by the same rules as a user's table."""
    data, source = load_dataset(dataset), CATALOGUE[dataset]
    sheet = read_sheet(data.X.assign(event=data.y), ["event"])
    notes = [f"The positive class means: {source.event}."] if source.event else []
    return prepare(replace(sheet, title=f"The data set {source.title}", notes=notes), "event", **choices)


def number_style(sheet: Sheet, names: Iterable[str], decimal: str | None) -> NumberStyle:
    """The decimal mark that these columns show in the sheet's first rows."""
    top, positions = sheet.cells.head(SAMPLE), sheet.positions
    columns = (Cells.of(name, top.iloc[:, positions[name]]) for name in names)
    return NumberStyle.of(columns, decimal, sheet.delimiter)


def _named(sheet: Sheet, names: Names, option: str) -> set[str]:
    """Commas part names, unless a column has the whole as its name."""
    given = (
        []
        if names is None
        else names
        if isinstance(names, Iterable) and not isinstance(names, str)
        else [names]
    )
    parts = ([name] if find(name, sheet.positions) else str(name).split(",") for name in given)
    return {sheet.column_named(name, option) for names in parts for name in names if tidy(name)}


def _columns(table: pd.DataFrame, target: str) -> Iterator[tuple[Cells, bool]]:
    """All but the target and the empty margins, and whether each has a name."""
    for place, (header, column) in enumerate(table.items(), 1):
        if not is_name(header):
            if (cells := Cells.of(f"(column {place})", column)).values:
                yield cells, False
        elif tidy(header) != target:
            yield Cells.of(tidy(header), column), True


def _check_predictors(account: Account) -> None:
    if not account.predictors:
        reasons = some(f"{quoted(column.name)}: {column.notes[0]}" for column in account.columns)
        raise InputError(
            f"{account.title} has no usable predictor ({reasons or 'the target is its only column'}); add a "
            "column of numbers or categories."
        )
    if (count := sum(max(1, column.levels - 1) for column in account.predictors)) > MOST_PARAMETERS:
        raise InputError(
            f"{account.title} has {count:,} numeric columns and levels, but the limit is {MOST_PARAMETERS:,}; "
            "leave out some categories with --ignore."
        )
