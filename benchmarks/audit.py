"""What `trueprob audit` and `trueprob predict` cost, on synthetic tables of 20 predictors."""

import tempfile

import numpy as np
import pandas as pd
from scipy.special import expit

from timing import TRUEPROB, python_seconds

AUDIT = "audit --target y --jobs 1"
COMMANDS = [
    ("`audit`, with its defaults and one worker", 1000, f"{AUDIT} table.csv --out report"),
    ("`predict`, from that audit", 1000, "predict report table.csv"),
    ("`audit` of one score, with no predictors", 1000, f"{AUDIT} scores.csv --score risk --out scored"),
    ("`audit`, with its defaults and one worker", 10_000, f"{AUDIT} table.csv --out large"),
]


def synthetic(rows: int) -> pd.DataFrame:
    """Fifteen normal columns, two with gaps, five categories of five levels, and one interaction."""
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(rows, 15)).round(4)).add_prefix("x")
    frame = frame.assign(**{f"c{number}": random.choice(list("abcde"), rows) for number in range(5)})
    log_odds = frame.x0 - 0.7 * frame.x1 + 0.6 * frame.x2 * frame.x3 + 0.8 * (frame.c0 == "a") - 1
    frame[["x4", "x5"]] = frame[["x4", "x5"]].mask(random.random((rows, 2)) < 0.05)
    return frame.assign(y=(random.logistic(size=rows) < log_odds).astype(int))


def commands() -> pd.DataFrame:
    with tempfile.TemporaryDirectory() as folder:
        _seconds(folder, 300, f"{AUDIT} table.csv --replicates 1 --out compiled")
        rows = [(name, size, _seconds(folder, size, command)) for name, size, command in COMMANDS]
    return pd.DataFrame(rows, columns=["Command", "Rows", "Seconds"])


def _seconds(folder: str, rows: int, command: str) -> float:
    table = synthetic(rows)
    table.to_csv(f"{folder}/table.csv", index=False)
    table[["y"]].assign(risk=expit(table.x0 - 1)).to_csv(f"{folder}/scores.csv", index=False)
    return python_seconds([TRUEPROB, *command.split()], folder)
