"""randomForest's votes on bundled data; in regression, a tree's vote is its leaf's mean.

`python -m oracles.forest [MODE]` records them and prints our agreement.
"""

import sys
from itertools import combinations, product

import numpy as np
import pandas as pd

from trueprob.data import load_dataset
from trueprob.estimators import Forest

from . import RECORDED, ask_r

RECORDS = {"classification": RECORDED / "forest.csv.gz", "regression": RECORDED / "forest_regression.csv.gz"}
NTREE, SEEDS = 500, range(4)
TRAINING_ROWS, HELD_OUT_ROWS = 1000, 250

# Name: data set, mtry, and a factor with the levels that only held-out rows have.
PROBLEMS = {
    "numbers": ("pima", 6, None),
    "few_levels": ("german", 4, None),
    "many_levels": ("adult", 3, None),
    "few_levels_absent": ("german", 4, ("V1", ["A12"])),
    "many_levels_absent": ("adult", 3, ("occupation", ["Sales", "Craft-repair"])),
}
CASES = list(product(PROBLEMS, (1, 50)))
REGRESSION_CASES = list(product(PROBLEMS, (5, 50)))


def settings_for(problem, nodesize, mode):
    """In regression `mtry`, and `nodesize` if it is 5, are left to each side, so defaults are compared too."""
    if mode == "regression":
        return {"mtry": None, "nodesize": None if nodesize == 5 else nodesize}
    return {"mtry": PROBLEMS[problem][1], "nodesize": nodesize}


def split(problem, seed):
    """Training predictors, their outcomes, and held-out predictors."""
    name, _, absent = PROBLEMS[problem]
    dataset = load_dataset(name)
    rows = dataset.X.assign(y=dataset.y).dropna().sample(frac=1, random_state=seed)
    apart = rows[absent[0]].isin(absent[1]) if absent else np.arange(len(rows)) < HELD_OUT_ROWS
    training, held_out = rows[~apart][:TRAINING_ROWS], rows[apart][:HELD_OUT_ROWS]
    return training.drop(columns="y"), training.y, held_out.drop(columns="y")


def r_votes(problem, nodesize, split_seed=0, mode="classification"):
    X, y, held_out = split(problem, split_seed)
    settings = pd.DataFrame(
        {"seed": SEEDS, "ntree": NTREE, "regression": int(mode == "regression")}
        | settings_for(problem, nodesize, mode)
    )
    return ask_r("forest.R", training=X.assign(y=y), held_out=held_out, settings=settings)


def recorded_votes(problem, nodesize, mode="classification"):
    return (
        pd.read_csv(RECORDS[mode], index_col=["problem", "nodesize"])
        .sort_index(kind="stable")
        .loc[problem, nodesize]
    )


def distance_ratio(votes, X, y, held_out, **settings):
    """Our root mean square difference from R, over that between two of R's seeds; both pool all pairs."""
    theirs = votes.to_numpy().T / NTREE
    forests = (Forest(NTREE, random_state=seed, **settings).fit(X, y) for seed in SEEDS)
    ours = [forest.predict_proba(held_out)[:, 1] for forest in forests]
    between = np.mean([(a - b) ** 2 for a, b in product(ours, theirs)])
    within = np.mean([(a - b) ** 2 for a, b in combinations(theirs, 2)])
    return np.sqrt(between / within)


def agreement(votes, problem, nodesize, split_seed=0, mode="classification"):
    return distance_ratio(
        votes, *split(problem, split_seed), mode=mode, **settings_for(problem, nodesize, mode)
    )


def record(mode):
    cases = REGRESSION_CASES if mode == "regression" else CASES
    answers = {case: r_votes(*case, mode=mode) for case in cases}
    table = pd.concat(answers, names=["problem", "nodesize"]).droplevel(-1)
    table.to_csv(RECORDS[mode], compression={"method": "gzip", "mtime": 0})
    for case, votes in answers.items():
        print(mode, *case, f"{agreement(votes, *case, mode=mode):.2f}")


if __name__ == "__main__":
    for mode in sys.argv[1:] or RECORDS:
        record(mode)
