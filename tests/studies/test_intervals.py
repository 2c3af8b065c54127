"""The rivals of `WithIntervals`, and the study that compares them."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.special import expit
from sklearn.isotonic import IsotonicRegression

from trueprob import Results, simulate
from trueprob.studies.rivals.intervals import BootstrapLogistic, WaldLogistic, venn_abers

RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(400, 2))
Y = RANDOM.binomial(1, expit(X[:, 0] - 1))


def test_the_wald_interval_is_that_of_statsmodels_and_the_bootstrap_comes_near_it():
    design = sm.add_constant(X)
    expected = sm.GLM(Y, design, sm.families.Binomial()).fit().get_prediction(design).conf_int(alpha=0.1)
    np.testing.assert_allclose(WaldLogistic().fit(X, Y).predict_interval(X), expected, atol=1e-5)
    resampled = BootstrapLogistic(random_state=0).fit(X, Y).predict_interval(X)
    assert np.diff(resampled).mean() == pytest.approx(np.diff(expected).mean(), rel=0.25)


@pytest.mark.parametrize("score", [-9, -0.5, 0.03, 1, 9])
def test_the_venn_abers_pair_is_two_isotonic_regressions(score):
    scores = X[:, 0].round(1)
    fits = (IsotonicRegression().fit(np.append(scores, score), np.append(Y, label)) for label in (0, 1))
    assert venn_abers(scores, Y, score) == pytest.approx([fit.predict([score])[0] for fit in fits])


def test_the_bands_of_risk_add_up_to_the_coverage():
    cells = Results(simulate("intervals", datasets="computing", models="wald")).per_replicate()
    for risk in ("truth", "estimate"):
        assert (cells.filter(like=f"rows_{risk}").sum(axis=1) == cells.rows).all()
        np.testing.assert_allclose(cells.filter(like=f"held_{risk}").sum(axis=1) / cells.rows, cells.coverage)
