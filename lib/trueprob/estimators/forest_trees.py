"""One thread's share of a forest: growing its trees, and what their out-of-bag rows say."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from trueprob.estimators.bags import Bags
from trueprob.estimators.encoding import Encoded
from trueprob.estimators.kernels.forest.growth import grow_trees
from trueprob.estimators.kernels.forest.honesty import count_out_of_bag, with_honest_leaves
from trueprob.estimators.kernels.forest.layout import (
    Table,
    TreeBatch,
    Work,
    make_batch,
    make_compact_work,
    make_work,
)
from trueprob.estimators.kernels.forest.leaves import OutOfBag, sum_scores

_BATCH_SPLITS = 2**18
"""Trees are stored in batches of about so many splits, since their sizes are not known beforehand."""


def grow_batches(table: Table, seeds: NDArray[np.int64], bags: Bags | None) -> list[TreeBatch]:
    """A tree for each seed, on the ordinary bootstrap or on these bags."""
    work, compact, batches = make_work(table), make_compact_work(table), []
    grow = grow_trees if bags is None else partial(_grow_on_bags, bags)
    capacity = max(_BATCH_SPLITS, 8 * table.row_count)
    while len(seeds):
        batch = make_batch(len(seeds), capacity)
        finished = grow(table, work, compact, batch, seeds)
        if finished:
            batches.append(_trimmed(batch, finished))
            seeds = seeds[finished:]
        else:
            capacity *= 2
    return batches


def _grow_on_bags(
    bags: Bags, table: Table, work: Work, compact: Work | None, batch: TreeBatch, seeds: NDArray[np.int64]
) -> int:
    """As `grow_trees`. A bag's key is its seed."""
    for tree, seed in enumerate(seeds):
        tallies = (table.single_draws * bags.draws(seed)).astype(table.single_draws.dtype)
        rest = batch._replace(roots=batch.roots[tree:], bag_keys=batch.bag_keys[tree:])
        if not grow_trees(table._replace(single_draws=tallies), work, compact, rest, seeds[tree : tree + 1]):
            return tree
        batch.bag_keys[tree] = seed
    return len(seeds)


def _trimmed(batch: TreeBatch, trees: int) -> TreeBatch:
    splits, listed = batch.used
    parts = batch.links[:splits], batch.rules[:splits], batch.level_lists[:listed]
    return TreeBatch(batch.roots[:trees], batch.bag_keys[:trees], *parts, batch.used)


@dataclass(frozen=True)
class Leaves:
    """Grown trees beside their training rows."""

    batches: list[TreeBatch]
    table: Encoded
    events: NDArray[np.int64]
    bags: Bags | None

    def out_of_bag_sums(self, batches: list[TreeBatch]) -> NDArray[np.int64]:
        """`sum_scores` over the trees that left each row out, with the leaves that these batches give them."""
        left_out: OutOfBag = True if self.bags is None else self.bags.left_out
        return sum_scores(batches, self.table.values, self.table.level_counts, out_of_bag=left_out)

    def honest(self, leaf_rule: int, oob: bool) -> tuple[list[TreeBatch], Any]:
        """The trees with leaves filled by their out-of-bag rows, and with `oob` their out-of-bag sums.

        An out-of-bag row has helped to fill its leaf, so it must be taken out again. Where rows have weights
        or subjects, half of the subjects are taken out at a time.
        """
        weights = (
            np.ones(len(self.events), np.int32) if self.bags is None else np.maximum(self.bags.copies, 1)
        )
        filled = self._filled_by(weights, leaf_rule)
        if not oob:
            return filled(), 0
        if self.bags is None:
            side, without = self.events, [filled((1, 0)), filled((0, 1))]
        else:
            side = self.bags.subjects % 2
            without = [self._filled_by(weights * (side != half), leaf_rule)() for half in (0, 1)]
        return filled(), np.choose(side, [self.out_of_bag_sums(batches) for batches in without])

    def _filled_by(self, weights: NDArray[Any], leaf_rule: int) -> partial[list[TreeBatch]]:
        rows = self.table.values, self.table.level_counts, self.events
        counts = count_out_of_bag(
            self.batches, *rows, weights, True if self.bags is None else self.bags.spare
        )
        if self.bags is not None:
            weights = np.minimum(weights, self.bags.copies)
        whole_table = np.bincount(self.events, weights, minlength=2).astype(weights.dtype)
        return partial(with_honest_leaves, self.batches, counts, whole_table, leaf_rule)
