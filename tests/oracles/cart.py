"""The fits on which rpart is asked. `python -m oracles.cart`, run from tests/, records them."""

import numpy as np
import pandas as pd

from trueprob.data import load_dataset
from trueprob.estimators import CartTree

from . import RECORDED, ask_r

ANSWERS = RECORDED / "cart.npz"
DATASETS = (
    *("german", "adult", "hypothyroid", "mushroom", "housevote", "hepatitis", "bc_wisc"),
    *("pima", "spam", "sonar", "tic", "liver"),
)
SETTINGS = pd.DataFrame(
    [(20, 30, cp) for cp in (0.01, 0, -1)]
    + [(1, 20, -1), (1, 10, 0.01), (2, 30, 0), (5, 5, -1), (5, 20, 0.01), (10, 10, -1), (20, 3, -1)],
    columns=["minsplit", "maxdepth", "cp"],
)


def split(dataset, seed):
    """Two thirds for training. With an odd seed, 5% of all cells are blanked, so surrogates are much used."""
    data, random = load_dataset(dataset), np.random.default_rng(seed)
    X = data.X.set_axis([f"x{position}" for position in range(data.X.shape[1])], axis=1)
    X = X.mask(random.random(X.shape) < 0.05 * (seed % 2))
    rows = random.permutation(len(X))[:3000]
    train, test = np.split(rows, [len(rows) * 2 // 3])
    return X.iloc[train], data.y[train], X.iloc[test[:400]]


def ask(dataset, seed):
    """R's estimates, a row for each setting."""
    X, y, test = split(dataset, seed)
    answer = ask_r("cart.R", train=X.assign(y=y), test=test, settings=SETTINGS)
    return answer.estimate.to_numpy().reshape(len(SETTINGS), -1)


def ours(dataset, seed):
    X, y, test = split(dataset, seed)
    return np.array(
        [CartTree(**row).fit(X, y).predict_proba(test)[:, 1] for row in SETTINGS.to_dict("records")]
    )


if __name__ == "__main__":
    np.savez_compressed(
        ANSWERS, **{f"{name} {seed}": ask(name, seed) for name in DATASETS for seed in (0, 1)}
    )
