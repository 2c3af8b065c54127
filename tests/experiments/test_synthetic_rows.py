import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot as plt
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from trueprob import experiment, load_dataset
from trueprob.errors import InputError
from trueprob.experiments.synthetic_rows import nearest_rows, synthetic_rows


def made(X, donors, count):
    return synthetic_rows(X, nearest_rows(X), donors, count, np.random.default_rng(0))


def test_new_rows_keep_the_types_and_are_no_copies_and_more_of_them_begin_with_fewer(table):
    X = table.assign(
        whole=np.arange(150), level=table.kind.astype("category"), day=pd.Timestamp("2020-01-01")
    )
    new = made(X, np.arange(150), 1000)
    assert new.dtypes.equals(X.dtypes) and new.x.isin(X.x).mean() < 0.02
    assert new.gappy.isna().mean() == pytest.approx(X.gappy.isna().mean(), abs=0.05)
    pd.testing.assert_frame_equal(new[:10], made(X, np.arange(150), 10))


def test_new_rows_keep_what_goes_together_and_owe_nothing_to_held_out_rows():
    x = np.random.default_rng(1).normal(size=300)
    X = pd.DataFrame({"x": x, "twin": x + 0.3 * np.random.default_rng(2).normal(size=300), "row": range(300)})
    new = made(X, np.arange(60, 300), 2000)
    assert new.row.min() >= 60 and new.x.corr(new.twin) > 0.8


def test_each_column_keeps_its_tails_and_its_rare_levels():
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.exponential(size=(300, 6)).round(1)).add_prefix("x")
    X["level"] = random.choice(["a", "b", "c"], 300, p=[0.85, 0.1, 0.05])
    new = made(X, np.arange(300), 40_000)
    np.testing.assert_allclose(new.std(numeric_only=True), X.std(numeric_only=True), rtol=0.03)
    np.testing.assert_allclose(*(one.level.value_counts(normalize=True) for one in (new, X)), rtol=0.1)


def test_a_forests_error_from_a_small_pilot_is_within_a_quarter_of_that_from_the_whole_table():
    X = load_dataset("adult").X.dropna()
    truth = {"t": lambda X: expit((X.iloc[:, 0] - 40) / 15 + (X.iloc[:, 4] - 10) / 3 - 1)}
    options = {"truths": truth, "models": "rf_100", "sizes": 3000, "replicates": 3, "jobs": 1}
    whole, pilot = (experiment(one, **options).summary().value[0] for one in (X, X[:300]))
    assert pilot == pytest.approx(whole, rel=0.25)


@pytest.mark.parametrize(
    "truth",
    ["lgm", "tm", "smooth", "immutable", 0.3, LogisticRegression(), lambda X: expit(X.x - 0.1 * X.x.mean())],
)
def test_any_truth_that_is_a_function_grows_and_the_results_say_so(run, truth):
    results = run(truths={"t": truth}, sizes=[120, 300], replicates=2)
    assert results.diagnostics().synthetic_rows.tolist() == [0, 2 * 180]
    assert "partly synthetic (table, from 300 rows)" in repr(results)
    assert "synthetic" in results.plot().get_supxlabel()
    plt.close("all")


@pytest.mark.parametrize(
    ("truth", "cause"),
    [
        (np.linspace(0, 1, 150), "is known only for the table's own"),
        (lambda X: np.linspace(0, 1, 150), "is known only for the table's own"),
        (lambda X: np.linspace(0, 1, len(X)), "changes for the table's own"),
    ],
)
def test_a_truth_without_a_value_for_new_rows_refuses_the_size(run, truth, cause):
    assert len(run(truths={"t": truth}, sizes=120)) == 1
    with pytest.raises(InputError, match=f"120 rows to train on.*'t' {cause}"):
        run(truths={"t": truth}, sizes=121)
