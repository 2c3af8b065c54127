"""What estimators that are built on other estimators share."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import clone
from sklearn.utils import check_random_state

from trueprob.estimators.base import BinaryClassifier
from trueprob.estimators.encoding import Encoded

Rows = NDArray[np.intp]


class Wrapper(BinaryClassifier):
    """Holds one fitted `estimator_`, whose failures a study can still count."""

    estimator_: Any

    @property
    def converged_(self) -> bool:
        return bool(self.estimator_.converged_)

    @property
    def separated_(self) -> bool:
        return bool(self.estimator_.separated_)


def require_classifier(estimator: Any) -> None:
    if isinstance(estimator, type) or not hasattr(estimator, "predict_proba"):
        raise ValueError(
            f"estimator must be a classifier with predict_proba, like Forest(), not {estimator!r}."
        )


def fit_copy(estimator: Any, table: Encoded, events: NDArray[np.int64]) -> Any:
    """A fitted clone of one of our classifiers, or of any other that has `predict_proba`."""
    require_classifier(estimator)
    return clone(estimator).fit(readable_by(estimator, table), events)


def estimate_with(fitted: Any, table: Encoded) -> NDArray[np.float64]:
    """A fitted classifier's probabilities of the event, even if it has seen only one class."""
    return np.asarray(fitted.predict_proba(readable_by(fitted, table)) @ (fitted.classes_ == 1))


def stratified_folds(events: NDArray[np.int64], count: int, random_state: Any) -> list[tuple[Rows, Rows]]:
    """Training and held-out rows of each fold. Unlike `StratifiedKFold`, it allows a class of any size."""
    order = check_random_state(random_state).permutation(len(events))
    order = order[np.argsort(events[order], kind="stable")]
    fold = np.argsort(order) % count
    return [(np.flatnonzero(fold != held), np.flatnonzero(fold == held)) for held in np.unique(fold)]


def readable_by(estimator: Any, table: Encoded) -> Encoded | pd.DataFrame:
    """The table as it is for our estimators, and as a DataFrame with category columns for any other."""
    if isinstance(estimator, BinaryClassifier):
        return table
    frame = pd.DataFrame(table.values, columns=[column.name for column in table.columns])
    for position, column in enumerate(table.columns):
        if column.levels is not None:
            codes = np.nan_to_num(table.values[:, position], nan=-1).astype(np.intp)
            frame.isetitem(position, pd.Categorical.from_codes(codes, column.levels, column.ordered))
    return frame
