"""Rows to predict, read by the types of the rows that were learnt from."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from trueprob.auditing.reading.cells import Cells
from trueprob.auditing.reading.columns import Coding, refuse_strays
from trueprob.auditing.reading.names import find, nearest, quoted, some
from trueprob.auditing.reading.numbers import Numbers, NumberStyle
from trueprob.auditing.reading.prepared import PreparedTable
from trueprob.auditing.reading.sheet import Sheet
from trueprob.errors import InputError

_OUTSIDE_SHARE = 0.2
_FEWEST_FOR_SIZE = 5


@dataclass(frozen=True, eq=False)
class NewRows:
    """The sheet as it was, its predictors in the training table's order and types, and what to beware of."""

    sheet: Sheet
    X: pd.DataFrame
    style: NumberStyle
    notes: list[str]


def prepare_new_rows(sheet: Sheet, reading: PreparedTable, what: str = "rows to predict") -> NewRows:
    names = _matched(sheet, list(reading.data.X), what)
    numeric = [there for name, there in names.items() if name not in reading.codings]
    style = NumberStyle.of(sheet, numeric, reading.style.chosen)
    if not style.shown and style.delimiter == reading.style.delimiter:
        style = replace(style, shown=reading.style.shown)
    values, notes = {}, list(sheet.notes)
    forced = {column.name for column in reading.account.columns if column.forced}
    for name, there in names.items():
        cells = sheet.column(there)
        if coding := reading.codings.get(name):
            values[name] = coding.apply(cells)
            notes += _unseen(cells, coding)
        else:
            try:
                if name in forced:
                    numbers, remarks = Numbers.forced(cells)
                    notes += [f"In {quoted(there)}, {remark}." for remark in remarks]
                else:
                    numbers = Numbers.of(cells)
                    refuse_strays(
                        numbers, "correct or empty those cells, or audit with --numeric and its name"
                    )
                values[name] = cells.spread(style.read(numbers)[0], np.nan)
            except InputError as error:
                raise InputError(f"In the {what}, c{str(error)[1:]}") from error
            notes += _out_of_range(cells, values[name], reading.data.X[name].dropna().to_numpy())
        if (gaps := int(pd.isna(values[name])[cells.codes < 0].sum())) and reading.data.X[name].notna().all():
            notes.append(
                f"{quoted(there)} is missing in {gaps:,} of the new rows, but never was in training."
            )
    return NewRows(sheet, pd.DataFrame(values), style, notes)


def _matched(sheet: Sheet, needed: list[str], what: str) -> dict[str, str]:
    """The sheet's name for each predictor."""
    present = list(sheet.positions)
    found = {name: there for name in needed if (there := find(name, present)) is not None}
    if absent := [name for name in needed if name not in found]:
        spare = [name for name in present if name not in found.values()]
        hint = f" (its nearest is {quoted(nearest(absent[0], spare))})" if spare else ""
        raise InputError(
            f"The {what} have no column {some(map(quoted, absent))}{hint}; add what is lacking, or "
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


def _out_of_range(cells: Cells, values: np.ndarray, training: np.ndarray) -> list[str]:
    """Many values outside the training range, or another typical size, suggest another unit."""
    name, low, high = quoted(cells.name), training.min(), training.max()
    beyond = np.fmax(low - values, values - high)
    sizes, known = (np.abs(numbers[np.abs(numbers) > 0]) for numbers in (values, training))
    if (outside := int((beyond > 0).sum())) > _OUTSIDE_SHARE * (cells.codes >= 0).sum():
        return [f"{name} is outside its training range in {outside:,} of the new rows; check its unit."]
    notes = []
    small, large = np.quantile(known, [0.05, 0.95])
    if len(sizes) >= _FEWEST_FOR_SIZE and not small <= np.median(sizes) <= large:
        notes.append(
            f"{name} is typically {np.median(sizes):g} in size, against {np.median(known):g} in training; "
            "check its unit."
        )
    if (wild := beyond > (high - low) / 2).any():
        cited = cells.cite(np.isin(np.arange(len(cells.values)), cells.codes[wild]))
        notes.append(f"{name} is far outside its training range of {low:g} to {high:g}: {cited}.")
    return notes
