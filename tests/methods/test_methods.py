import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from trueprob.measures.scores import score
from trueprob.methods import decisions, propensity
from trueprob.methods.ranking import distort, lift

# Two kinds of row, treated 1 in 4 and 3 in 4, with outcomes 0 and 10 untreated. The effect is 2.
TRUTH = np.repeat([0.25, 0.75], 4)
TREATED = np.array([1, 0, 0, 0, 1, 1, 1, 0])
UNTREATED = np.repeat([0.0, 10.0], 4)
OUTCOME = UNTREATED + 2 * TREATED
ESTIMATORS = {
    "matching": propensity.matching,
    "quantile_strata": lambda y, t, p: propensity.stratification(y, t, propensity.quantile_strata(p)),
    "fixed_strata": lambda y, t, p: propensity.stratification(y, t, propensity.fixed_strata(p)),
    "covariate_adjustment": propensity.covariate_adjustment,
    "ipw": propensity.ipw,
    "ipw_unnormalised": lambda y, t, p: propensity.ipw(y, t, p, normalised=False),
}


@pytest.mark.parametrize("name", ESTIMATORS)
def test_the_true_propensity_gives_the_effect_and_a_constant_gives_the_difference_in_means(name):
    assert ESTIMATORS[name](OUTCOME, TREATED, TRUTH) == pytest.approx(2)
    assert ESTIMATORS[name](OUTCOME, TREATED, np.full(8, 0.5)) == pytest.approx(9.5 - 2.5)


def test_doubling_the_log_odds_squares_the_odds():
    assert distort(TRUTH[3:5], slope=2) == pytest.approx([0.1, 0.9])
    assert distort(np.array([0.5]), shift=np.log(3)) == pytest.approx(0.75)


def test_too_extreme_propensities_overcorrect_the_weighting():
    # Weights 10 and 10/9: the treated mean is (20 + 40) / (40/3), and the controls' is 100 / (40/3).
    assert propensity.ipw(OUTCOME, TREATED, distort(TRUTH, slope=2)) == pytest.approx(4.5 - 7.5)


def test_a_shift_of_the_log_odds_cancels_in_normalised_ipw_only():
    shifted = distort(TRUTH, shift=1)
    assert propensity.ipw(OUTCOME, TREATED, shifted) == pytest.approx(2)
    assert propensity.ipw(OUTCOME, TREATED, shifted, normalised=False) < 0


def test_weighting_recovers_a_survey_mean_and_only_normalised_weights_forgive_a_common_factor():
    assert propensity.weighted_mean(UNTREATED, TREATED, TRUTH) == pytest.approx(5)
    assert propensity.weighted_mean(UNTREATED, TREATED, TRUTH / 2) == pytest.approx(5)
    assert propensity.weighted_mean(UNTREATED, TREATED, TRUTH / 2, normalised=False) == pytest.approx(10)


def test_an_estimate_of_exactly_0_or_1_gets_a_bounded_weight():
    effect = propensity.ipw(np.array([3.0, 1.0]), np.array([1, 0]), np.array([0.0, 1.0]), normalised=False)
    assert effect == pytest.approx((100 * 3 - 100 * 1) / 2)


def test_a_monotone_distortion_can_change_the_nearest_control():
    outcome, treated, estimate = np.array([0.0, 0.0, 1.0]), np.array([0, 1, 0]), np.array([0.5, 0.75, 0.95])
    assert propensity.matching(outcome, treated, estimate) == -1
    assert propensity.matching(outcome, treated, distort(estimate, slope=0.5)) == 0


def test_matching_agrees_with_a_search_of_all_pairs_when_distances_tie():
    random = np.random.default_rng(0)
    outcome, treated, steps = (
        random.normal(size=60),
        random.integers(2, size=60),
        random.integers(40, size=60),
    )
    distances = np.abs(steps[treated == 1, None] - steps[treated == 0])
    matched = [outcome[treated == 0][row == row.min()].mean() for row in distances]
    expected = np.mean(outcome[treated == 1] - matched)
    assert propensity.matching(outcome, treated, steps / 40) == pytest.approx(expected)


def test_strata_are_fifths_by_rank_or_by_value():
    estimate = np.array([0.0, 0.1, 0.15, 0.2, 1.0])
    assert propensity.quantile_strata(estimate).tolist() == [0, 1, 2, 3, 4]
    assert propensity.fixed_strata(estimate).tolist() == [0, 0, 0, 1, 4]


def test_strata_count_by_size_and_one_without_controls_is_left_out():
    outcome, treated = np.array([1.0, 0, 4, 4, 0, 0, 99]), np.array([1, 0, 1, 1, 0, 0, 1])
    assert propensity.stratification(outcome, treated, np.array([0, 0, 1, 1, 1, 1, 2])) == pytest.approx(3)


def test_the_auc_counts_pairs_and_a_tie_as_half():
    y, estimate = np.array([0, 0, 1, 1]), np.array([0.1, 0.4, 0.4, 0.8])
    assert score(y, estimate).auc == roc_auc_score(y, estimate) == 3.5 / 4


def test_lift_is_the_top_rate_over_the_whole_rate_and_ties_share_the_places():
    y = np.array([1, 0, 0, 1, 0, 0, 0, 0, 0, 0])
    assert lift(y, np.linspace(1, 0, 10)) == pytest.approx(5)
    assert lift(y, np.repeat([0.9, 0.1], [4, 6])) == pytest.approx(2.5)
    assert lift(y, np.full(10, 0.2)) == pytest.approx(1)


def test_a_cost_based_decision_loses_only_where_the_estimate_crosses_the_threshold():
    actual, believed = (
        decisions.cost_based_profit(np.array(each), gain=100, cost=40)
        for each in ([0.1, 0.3, 0.45, 0.9], [0.39, 0.5, 0.2, 0.41])
    )
    assert decisions.profit_lost(believed, actual) == pytest.approx(1000 * (10 + 5) / 4)


def test_a_distortion_can_reverse_the_order_of_two_uplifts():
    arms = np.array([0.55, 0.2]), np.array([0.45, 0.08])
    assert decisions.uplift_profit(*arms, gain=100, cost=10) == pytest.approx([0, 2])
    first, second = decisions.uplift_profit(*(distort(arm, slope=2) for arm in arms), gain=100, cost=10)
    assert first > 0 > second


def test_the_second_stage_learns_from_the_buyers_of_other_folds_only():
    predictor, folds, bought = np.tile([0.0, 1, 2], 2), np.repeat([0, 1], 3), np.tile([1, 1, 0], 2)
    spend = decisions.expected_spend(np.array([10.0, 20, 0, 50, 40, 0]), bought, predictor, folds)
    assert spend == pytest.approx([50, 40, 30, 10, 20, 30])
    assert decisions.cost_based_profit(np.full(6, 0.5), gain=spend, cost=15)[:3] == pytest.approx([10, 5, 0])
