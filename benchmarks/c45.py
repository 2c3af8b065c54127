"""C45Tree beside Weka's J48: CPU seconds to grow and prune on 75% of a data set and predict the rest.

Both start from rows already in memory and encoded, both are warm, and each side's fastest try counts.
"""

import sys
import time
import timeit
from pathlib import Path

import pandas as pd

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))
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


def measure() -> pd.DataFrame:
    splits = [split(name, seed=0, most_train=None, most_test=None) for name in DATASETS]
    return pd.DataFrame(
        {
            "work": "C4.5, pruned",
            "dataset": DATASETS,
            "peer": "Weka J48",
            "peer_seconds": run_weka("time", splits),
            "our_seconds": [our_seconds(rows) for rows in splits],
        }
    )


if __name__ == "__main__":
    print(measure().eval("ratio = peer_seconds / our_seconds").to_string(index=False))
