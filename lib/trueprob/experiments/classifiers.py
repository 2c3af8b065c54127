"""Any classifier as a model: how it is seeded, what table it gets, and what it must return."""

import re
from collections.abc import Iterator
from typing import Any, Self, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn import get_config
from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import Pipeline

from trueprob.errors import InputError, ModelFailed
from trueprob.estimators.base import BinaryClassifier
from trueprob.estimators.encoding import Encoded
from trueprob.estimators.imputed import Imputation, Imputed
from trueprob.estimators.sampling import PLAIN, Sampling
from trueprob.estimators.summaries import frequent_levels
from trueprob.estimators.wrapper import readable_by, takes

Rows: TypeAlias = Encoded | pd.DataFrame

MOST_INDICATORS = 500
"""For one factor. Its rarer levels share the row of zeros with unseen ones."""
_ROUNDING = 1e-5
"""How far single precision can take probabilities from their range or their sum."""


def is_classifier(candidate: Any) -> bool:
    return not isinstance(candidate, type) and all(hasattr(candidate, m) for m in ("fit", "predict_proba"))


def parts(estimator: Any) -> Iterator[Any]:
    """The estimator and whatever its parameters hold, at any depth: steps, members, splitters, grids."""
    yield estimator
    if isinstance(estimator, type | FrozenEstimator):
        return
    held = estimator.get_params(deep=False) if hasattr(estimator, "get_params") else estimator
    if isinstance(estimator, BinaryClassifier) and hasattr(estimator, "random_state"):
        held = [part for part in held.values() if not isinstance(part, BinaryClassifier)]  # It seeds ours.
    if isinstance(held, dict | list | tuple):
        for part in held.values() if isinstance(held, dict) else held:
            yield from parts(part)


def seeded(estimator: Any, seed: int, *, keep_given: bool = False) -> Any:
    """The estimator, with a seed of its own for every part that takes one."""
    unfitted = (part for part in parts(estimator) if not isinstance(part, type | FrozenEstimator))
    for position, part in enumerate(part for part in unfitted if hasattr(part, "random_state")):
        if part.random_state is None or not keep_given:
            part.random_state = (seed + position) % 2**31
    return estimator


def reads_frames(estimator: Any) -> bool:
    """Whether another library's classifier is or holds something that prepares the columns itself."""
    preparers = Pipeline | FrozenEstimator | BinaryClassifier
    is_ours = isinstance(estimator, BinaryClassifier)
    return not is_ours and any(isinstance(part, preparers) for part in parts(estimator))


class OnIndicators(BinaryClassifier):
    """Fits another library's bare classifier to numbers alone: gaps filled, and a 0/1 column for each level."""

    def __init__(self, estimator: Any) -> None:
        self.estimator = estimator

    def fit(self, X: Any, y: Any, **metadata: Any) -> Self:
        self._fit(*self._training_rows(X, y), **metadata)
        return self

    def _fit(self, table: Encoded, events: NDArray[np.int64], **metadata: Any) -> None:
        self._imputation = Imputation(table)
        filled = self._imputation.apply(table)
        self._levels = {
            position: np.sort(frequent_levels(filled.values[:, position], most=MOST_INDICATORS, min_rows=1))
            for position, column in enumerate(filled.columns)
            if column.levels is not None
        }
        self.estimator.fit(self._numbers(table), events, **metadata)

    def predict_proba(self, X: Any) -> Any:
        """Whatever the classifier returns, for the caller to check."""
        return self.estimator.predict_proba(self._numbers(self._encode(X, fitting=False)))

    def _estimate(self, table: Encoded) -> NDArray[np.float64]:
        return self.predict_proba(table)[:, 1]

    def _numbers(self, table: Encoded) -> pd.DataFrame:
        filled, numbers = self._imputation.apply(table), {}
        for position, (column, values) in enumerate(zip(filled.columns, filled.values.T, strict=True)):
            name = re.sub(r"\W", "_", column.name)  # Boosting libraries refuse some punctuation.
            if position in self._levels:
                named = {f"{name}_{code:.0f}": values == code for code in self._levels[position]}
            else:
                named = {name: values}
            for name, values in named.items():
                while name in numbers:
                    name += "_"
                numbers[name] = values
        return pd.DataFrame(np.column_stack(list(numbers.values())).astype(float), columns=list(numbers))


def taking_gaps(estimator: Any, table: Rows) -> Any:
    """One of ours that rejects missing values gets them filled, if the table has any."""
    rejects = isinstance(estimator, BinaryClassifier) and not estimator._accepts_missing
    return Imputed(estimator) if rejects and np.isnan(table.values).any() else estimator


def fit_keyword(estimator: Any, name: str) -> str | None:
    """The keyword by which `fit` takes `sample_weight` or `groups`, if it does. A pipeline's last step decides."""
    if isinstance(estimator, OnIndicators):
        return fit_keyword(estimator.estimator, name)
    if takes(estimator, name):
        return name
    if isinstance(estimator, Pipeline) and not get_config()["enable_metadata_routing"]:
        step, last = estimator.steps[-1]
        return f"{step}__{inner}" if (inner := fit_keyword(last, name)) else None
    return None


def fit_arguments(estimator: Any, sampling: Sampling) -> dict[str, Any]:
    """The weights, which the estimator must take, and the groups if it takes them."""
    arguments: dict[str, Any] = {}
    if sampling.weights is not None:
        arguments[fit_keyword(estimator, "sample_weight") or "sample_weight"] = sampling.weights
    if sampling.groups is not None and (keyword := fit_keyword(estimator, "groups")):
        arguments[keyword] = sampling.groups
    return arguments


def fit_and_estimate(
    subject: str,
    estimator: Any,
    training: Rows,
    y: NDArray[np.int64],
    validation: Rows,
    sampling: Sampling = PLAIN,
) -> NDArray[np.float64]:
    """Each validation row's probability of the event. `subject`, such as "The model 'knn'", is for errors."""
    training, validation = (
        readable_by(estimator, table) if isinstance(table, Encoded) else table
        for table in (training, validation)
    )
    try:
        estimator.fit(training, y, **fit_arguments(estimator, sampling))
        returned = estimator.predict_proba(validation)
    except Exception as error:
        raise ModelFailed(
            f"{subject} raised {type(error).__name__}: {' '.join(str(error).split())}"
        ) from error
    if np.shape(returned) == (len(validation), 1) and y.min() == y.max():
        return np.full(len(validation), y[0], dtype=np.float64)
    if fault := _fault(returned, len(validation)):
        raise InputError(
            f"{subject} returned {fault} from predict_proba; it must give P(0) and P(1) for each row."
        )
    event = 0 if list(getattr(estimator, "classes_", ())) == [1, 0] else 1
    return np.clip(np.asarray(returned, dtype=np.float64)[:, event], 0, 1)


def _fault(returned: Any, rows: int) -> str | None:
    if np.shape(returned) != (rows, 2):
        return f"the shape {np.shape(returned)} for {rows} rows"
    try:
        probabilities = np.asarray(returned, dtype=np.float64)
    except (TypeError, ValueError):
        return "something other than numbers"
    wrong = ~(np.abs(probabilities - 0.5) <= 0.5 + _ROUNDING)
    if wrong.any():
        return f"the value {probabilities[wrong][-1]:g}"
    if np.abs(probabilities.sum(axis=1) - 1).max() > _ROUNDING:
        return "rows that do not sum to 1"
    return None
