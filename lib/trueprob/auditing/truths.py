"""The thesis's two truths, fitted to a table of any size."""

from dataclasses import dataclass

import numpy as np

from trueprob.auditing.reading import PreparedTable
from trueprob.auditing.screening import strongest_columns
from trueprob.data import Dataset
from trueprob.estimators import Imputed, StepwiseLogistic
from trueprob.experiments.designs import sample_rows
from trueprob.experiments.models import FEWEST_GAPS
from trueprob.experiments.scenarios import Scenario
from trueprob.experiments.truths import fit_tm

TRUTH_LABELS = {"lgm": "Logistic truth", "tm": "Tree truth"}
EXPERIMENT_ROWS = 10_000
TRUTH_PARAMETERS = (20, 60)
"""The stepwise search starts from a coefficient for every four rows of the smaller class, within these."""


@dataclass(frozen=True, eq=False)
class FittedTruth(Scenario):
    """`size` is the tree's depth, or the terms that the search kept; `offered` is the predictors it had."""

    size: int = 0
    offered: int = 0


def fit_truth(prepared: PreparedTable, truth: str, random: np.random.Generator) -> FittedTruth:
    rows = sample_rows(prepared.events, EXPERIMENT_ROWS, random)
    table, events = prepared.encoded.take(rows), prepared.events[rows]
    if truth == "tm":
        offered = table
        model = fit_tm("own", Dataset(prepared.data.X.iloc[rows], events))
        size = model.maxdepth
    else:
        offered = strongest_columns(table, events, prepared.column_aucs, *TRUTH_PARAMETERS)
        model = Imputed(StepwiseLogistic(), FEWEST_GAPS).fit(offered, events)
        size = len(model.estimator_.terms_)
    return FittedTruth(table, model.predict_proba(offered)[:, 1], size, len(offered.columns))
