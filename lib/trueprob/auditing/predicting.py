"""`predict`: next week's rows, from an audit's folder."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import pandas as pd

from trueprob.auditing.outputs import for_spreadsheet, require_writable, write_all
from trueprob.auditing.reading import prepare_new_rows, read_sheet
from trueprob.auditing.reading.files import Table, paths_of
from trueprob.auditing.reading.names import quoted
from trueprob.auditing.reading.writing import predictions_csv, predictions_frame
from trueprob.auditing.record import RECORD, Record


def predict(
    folder: str | Path,
    rows: Table,
    *,
    out: str | Path | None = None,
    data: Table | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    tell: Callable[[str], object] = lambda line: None,
) -> pd.DataFrame:
    """The rows with a last column, `probability`, from the model that the audit in `folder` recommended.

    The model is fitted again to the audited file, or to `data`, which must hold the same rows. A file is written
    only if `out` names one. `sheet`, `encoding` and `decimal` are for the new rows.
    """
    folder = Path(folder).expanduser()
    record = Record.read(folder)
    model, notes = record.refit(data)
    prepared = model.prepared
    if decimal is not None:
        prepared = replace(prepared, style=replace(prepared.style, chosen=decimal))
    cells = read_sheet(rows, list(prepared.data.X), sheet=sheet, encoding=encoding or record.data["encoding"])
    new = prepare_new_rows(cells, prepared)
    if out is not None:
        out = Path(out).expanduser()
        require_writable([out], paths_of(rows, data, record.data["path"], folder / RECORD))
    target = prepared.account.target
    event = f"{quoted(target.name)} is {quoted(target.positive)}"
    tell(f"The probability that {event}, from the model {model.name} of the audit of {record.date}.")
    for note in (*notes, *new.notes):
        tell(note)
    probabilities = model.probabilities(new)
    if out is not None:
        for line in (*write_all({out: for_spreadsheet(predictions_csv(new, probabilities))}), str(out)):
            tell(line)
    return predictions_frame(new, probabilities)
