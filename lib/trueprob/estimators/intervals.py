"""An interval for each row's true probability, around any classifier."""

from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.dummy import DummyClassifier
from sklearn.utils import Tags, check_random_state, get_tags
from sklearn.utils.validation import check_is_fitted

from trueprob.estimators.arcsine import reaching
from trueprob.estimators.base import BinaryClassifier, check_whole
from trueprob.estimators.encoding import Encoded, Events, Floats, Rows
from trueprob.estimators.metadata import fit_with
from trueprob.estimators.sampling import PLAIN, Sampling
from trueprob.estimators.stack import StackedProbability
from trueprob.estimators.uncertainty import REFITS, Uncertainty, half_samples
from trueprob.estimators.wrapper import Wrapper, estimate_with, fit_copy, readable_by, require_classifier

STACK_REFITS = 3


class WithIntervals(Wrapper):
    """Any classifier, with an interval for each row's true probability. `predict_proba` is the classifier's own.

    No model can see its own bias, so the interval rests on a `StackedProbability`, which is fitted beside any
    other classifier. It is centred on the stack's estimate, and allows for how far the stack's five members
    disagree and how far other outcomes would move them. It is then stretched to hold the classifier's estimate:
    an estimate at one end of its interval is one that the other models doubt.

    The level is met on average over rows and tables, as measured under planted truths. It is guaranteed for
    no single row or table. A weight is a sampling weight, and a half-sample takes whole subjects.

    Args:
        estimator: A classifier with `predict_proba`.
        refits: How often it is fitted again to half of the rows, for `predict_refits`. By default 3 for the
            stack, and otherwise 10. The interval does not depend on it.
        random_state: Seeds the half-samples, the stack, and the classifier unless that has a seed.

    Attributes:
        estimator_: The classifier, fitted to all rows.
        refits_: Its fits to the half-samples.

    >>> from trueprob.estimators import Logistic
    >>> X, y = [[0], [1]] * 100, [0, 1] * 80 + [1, 0] * 20
    >>> model = WithIntervals(Logistic(), random_state=0).fit(X, y)
    >>> model.predict_proba([[0]])[:, 1].round(1).tolist(), model.predict_interval([[0]]).round(1).tolist()
    ([0.2], [[0.1, 0.3]])
    """

    _frame: pd.DataFrame | None

    def __init__(self, estimator: Any, refits: int | None = None, random_state: Any = None) -> None:
        self.estimator = estimator
        self.refits = refits
        self.random_state = random_state

    def predict_proba(self, X: Any) -> Floats:
        """The classifier's probabilities for the rows of `X`, one column for each of `classes_`."""
        return self._by_class(_risks(self._read(X)[1], self.estimator_))

    def predict_interval(self, X: Any, level: float = 0.9) -> Floats:
        """An interval for each row's true probability of the event, which is the later of `classes_`.

        Args:
            X: Rows with the columns of training.
            level: The share of true probabilities to hold. The design was chosen and tested at 0.9.

        Returns:
            An array of shape (rows, 2), with the low and the high ends.
        """
        table, rows = self._read(X)
        return reaching(self._uncertainty.interval(table, level), _risks(rows, self.estimator_))

    def predict_refits(self, X: Any) -> Floats:
        """Each refit's probability of the event, for an instability plot. They share the classifier's bias.

        Args:
            X: Rows with the columns of training.

        Returns:
            An array of shape (rows, refits).
        """
        rows = self._read(X)[1]
        return np.column_stack([_risks(rows, refit) for refit in self.refits_])

    def _fit(self, table: Encoded, events: Events, sampling: Sampling = PLAIN) -> None:
        frame, self._frame = self._frame, None  # A fitted model keeps no row.
        require_classifier(self.estimator)
        is_stack = isinstance(self.estimator, StackedProbability)
        usual = STACK_REFITS if is_stack else REFITS
        count = usual if self.refits is None else check_whole("refits", self.refits, minimum=2)
        random = check_random_state(self.random_state)
        seed = self.random_state if isinstance(self.random_state, Integral) else random.randint(2**31)
        template, self._reads_frames = _seeded(self.estimator, seed), frame is not None
        rows = readable_by(template, table) if frame is None else frame

        def refit(half: Rows) -> Any:
            # Many classifiers reject a single class.
            model = clone(template) if is_stack or np.ptp(events[half]) else DummyClassifier()
            return fit_with(model, rows.take(half), events[half], sampling.take(half))

        self.estimator_ = fit_with(clone(template), rows, events, sampling)
        stack = self.estimator_ if is_stack else fit_copy(StackedProbability(seed), table, events, sampling)
        self._uncertainty = Uncertainty(stack, table, events, sampling, random)
        self.refits_ = [refit(half) for half in half_samples(len(events), sampling, count, random)]

    def _training_rows(self, X: Any, y: Any) -> tuple[Encoded, Events]:
        """Another library's classifier gets a DataFrame as it is, since it may choose columns by their types."""
        checked = super()._training_rows(X, y)
        is_ours = isinstance(self.estimator, BinaryClassifier)
        self._frame = X if isinstance(X, pd.DataFrame) and not is_ours else None
        return checked

    def _fit_rows(self, table: Encoded, events: Events, rows: Rows, sampling: Sampling, places: Rows) -> None:
        self._frame = None if self._frame is None else self._frame.take(rows)
        super()._fit_rows(table, events, rows, sampling, places)

    def _as_used(self, sampling: Sampling) -> Sampling:
        """A weight means what it does to the classifier."""
        return sampling

    def _read(self, X: Any) -> tuple[Encoded, Any]:
        """The rows for the stack, and for the classifier."""
        check_is_fitted(self, "estimator_")
        table = self._encode(X, fitting=False)
        as_given = self._reads_frames and isinstance(X, pd.DataFrame)
        return table, X if as_given else readable_by(self.estimator_, table)

    def _estimate(self, table: Encoded) -> Floats:
        return estimate_with(self.estimator_, table)

    def __sklearn_tags__(self) -> Tags:
        require_classifier(self.estimator)
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = get_tags(self.estimator).input_tags.allow_nan
        return tags


def _risks(rows: Any, fitted: Any) -> Floats:
    is_event = [False, True] if len(fitted.classes_) == 2 else fitted.classes_ == 1
    return np.asarray(fitted.predict_proba(rows) @ is_event, dtype=np.float64)


def _seeded(estimator: Any, seed: Any) -> Any:
    """A copy in which every seed that was left open is this one."""
    settings = estimator.get_params().items()
    unseeded = [path for path, value in settings if path.endswith("random_state") and value is None]
    return clone(estimator).set_params(**dict.fromkeys(unseeded, seed))
