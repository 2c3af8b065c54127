"""The downstream study's design, its committed results, and what the chapter says of them."""

import numpy as np
import pandas as pd
import pytest

from trueprob import simulate
from trueprob.paths import project_path
from trueprob.report.background import methods as report
from trueprob.studies.downstream import summary
from trueprob.studies.downstream.problems import EFFECT, load_population
from trueprob.studies.downstream.study import DOWNSTREAM, Downstream, is_default_run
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
    assert is_default_run(results)
    assert not any(result.computed_now for result in results)


def test_one_replicate_is_not_the_default_run_and_decides_only_what_is_exact(tmp_path):
    inputs = ["truth", "naive", *summary.DISTORTIONS]
    few = simulate("downstream", models=inputs, replicates=1, jobs=1, store=tmp_path)
    verdicts = summary.movement(few)["verdict"]
    assert not is_default_run(few)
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


def test_timid_weights_correct_too_little_and_confident_ones_reverse_the_effect(of):
    ipw = of("lgm", "ipw")
    assert 0 < ipw["distorted_flat"] < ipw["naive"] < -ipw["distorted"]
    assert EFFECT + ipw["distorted"] < 0 < EFFECT
    assert of("lgm", "auc")["distorted"] == of("lgm", "auc")["truth"]


@both_truths
def test_a_shift_spares_normalised_ipw_alone_among_the_weightings(truth, undetectable):
    methods = ("ipw", "ipw_unnormalised", "nonresponse")
    assert [undetectable(truth, method, "distorted_shift") for method in methods] == [True, False, False]


def test_which_distortion_costs_each_decision_most(of):
    methods = ("cost_based", "two_stage", "uplift")
    worst = [of("lgm", method)[list(summary.DISTORTIONS)].idxmax() for method in methods]
    assert worst == ["distorted_shift", "distorted_shift", "distorted_flat"]


def test_the_derived_table_departs_from_print_on_matching_and_fixed_strata(results, of):
    movement = summary.movement(results)
    assert report.verdict_reading(movement) == (
        "Of the 10 rows that have a printed verdict, 8 get the same one here. "
        "Of the rest, *Matching* is nearly invariant and *Fixed strata* is affected."
    )
    assert set(movement.loc[["covariate_adjustment", "nonresponse"], "verdict"]) == {"affected"}
    assert movement["share"]["covariate_adjustment"] < movement["share"]["nonresponse"] / 10
    assert set(movement["share"].nlargest(3).index) == {"ipw", "ipw_unnormalised", "nonresponse"}
    assert of("lgm", "fixed_strata")["distorted_flat"] > 2 * of("lgm", "fixed_strata")["truth"]


@pytest.mark.parametrize(("truth", "poor"), [("lgm", {"tree", "adj_tree"}), ("tm", set(SIX))])
def test_matching_is_biased_with_every_model(truth, poor, of):
    left = of(truth, "matching")[SIX] / of(truth, "matching")["naive"]
    assert left.min() > 0.2
    assert set(left[left > 0.5].index) == poor


def test_a_small_bias_in_weighting_can_hide_large_errors(of):
    assert of("lgm", "ipw")["lg"] < 0 < of("lgm", "matching")["lg"]
    assert of("tm", "ipw")[SIX].abs().idxmin() == "adj_tree"
    assert of("tm", "ipw_unnormalised")["adj_tree"] > of("tm", "ipw")["naive"]


def test_two_models_with_one_auc_bias_a_survey_in_opposite_directions(of):
    assert of("lgm", "auc")["lg_step"] == pytest.approx(of("lgm", "auc")["rf"], abs=0.005)
    assert of("lgm", "nonresponse")["lg_step"] < -1 < 1 < of("lgm", "nonresponse")["rf"]


def test_what_the_chapter_says_of_profit(of):
    assert of("lgm", "cost_based")["tree"] >= of("lgm", "cost_based")["naive"]
    for truth in THESIS_TRUTHS:
        assert of(truth, "uplift")[SIX].min() > of(truth, "uplift")["naive"] / 2
    forecast = of("lgm", "two_stage", "revenue_bias")
    assert of("lgm", "two_stage")[SIX].idxmin() == "adj_rf"
    assert forecast["adj_rf"] > 10 * abs(forecast["lg"])


def test_fitting_in_sample_repairs_lg_only_where_its_form_is_right(of, undetectable):
    assert undetectable("lgm", "matching", "lg_in_sample")
    assert of("tm", "matching")["lg_in_sample"] > of("tm", "matching")["lg"] / 2


def test_a_span_names_the_models_nearest_to_zero_and_furthest_from_it():
    values = {"input": SIX, "value": [-3.0, 2, -0.5, 1, 2, 1], "mcse": 0.1}
    means = pd.DataFrame(values).assign(truth="lgm", method="ipw", measure="bias")
    expected = "from −0.50 (0.10) with Tree to −3.00 (0.10) with LG under the LGM"
    assert report.span(means, "ipw", "bias").split() == expected.split()
