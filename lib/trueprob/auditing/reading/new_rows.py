"""Rows to predict, read by the types of the rows that were learnt from."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from trueprob.auditing.reading.cells import Cells
from trueprob.auditing.reading.columns import Coding, refuse_strays
from trueprob.auditing.reading.names import find, nearest, quoted, some
from trueprob.auditing.reading.numbers import Numbers, NumberStyle
from trueprob.auditing.reading.prepared import PreparedTable, number_style
from trueprob.auditing.reading.sheet import Sheet
from trueprob.errors import InputError

_OUTSIDE_SHARE = 0.2


@dataclass(frozen=True, eq=False)
class NewRows:
    """The sheet as it was, its predictors in the training table's order and types, and what to beware of."""

    sheet: Sheet
    X: pd.DataFrame
    style: NumberStyle
    notes: list[str]


def prepare_new_rows(sheet: Sheet, reading: PreparedTable) -> NewRows:
    names = _matched(sheet, list(reading.data.X))
    numeric = [there for name, there in names.items() if name not in reading.codings]
    style = number_style(sheet, numeric, reading.style.chosen)
    if not style.shown and style.delimiter == reading.style.delimiter:
        style = replace(style, shown=reading.style.shown)
    values, notes, positions = {}, list(sheet.notes), sheet.positions
    for name, there in names.items():
        cells = Cells.of(there, sheet.cells.iloc[:, positions[there]])
        if coding := reading.codings.get(name):
            values[name] = coding.apply(cells)
            notes += _unseen(cells, coding)
        else:
            try:
                numbers = Numbers.of(cells)
                refuse_strays(numbers, "correct or empty those cells")
                values[name] = cells.spread(style.read(numbers)[0], np.nan)
            except InputError as error:
                raise InputError(f"In the rows to predict, c{str(error)[1:]}") from error
            notes += _outside(there, values[name], reading.data.X[name])
        if (gaps := int(pd.isna(values[name])[cells.codes < 0].sum())) and reading.data.X[name].notna().all():
            notes.append(
                f"{quoted(there)} is missing in {gaps:,} of the new rows, but never was in training."
            )
    return NewRows(sheet, pd.DataFrame(values), style, notes)


def _matched(sheet: Sheet, needed: list[str]) -> dict[str, str]:
    """The sheet's name for each predictor."""
    present = list(sheet.positions)
    found = {name: there for name in needed if (there := find(name, present)) is not None}
    if absent := [name for name in needed if name not in found]:
        spare = [name for name in present if name not in found.values()]
        hint = f" (its nearest is {quoted(nearest(absent[0], spare))})" if spare else ""
        raise InputError(
            f"The rows to predict have no column {some(map(quoted, absent))}{hint}; add what is lacking, or "
            "leave it out of the models with --ignore."
        )
    return found


def _unseen(cells: Cells, coding: Coding) -> list[str]:
    is_new = [label not in coding.known for label in cells.keys]
    if not any(is_new):
        return []
    treatment = "treated as missing" if coding.unseen < 0 else "pooled with the rare levels"
    return [
        f"{quoted(cells.name)} has levels unseen in training, which were {treatment}: {cells.cite(is_new)}."
    ]


def _outside(name: str, values: np.ndarray, training: pd.Series) -> list[str]:
    """Many values outside the training range suggest another unit."""
    outside = int(((values < training.min()) | (values > training.max())).sum())
    if outside <= _OUTSIDE_SHARE * len(values):
        return []
    return [f"{quoted(name)} is outside its training range in {outside:,} of the new rows; check its unit."]
