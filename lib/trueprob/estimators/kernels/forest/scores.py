"""Adding up the scores of the leaves that rows reach."""

import numpy as np
from numpy.typing import NDArray

from trueprob.estimators.kernels.forest.layout import TreeBatch
from trueprob.estimators.kernels.forest.leaves import IN_BAG, OutOfBag, find_leaves


def sum_scores(
    batches: list[TreeBatch],
    values: NDArray[np.float64],
    level_counts: NDArray[np.int64],
    *,
    out_of_bag: OutOfBag = False,
) -> NDArray[np.int64]:
    """For each row, the sum of its leaves' scores and, below that, the number of trees that took part."""
    sums = np.zeros((2, len(values)), np.int64)
    for number, rows, places in find_leaves(batches, values, level_counts, out_of_bag=out_of_bag):
        asked = places != IN_BAG
        sums[0, rows] += ((-1 - batches[number].links.take(places)) * asked).sum(axis=0, dtype=np.int64)
        sums[1, rows] += asked.sum(axis=0)
    return sums
