"""The README's findings, each written out afresh from the stored results."""

from trueprob import Results, benchmark, simulate
from trueprob.paths import project_path
from trueprob.report import thesis
from trueprob.studies import pets
from trueprob.studies.beyond import REAL_DATASETS, convergence_table

README = " ".join(project_path("README.md").read_text(encoding="utf-8").replace("*", "").split())


def spread(values):
    return f"{values.median():.2f} ({values.min():.2f} to {values.max():.2f})"


def test_the_leaderboard():
    ratios = benchmark().ratios().dropna()
    assert (
        f"Over {len(ratios)} scenarios of up to 2,500 rows, XGBoost's defaults have {spread(ratios.xgboost)} times"
        in README
    )
    assert f"early stopping it has {spread(ratios.xgboost_careful)}." in README
    assert f"`StackedProbability`, has {spread(ratios['stack'])}," in README


def test_more_data_need_not_help():
    table = convergence_table(simulate("convergence", datasets="marketing", models="rf_100"))
    errors = table.query("truth == 'lgm'").set_index("rows").rmse
    assert f"forest's error from {errors[500]:.2f} to {errors[50_000]:.2f}." in README


def test_balancing_rare_events():
    runs = Results(simulate("rare_events")).per_replicate()
    balanced = runs[runs.model.str.fullmatch(r"\w+_(weights|undersampling|smote)_raw")]
    assert f"overstate it by {spread(balanced.groupby(['model', 'dataset', 'truth']).bias.mean())}." in README


def test_the_scores_against_print():
    agrees = thesis.against_print(simulate("thesis", datasets=REAL_DATASETS)).query("scored").agrees
    assert f"We match {agrees.sum()} of the thesis's {len(agrees)} means and medians" in README
    sets = pets.in_totals(pets.by_dataset(simulate("pets")))
    assert f"best AUC on {pets.max_aucs(sets).close.sum()} of {len(sets)} data sets" in README
