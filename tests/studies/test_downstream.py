"""The downstream study's design and its committed results."""

import numpy as np
import pandas as pd
import pytest

from trueprob import simulate
from trueprob.paths import project_path
from trueprob.studies.downstream import summary
from trueprob.studies.downstream.problems import load_population
from trueprob.studies.downstream.study import DOWNSTREAM, Downstream
from trueprob.studies.models import THESIS_MODELS, THESIS_TRUTHS

SIX = list(THESIS_MODELS)
both_truths = pytest.mark.parametrize("truth", THESIS_TRUTHS)


@pytest.fixture(scope="module")
def results():
    return simulate("downstream")


@pytest.fixture(scope="module")
def means(results):
    return summary.means(results)


@pytest.fixture(scope="module")
def of(means):
    """A method's main measure, or another, by input."""
    cells = means.set_index(["truth", "method", "measure", "input"]).sort_index()
    return lambda truth, method, measure=None, column="value": cells.loc[
        truth, method, measure or summary.MAIN_MEASURES[method]
    ][column]


@pytest.fixture(scope="module")
def undetectable(of):
    return lambda truth, method, name: (
        abs(of(truth, method)[name]) < 2 * of(truth, method, column="mcse")[name]
    )


@both_truths
@pytest.mark.parametrize("name", ["german", "census"])
def test_true_propensities_stay_within_their_bounds_in_both_arms(name, truth):
    population = load_population(name, truth)
    assert np.all(population.truth_without_offer >= 0.05)
    assert np.all(population.truth_without_offer <= population.truth)
    assert np.all(population.truth <= 0.95)


@pytest.mark.parametrize(("name", "leaks"), [("lg", False), ("adj_tree", False), ("lg_in_sample", True)])
def test_a_models_estimate_does_not_see_the_outcomes_of_its_own_fold(name, leaks):
    task = Downstream("german", "lgm", name, seed=1)
    sample = task.inputs().draw(np.random.default_rng(0))
    fold = sample.folds == 0
    flipped = sample._replace(event=np.where(fold, 1 - sample.event, sample.event))
    before, after = (task.estimates(task.inputs(), each, 0)[0] for each in (sample, flipped))
    assert np.array_equal(before[fold], after[fold]) != leaks
    assert not np.array_equal(before[~fold], after[~fold])


def test_the_default_run_is_stored(results):
    assert {result.replicates for result in results} == {100}
    assert not any(result.computed_now for result in results)


def test_one_replicate_decides_only_what_is_exact(tmp_path):
    inputs = ["truth", "naive", *summary.DISTORTIONS]
    few = simulate("downstream", models=inputs, replicates=1, jobs=1, store=tmp_path)
    verdicts = summary.movement(few)["verdict"]
    assert set(verdicts[["auc", "lift", "quantile_strata"]]) == {"invariant"}
    assert set(verdicts[["matching", "ipw"]]) == {"undecided"}


@pytest.mark.parametrize("name", DOWNSTREAM.tables)
def test_the_table_has_its_promised_form_and_the_stored_numbers(name, results):
    table = pd.read_csv(project_path("outputs", "tables", f"{name}.csv"))
    assert list(table) == ["method", "input", "measure", "value", "mcse"]
    assert np.isfinite(table[["value", "mcse"]]).all(axis=None)
    cells = table.set_index(["method", "measure", "input"]).index
    assert cells.is_unique
    for method, measure in [("auc", "auc"), ("ipw", "bias")]:
        assert all((method, measure, each) in cells for each in ["truth", "distorted", *SIX])
    pd.testing.assert_frame_equal(table, DOWNSTREAM.tables[name](results))


def test_a_mean_and_its_error_are_those_of_the_replicates(results, of):
    (result,) = (each for each in results if (each.key.truth, each.key.model) == ("tm", "rf"))
    errors = result["scores"][:, summary.SCORES.index(("ipw", "bias"))]
    assert of("tm", "ipw")["rf"] == pytest.approx(errors.mean())
    assert of("tm", "ipw", column="mcse")["rf"] == pytest.approx(errors.std(ddof=1) / np.sqrt(len(errors)))
    assert of("tm", "ipw", "rmse")["rf"] == pytest.approx(np.sqrt(np.mean(errors**2)))


@both_truths
def test_the_naive_answer_is_clearly_biased_and_the_truth_repairs_it(truth, of, undetectable):
    for method in ("matching", "ipw", "ipw_unnormalised", "nonresponse"):
        assert of(truth, method)["naive"] > 20 * of(truth, method, column="mcse")["naive"]
        assert undetectable(truth, method, "truth")
    assert not undetectable(truth, "quantile_strata", "truth")
    assert 0 < of(truth, "quantile_strata")["truth"] < 0.1 * of(truth, "quantile_strata")["naive"]
