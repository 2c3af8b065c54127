"""The rows of one run, which every algorithm shares."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from trueprob.runs import random_stream

TEST_SHARE = 0.25
SIZES = tuple(range(10, 101, 10))
"""Training sizes, as percentages of the rows outside the test set."""


class Samples(NamedTuple):
    test: NDArray[np.int64]
    training: list[NDArray[np.int64]]


def draw_samples(y: NDArray[np.int64], seed: int, dataset: str, run: int) -> Samples:
    """A stratified test set, and stratified training sets of which each contains the one before."""
    rng = random_stream(seed, "pets", dataset, run)
    classes = [rng.permutation(np.flatnonzero(y == label)) for label in (0, 1)]
    tests, pools = zip(*(np.split(rows, [_part(rows, TEST_SHARE)]) for rows in classes), strict=True)
    training = [np.concatenate([pool[: _part(pool, size / 100)] for pool in pools]) for size in SIZES]
    return Samples(np.sort(np.concatenate(tests)), [np.sort(rows) for rows in training])


def reuse_factor(runs: int) -> float:
    """By how much, at most, the variance of a rate pooled over runs exceeds that for independent rows.

    A row is tested m times, with m binomial, and the factor is E m² / E m.
    """
    return 1 + (runs - 1) * TEST_SHARE


def _part(rows: NDArray[np.int64], share: float) -> int:
    return max(1, round(share * len(rows)))
