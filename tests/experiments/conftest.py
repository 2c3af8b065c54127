from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from trueprob import experiment


@pytest.fixture
def table():
    """Synthetic, with a text column, gaps and an index out of order."""
    random = np.random.default_rng(0)
    X = pd.DataFrame({"x": random.normal(size=150), "kind": random.choice(["a", "b", "c<d"], 150)})
    X["gappy"] = np.where(random.random(150) < 0.2, np.nan, random.normal(size=150))
    return X.assign(y=np.where(random.random(150) < expit(2 * X.x), "yes", "no")).set_axis(range(300, 0, -2))


@pytest.fixture
def run(table):
    truths = {"mine": lambda X: expit(X.x)}
    return partial(experiment, data=table, target="y", truths=truths, models="constant", replicates=3, jobs=1)
