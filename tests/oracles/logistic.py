"""The fits on which glm and step are asked. `python -m oracles.logistic`, run from tests/, records them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit

from trueprob.data import load_dataset
from trueprob.estimators import Logistic, StepwiseLogistic

from . import RECORDED, ask_r

ANSWERS = RECORDED / "logistic.csv"
HELD_OUT = 20


@dataclass(frozen=True)
class Case:
    """A model ("glm", "step" or "products") on a random 80% of a data set's complete rows."""

    model: str
    dataset: str
    seed: int
    most_rows: int | None = None
    most_columns: int | None = None
    weights: str | None = None

    def __str__(self):
        return f"{self.model}-{self.dataset}-{self.seed}" + (f"-{self.weights}" if self.weights else "")

    def split(self):
        """Training predictors, their outcomes, and held-out rows whose levels all occur in training."""
        data, random = load_dataset(self.dataset), np.random.default_rng(self.seed)
        X = data.X.iloc[:, : self.most_columns]
        y = data.y
        if y is None:
            # The synthetic census has predictors only.
            y = (random.random(len(X)) < expit((X["AGEP_A"] - 50) / 35 + X["SEX_A"] / 2)).to_numpy(int)
        rows = random.permutation(np.flatnonzero(X.notna().all(axis=1)))[: self.most_rows]
        train, test = np.split(rows, [len(rows) * 4 // 5])
        for _, column in X.select_dtypes("category").items():
            test = test[column.iloc[test].isin(column.iloc[train])]
        return X.iloc[train], y[train], X.iloc[test[:HELD_OUT]]

    def sample_weight(self, rows):
        """Whole numbers from 0 to 5, or lognormal fractions."""
        random = np.random.default_rng(self.seed)
        drawn = {
            None: np.ones(rows),
            "whole": random.integers(6, size=rows),
            "fractional": random.lognormal(size=rows),
        }
        return drawn[self.weights]

    def estimator(self):
        """Our counterpart of the model."""
        return Logistic() if self.model == "glm" else StepwiseLogistic(interactions=self.model == "products")

    def ask(self):
        """R's answer, as one row."""
        X, y, test = self.split()
        settings = {"stepwise": [int(self.model != "glm")], "interactions": [int(self.model == "products")]}
        weights = pd.DataFrame({"weight": self.sample_weight(len(y))})
        answer = ask_r(
            "logistic.R", train=X.assign(y=y), test=test, weights=weights, settings=pd.DataFrame(settings)
        )
        return answer.fillna({"terms": ""}).iloc[0].rename(str(self))


def _cases(model, dataset, count, **limits):
    return [Case(model, dataset, seed, **limits) for seed in range(count)]


GLM_CASES = [
    Case("glm", dataset, 0)
    for dataset in ("german", "census", "pima", "liver", "bc_wisc", "spectf_267", "tic", "spect", "adult")
]
WEIGHTED_CASES = [
    *(
        Case("glm", dataset, 0, weights=weights)
        for dataset in ("german", "census", "pima", "liver")
        for weights in ("whole", "fractional")
    ),
    *(Case("step", dataset, 0, weights="whole") for dataset in ("german", "pima", "liver")),
]
STEP_CASES = [
    *_cases("step", "german", 4),
    *_cases("step", "census", 2, most_rows=3000),
    *_cases("step", "spect", 2),
    *_cases("step", "spectf_267", 2),
    *_cases("step", "ionosphere", 2),
    *_cases("step", "adult", 2, most_rows=1500),
    *_cases("products", "liver", 8),
    *_cases("products", "pima", 6),
    *_cases("products", "census", 2, most_rows=3000),
    *_cases("products", "spam", 4, most_rows=1500, most_columns=6),
    *_cases("products", "bc_wdbc", 2, most_columns=6),
    *_cases("products", "adult", 1, most_rows=1500),
    *_cases("products", "german", 3),
]


def recorded():
    """R's recorded answers, by case name."""
    return pd.read_csv(ANSWERS, index_col="case")


if __name__ == "__main__":
    RECORDED.mkdir(exist_ok=True)
    pd.DataFrame([case.ask() for case in GLM_CASES + WEIGHTED_CASES + STEP_CASES]).to_csv(
        ANSWERS, index_label="case"
    )
