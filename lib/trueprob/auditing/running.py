"""`audit`: from a table to a recommendation, a report and predictions."""

import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from trueprob.auditing import report
from trueprob.auditing.candidates import COMPARED
from trueprob.auditing.findings import Findings
from trueprob.auditing.reading import (
    NewRows,
    PreparedTable,
    prepare,
    prepare_catalogued,
    prepare_new_rows,
    read_sheet,
)
from trueprob.auditing.reading.files import Table
from trueprob.auditing.reading.prepared import Names
from trueprob.auditing.reading.writing import with_probabilities, write_predictions
from trueprob.auditing.trials import AUDIT, REPLICATES, STUDY, audit_trials
from trueprob.errors import InputError, require_whole
from trueprob.estimators.encoding import encode
from trueprob.runs import Result, model_seed
from trueprob.runs.runner import obtain
from trueprob.runs.store import Store, Workspace
from trueprob.studies.simulation import simulate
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
        paths = _writable(Path(out), self.inputs, predicting=self.new_rows is not None)
        with tempfile.TemporaryDirectory(prefix=".stage-", dir=paths[0].parent) as folder:
            stage = Path(folder)
            self.summary.to_csv(stage / SUMMARY, index=False, float_format="%.8g", lineterminator="\n")
            if self.new_rows:
                write_predictions(self.new_rows, self.probabilities, stage / PREDICTIONS)
            (stage / REPORT).write_text(report.page(self.findings, self.new_rows), encoding="utf-8")
            return [(stage / path.name).replace(path) for path in paths]

    def __repr__(self) -> str:
        return "\n".join(report.verdict(self.findings))


def audit(
    table: Table,
    target: str | None = None,
    *,
    out: str | Path | None = None,
    predict: Table | None = None,
    positive: object = None,
    categorical: Names = None,
    numeric: Names = None,
    ignore: Names = None,
    sheet: str | int | None = None,
    predict_sheet: str | int | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    replicates: int | None = REPLICATES,
    seed: int = DEFAULT_SEED,
    jobs: int | None = None,
    tell: Callable[[str], object] = lambda line: None,
) -> Audit:
    """Compare seven models' probabilities on a DataFrame or a file, and recommend one.

    Without `target`, `table` names a data set of the catalogue, whose scores are stored as any study's are;
    `replicates=None` then takes as many as the store holds.

    The options are those of `trueprob audit`, which docs/audit.md describes. Files are written only if `out`
    names a folder. `tell`, such as `print`, is given each line that the command prints. All input is checked
    before any model is fitted, and a fault in it raises `InputError`.
    """
    replicates = None if replicates is None else require_whole("replicates", replicates, minimum=1)
    seed = require_whole("seed", seed, minimum=0)
    jobs = None if jobs is None else require_whole("jobs", jobs, minimum=1)
    choices: dict[str, Any] = {"positive": positive, "categorical": categorical, "ignore": ignore}
    choices |= {"decimal": decimal, "numeric": numeric}
    if target is None:
        dataset = _catalogue_name(table)
        prepared, files = prepare_catalogued(dataset, **choices), [predict]
    else:
        cells = read_sheet(table, [target], sheet=sheet, encoding=encoding)
        prepared, files = prepare(cells, target, **choices), [table, predict]
    new = None
    if predict is not None:
        cells = read_sheet(predict, list(prepared.data.X), sheet=predict_sheet, encoding=encoding)
        new = prepare_new_rows(cells, prepared)
    inputs = tuple(Path(one).expanduser().resolve() for one in files if isinstance(one, str | Path))
    if out is not None:
        _writable(Path(out), inputs, predicting=new is not None)
    for line in report.briefing(prepared.account, new):
        tell(line)

    if target is None and all(choice is None for choice in choices.values()):
        results = simulate(STUDY, datasets=dataset, replicates=replicates, seed=seed, jobs=jobs)
    else:
        results = _compute(prepared, replicates or REPLICATES, seed, jobs)
    findings = Findings.of(prepared, results)
    probabilities = _predict(prepared, findings.recommended, new, seed) if new else None
    result = Audit(findings, new, probabilities, inputs)
    for line in report.verdict(findings):
        tell(line)
    if out is not None:
        written = result.write(out)
        for path in written:
            tell(str(path))
        if not new and (stale := written[0].with_name(PREDICTIONS)).exists():
            tell(f"{stale} is from an earlier run, and was left as it was.")
    return result


def _catalogue_name(table: Table) -> str:
    if not isinstance(table, str) or table not in AUDIT.all_datasets:
        raise InputError(
            "Give the column with the two classes as `target`, or name one of these data sets: "
            f"{', '.join(AUDIT.all_datasets)}."
        )
    return table


def _compute(prepared: PreparedTable, replicates: int, seed: int, jobs: int | None) -> list[Result]:
    """Scores pass through a store that lasts as long as this call, so nothing of the table is kept."""
    with tempfile.TemporaryDirectory(prefix="trueprob-") as folder, threadpool_limits(1):
        store = Store(Path(folder))
        wanted = dict.fromkeys(audit_trials(lambda: prepared, seed), replicates)
        return obtain(wanted, Workspace(store, store, store.root), jobs=jobs)


def _predict(prepared: PreparedTable, name: str, new: NewRows, seed: int) -> NDArray[np.float64]:
    """The probabilities of the positive class from this model, fitted to all the table's rows."""
    model, table = COMPARED[name], prepared.encoded
    random_state = model_seed(seed, STUDY, "all rows", name)
    estimator = model.build(model.settings("own", "observed"), random_state, len(table))
    with threadpool_limits(1):
        return estimator.fit(table, prepared.events).predict_proba(encode(new.X, table.columns))[:, 1]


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
