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
from .kernels.forest.layout import LEAF_RULES, Grove, Table, make_grove, make_table, make_work
from .kernels.forest.prediction import count_votes
from .kernels.forest.rules import CERTAIN
from .kernels.forest.scores import sum_scores

_GROVE_SPLITS = 2**18
"""Trees are stored in groves of about so many splits, since their sizes are not known beforehand."""


class Forest(BinaryClassifier):
    """A random forest. By default its probability is the share of its trees that vote for the event.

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
    leaf
        What a tree answers for a leaf with k events among n draws: "vote" (the majority, 0 or 1), "mean"
        (k / n) or "laplace" ((k + 1) / (n + 2)). None means "vote". The trees do not depend on it.
    oob
        Whether `fit` also estimates each training row from the trees that did not draw it.

    Attributes
    ----------
    oob_proba_
        With `oob`, those estimates, laid out as by `predict_proba`. A row that every tree drew gets the
        training share of events.
    oob_trees_
        With `oob`, the number of trees behind each of them.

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
        leaf: str | None = None,
        oob: bool = False,
    ) -> None:
        self.ntree = ntree
        self.mtry = mtry
        self.nodesize = nodesize
        self.n_jobs = n_jobs
        self.random_state = random_state
        self.leaf = leaf
        self.oob = oob

    def _fit(self, table: Encoded, events: NDArray[np.int64]) -> None:
        ntree = check_whole("ntree", self.ntree, minimum=1)
        width = len(table.columns)
        mtry = isqrt(width) if self.mtry is None else min(check_whole("mtry", self.mtry, minimum=1), width)
        nodesize = 1 if self.nodesize is None else check_whole("nodesize", self.nodesize, minimum=1)
        self._leaf = "vote" if self.leaf is None else _check_choice("leaf", self.leaf, LEAF_RULES)
        oob = _check_flag("oob", self.oob)
        seeds = check_random_state(self.random_state).randint(2**63, size=ntree, dtype=np.int64)
        self._event_share = float(events.mean())
        self._groves: list[Grove] = []
        if 0 < self._event_share < 1 and (table.values != table.values[0]).any():
            coded = make_table(table.values, table.level_counts, events, mtry, nodesize, self._leaf)
            parts = self._in_threads(lambda part: _grow_groves(coded, part), seeds)
            self._groves = [grove for part in parts for grove in part]
        for stale in ("oob_proba_", "oob_trees_"):
            vars(self).pop(stale, None)
        if oob:
            self._estimate_out_of_bag(table)

    def _estimate_out_of_bag(self, table: Encoded) -> None:
        sums = np.zeros((2, len(table)), np.int64)
        if self._groves:
            sums += sum(
                self._in_threads(
                    lambda part: sum_scores(
                        [self._groves[index] for index in part],
                        table.values,
                        table.level_counts,
                        out_of_bag=True,
                    ),
                    np.arange(len(self._groves)),
                )
            )
        scores, self.oob_trees_ = sums
        estimate = np.full(len(table), self._event_share)
        np.divide(scores, self.oob_trees_ * CERTAIN, out=estimate, where=self.oob_trees_ > 0)
        self.oob_proba_ = np.column_stack([1 - estimate, estimate])[:, : len(self.classes_)]

    def _estimate(self, table: Encoded) -> NDArray[np.float64]:
        if not self._groves:
            return np.full(len(table), self._event_share)
        if self._leaf != "vote":
            parts = self._in_threads(
                lambda rows: sum_scores(self._groves, rows, table.level_counts), table.values
            )
            scores, trees = np.hstack(parts)
            return scores / (trees * CERTAIN)
        votes = self._in_threads(
            lambda rows: count_votes(self._groves, rows, table.level_counts), table.values
        )
        return np.concatenate(votes) / sum(len(grove.roots) for grove in self._groves)

    def _in_threads(self, task: Any, items: NDArray[Any]) -> list[Any]:
        """The task's result for each thread's share of the items, in order."""
        threads = min(effective_n_jobs(self.n_jobs), len(items))
        shares = np.array_split(items, threads)
        return Parallel(threads, require="sharedmem")(delayed(task)(share) for share in shares)


def _check_choice(name: str, value: object, choices: tuple[str, ...]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}.")
    return value


def _check_flag(name: str, value: object) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise ValueError(f"{name} must be True or False, not {value!r}.")
    return bool(value)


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
    parts = grove.links[:splits], grove.rules[:splits], grove.level_lists[:listed]
    return Grove(grove.roots[:trees], grove.bag_keys[:trees], *parts, grove.used)
