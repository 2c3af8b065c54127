import numpy as np
import pytest
from scipy import stats
from sklearn import metrics

from trueprob.measures.calibration import bin_totals, calibration_by_chance, split_mse
from trueprob.measures.comparisons import error_bar_test, half_width, paired_test, winners
from trueprob.measures.scores import score


@pytest.mark.parametrize("decimals", [1, 8])
def test_scores_agree_with_scikit_learn_and_the_mse_is_twice_the_brier_score(decimals):
    rng = np.random.default_rng(0)
    estimate = rng.random(500).round(decimals)
    y = rng.binomial(1, estimate)
    assert score(y, estimate) == pytest.approx(
        (
            metrics.roc_auc_score(y, estimate),
            2 * metrics.brier_score_loss(y, estimate),
            metrics.zero_one_loss(y, estimate > 0.5),
            len(set(estimate)),
        )
    )


def test_rounding_in_a_sum_breaks_no_tie():
    scores = score(np.array([0, 1]), np.array([0.3, 0.1 + 0.2]))
    assert (scores.auc, scores.distinct) == (0.5, 1)


def test_the_split_of_a_hand_worked_mse():
    # Four rows at 0.25 with two events, and one event at 1.
    totals = bin_totals(np.array([0, 0, 1, 1, 1]), np.array([0.25, 0.25, 0.25, 0.25, 1]))
    assert totals[0].tolist() == [0, 0, 4, 0, 0, 0, 0, 0, 0, 1]
    assert split_mse(totals) == pytest.approx((2 * 0.8 * 0.25**2, 2 * 0.8 * 0.25, 0))


def test_a_bin_includes_its_lower_edge():
    assert bin_totals(np.zeros(10, int), np.arange(10) / 10 - 1e-16)[0].tolist() == [1] * 10


def test_calibrated_estimates_have_on_average_the_calibration_term_expected_by_chance():
    rng = np.random.default_rng(0)
    estimate = rng.random(200)
    samples = [bin_totals(rng.binomial(1, estimate), estimate) for _ in range(500)]
    mean = np.mean([split_mse(totals).calibration for totals in samples])
    assert mean == pytest.approx(calibration_by_chance(samples[0]), rel=0.08)


def test_intervals_and_paired_tests_agree_with_scipy():
    first, second = np.random.default_rng(0).normal(size=(2, 10, 400))
    assert half_width(first) == pytest.approx(stats.t.interval(0.95, 9, scale=stats.sem(first))[1])
    test = stats.ttest_rel(first, second)
    assert paired_test(first, second).tolist() == (np.sign(test.statistic) * (test.pvalue < 0.05)).tolist()


def test_pairing_sees_a_constant_gap_that_error_bars_miss_and_equal_runs_tie():
    runs = np.arange(10.0)[:, None]
    assert (paired_test(runs + 1, runs), paired_test(runs, runs)) == (1, 0)
    assert (error_bar_test(runs + 1, runs), error_bar_test(runs, runs + 3)) == (0, -1)


@pytest.mark.parametrize(("sizes_behind", "expected"), [(4, ("best", "other")), (5, ("best",))])
def test_a_rival_ties_only_if_the_test_is_not_significant_at_more_than_half_the_sizes(sizes_behind, expected):
    best = np.random.default_rng(0).random((10, 10))
    other = best - (np.arange(10) >= 10 - sizes_behind)
    assert winners({"other": other, "best": best}) == expected


def test_the_winner_is_the_best_at_the_largest_size_even_if_it_trailed_before():
    late, early = np.tile([0.0] * 9 + [2], (10, 1)), np.ones((10, 10))
    assert winners({"early": early, "late": late}) == ("late",)
    assert winners({"early": early, "late": late / 2}) == ("early", "late")
