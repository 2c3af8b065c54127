"""Synthetic risks, as R's survey 4.1-1 and pROC 1.18.0, and dcurves 1.1.7, measure them.

With those installed, `python -m oracles.intervals`, run from tests/, records their answers.
"""

import numpy as np
import pandas as pd
from scipy.special import expit

from . import RECORDED, ask_r

ANSWERS = RECORDED / "intervals.csv"
PLACES = np.array([0.02, 0.2, 0.5, 0.9])


def sample():
    """Three rows for each of 200 subjects, with unequal weights, and risks that are tied and too extreme."""
    random = np.random.default_rng(0)
    log_odds = random.normal(-1, 1, 200).repeat(3) + random.normal(size=600) / 2
    y = (random.logistic(size=200).repeat(3) < log_odds).astype(int)
    p = expit(1.5 * log_odds + 1).round(2).clip(0.01, 0.99)
    return pd.DataFrame({"y": y, "p": p, "w": random.uniform(0.5, 4, 600), "g": np.arange(600) // 3})


if __name__ == "__main__":
    from dcurves import dca

    rows = sample()
    knots = np.quantile(rows.p, [0.05, 0.35, 0.65, 0.95], method="nearest")
    from_r = ask_r("intervals.R", rows=rows, places=pd.DataFrame({"knot": knots, "at": PLACES}))
    benefit = dca(rows, "y", ["p"], thresholds=PLACES.tolist()).query("model == 'p'").net_benefit
    pd.concat([from_r, pd.DataFrame({"measure": "net_benefit", "value": benefit})]).to_csv(
        ANSWERS, index=False
    )
