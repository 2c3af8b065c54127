"""The audit's tables. Text cells are Markdown."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from trueprob.data.own.names import short
from trueprob.report.audit.wording import TRUTH_NAMES, brier_digits, label, plain
from trueprob.report.words import number, with_error
from trueprob.studies.audit.candidates import MODELS
from trueprob.studies.audit.findings import Findings

_MEASURES = {"brier": "Brier score", "log_loss": "Log loss", "auc": "AUC"}


def columns_table(findings: Findings) -> pd.DataFrame:
    rows = [
        (
            plain(short(column.name)),
            f"category, {column.levels} levels" if column.levels else column.kind,
            column.missing,
            plain(
                "; ".join([*column.notes, *(["possible leakage"] if column.name in findings.leaks else [])])
            ),
        )
        for column in findings.account.columns
    ]
    table = pd.DataFrame(rows, columns=["Column", "Read as", "Missing", "Note"])
    return table if table["Note"].ne("").any() else table.drop(columns="Note")


def scores_table(findings: Findings) -> pd.DataFrame:
    digits = brier_digits(findings)
    scores = {
        title: [number(mean, 3 if measure == "auc" else digits) for mean in findings.folds(measure).mean()]
        for measure, title in _MEASURES.items()
    }
    clipped = [
        f"{rows:,.1f}".removesuffix(".0") for rows in findings.folds("clipped").sum() / findings.replicates
    ]
    return _by_model(findings, scores | {"Rows clipped": clipped})


def gaps_table(findings: Findings) -> pd.DataFrame:
    def cells(measure: str) -> list[str]:
        digits, best = brier_digits(findings) if measure == "brier" else 3, findings.best(measure)
        return [
            "best" if model == best else _breakable(gap, error, digits)
            for model, gap, error in findings.gaps(measure).itertuples()
        ]

    return _by_model(findings, {title: cells(measure) for measure, title in _MEASURES.items()})


def experiment_table(findings: Findings) -> pd.DataFrame:
    columns = {}
    for truth, name in TRUTH_NAMES.items():
        errors = findings.errors(truth)
        columns[f"{name}: RMSE"] = [
            _breakable(*pair, 3) for pair in zip(errors.rmse, errors.error, strict=True)
        ]
        columns[f"{name}: bias"] = [number(bias, 3) for bias in errors.bias]
    return _by_model(findings, columns)


def _breakable(value: float, error: float, digits: int) -> str:
    """With a plain space, so that a narrow screen can put the error below its figure."""
    return " ".join(with_error(value, error, digits).split())


def _by_model(findings: Findings, columns: Mapping[str, Any]) -> pd.DataFrame:
    names = [f"**{label(model)}**" if model == findings.recommended else label(model) for model in MODELS]
    return pd.DataFrame({"Model": names, **columns})
