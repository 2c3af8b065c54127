"""The time of `trueprob audit` on synthetic tables of 20 predictors.

python benchmarks/audit.py command 1000 10000    CPU seconds of the whole command, with its defaults and one worker
python benchmarks/audit.py fold 10000 100000     CPU seconds of one fold of all the models
"""

import os
import subprocess
import sys
import tempfile
import time

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from trueprob.auditing.reading import prepare, read_sheet
from trueprob.auditing.trials import fold_trials
from trueprob.auditing.validation import Validation
from trueprob.estimators import Forest, Imputed


def synthetic(rows: int) -> pd.DataFrame:
    """Fifteen normal columns, two with gaps, five categories of five levels, and one interaction."""
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(rows, 15)).round(4)).add_prefix("x")
    frame = frame.assign(**{f"c{number}": random.choice(list("abcde"), rows) for number in range(5)})
    log_odds = frame.x0 - 0.7 * frame.x1 + 0.6 * frame.x2 * frame.x3 + 0.8 * (frame.c0 == "a") - 1
    frame[["x4", "x5"]] = frame[["x4", "x5"]].mask(random.random((rows, 2)) < 0.05)
    return frame.assign(y=(random.logistic(size=rows) < log_odds).astype(int))


def command(rows: int) -> float:
    """Start-up, reading and the report included."""
    with tempfile.TemporaryDirectory() as folder:
        synthetic(rows).to_csv(f"{folder}/table.csv", index=False)
        start = sum(os.times()[2:4])
        subprocess.run(
            ["trueprob", "audit", "table.csv", "--target", "y", "--jobs", "1"], cwd=folder, check=True
        )
        return sum(os.times()[2:4]) - start


def fold(rows: int) -> float:
    prepared = prepare(read_sheet(synthetic(rows), ["y"]), "y")
    task = fold_trials(lambda: Validation.of(prepared).rows, seed=1)[0]
    table, events, inputs = prepared.encoded, prepared.events, task.inputs()
    for leaf in ("vote", "mean"):  # A large table has kernels of its own, which are compiled here.
        Imputed(Forest(2, leaf=leaf, oob=True)).fit(table, events).predict_proba(table)
    start = time.process_time()
    with threadpool_limits(1):
        task.replicate(inputs, 0)
    return time.process_time() - start


if __name__ == "__main__":
    measure = {"command": command, "fold": fold}[sys.argv[1]]
    fold(200)  # Compiles, or loads what is compiled.
    for size in map(int, sys.argv[2:]):
        print(f"{sys.argv[1]}, {size:,} rows: {measure(size):.1f} seconds")
