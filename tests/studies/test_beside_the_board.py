import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

from trueprob import Results, experiment, load_dataset, simulate, true_probabilities
from trueprob.estimators import CartTree
from trueprob.experiments.designs import held_out_rows
from trueprob.experiments.synthetic_rows import Growable
from trueprob.measures import intervals
from trueprob.methods.decisions import net_benefit
from trueprob.methods.prevalence import adjust_prevalence
from trueprob.studies.library_defaults import LEADERS
from trueprob.studies.rare_events import ENTRANTS, RARE_EVENTS, SIZE, THRESHOLDS, Shifted


def test_the_thesiss_models_repeat_its_first_replicates_so_todays_are_paired_with_them():
    redone, thesis = (simulate(study, models=LEADERS) for study in ("redone", "thesis"))
    first = {(one.key.dataset, one.key.truth, one.key.model): one["scores"][:10, :3] for one in thesis}
    assert len(redone) == 16 * 3
    for one in redone:
        steady = ~one["scores"][:, 3:5].any(axis=1)
        theirs = first[one.key.dataset, one.key.truth, one.key.model]
        np.testing.assert_allclose(one["scores"][steady, :3], theirs[steady], rtol=1e-7, atol=1e-7)


def test_experiment_finds_a_librarys_stored_results_and_pairs_them_with_the_thesiss():
    results = experiment("iowa", truths="lgm", models=["rf", "catboost"])
    assert not any(one.computed_now for one in results)
    assert set(results.compare("rf").replicates) == {10}


def test_a_reader_who_mixes_the_truths_gets_the_stored_numbers():
    data = load_dataset("german")
    tree = CartTree(maxdepth=3, cp=-1).fit(data.X, data.y).predict_proba(data.X)[:, 1]
    line = true_probabilities("german", "lgm")
    truths = {
        "line": line,
        "small_40": 0.6 * line + 0.4 * tree,
        "deep_100": true_probabilities("german", "tm"),
    }
    own = experiment("german", truths=truths, models="ridge", sizes=[200, 800], replicates=2, jobs=1)
    stored = Results(simulate("line_to_tree", datasets="german", models="ridge"))
    both = own.per_replicate().merge(stored.per_replicate(), on=["truth", "size", "replicate"])
    assert len(both) == 3 * 2 * 2
    np.testing.assert_allclose(both.mse_x, both.mse_y, rtol=1e-6)


def test_net_benefit_is_the_mean_over_outcomes_and_no_rule_beats_the_truth():
    random = np.random.default_rng(0)
    truth, estimate = random.beta(1, 9, (2, 200))
    outcomes = random.random((2000, 200)) < truth
    drawn = [net_benefit(estimate, one, 0.1) for one in outcomes]
    assert np.mean(drawn) == pytest.approx(net_benefit(estimate, truth, 0.1), abs=3 * pd.Series(drawn).sem())
    lost = np.mean(np.abs(truth - 0.1) * ((estimate > 0.1) != (truth > 0.1))) / 0.9
    assert net_benefit(truth, truth, 0.1) - net_benefit(estimate, truth, 0.1) == pytest.approx(lost)


def test_there_is_one_rule_for_a_risk_that_equals_the_threshold():
    y, estimate = np.array([1, 0, 1, 1]), np.array([0.1, 0.2, 0.2, 0.9])
    by_hand = (2 - 1 * 0.2 / 0.8) / 4
    assert net_benefit(estimate, y, 0.2) == pytest.approx(by_hand)
    assert intervals.net_benefit(intervals.Outcomes.of(y), estimate, 0.2).value == pytest.approx(by_hand)


@pytest.mark.parametrize("threshold", [-0.1, 1, np.nan])
def test_net_benefit_refuses_a_threshold_without_odds(threshold):
    with pytest.raises(ValueError, match="threshold"):
        net_benefit(np.ones(2), np.ones(2), threshold)


def test_the_shift_gives_a_balanced_model_of_two_groups_their_shares_of_events():
    X, y = np.repeat([[0.0], [1.0]], [200, 50], axis=0), np.repeat([1, 0, 1, 0], [2, 198, 5, 45])
    balanced = LogisticRegression(C=np.inf, class_weight="balanced", tol=1e-10)
    assert Shifted(balanced).fit(X, y).predict_proba(X)[[0, -1], 1] == pytest.approx([0.01, 0.1], rel=1e-4)
    raw = balanced.fit(X, y).predict_proba(X)[[0, -1], 1]
    assert adjust_prevalence([0.01, 0.1], y.mean(), 0.5) == pytest.approx(raw, rel=1e-4)


def test_the_rare_truths_have_a_mean_of_two_percent():
    for task in RARE_EVENTS.tasks("german", ["logistic_nothing_raw"], 1):
        assert task.inputs().truth.mean() == pytest.approx(0.02)


@pytest.mark.parametrize("dataset", [*RARE_EVENTS.datasets, *RARE_EVENTS.other_datasets])
def test_a_table_too_small_for_the_rare_study_is_grown_and_its_key_says_so(dataset):
    task, _ = RARE_EVENTS.tasks(dataset, ["logistic_nothing_raw"], 1)
    rows = len(task.inputs().truth)
    is_too_small = rows - held_out_rows(rows) < SIZE
    assert isinstance(task.inputs(), Growable) == ("synthetic_version" in task.key.settings) == is_too_small


def test_no_stored_model_has_more_net_benefit_than_the_truth():
    stored = simulate("rare_events")
    assert len(stored) == 4 * len(ENTRANTS)
    for one in stored:
        assert one["scores"].shape == (10, 1, len(THRESHOLDS))
        assert (one["scores"].mean(axis=0) <= one["ideal"] + 1e-12).all()
        assert (one["everyone"] <= one["ideal"]).all()


@pytest.mark.parametrize("remedy", ["undersampling", "smote"])
def test_resampling_is_seeded_balances_the_training_rows_and_leaves_the_others(remedy):
    pytest.importorskip("imblearn")
    task, _ = RARE_EVENTS.tasks("german", [f"logistic_{remedy}_raw"], 1)
    (fit,), (again,) = (task.fits(task.inputs(), 0) for _ in range(2))
    np.testing.assert_array_equal(fit.estimate, again.estimate)
    events = fit.draw.outcome[fit.draw.training]
    _, resampled = fit.model[0].fit_resample(fit.scenario.table.values[fit.draw.training], events)
    assert resampled.mean() == 0.5 and len(fit.estimate) == len(fit.draw.validation)
