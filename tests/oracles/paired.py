"""R on the very outcomes and splits of the study's replicates, where our figures differ from the thesis's.

`python -m oracles.paired`, run from tests/, writes outputs/tables/thesis_paired_with_r.csv. It needs the data sets.
"""

from math import isqrt

import numpy as np
import pandas as pd

from trueprob import load_dataset
from trueprob.paths import project_path
from trueprob.studies.study import DEFAULT_SEED
from trueprob.studies.thesis import monte_carlo

from . import ask_r

CASES = [
    # Data set, truth, model, replicates.
    ("german", "lgm", "tree", 10),
    ("internet", "tm", "tree", 3),
    ("marketing", "tm", "adj_tree", 3),
    ("iowa", "lgm", "adj_tree", 2),
    ("iowa", "tm", "adj_tree", 2),
    ("iowa", "tm", "lg", 2),
    ("internet", "tm", "lg_step", 1),
    ("hmeq", "lgm", "rf", 3),
    ("iowa", "tm", "rf", 1),
    ("bank", "tm", "adj_rf", 2),
    ("churn", "lgm", "adj_rf", 1),
    ("marketing", "tm", "adj_rf", 1),
    ("churn", "lgm", "rf", 2),
    ("loan", "tm", "rf", 1),
    ("bank", "lgm", "lg_step", 1),  # R takes over half an hour.
    ("iowa", "tm", "tree", 2),
    ("iowa", "lgm", "rf", 1),
    ("iowa", "lgm", "adj_rf", 1),
    ("iowa", "tm", "adj_rf", 1),
]


def r_estimates(task, train, test, index):
    if task.name in ("lg", "lg_step"):
        stepwise = [int(task.name == "lg_step")]
        settings = pd.DataFrame({"stepwise": stepwise, "interactions": stepwise})
        return np.array(
            ask_r("logistic.R", train=train, test=test, settings=settings).estimates[0].split(), float
        )
    if task.name in ("tree", "adj_tree"):
        settings = pd.DataFrame([{"minsplit": 20, "maxdepth": 30, "cp": 0.01} | task.settings])
        return ask_r("cart.R", train=train, test=test, settings=settings).estimate.to_numpy()
    defaults = {"seed": index, "ntree": 500, "mtry": isqrt(test.shape[1]), "nodesize": 1, "regression": 0}
    settings = pd.DataFrame([defaults | task.settings])
    votes = ask_r("forest.R", training=train, held_out=test, settings=settings)
    return votes.iloc[:, 0].to_numpy() / settings.ntree.item()


def compare(dataset, truth, model, replicates):
    task = monte_carlo(dataset, truth, model, DEFAULT_SEED)
    scenario, X = task.inputs(), load_dataset(dataset).X
    errors = {"ours": [], "r": []}
    for index in range(replicates):
        draw = task.draw(scenario, index)
        train, test = X.assign(y=draw.outcome).iloc[draw.training], X.iloc[draw.validation]
        errors["ours"] += list(task.replicate(scenario, index)["estimate"] - scenario.truth[draw.validation])
        errors["r"] += list(r_estimates(task, train, test, index) - scenario.truth[draw.validation])
    errors = 1000 * pd.DataFrame(errors)
    return {
        **{"dataset": dataset, "truth": truth, "model": model, "replicates": replicates},
        "share_equal": ((errors.ours - errors.r).abs() < 1e-3).mean(),
        **errors.mean().add_prefix("mean_bias_x1000_"),
        **errors.median().add_prefix("median_bias_x1000_"),
        **np.sqrt((errors**2).mean()).add_prefix("overall_rmse_x1000_"),
    }


if __name__ == "__main__":
    table = pd.DataFrame([compare(*case) for case in CASES]).round(4)
    table.to_csv(project_path("outputs", "tables", "thesis_paired_with_r.csv"), index=False)
