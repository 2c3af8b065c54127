"""Fitting the recommended model."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import logit

from trueprob.auditing import regression
from trueprob.auditing.labels import LABELS
from trueprob.auditing.model import SavedModel
from trueprob.auditing.portable.translation import translate, translate_interval
from trueprob.data.own import NewRows, PreparedTable, Schema
from trueprob.data.own.sheet import Sheet
from trueprob.errors import InputError
from trueprob.estimators import StackedProbability
from trueprob.estimators.encoding import Floats, Rows, encode
from trueprob.estimators.handing_on import without_training_rows
from trueprob.estimators.metadata import fit_with
from trueprob.estimators.sampling import Sampling
from trueprob.estimators.uncertainty import Uncertainty
from trueprob.estimators.wrapper import readable_by
from trueprob.experiments.classifiers import reads_frames, taking_gaps
from trueprob.runs import model_seed
from trueprob.studies.models import Model
from trueprob.threads import one_thread


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class AuditedModel(SavedModel):
    """The recommended model. It takes raw rows, and reads them as the audit read its table.

    Attributes:
        estimator: The classifier inside.
        rows: How many rows it was fitted to.
        regression: Its terms, if it is our logistic regression.
    """

    estimator: Any
    rows: int
    regression: regression.Regression | None

    def coefficients(self) -> pd.DataFrame:
        """A regression's `coefficient`, standard `error`, `odds_ratio`, and its 95% interval from `low` to `high`.

        There is a row for each `column`, and for each `level` of a category, where `reference` marks the one that
        the others are compared with. A number's odds ratio is for one unit. `label` is the file's own for the
        column. The coefficients are those of the fit, before any move to a prevalence or recalibration.
        """
        if self.regression is None:
            raise InputError(f"Only logistic regression has coefficients, and this is {self.source}.")
        return self.regression.odds_ratios().drop(columns=["step", "margin"])

    def estimate(self, table: pd.DataFrame) -> Floats:
        """The estimator's own risks, for the rows of `table_for`."""
        with one_thread():
            return np.asarray(self.estimator.predict_proba(_readable(self.estimator, table)), dtype=float)[
                :, 1
            ]

    def _estimate(self, new: NewRows) -> Floats:
        if self.steps is not None:  # The very arithmetic of `trueprob predict`.
            return super()._estimate(new)
        return self.estimate(table_for(self.estimator, self.schema, new.sheet, new.X))


def fit_model(
    prepared: PreparedTable,
    rows: Rows,
    sampling: Sampling,
    candidate: Model,
    seed: int,
    prevalence: float | None,
    **shared: Any,
) -> AuditedModel:
    """The candidate, fitted to these rows. `shared` has the fields of `SavedModel` that need no fit."""
    name, X, events, sampling = shared["name"], prepared.data.X, prepared.events[rows], sampling.take(rows)
    settings, seed = candidate.settings("own", "observed"), model_seed(seed, "audit", "all rows", name)
    estimator = taking_gaps(candidate.build(settings, seed, len(rows)), encode(X))
    table = _readable(estimator, table_for(estimator, prepared.schema, prepared.observed.sheet, X).take(rows))
    with one_thread():
        estimator = fit_with(estimator, table, events, sampling)
        terms = (
            regression.describe(estimator, prepared.schema, table, events, sampling)
            if name == "logistic"
            else None
        )
        encoded = encode(X).take(rows)
        stack = (
            estimator if name == "stack" else fit_with(StackedProbability(seed), encoded, events, sampling)
        )
        uncertainty = Uncertainty(stack, encoded, events, sampling, np.random.RandomState(seed))
    return AuditedModel(
        **shared,
        steps=translate(estimator) if name in LABELS else None,
        interval=translate_interval(uncertainty, with_stack=name != "stack"),
        shift=0.0 if prevalence is None else float(logit(prevalence) - logit(sampling.mean(events))),
        estimator=without_training_rows(estimator),
        rows=len(rows),
        regression=terms,
    )


def table_for(estimator: Any, schema: Schema, sheet: Sheet, X: pd.DataFrame) -> pd.DataFrame:
    """A pipeline gets the sheet's own columns, and any other classifier the predictors as they were read."""
    return schema.as_given(sheet, X) if reads_frames(estimator) else X


def _readable(estimator: Any, table: pd.DataFrame) -> Any:
    return table if reads_frames(estimator) else readable_by(estimator, encode(table))
