"""What ten times the rows cost, on synthetic tables of 20 columns."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy.special import expit

from timing import fit_and_predict, in_new_process, peak_megabytes
from trueprob.estimators import Forest, StackedProbability

SIZES = (20_000, 200_000)


def continuous(rows: int) -> pd.DataFrame:
    """Normal numbers, of which four matter."""
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.normal(size=(rows, 20))).add_prefix("x")
    return X.assign(y=random.binomial(1, expit(X.x0 * X.x1 + np.sin(2 * X.x2) + X.x3)))


def mixed(rows: int) -> pd.DataFrame:
    """Sixteen numbers, one with gaps, and factors of 3, 5, 10 and 50 levels."""
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.normal(size=(rows, 16))).add_prefix("x")
    factors = {f"f{count}": random.integers(count, size=rows) for count in (3, 5, 10, 50)}
    log_odds = X.x0 * X.x1 + np.sin(2 * X.x2) + X.x3 + 0.5 * (factors["f50"] % 2) - 0.75
    X = X.assign(**{name: pd.Categorical(levels) for name, levels in factors.items()})
    return X.assign(x4=X.x4.mask(random.random(rows) < 0.1), y=random.binomial(1, expit(log_odds)))


def forest() -> pd.DataFrame:
    return _table(Forest(50, random_state=0), continuous, repeats=3)


def stack() -> pd.DataFrame:
    return _table(StackedProbability(random_state=0), mixed, repeats=1)


def _table(model: object, synthetic: Callable[[int], pd.DataFrame], repeats: int) -> pd.DataFrame:
    rows = [in_new_process(_measure, model, synthetic, size, repeats) for size in SIZES]
    table = pd.DataFrame(rows, columns=["Rows", "Seconds", "The process's peak, MB"])
    return table.assign(**{"Relative time": table.Seconds / table.Seconds[0]})


def _measure(
    model: object, synthetic: Callable[[int], pd.DataFrame], rows: int, repeats: int
) -> tuple[int, float, int]:
    table = synthetic(rows)
    test = table[: rows // 4].drop(columns="y")
    # These load the kernels: a large table has some of its own.
    fit_and_predict(Forest(1), table[["x0", "y"]], test[["x0"]], repeats=1)
    fit_and_predict(model, table[:300], test[:300], repeats=1)
    return rows, fit_and_predict(model, table, test, repeats), peak_megabytes()
