"""C45Tree beside Weka's J48: CPU seconds to grow and prune on 75% of a data set and predict the rest.

Both start from rows already in memory and encoded, both are warm, and each side's fastest try counts.
"""

import time
import timeit

import numpy as np

from oracles.j48 import Split, run_weka, split
from trueprob.estimators import C45Tree

DATASETS = ("pima", "chess", "hypothyroid", "spam", "adult")


def our_seconds(rows: Split) -> float:
    def work() -> None:
        C45Tree().fit(rows.train, rows.y).predict_proba(rows.test)

    work()  # Compiles the kernels, or loads them.
    tries: list[float] = []
    # The same rule as on the Java side.
    while len(tries) < 3 or sum(tries) < 1.5:
        tries.append(timeit.timeit(work, timer=time.process_time, number=1))
    return min(tries)


def seconds() -> tuple[np.ndarray, np.ndarray]:
    """Ours and Weka's, by data set."""
    splits = [split(name, seed=0, most_train=None, most_test=None) for name in DATASETS]
    return np.array([our_seconds(rows) for rows in splits]), np.array(run_weka("time", splits))
