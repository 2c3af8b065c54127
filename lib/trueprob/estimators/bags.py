"""A tree's bootstrap sample when rows have weights or belong to subjects."""

from typing import Self

import numpy as np
from numpy.typing import NDArray

from trueprob.estimators.kernels.forest.layout import most_draws
from trueprob.estimators.sampling import Sampling


class Bags:
    """Draws subjects with replacement, and then thins their rows in proportion to their weights.

    Thinning makes a bag look like one from the population that the weights describe. To draw heavy rows more
    often would not: a deep tree hardly notices repeats, and would answer with the sample's prevalence.

    Attributes:
        subjects: Each row's subject; without groups, the row itself.
        copies: How often, on average, a row enters when its subject is drawn once. They sum to Kish's
            effective sample size.
    """

    def __init__(self, sampling: Sampling, rows: int) -> None:
        self.subjects = np.arange(rows) if sampling.groups is None else sampling.groups
        weights = np.ones(rows) if sampling.weights is None else sampling.weights / sampling.weights.max()
        self.copies = weights * (weights.sum() / (weights**2).sum())

    @classmethod
    def unless_plain(cls, sampling: Sampling, rows: int) -> Self | None:
        """None if the ordinary bootstrap will do: the weights are equal, and no subject has two rows."""
        bags = cls(sampling, rows)
        return bags if np.ptp(bags.copies) or bags.subjects.max() < rows - 1 else None

    def draws(self, seed: int) -> NDArray[np.int64]:
        """How often each row is in this seed's bag."""
        times, copies = self._draw(seed)
        return times * copies

    def left_out(self, seed: int) -> NDArray[np.bool_]:
        """The rows whose subjects this seed did not draw."""
        return self._draw(seed)[0] == 0

    def spare(self, seed: int) -> NDArray[np.bool_]:
        """Those rows, thinned as the bag is. They fill honest leaves."""
        times, copies = self._draw(seed)
        return (times == 0) & (copies > 0)

    def _draw(self, seed: int) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """How often each row's subject is drawn, and the row's `copies` rounded at random."""
        random, count, rows = np.random.default_rng(seed), self.subjects.max() + 1, len(self.subjects)
        while True:
            times = np.bincount(random.integers(count, size=count), minlength=count)[self.subjects]
            copies = (self.copies + random.random(rows)).astype(np.int64)
            if 0 < times @ copies <= most_draws(rows):
                return times, copies
