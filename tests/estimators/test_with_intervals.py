"""An interval for a row's true probability. The data are synthetic."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn import clone
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.utils.estimator_checks import parametrize_with_checks

import inputs
from estimator_cases import estimate, predictors
from trueprob.estimators import Logistic, RepeatedSubjectsWarning, StackedProbability, WithIntervals
from trueprob.estimators.sampling import Sampling
from trueprob.estimators.uncertainty import half_samples

AROUND_LOGISTIC = WithIntervals(Logistic(), random_state=0)


def curved(rows, seed=0):
    """No straight line in the log odds comes near this truth."""
    random = np.random.default_rng(seed)
    X = random.normal(size=(rows, 3))
    truth = expit(X[:, 0] ** 2 - 1 + X[:, 1] * X[:, 2])
    return X, random.binomial(1, truth), truth


def width(model, X):
    return np.diff(model.predict_interval(X)).mean()


@pytest.fixture(scope="module")
def fitted():
    return clone(AROUND_LOGISTIC).fit(*curved(1500)[:2])


@parametrize_with_checks([WithIntervals(Logistic(), refits=2)])
def test_scikit_learn_accepts_it(estimator, check):
    check(estimator)


def test_it_holds_a_truth_that_the_wrapped_model_and_all_its_refits_miss(fitted):
    X, _, truth = curved(1000, seed=1)
    (low, high), refits = fitted.predict_interval(X).T, fitted.predict_refits(X)
    assert np.mean((low <= truth) & (truth <= high)) > 0.85
    assert np.mean((refits.min(axis=1) <= truth) & (truth <= refits.max(axis=1))) < 0.2
    assert refits.shape == (1000, 10)


def test_intervals_hold_the_estimate_grow_with_the_level_and_ignore_the_other_rows(fitted):
    X = curved(200, seed=1)[0]
    inner, outer = fitted.predict_interval(X, level=0.5), fitted.predict_interval(X, level=0.99)
    ends = [
        np.zeros(200),
        outer[:, 0],
        inner[:, 0],
        estimate(fitted, X),
        inner[:, 1],
        outer[:, 1],
        np.ones(200),
    ]
    assert (np.diff(ends, axis=0) >= 0).all() and (np.diff(outer) > np.diff(inner)).all()
    np.testing.assert_allclose(fitted.predict_interval(X[7:8], 0.5), inner[7:8])


@pytest.mark.parametrize("level", [0, 1, 90, np.nan, "0.9", None])
def test_a_level_is_a_share(fitted, level):
    with pytest.raises(ValueError, match="level must be a share"):
        fitted.predict_interval([[0, 0, 0]], level)


def test_around_the_stack_it_keeps_its_estimates_and_narrows_with_more_rows():
    table = inputs.plain(2000)
    X, y = predictors(table), table.y
    few, many = (WithIntervals(StackedProbability(), random_state=3).fit(X[:n], y[:n]) for n in (125, 2000))
    alone = StackedProbability(random_state=3).fit(X[:125], y[:125])
    np.testing.assert_array_equal(few.predict_proba(X), alone.predict_proba(X))
    assert width(many, X[:200]) < 0.6 * width(few, X[:200]) and few.predict_refits(X[:5]).shape == (5, 3)


def test_a_pipeline_gets_the_frame_and_the_weights_as_they_were_given():
    random = np.random.default_rng(0)
    X = pd.DataFrame({"x": random.normal(size=120), "town": random.choice(["a", "b"], 120)})
    y, weights = np.where(random.logistic(size=120) < X.x, "yes", "no"), random.integers(4, size=120) * 2.5
    by_type = make_column_selector(dtype_exclude=["number", "category"])
    columns = make_column_transformer((OneHotEncoder(), by_type), remainder="passthrough")
    pipeline = make_pipeline(columns, LogisticRegression(C=0.01, tol=1e-10))
    wrapped = WithIntervals(pipeline, refits=2, random_state=0).fit(X, y, weights)
    pipeline.fit(X, y, logisticregression__sample_weight=weights)
    np.testing.assert_allclose(wrapped.predict_proba(X), pipeline.predict_proba(X), atol=1e-7)
    assert (wrapped.predict(X) == pipeline.predict(X)).all()


def test_weights_move_the_interval_and_only_their_ratios_matter():
    X, y = np.zeros((400, 1)), np.arange(400) % 2
    weights = np.where(y, 1.1, 9.9)
    once, scaled = (clone(AROUND_LOGISTIC).fit(X, y, k * weights).predict_interval([[0]]) for k in (1, 100))
    np.testing.assert_allclose(once, scaled, atol=1e-6)
    assert 0.04 < once[0, 0] < 0.1 < once[0, 1] < 0.18


def test_copies_of_a_subject_are_found_and_do_not_narrow_the_interval():
    X, y, _ = curved(120)
    copies, subjects = (X.repeat(4, axis=0), y.repeat(4)), np.arange(120).repeat(4)
    given = clone(AROUND_LOGISTIC).fit(*copies, groups=subjects)
    with pytest.warns(RepeatedSubjectsWarning, match="480 rows as 120 subjects"):
        found = clone(AROUND_LOGISTIC).fit(*copies)
    single = width(clone(AROUND_LOGISTIC).fit(X, y), X)
    assert width(given, X) > 0.85 * single and width(found, X) > 0.85 * single


def test_a_half_sample_takes_whole_subjects():
    subjects = np.arange(10).repeat(3)
    for half in half_samples(30, Sampling(groups=subjects), 5, np.random.RandomState(0)):
        assert sorted(np.bincount(subjects[half], minlength=10)) == [0] * 5 + [3] * 5


@pytest.mark.parametrize(("model", "events"), [(Logistic(), 0), (LogisticRegression(), 1)])
def test_with_one_event_or_none_the_risk_is_not_said_to_be_certain(model, events):
    X = curved(50)[0]
    interval = WithIntervals(model, random_state=0).fit(X, np.arange(50) < events).predict_interval(X)
    assert (interval[:, 1] > 0.01).all()
