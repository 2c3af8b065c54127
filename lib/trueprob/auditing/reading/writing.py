"""New rows with their probabilities, as a CSV file that a spreadsheet can open safely."""

import math
from datetime import datetime

import pandas as pd

from trueprob.auditing.reading.names import find, tidy
from trueprob.auditing.reading.new_rows import NewRows
from trueprob.auditing.reading.numbers import parse
from trueprob.report.page import inert


def predictions_frame(new: NewRows, probabilities: object) -> pd.DataFrame:
    index = pd.RangeIndex(len(new.X)) if new.sheet.index is None else new.sheet.index
    return _with_probabilities(new.sheet.cells, probabilities).set_axis(index)


def _with_probabilities(cells: pd.DataFrame, probabilities: object) -> pd.DataFrame:
    """The table and a last column, `probability`, numbered if that name is taken."""
    names = (f"probability_{n}" if n > 1 else "probability" for n in range(1, cells.shape[1] + 2))
    name = next(name for name in names if find(name, map(str, cells.columns)) is None)
    return cells.assign(**{name: probabilities})


def predictions_csv(new: NewRows, probabilities: object) -> str:
    """With semicolons if the rows came with them, so that the same spreadsheet opens the file."""
    delimiter = ";" if new.sheet.delimiter == ";" else ","
    decimal = "," if delimiter == ";" and new.style.shown != {"."} else "."
    # As a Python float, 0.1 in single precision would gain digits.
    cells = new.sheet.cells.apply(lambda column: column.astype(str if column.dtype == "float32" else object))
    cells = cells.map(_inert).astype(object).rename(columns=_inert)
    # With these line ends, a cell that holds either character is quoted.
    return _with_probabilities(cells, probabilities).to_csv(
        index=False, sep=delimiter, decimal=decimal, lineterminator="\r\n"
    )


def _inert(cell: object) -> str:
    """As text. An apostrophe goes before what a spreadsheet would run, but not before a signed number."""
    if pd.api.types.is_scalar(cell) and pd.isna(cell):
        return ""
    text = str(cell).removesuffix(" 00:00:00") if isinstance(cell, datetime) else str(cell)
    bare = tidy(text)
    if inert(bare) == bare or bare == "-":
        return text
    number = parse(bare)
    return f"'{text}" if math.isnan(number.point) and math.isnan(number.comma) else text
