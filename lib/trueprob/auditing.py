"""`audit`: from a user's table to a recommendation, a report and predictions."""

import pickle
import tempfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from trueprob.data.own import NewRows, prepare, prepare_new_rows, read_sheet
from trueprob.data.own.files import Table
from trueprob.data.own.reading import Names
from trueprob.data.own.writing import with_probabilities, write_predictions
from trueprob.errors import InputError, require_whole
from trueprob.report.audit import reading_text, verdict
from trueprob.studies.audit.findings import Findings
from trueprob.studies.audit.running import audit_catalogued, audit_own, estimate_new_rows
from trueprob.studies.audit.subject import OWN, Subject
from trueprob.studies.audit.tasks import REPLICATES
from trueprob.studies.study import DEFAULT_SEED

SUMMARY, PREDICTIONS, REPORT = "summary.csv", "predictions.csv", "report.html"


@dataclass(frozen=True, eq=False, repr=False)
class Audit:
    """What `audit` returns. Printed, it is the recommendation with its warnings."""

    findings: Findings
    new_rows: NewRows | None = None
    probabilities: NDArray[np.float64] | None = None
    inputs: tuple[Path, ...] = ()
    """The files that were read, which `write` refuses to replace."""

    @property
    def recommended(self) -> str:
        """A name in `summary`."""
        return self.findings.recommended

    @property
    def summary(self) -> pd.DataFrame:
        """The cross-validated `brier`, `log_loss` and `auc` of each `model`."""
        return self.findings.summary

    @property
    def predictions(self) -> pd.DataFrame | None:
        """The rows given as `predict`, with the recommended model's probability as a last column."""
        if self.new_rows is None:
            return None
        sheet = self.new_rows.sheet
        index = pd.RangeIndex(len(sheet.cells)) if sheet.index is None else sheet.index
        return with_probabilities(sheet.cells, self.probabilities).set_axis(index)

    def write(self, out: str | Path) -> list[Path]:
        """Write the report and the tables. Earlier ones are replaced only when all the new ones are whole."""
        from trueprob.book.standalone import write_report  # The book's tools are slow to import.

        paths = _writable(Path(out), self.inputs, predicting=self.new_rows is not None)
        with tempfile.TemporaryDirectory(prefix=".stage-", dir=paths[0].parent) as folder:
            stage = Path(folder)
            self.summary.to_csv(stage / SUMMARY, index=False, float_format="%.8g", lineterminator="\n")
            if self.new_rows:
                write_predictions(self.new_rows, self.probabilities, stage / PREDICTIONS)
            write_report(self.findings, stage / REPORT)
            return [(stage / path.name).replace(path) for path in paths]

    def __repr__(self) -> str:
        findings = self.findings
        warnings = [f"Warning: {warning}" for warning in verdict.warnings(findings)]
        return "\n".join([verdict.headline(findings), verdict.sureness(findings), *warnings])


def audit(
    table: Table,
    target: str,
    *,
    out: str | Path | None = None,
    predict: Table | None = None,
    positive: object = None,
    categorical: Names = None,
    ignore: Names = None,
    sheet: str | int | None = None,
    predict_sheet: str | int | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    replicates: int = REPLICATES,
    seed: int = DEFAULT_SEED,
    jobs: int | None = None,
    tell: Callable[[str], object] = lambda line: None,
) -> Audit:
    """Compare seven models' probabilities on a DataFrame or a file, and recommend one.

    The options are those of `trueprob audit`, which docs/audit.md describes. Files are written only if `out`
    names a folder. `tell`, such as `print`, is given each line that the command prints. All input is checked
    before any model is fitted, and a fault in it raises `InputError`.
    """
    replicates = require_whole("replicates", replicates, minimum=1)
    seed = require_whole("seed", seed, minimum=0)
    jobs = None if jobs is None else require_whole("jobs", jobs, minimum=1)
    reading = prepare(
        read_sheet(table, [target], sheet=sheet, encoding=encoding),
        target,
        positive=positive,
        categorical=categorical,
        ignore=ignore,
        decimal=decimal,
    )
    new = None
    if predict is not None:
        cells = read_sheet(predict, list(reading.data.X), sheet=predict_sheet, encoding=encoding)
        new = prepare_new_rows(cells, reading)
    inputs = tuple(
        Path(one).expanduser().resolve() for one in (table, predict) if isinstance(one, str | Path)
    )
    if out is not None:
        _writable(Path(out), inputs, predicting=new is not None)
    for line in reading_text.briefing(reading.account, new.notes if new else []):
        tell(line)

    subject = Subject(OWN, reading)
    findings = audit_own(subject, replicates, seed, jobs)
    result = Audit(findings, inputs=inputs)
    if new:
        probabilities = estimate_new_rows(subject, findings.recommended, new, seed)
        result = Audit(findings.predicting(new), new, probabilities, inputs)
    tell(repr(result))
    if out is not None:
        written = result.write(out)
        for path in written:
            tell(str(path))
        if not new and (stale := written[0].with_name(PREDICTIONS)).exists():
            tell(f"{stale} is from an earlier run, and was left as it was.")
    return result


def findings_for(
    dataset: str,
    file: str | None,
    target: str | None,
    options: Mapping[str, Any] | None,
    replicates: int | None,
    seed: int,
    handover: str | None,
) -> Findings:
    """What the chapter's parameters ask for: findings left by `Audit.write`, a file's, or a data set's."""
    if handover:
        return pickle.loads(Path(handover).read_bytes())
    if file is None and target is None and options is None:
        return audit_catalogued(dataset, replicates, seed)
    if file is None or target is None or not isinstance(options or {}, Mapping):
        raise InputError("Give the parameters file and target together, and any options as a dictionary.")
    count = REPLICATES if replicates is None else replicates
    return audit(file, target, replicates=count, seed=seed, **(options or {})).findings


def _writable(out: Path, inputs: tuple[Path, ...], *, predicting: bool) -> list[Path]:
    """The files to write. Their folder is made and tried now, so that a long run does not end in vain."""
    out = out.expanduser()
    paths = [out / name for name in (SUMMARY, PREDICTIONS, REPORT) if predicting or name != PREDICTIONS]
    try:
        out.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=out).close()
        for path in filter(Path.exists, paths):
            path.open("ab").close()
    except OSError as error:
        raise InputError(
            f"Cannot write in {out} ({error.strerror}); close any program that has its files open, or name "
            "another folder with --out."
        ) from error
    for path in filter(Path.exists, paths):
        if any(map(path.samefile, filter(Path.exists, inputs))):
            raise InputError(f"The audit would overwrite its input {path}; name another folder with --out.")
    return paths
