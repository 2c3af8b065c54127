"""What the tests of `Forest` share."""

import numpy as np
import pandas as pd

from trueprob.estimators import Forest


def made_up(rows, seed, levels=(3, 10, 11, 40)):
    """Synthetic columns of every kind, and outcomes that depend on some of them."""
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(
        {
            "smooth": rng.normal(size=rows),
            "rounded": rng.normal(size=rows).round(2),
            "count": rng.poisson(2, rows),
            "flag": rng.random(rows) < 0.1,
            "constant": 1.0,
        }
        | {f"of{count}": pd.Categorical(rng.integers(count, size=rows), range(count)) for count in levels}
    )
    return X, (X.smooth + X["count"] + rng.normal(size=rows) > 2).astype(int)


def estimate(X, y, new, **settings):
    return Forest(**{"random_state": 0} | settings).fit(X, y).predict_proba(new)[:, 1]
