"""model.json: what it takes to fit an audit's model again. It holds no row and no pickle."""

import hashlib
import json
import shlex
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from trueprob.auditing.candidates import COMPARED
from trueprob.auditing.model import AuditedModel
from trueprob.auditing.reading import PreparedTable, prepare, prepare_catalogued, read_sheet
from trueprob.auditing.reading.files import WORKBOOK, Table
from trueprob.auditing.reading.names import key, quoted
from trueprob.auditing.validation import Validation
from trueprob.data.source import checksum
from trueprob.errors import InputError

FORMAT = 1
RECORD = "model.json"
_DATA = {"dataset", "path", "sha256", "values_sha256", "target", "sheet", "encoding"}


@dataclass(frozen=True, kw_only=True)
class Record:
    """`reading` has the arguments of `prepare`, and `columns` what came of them. docs/audit.md has the rest."""

    format: int = FORMAT
    trueprob: str
    date: str
    command: str
    model: str | None
    model_version: int | None
    faults: list[str]
    seed: int
    prevalence: float | None
    data: dict[str, Any]
    reading: dict[str, Any]
    columns: dict[str, str]

    def __post_init__(self) -> None:
        kinds = {
            "seed": int,
            "faults": list,
            "data": dict,
            "reading": dict,
            "columns": dict,
            "model": str | None,
        }
        if (
            not all(isinstance(getattr(self, name), kind) for name, kind in kinds.items())
            or self.data.keys() != _DATA
        ):
            raise TypeError("This is no record of an audit.")

    def text(self) -> str:
        return json.dumps(asdict(self), indent=1, default=str) + "\n"

    @classmethod
    def read(cls, folder: Path) -> Self:
        path = folder / RECORD
        if not path.is_file():
            raise InputError(
                f"There is no {path}; name the folder of an audit, or audit again if version 0.1 wrote it."
            )
        try:
            fields = json.loads(path.read_bytes())
            is_newer = fields["format"] > FORMAT
            record = None if is_newer else cls(**fields)
        except (KeyError, TypeError, ValueError) as error:
            raise InputError(f"{path} is damaged; run the audit again.") from error
        if record is None:
            raise InputError(f"{path} has format version {fields['format']}; upgrade trueprob to read it.")
        return record

    def refit(self, data: Table | None = None) -> tuple[AuditedModel, list[str]]:
        """The model, from the audited file or from `data` that has the same rows, with notes for the reader."""
        if self.model is None:
            raise InputError(
                "That audit judged scores alone and fitted no model; audit a table with predictors."
            )
        if self.model not in COMPARED:
            raise InputError(
                f"That audit chose your own model {quoted(self.model)}, which a record cannot hold; fit it "
                "yourself, or use `result.model` in Python."
            )
        prepared, model, notes = self._prepared(data), COMPARED[self.model], []
        if model.version != self.model_version:
            notes.append(
                f"Note: the audit judged version {self.model_version} of {self.model}, and this is version "
                f"{model.version}, so its probabilities may differ; audit again to judge them."
            )
        if self.faults:
            notes.append(f"Note: the audit found this model's risks {' and '.join(self.faults)}.")
        return AuditedModel(prepared, self.model, model, self.seed, self.prevalence), notes

    def _prepared(self, data: Table | None) -> PreparedTable:
        source = self.data
        if data is None and source["dataset"]:
            prepared = prepare_catalogued(source["dataset"], **self.reading)
        else:
            data = self._audited_file() if data is None else data
            is_workbook = isinstance(data, str | Path) and Path(data).suffix.lower() in WORKBOOK
            named = {"sheet": source["sheet"] if is_workbook else None, "encoding": source["encoding"]}
            sheet = read_sheet(data, [source["target"]], **named)
            # Saving can lose a column's type, and one that the audit never saw must not become a predictor.
            kinds = {
                name: self.columns.get(name, "left out")
                for name in sheet.positions
                if key(name) != key(source["target"])
            }
            as_before: dict[str, Any] = {
                option: [name for name in kinds if kinds[name] == kind]
                for option, kind in {"ignore": "left out", "categorical": "category"}.items()
            }
            prepared = prepare(sheet, source["target"], **self.reading | as_before)
        if not prepared.account.predictors or values_checksum(prepared) != source["values_sha256"]:
            raise InputError(
                f"{prepared.account.title} does not give the rows that were audited; give --data those rows, "
                "unrounded and in their order, or audit this table."
            )
        return prepared

    def _audited_file(self) -> Path:
        if self.data["path"] is None:
            raise InputError(
                "That audit was of a DataFrame; save it as Parquet or CSV, and name the file with --data."
            )
        if not (path := Path(self.data["path"])).is_file():
            raise InputError(f"The audited file {path} was moved or deleted; name its new place with --data.")
        if checksum(path) != self.data["sha256"]:
            raise InputError(
                f"The audited file {path} has changed since the audit; name a copy of the original with --data, "
                "or audit it again."
            )
        return path


def describe_data(
    table: Table,
    prepared: PreparedTable,
    sheet: str | int | None,
    encoding: str | None,
    *,
    is_catalogued: bool,
) -> dict[str, Any]:
    path = None if is_catalogued or isinstance(table, pd.DataFrame) else Path(table).expanduser().resolve()
    return {
        "dataset": table if is_catalogued else None,
        "path": path and str(path),
        "sha256": path and checksum(path),
        "values_sha256": values_checksum(prepared) if prepared.account.predictors else None,
        "target": prepared.account.target.name,
        "sheet": sheet,
        "encoding": encoding,
    }


def values_checksum(prepared: PreparedTable) -> str:
    """Of all that a fit depends on, so that a file and its DataFrame agree."""
    rows = Validation.of(prepared).rows
    digest = hashlib.sha256(
        json.dumps([list(prepared.data.X), [one.known for one in prepared.codings.values()]]).encode()
    )
    for values in (rows.table.values, rows.truth, rows.sampling.weights, rows.sampling.groups):
        if values is not None:  # A gap has many bit patterns, and zero has two.
            digest.update((np.nan_to_num(values, nan=np.inf) + 0.0).astype("<f8").tobytes())
    return digest.hexdigest()


def stated_command(table: Table, given: dict[str, Any]) -> str:
    """A shell command that repeats the audit, or else the Python call, with its tables and models described."""
    if (
        "target" in given
        and "models" not in given
        and not any(isinstance(one, pd.DataFrame) for one in (table, *given.values()))
    ):
        words = ["trueprob", "audit", f"./{table}" if str(table).startswith("-") else str(table)]
        for name, value in given.items():
            for one in value if isinstance(value, list) else [value]:
                words += [f"--{name.replace('_', '-')}", str(one)]
        return shlex.join(words)

    def shown(value: Any) -> str:
        return (
            "<DataFrame>"
            if isinstance(value, pd.DataFrame)
            else repr(str(value) if isinstance(value, Path) else value)
        )

    return f"trueprob.audit({', '.join([shown(table), *(f'{name}={shown(one)}' for name, one in given.items())])})"
