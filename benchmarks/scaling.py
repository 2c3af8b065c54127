"""The stack's CPU time and peak memory at 20,000 and 200,000 synthetic rows. Set OMP_NUM_THREADS=1."""

import resource

import numpy as np
import pandas as pd
from scipy.special import expit

from timing import fit_and_predict
from trueprob.estimators import StackedProbability


def synthetic(rows: int) -> pd.DataFrame:
    """Sixteen numbers, one with gaps, and factors of 3, 5, 10 and 50 levels."""
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.normal(size=(rows, 16))).add_prefix("x")
    factors = {f"f{count}": random.integers(count, size=rows) for count in (3, 5, 10, 50)}
    log_odds = X.x0 * X.x1 + np.sin(2 * X.x2) + X.x3 + 0.5 * (factors["f50"] % 2) - 0.75
    X = X.assign(**{name: pd.Categorical(levels) for name, levels in factors.items()})
    return X.assign(x4=X.x4.mask(random.random(rows) < 0.1), y=random.binomial(1, expit(log_odds)))


def measure(rows: int) -> tuple[float, float]:
    """Seconds to fit and to estimate as many rows, and the process's peak so far in GB (on Linux)."""
    table = synthetic(rows)
    seconds = fit_and_predict(StackedProbability(random_state=0), table, table.drop(columns="y"), repeats=1)
    return seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9


if __name__ == "__main__":
    measure(1000)  # Loads the compiled kernels.
    for rows in (20_000, 200_000):
        print("{:,} rows: {:.1f} s, {:.2f} GB".format(rows, *measure(rows)), flush=True)
