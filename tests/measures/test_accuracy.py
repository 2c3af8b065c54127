import numpy as np
import pytest
import statsmodels.api as sm
from scipy.special import expit, logit
from sklearn.metrics import brier_score_loss, log_loss, roc_auc_score

from trueprob.measures.accuracy import CLIP, against_outcomes, against_truth


def sample(seed, rows=300):
    random = np.random.default_rng(seed)
    truth = expit(random.normal(-1, 1.5, rows))
    estimate = expit(0.4 + 1.7 * logit(truth) + random.normal(size=rows)).round(3).clip(0.001, 0.999)
    return truth, estimate, random.binomial(1, truth).astype(float)


@pytest.mark.parametrize("seed", range(3))
def test_slope_and_intercept_are_those_of_statsmodels(seed):
    truth, estimate, y = sample(seed)
    for target, found in ((truth, against_truth(truth, estimate)), (y, against_outcomes(y, estimate))):
        line = sm.GLM(target, sm.add_constant(logit(estimate)), sm.families.Binomial()).fit(tol=1e-13)
        level = sm.GLM(target, np.ones(len(y)), sm.families.Binomial(), offset=logit(estimate)).fit(tol=1e-13)
        assert [found["slope"], found["intercept"]] == pytest.approx(
            [line.params[1], level.params[0]], abs=1e-8
        )


def test_scores_on_outcomes_are_those_of_scikit_learn():
    _, estimate, y = sample(0)
    found = against_outcomes(y, estimate)
    for name, theirs in {"brier": brier_score_loss, "log_loss": log_loss, "auc": roc_auc_score}.items():
        assert found[name] == pytest.approx(theirs(y, estimate), abs=1e-12)


def test_against_a_truth_a_row_counts_as_both_classes_in_proportion():
    truth, estimate, _ = sample(1)
    y, weights = np.repeat([1, 0], len(truth)), np.append(truth, 1 - truth)
    found = against_truth(truth, estimate)
    assert found["auc"] == pytest.approx(roc_auc_score(y, np.tile(estimate, 2), sample_weight=weights))
    ours, best = (log_loss(y, np.tile(one, 2), sample_weight=weights) for one in (estimate, truth))
    assert found["excess_log_loss"] == pytest.approx(ours - best)


def test_a_constant_has_closed_forms():
    truth = np.linspace(0.05, 0.75, 20)
    found = against_truth(truth, np.full(20, 0.25))
    assert found["mse"] == pytest.approx(truth.var() + 0.15**2)
    assert found["bias"] == pytest.approx(-0.15)
    assert found["intercept"] == pytest.approx(logit(0.4) - logit(0.25))
    assert found["tail_mse"] == pytest.approx(np.mean((logit(truth[[0, 1, -2, -1]]) - logit(0.25)) ** 2))
    assert found["auc"] == pytest.approx(0.5)
    assert np.isnan(found["slope"])


def test_exact_zeros_and_ones_are_clipped_counted_and_kept():
    truth = np.array([0, 0, 1, 1, 0.5])
    perfect = against_truth(truth, truth)
    assert [perfect[name] for name in ("slope", "tail_mse", "excess_log_loss")] == pytest.approx([1, 0, 0])
    assert perfect["clipped_truths"] == perfect["clipped_estimates"] == 4
    wrong = against_outcomes(np.array([1.0, 0.0]), np.array([0.0, 0.5]))
    assert wrong["log_loss"] == pytest.approx(-np.log(CLIP * 0.5) / 2)


def test_separated_outcomes_have_no_slope_and_one_class_has_no_auc():
    estimate = np.array([0.1, 0.4, 0.4, 0.9])
    assert np.isnan(against_outcomes(np.array([0.0, 0, 1, 1]), estimate)["slope"])
    one_class = against_outcomes(np.zeros(4), estimate)
    assert np.isnan([one_class[name] for name in ("slope", "intercept", "auc")]).all()
