"""Audit a table that is the user's, or one of the catalogue's."""

import tempfile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from trueprob.data.own import NewRows
from trueprob.errors import require_known
from trueprob.estimators.encoding import encode
from trueprob.runs import model_seed
from trueprob.runs.runner import obtain
from trueprob.runs.store import Store, Workspace
from trueprob.studies.audit.candidates import CANDIDATES
from trueprob.studies.audit.findings import Findings
from trueprob.studies.audit.subject import Subject, catalogued
from trueprob.studies.audit.tasks import AUDIT, STUDY, audit_tasks
from trueprob.studies.simulation import simulate


def audit_own(subject: Subject, replicates: int, seed: int, jobs: int | None) -> Findings:
    """Scores pass through a store that lasts as long as this call, so nothing of the table is kept."""
    with tempfile.TemporaryDirectory(prefix="trueprob-") as folder, threadpool_limits(1):
        store = Store(Path(folder))
        wanted = dict.fromkeys(audit_tasks(subject, seed), replicates)
        return Findings.of(subject, obtain(wanted, Workspace(store, store, store.root), jobs=jobs))


def audit_catalogued(dataset: str, replicates: int | None, seed: int) -> Findings:
    """Read from the stores, or computed into the working one, as any study is."""
    subject = catalogued(require_known("data set", dataset, AUDIT.all_datasets))
    return Findings.of(subject, simulate(STUDY, datasets=dataset, replicates=replicates, seed=seed))


def estimate_new_rows(subject: Subject, model: str, new: NewRows, seed: int) -> NDArray[np.float64]:
    """The probabilities of the positive class from the model, fitted to all the subject's rows."""
    estimator = CANDIDATES[model](len(subject.table), model_seed(seed, STUDY, "all rows", model))
    with threadpool_limits(1):
        estimator.fit(subject.table, subject.events)
        return estimator.predict_proba(encode(new.X, subject.table.columns))[:, 1]
