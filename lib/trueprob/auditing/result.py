"""What an audit returns, and the model that its findings call for."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from trueprob.auditing import outputs, predictions, report
from trueprob.auditing.choice import Choice
from trueprob.auditing.findings import Findings
from trueprob.auditing.record import Record
from trueprob.data.own import NewRows, PreparedTable


@dataclass(frozen=True, eq=False, repr=False)
class Audit:
    """The verdict on a table's scores and models. `audit` returns one, and printing it gives the verdict.

    Attributes:
        findings: The evidence.

            - `intervals` has each measure with its 95% interval, also by subgroup.
            - `folds(measure)` has each fold's value, and `gaps(measure, against)` each paired difference
              from one model, by default the best.
            - `errors(truth)` has each model's RMSE and bias under "lgm" or "tm".
            - `findings[name]` is one model or score. It has `measures`, `faults`, `calibration_curve()`,
              `decision_curve(thresholds)`, `recalibration` (a and b of a + b × the log odds, and the gain in
              Brier score), and `mended`, which is the same for its recalibrated risks.
            - `subgroups(name)` lists each column and label of `by`, with the same for its rows.

    >>> from trueprob import audit
    >>> table = pd.DataFrame({"y": [0, 0, 0, 1] * 100 + [0, 1] * 200, "risk": [0.25] * 400 + [0.5] * 400})
    >>> audit(table, "y", score="risk").summary.set_index("model").brier["risk"].round(3).item()
    0.219
    """

    findings: Findings
    choice: Choice
    record: Record
    subject: str
    new_rows: NewRows | None = None
    inputs: tuple[Path, ...] = ()
    """The files that were read, which `write` refuses to replace."""

    @property
    def model(self) -> Any:
        """The recommended model, fitted on first use. For scores alone it is their recalibration, or None.

        Its `predict_proba` and `predict` take raw rows, and `classes_` has the event second. `estimator` is the
        classifier inside. For logistic regression, `coefficients()` gives each `column` and `level` its
        `coefficient`, standard `error`, and `odds_ratio` with a 95% Wald interval from `low` to `high`. The
        errors are robust with weights, and clustered with subjects.
        """
        return self.choice.model

    @property
    def recommended(self) -> str | None:
        """The name of a row in `summary`, such as "stack" or "stack (recalibrated)". None for scores alone."""
        return self.findings.recommended

    @property
    def summary(self) -> pd.DataFrame:
        """The `brier`, `log_loss`, `auc`, `slope` and `intercept` of each `model` and score; NaN if it was not run."""
        return self.findings.summary

    @property
    def predictions(self) -> pd.DataFrame | None:
        """The rows given as `predict`, with a 90% interval from `low` to `high`, and last the `probability`."""
        return predictions.as_frame(self.new_rows, self._added) if self.new_rows and self._added else None

    @cached_property
    def _added(self) -> dict[str, Any]:
        return self.model.columns(self.new_rows) if self.new_rows and self.model else {}

    def write(self, out: str | Path, tell: outputs.Tell = lambda line: None) -> list[Path]:
        """Write the report, the tables and the model in the folder `out`, and return their paths.

        Earlier files are replaced only when all the new ones are whole. `tell` is as for `audit`.
        """
        new = self.new_rows if self._added else None
        return outputs.write(
            outputs.destination(out, self.subject, self.inputs),
            summary=self.summary,
            intervals=self.findings.intervals,
            record=self.record.text(self.choice),
            page=report.page(self.findings, new, self.record, self.choice),
            new=new,
            columns=self._added,
            tell=tell,
        )

    def __repr__(self) -> str:
        return "\n".join(report.verdict(self.findings))


def choose(prepared: PreparedTable, findings: Findings, candidates: dict[str, Any], seed: int) -> Choice:
    validation, chosen = findings.validation, findings.recommended
    name, mend = (findings.base(chosen), findings[chosen].mend) if chosen else (None, None)
    briers = findings.values("brier")
    scores = sorted(findings.scores, key=lambda score: briers[findings.as_used(score)])
    mends = {findings.scores[score]: findings[findings.as_used(score)].mend for score in scores}
    return Choice(
        prepared=prepared,
        name=name,
        candidate=candidates[name] if name else None,
        seed=seed,
        sampling=validation.sampling,
        # A recalibration that was learnt from the future holds for a model that has not seen it.
        training=~validation.later if mend and validation.later is not None else None,
        prevalence=validation.prevalence,
        recalibration=mend,
        interval_recalibration=findings["stack"].recalibration_like(findings[chosen]) if chosen else None,
        scores={column: one for column, one in mends.items() if one},
        faults=findings[chosen].faults if chosen else [],
        warnings=report.warnings(findings),
        known=list(findings.screening.known),
    )
