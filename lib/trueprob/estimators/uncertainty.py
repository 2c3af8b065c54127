"""What a training sample leaves unknown about each row's probability: its own luck, and the model's form."""

from collections.abc import Iterator

import numpy as np

from trueprob.estimators.arcsine import Shared, angle, normal_interval, outcome_deviation, row_variance
from trueprob.estimators.encoding import Encoded, Events, Floats, Rows
from trueprob.estimators.sampling import Sampling
from trueprob.estimators.stack import StackedProbability
from trueprob.estimators.wrapper import estimate_with
from trueprob.threads import one_thread

REFITS = 10
ADDITIVE = "splines"
AVERAGED_ROWS = 300
"""The sway is taken over so many training rows."""


def half_samples(rows: int, sampling: Sampling, count: int, random: np.random.RandomState) -> Iterator[Rows]:
    """The rows of a random half of the subjects, so many times.

    A fit to a half differs from the fit to all about as much as that differs from its mean over samples. Unlike
    a bootstrap sample, a half has no copies of a row, which would mislead a model that tunes itself.
    """
    subjects = np.arange(rows) if sampling.groups is None else sampling.groups
    total = subjects.max() + 1
    return (np.flatnonzero(random.permutation(total)[subjects] < total / 2) for _ in range(count))


class Uncertainty:
    """Intervals about the estimates of a stack that was fitted to `table`.

    Only its additive member is refitted, and only in its coefficients. That is quick, and splines of their own
    would store each half-sample's quantiles, which would tell which values share a row. The luck of the other
    members shows in the sway: the distance between the training rows' estimates and their held-out ones.
    """

    def __init__(
        self,
        stack: StackedProbability,
        table: Encoded,
        events: Events,
        sampling: Sampling,
        random: np.random.RandomState,
        refits: int = REFITS,
    ) -> None:
        self.stack, additive = stack, stack.members_[ADDITIVE]
        rows = random.permutation(len(table))[:AVERAGED_ROWS]
        fitted, mean = estimate_with(stack, table.take(rows)), sampling.take(rows).mean
        moved = mean(np.square(angle(fitted) - angle(stack.held_out_[rows])))
        subjects = len(table) if sampling.groups is None else int(sampling.groups.max()) + 1
        self.shared = Shared(moved and moved / mean(outcome_deviation(fitted)), 1 / subjects)
        with one_thread():
            halves = half_samples(len(table), sampling, refits, random)
            self.refits = additive._refitted(table, events, sampling, halves) or [additive]

    def interval(self, table: Encoded, level: float) -> Floats:
        """Each row's low and high end."""
        with one_thread():
            members = {name: estimate_with(one, table) for name, one in self.stack.members_.items()}
            refits = np.array([estimate_with(one, table) for one in self.refits])
        estimates = np.array(list(members.values()))
        blend = self.stack._stretch(self.stack.weights_.to_numpy() @ estimates)
        variance = row_variance(blend, estimates, members[ADDITIVE], refits, self.shared)
        return normal_interval(blend, variance, level)
