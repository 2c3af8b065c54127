"""Synthetic tables of kinds that mislead an estimator or an audit.

Each function returns a DataFrame with the outcome `y` and, where it is known, the true probability `p`,
which is no predictor.
"""

import numpy as np
import pandas as pd
from scipy.special import expit


def _drawn(table, log_odds, rng):
    p = expit(np.asarray(log_odds, float))
    return table.assign(p=p, y=rng.binomial(1, p))


def _normal(rng, rows, columns):
    return pd.DataFrame(rng.normal(size=(rows, columns))).add_prefix("x")


def counts():
    """One line for each kind of person, and how many there are."""
    kinds = pd.MultiIndex.from_product(
        [["young", "mid", "old"], ["no", "yes"], [0, 1]], names=["age", "smoker", "y"]
    )
    return kinds.to_frame(index=False).assign(n=[380, 20, 170, 30, 270, 30, 150, 50, 160, 40, 60, 40])


def visits(seed=0):
    """Six visits by each of 250 people. The outcome belongs to the person."""
    rng = np.random.default_rng(seed)
    people = _normal(rng, 250, 4)
    people = _drawn(people, 0.8 * people.x0 - 0.5, rng).assign(patientid=rng.permutation(9000)[:250])
    table = people.loc[people.index.repeat(6)].reset_index(drop=True)
    return table.assign(pulse=rng.normal(70, 8, len(table)).round())


def rare(seed=0):
    """About 3% events."""
    rng = np.random.default_rng(seed)
    X = _normal(rng, 20_000, 5)
    return _drawn(X, X.x0 + 0.5 * X.x1 - 4, rng)


def sharp_rules(seed=0):
    """Thresholds that interact, beside a factor of 50 levels that means nothing."""
    rng = np.random.default_rng(seed)
    X = _normal(rng, 4_000, 12).assign(
        plan=rng.random(4_000) < 0.3, region=rng.integers(50, size=4_000).astype(str)
    )
    use = X.x0 + 0.5 * X.x1 + 0.25 * X.x2
    return _drawn(X, -3.5 + 6 * ((use > 1.3) & ~X.plan) + 5 * ((X.x3 > 1.3) & (use < 0)), rng)


def thin_levels(seed=0):
    """A factor of 54 levels, with few rows each, that nearly settles the outcome."""
    rng = np.random.default_rng(seed)
    level = rng.integers(54, size=500)
    return _drawn(_normal(rng, 500, 1).assign(branch=level.astype(str)), np.where(level % 2, 3, -3), rng)


def stray_code(seed=0):
    """One cell of the only useful column holds 999."""
    rng = np.random.default_rng(seed)
    X = _normal(rng, 400, 3)
    table = _drawn(X, 2.5 * X.x0, rng)
    table.loc[table.index[table.y == 0][0], "x0"] = 999
    return table


def gappy_survey(seed=0):
    """Ten questions with 20 answers each, 30% of them blank."""
    rng = np.random.default_rng(seed)
    answers = pd.DataFrame(rng.integers(20, size=(1_000, 10))).add_prefix("q")
    table = answers.map("a{}".format).mask(rng.random(answers.shape) < 0.3)
    return _drawn(table, np.where(answers.q0 < 10, 1, -1), rng)
