"""A table and a reader's truth, of whatever kind, as the scenario that a design draws from."""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.utils import check_consistent_length

from trueprob.data import Dataset
from trueprob.errors import InputError, require_known
from trueprob.estimators.subjects import find_subjects
from trueprob.experiments.classifiers import fit_and_estimate, reads_frames, seeded, taking_gaps
from trueprob.experiments.designs import REDRAWN, CrossValidation, Design, NestedSizes, held_out_rows
from trueprob.experiments.fingerprints import fingerprint
from trueprob.experiments.scenarios import OBSERVED, TRAINING_SHARE, Scenario
from trueprob.experiments.synthetic_rows import GROWN, Growable
from trueprob.studies.surfaces import TruthOf
from trueprob.studies.truths import (
    AS_FUNCTIONS,
    BUILT_IN,
    TRUTHS,
    checked,
    find_truth,
    probability_of,
    true_probabilities,
)
from trueprob.workflows.arguments import file_safe, ready_copy, require_classifier
from trueprob.workflows.tables import Table, in_row_order

MOST_DRIFT = 0.01
"""How far, as an RMSE, the truth of the table's rows may move when it is worked out beside new ones."""


@dataclass(frozen=True, eq=False)
class TableTruth:
    """`truth` is a name, an array, a function of the predictors, or a classifier."""

    table: Table
    label: str
    truth: Any

    def __post_init__(self) -> None:
        if isinstance(self.truth, str):
            require_known("truth", self.truth, [*(BUILT_IN | TRUTHS), OBSERVED])

    @property
    def observed(self) -> bool:
        return isinstance(self.truth, str) and self.truth == OBSERVED

    @property
    def built_in(self) -> bool:
        return self.table.built_in and (self.observed or self._is_ours)

    @property
    def _is_ours(self) -> bool:
        return isinstance(self.truth, str) and find_truth(self.truth) is BUILT_IN.get(self.truth)

    def design(self, size: int | None, as_frame: bool, *, with_X: bool) -> Design:
        """With `as_frame` the models get the DataFrame as it is, and `with_X` keeps it for the measures."""
        dataset, truth = self.table.name, self.truth if isinstance(self.truth, str) else file_safe(self.label)
        settings = self.table.settings | {"training_share": TRAINING_SHARE}
        if not self.built_in:
            settings["truth_values"] = fingerprint(self.probabilities.tobytes())
        elif not self.observed:
            settings["truth_version"] = find_truth(truth).version
        if self.observed:
            settings["observed"] = "by subject"
        if size is None:
            kind = CrossValidation if self.observed else Design
            load = partial(self._scenario, as_frame, with_X)
            return kind(dataset, truth, settings, load, ("thesis", dataset, truth))
        settings |= GROWN if size > self._real_rows else {}
        if not self.built_in and size > self._real_rows:
            settings["truth_values"] = fingerprint([settings["truth_values"], self._on_new_rows.tobytes()])
        load = partial(self._scenario, as_frame, with_X, size)
        return NestedSizes(
            dataset, truth, settings | {"sizes": [size]} | REDRAWN, load, ("sizes", dataset, truth)
        )

    def _scenario(self, as_frame: bool, with_X: bool, size: int = 0) -> Scenario:
        X = self.table.data.X
        scenario = Scenario(
            X if as_frame else self.table.encoded, self.probabilities, X=X if with_X else None
        )
        if size > self._real_rows and self._on_new_rows.size:
            return replace(self._growable, table=scenario.table)
        return replace(scenario, observed=True, subjects=self._subjects) if self.observed else scenario

    @cached_property
    def probabilities(self) -> NDArray[np.float64]:
        table, truth = self.table, self.truth
        if self.observed:
            return table.outcome(self.label).astype(np.float64)
        if self.built_in:
            return true_probabilities(table.name, truth)
        if isinstance(truth, str) and not self._is_ours:
            values = find_truth(truth).probabilities(table.name, table.data)
            return _evaluated(self.label, table.name, lambda rows: values, table.data.X)
        return self._function(table.data.X)

    @cached_property
    def _function(self) -> TruthOf:
        """The truth of any rows, which raises `InputError` where it has none."""
        table, truth = self.table, self.truth
        if self._is_ours:
            if table.given:  # Refuses, in the reader's terms, a column that we cannot read.
                check_consistent_length(table.outcome(self.label), table.encoded.values)
            function = AS_FUNCTIONS[truth](table.name, table.data)
        elif isinstance(truth, str):
            function = partial(_without_outcomes, find_truth(truth).probabilities, table.name)
        elif hasattr(truth, "fit"):
            function = probability_of(self._fitted(truth))
        else:
            function = truth if callable(truth) else lambda rows: truth
        return partial(_evaluated, self.label, table.name, function)

    def _fitted(self, classifier: Any) -> Any:
        """Its seed is not the experiment's, so that every run has the same truth."""
        subject = f"The truth {self.label!r}"
        require_classifier(subject, classifier)
        estimator = seeded(ready_copy(classifier), 0, keep_given=True)
        estimator = estimator if reads_frames(estimator) else taking_gaps(estimator, self.table.encoded)
        rows = self.table.data.X
        fit_and_estimate(subject, estimator, rows, self.table.outcome(self.label), rows)
        return estimator

    @cached_property
    def _subjects(self) -> NDArray[np.intp] | None:
        try:
            found = find_subjects(self.table.encoded, self.table.outcome(self.label))
        except InputError:  # A table that only a pipeline can read is searched in the columns that we can.
            readable = Table(
                "", Dataset(self.table.data.X.select_dtypes(["number", "category", "str"]), None)
            )
            found = (
                find_subjects(readable.encoded, self.table.outcome(self.label))
                if readable.data.X.size
                else None
            )
        return None if found is None else found.groups

    @property
    def _real_rows(self) -> int:
        return len(self.probabilities) - held_out_rows(len(self.probabilities))

    @cached_property
    def _growable(self) -> Growable:
        return Growable.of(Scenario(None, self.probabilities), self.table.data.X, self._function)

    @cached_property
    def _on_new_rows(self) -> NDArray[np.float64]:
        """The truth of some synthetic rows. A truth that has none refuses any size that needs them."""
        rows, remedy = np.arange(len(self.probabilities)), "choose a smaller size"
        needs = (
            f"{self.table.name!r} has {self._real_rows:,} rows to train on, and a larger size needs new rows"
        )
        if self.observed:
            raise InputError(f"{needs}, which would have no observed outcomes; {remedy}.")
        remedy += ", or give the truth as a function of each row's own predictors"
        try:
            grown = self._growable.grown(rows, 2 * len(rows), np.random.default_rng(0)).truth
        except InputError as error:
            cause = f"the truth {self.label!r} is known only for the table's own"
            raise InputError(f"{needs}, but {cause}; {remedy}.") from error
        if np.sqrt(np.mean((grown[rows] - self.probabilities) ** 2)) > MOST_DRIFT:
            cause = f"beside them the truth {self.label!r} changes for the table's own"
            raise InputError(f"{needs}, but {cause}; {remedy}.")
        return grown


def _without_outcomes(probabilities: Any, name: str, rows: pd.DataFrame) -> Any:
    return probabilities(name, Dataset(rows, None))


def _evaluated(label: str, dataset: str, function: Any, rows: pd.DataFrame) -> NDArray[np.float64]:
    try:
        values = function(rows.copy())
    except Exception as error:
        raise InputError(f"The truth {label!r} raised {type(error).__name__}: {error}") from error
    values = np.full(len(rows), values) if np.ndim(values) == 0 else in_row_order(values, rows)
    return checked(values, repr(label), dataset, len(rows))
