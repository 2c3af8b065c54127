"""What a plan costs, and whether real studies of the planned size meet its aim.

Run alone, this writes plan_checks.csv and plan_formulas.csv in outputs/tables, in about a quarter of a CPU hour.
"""

from functools import partial
from itertools import product

import numpy as np
import pandas as pd

from timing import cpu_seconds
from trueprob import experiment, load_dataset, logistic_truth, sample_size
from trueprob.paths import project_path
from trueprob.workflows.planning.study import PREDICTORS

PILOT_ROWS, PILOTS, PREVALENCE, AUC = 300, 3, 0.2, 0.75
COLUMNS = {"adult": PREDICTORS, "spam": slice(10), "census": slice(6), "churn": slice(None)}
"""Of each table, the predictors by name or by position."""
AIMS = {"lg": (0.03, 200), "averaging_forest": (0.06, 50), "boosting": (0.05, 50), "stack": (0.04, 25)}
"""Each model's aim, and its replicates in the plan and in the check."""
# What pmsampsize 0.1.0, from PyPI, answered for each prevalence and AUC:
#     from pmsampsize.pmsampsize import pmsampsize
#     pmsampsize(type="b", parameters=10, prevalence=0.2, cstatistic=0.65)["sample_size"]
PMSAMPSIZE = {(0.2, 0.65): 1950, (0.2, 0.75): 664, (0.2, 0.85): 307, (0.1, 0.75): 1151, (0.5, 0.75): 435}


def predictors(dataset: str) -> pd.DataFrame:
    X, columns = load_dataset(dataset).X, COLUMNS[dataset]
    return X.iloc[:, columns] if isinstance(columns, slice) else X[columns]


def cost() -> pd.DataFrame:
    pilot = predictors("spam").sample(PILOT_ROWS, random_state=0)
    truth = logistic_truth(pilot, prevalence=0.14, auc=0.72)
    plan = partial(sample_size, pilot, truths=truth, jobs=1)
    plan(replicates=20)  # Leaves compilation out.
    return pd.DataFrame(
        {"`sample_size`": ["Logistic regression on ten predictors"], "CPU seconds": cpu_seconds(plan)}
    )


def check(model: str, dataset: str, number: int) -> dict[str, object]:
    """Plan from a pilot alone. Then draw studies of that size from the whole table, under the same truth."""
    whole, (within, replicates) = predictors(dataset), AIMS[model]
    pilot = whole.sample(PILOT_ROWS, random_state=number)
    truth = logistic_truth(pilot, prevalence=PREVALENCE, auc=AUC)
    run = {"truths": {"guess": truth}, "models": model, "replicates": replicates, "seed": number, "jobs": 1}
    rows = int(sample_size(pilot, within=within, **run).table().rows[0])
    studies = experiment(whole, sizes=rows, **run).per_replicate()
    assert not studies.synthetic_rows.any()
    found = {
        "rows": rows,
        "studies": replicates,
        "met": (studies.mae <= within).mean(),
        "error": studies.mae.quantile(0.8),
    }
    print(row := {"model": model, "dataset": dataset, "pilot": number, "within": within} | found, flush=True)
    return row


def beside_the_formulas(prevalence: float, auc: float) -> dict[str, object]:
    """Our plan for Adult's ten parameters, and what studies of the formulas' size achieve there and on normal ones."""
    whole, formulas = predictors("adult"), PMSAMPSIZE[prevalence, auc]
    truth = logistic_truth(whole, prevalence=prevalence, auc=auc, effects=dict.fromkeys(PREDICTORS[:4], 1))
    run = {"truths": {"guess": truth}, "models": "lg", "replicates": 100, "jobs": 1}
    plan = sample_size(whole, within=0.03, **run).table().loc[0, ["rows", "low", "high"]].to_dict()
    studies = experiment(whole, sizes=formulas, **run).per_replicate()
    achieved = {"slope": studies.slope.median(), "error": studies.mae.quantile(0.8)}
    normal = pd.DataFrame(np.random.default_rng(0).normal(size=(10_000, 10)))
    run["truths"] = {"guess": logistic_truth(normal, prevalence=prevalence, auc=auc)}
    achieved["normal_slope"] = experiment(normal, sizes=formulas, **run).per_replicate().slope.median()
    print(row := {"prevalence": prevalence, "auc": auc, "pmsampsize": formulas} | achieved | plan, flush=True)
    return row


def write(name: str, rows: list[dict[str, object]]) -> None:
    path = project_path("outputs", "tables", f"{name}.csv")
    pd.DataFrame(rows).round(5).to_csv(path, index=False, lineterminator="\n")


if __name__ == "__main__":
    write("plan_checks", [check(*one) for one in product(AIMS, COLUMNS, range(1, PILOTS + 1))])
    write("plan_formulas", [beside_the_formulas(*guess) for guess in PMSAMPSIZE])
