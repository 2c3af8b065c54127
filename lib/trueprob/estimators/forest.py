"""Breiman's random forest, as R's randomForest grows it for classification."""

from math import isqrt
from typing import Any, ClassVar

import numpy as np
from joblib import Parallel, delayed, effective_n_jobs
from numpy.typing import NDArray
from sklearn.utils import check_random_state

from .base import BinaryClassifier, check_whole
from .encoding import Encoded
from .kernels.forest.growth import grow_trees
from .kernels.forest.layout import Grove, Table, make_grove, make_table, make_work
from .kernels.forest.prediction import count_votes

_GROVE_SPLITS = 2**18
"""Trees are stored in groves of about so many splits, since their sizes are not known beforehand."""


class Forest(BinaryClassifier):
    """A random forest whose probability is the share of its trees that vote for the event.

    Parameters
    ----------
    ntree
        The number of trees.
    mtry
        Columns drawn at each node; a factor is one column. None means the square root of their number,
        rounded down, and more than there are means all.
    nodesize
        A node below the root with at most so many distinct in-bag rows is a leaf. None means 1. It is not a
        minimum leaf size: a larger node may be split into children of any size.
    n_jobs
        Threads, as in joblib. The results do not depend on it.
    random_state
        A seed, a `numpy.random.RandomState`, or None for NumPy's global one.

    Examples
    --------
    >>> X, y = [[0], [1], [2], [3]] * 10, [0, 0, 1, 1] * 10
    >>> Forest(random_state=0).fit(X, y).predict_proba([[0], [3]])[:, 1].round(2).tolist()
    [0.0, 1.0]
    """

    _accepts_missing: ClassVar[bool] = False

    def __init__(
        self,
        ntree: int = 500,
        mtry: int | None = None,
        nodesize: int | None = None,
        n_jobs: int | None = None,
        random_state: Any = None,
    ) -> None:
        self.ntree = ntree
        self.mtry = mtry
        self.nodesize = nodesize
        self.n_jobs = n_jobs
        self.random_state = random_state

    def _fit(self, table: Encoded, events: NDArray[np.int64]) -> None:
        ntree = check_whole("ntree", self.ntree, minimum=1)
        width = len(table.columns)
        mtry = isqrt(width) if self.mtry is None else min(check_whole("mtry", self.mtry, minimum=1), width)
        nodesize = 1 if self.nodesize is None else check_whole("nodesize", self.nodesize, minimum=1)
        seeds = check_random_state(self.random_state).randint(2**63, size=ntree, dtype=np.int64)
        self._event_share = float(events.mean())
        self._groves: list[Grove] = []
        if 0 < self._event_share < 1 and (table.values != table.values[0]).any():
            coded = make_table(table.values, table.level_counts, events, mtry, nodesize)
            parts = self._in_threads(lambda part: _grow_groves(coded, part), seeds)
            self._groves = [grove for part in parts for grove in part]

    def _estimate(self, table: Encoded) -> NDArray[np.float64]:
        if not self._groves:
            return np.full(len(table), self._event_share)
        votes = self._in_threads(
            lambda rows: count_votes(self._groves, rows, table.level_counts), table.values
        )
        return np.concatenate(votes) / sum(len(grove.roots) for grove in self._groves)

    def _in_threads(self, task: Any, items: NDArray[Any]) -> list[Any]:
        """The task's result for each thread's share of the items, in order."""
        threads = min(effective_n_jobs(self.n_jobs), len(items))
        shares = np.array_split(items, threads)
        return Parallel(threads, require="sharedmem")(delayed(task)(share) for share in shares)


def _grow_groves(table: Table, seeds: NDArray[np.int64]) -> list[Grove]:
    work, groves = make_work(table), []
    capacity = max(_GROVE_SPLITS, 8 * table.row_count)
    while len(seeds):
        grove = make_grove(len(seeds), capacity)
        finished = grow_trees(table, work, grove, seeds)
        if finished:
            groves.append(_trimmed(grove, finished))
            seeds = seeds[finished:]
        else:
            capacity *= 2
    return groves


def _trimmed(grove: Grove, trees: int) -> Grove:
    splits, listed = grove.used
    parts = grove.roots[:trees], grove.links[:splits], grove.rules[:splits], grove.level_lists[:listed]
    return Grove(*parts, grove.used)
