import pickle

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.special import expit, logit
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from oracles.plain_step import plain_step
from trueprob.data import load_dataset
from trueprob.estimators import Logistic, StepwiseLogistic
from trueprob.estimators.encoding import encode
from trueprob.estimators.glm.design import Design
from trueprob.estimators.glm.likelihood import Likelihood
from trueprob.estimators.glm.search import search
from trueprob.estimators.glm.terms import main_terms, product_terms

MODELS = [Logistic(), StepwiseLogistic(), StepwiseLogistic(interactions=True)]


def made_up(seed, rows=300):
    """Synthetic columns: two correlated, one skewed, one 0/1, and a factor."""
    rng = np.random.default_rng(seed)
    a = rng.normal(size=rows)
    X = pd.DataFrame(
        {
            "a": a,
            "b": a + 0.4 * rng.normal(size=rows) + 3,
            "skewed": rng.lognormal(0, 0.7, rows),
            "flag": rng.integers(2, size=rows),
            "group": pd.Categorical(rng.choice(list("pqrs"), rows)),
        }
    )
    truth = expit(0.6 * a + 0.4 * a * X["flag"] - 0.2 * X["skewed"] + 0.6 * (X["group"] == "q"))
    return X, (rng.random(rows) < truth).to_numpy(int)


def estimate(model, X):
    return model.predict_proba(X)[:, 1]


def test_one_factor_gives_each_level_its_share_of_events():
    X, y = pd.DataFrame({"x": ["a"] * 50 + ["b"] * 50}), [1] * 5 + [0] * 45 + [1] * 20 + [0] * 30
    model = Logistic().fit(X, y)
    expected = {"(Intercept)": logit(0.1), "x[b]": logit(0.4) - logit(0.1)}
    assert model.coefficients_.to_dict() == pytest.approx(expected)
    assert (model.converged_, model.separated_) == (True, False)


@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_statsmodels_finds_the_same_fit_from_the_design_matrix(model):
    german = load_dataset("german")
    X = german.X.iloc[:, :13]
    model.fit(X, german.y)
    theirs = sm.GLM(german.y, model.design_matrix(X), sm.families.Binomial()).fit()
    pd.testing.assert_series_equal(model.coefficients_, theirs.params, rtol=1e-6, atol=0)
    np.testing.assert_allclose(estimate(model, X), theirs.fittedvalues, rtol=0, atol=1e-6)
    assert (model.deviance_, model.aic_) == pytest.approx((theirs.deviance, theirs.aic), abs=1e-6)


def test_the_later_of_two_aliased_columns_goes():
    X, y = made_up(0)
    wider = X.assign(in_q=X["group"] == "q", total=X["a"] + X["b"], zero=0)
    model = Logistic().fit(wider, y)
    assert model.coefficients_.index[model.coefficients_.isna()].tolist() == ["in_q", "total", "zero"]
    pd.testing.assert_series_equal(model.coefficients_.dropna(), Logistic().fit(X, y).coefficients_)
    assert model.design_matrix(wider).columns.equals(model.coefficients_.dropna().index)
    assert np.isnan(Logistic().fit(wider[["in_q", "group"]], y).coefficients_["group[q]"])


def test_complete_separation_gives_zeros_and_ones_and_is_flagged():
    X, y = [[0, 1], [0, 1], [2, 1], [1, 1]], [1, 1, 0, 0]
    model = Logistic().fit(X, y)
    assert estimate(model, X) == pytest.approx(y, abs=1e-9)
    assert model.separated_
    assert np.isnan(model.coefficients_["x1"])


def test_a_level_without_events_converges_but_is_flagged():
    model = Logistic().fit([["a"]] * 100 + [["b"]] * 5, [0, 1] * 50 + [0] * 5)
    assert (model.converged_, model.separated_) == (True, True)
    assert model.coefficients_["x0[b]"] == pytest.approx(-16.6, abs=0.05)


def test_running_out_of_passes_is_reported():
    x = np.linspace(-1, 1, 200)
    assert not Logistic().fit(x[:, None], x > 0).converged_


def test_a_step_that_would_raise_the_deviance_is_shortened():
    # R's glm ends these rows at a deviance of 1658, against 83 for the intercept alone.
    rng = np.random.default_rng(252)
    X = rng.lognormal(0, 2, (60, 4))
    y = np.log(X[:, 0] / X[:, 1]) + rng.logistic(size=60) > 0
    model = Logistic().fit(X, y)
    score = model.design_matrix(X).T @ (y - estimate(model, X))
    assert model.converged_
    assert np.abs(score).max() < 1e-5


@pytest.mark.parametrize("model", MODELS, ids=repr)
@pytest.mark.parametrize("outcome", [0, 1])
def test_one_class_in_training_gives_that_class(model, outcome):
    X, _ = made_up(0, rows=30)
    assert (estimate(model.fit(X, [outcome] * 30), X) == outcome).all()


def test_absent_and_undeclared_levels_score_as_the_first_level_present():
    X, y = made_up(1)
    X["group"] = X["group"].cat.set_categories(list("opqrst"))
    new = X.iloc[[0] * 5].assign(group=["p", "o", "t", "undeclared", "q"])
    first, *unseen, other = estimate(Logistic().fit(X, y), new)
    assert unseen == [first] * 3
    assert other != first


def test_units_and_origins_do_not_matter():
    X, y = made_up(2)
    moved = X.assign(a=X["a"] * 1e-9, b=X["b"] + 1e6, skewed=X["skewed"] * 1e12)
    expected = estimate(Logistic().fit(X, y), X)
    np.testing.assert_allclose(estimate(Logistic().fit(moved, y), moved), expected, rtol=0, atol=1e-8)


@pytest.mark.skipif(np.finfo(np.longdouble).eps > 1e-18, reason="no extended precision on this platform")
def test_rounding_does_not_reach_the_estimates_when_large_coefficients_cancel():
    X, y = made_up(3)
    year = 2010 + np.random.default_rng(0).integers(6, size=len(X))
    X = X.assign(year=year, square=year**2)
    forwards, backwards = Logistic().fit(X, y), Logistic().fit(X[::-1], y[::-1])
    np.testing.assert_allclose(estimate(forwards, X), estimate(backwards, X), rtol=0, atol=1e-13)


def test_products_pair_all_numbers_and_square_those_with_three_values():
    X, _ = made_up(0)
    names = [term.name for term in product_terms(encode(X), excluded=["b"])]
    assert names == ["a^2", "a:skewed", "a:flag", "skewed^2", "skewed:flag"]


def test_third_order_terms_leave_out_the_powers_that_a_column_cannot_have():
    X = pd.DataFrame({"a": [0, 1, 2, 3], "three": [0, 1, 2, 2], "flag": [0, 1, 0, 1]})
    terms = {term.name: term.numbers(encode(X)).tolist() for term in product_terms(encode(X), [], order=3)}
    assert list(terms)[5:] == ["a^3", "a^2:three", "a^2:flag", "a:three^2", "a:three:flag", "three^2:flag"]
    assert terms["a^2:three"] == [0, 1, 8, 18]


def test_a_third_order_search_finds_a_cubic_and_fits_it_as_statsmodels_does():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.uniform(-1.5, 1.5, (2000, 2)), columns=["a", "b"])
    y = (rng.random(2000) < expit(X.a**2 * X.b - X.b**3 / 2)).to_numpy(int)
    model = StepwiseLogistic(interactions=True, order=3).fit(X, y)
    assert {"a^2:b", "b^3"} <= set(model.terms_)
    columns = X.assign(**{term: X.eval(term.replace("^", "**").replace(":", "*")) for term in model.terms_})
    theirs = sm.GLM(y, sm.add_constant(columns[list(model.terms_)]), sm.families.Binomial()).fit()
    np.testing.assert_allclose(model.predict_proba(X)[:, 1], theirs.fittedvalues, atol=1e-7)


def test_a_product_does_not_protect_its_parts_and_can_be_ruled_out():
    X = pd.DataFrame([[-1, -1], [-1, 1], [1, -1], [1, 1]] * 10, columns=["a", "b"])
    y = (X["a"] == X["b"]) ^ (X.index < 8)
    assert StepwiseLogistic(interactions=True).fit(X, y).terms_ == ("a:b",)
    empty = StepwiseLogistic(interactions=True, no_products=["b"]).fit(X, y)
    assert empty.terms_ == ()
    assert estimate(empty, X) == pytest.approx(0.5)
    assert (
        StepwiseLogistic(interactions=True, no_products=[1]).fit(X.set_axis([0, 1], axis=1), y).terms_ == ()
    )


def with_aliasing(X):
    """A copied number, a constant, and a factor that shares a level with another."""
    other = np.where(X["group"] == "q", "u", np.where(X.index % 2, "v", "w"))
    return X.assign(other=pd.Categorical(other), lone="only", total=X["a"] + X["flag"])


def paths(X, y, products):
    table = encode(X)
    terms = main_terms(table) + product_terms(table, set(X) - set(products))
    blocks = [term.times(table, np.eye(len(term.column_names))) for term in terms]
    return search(Likelihood(Design(table, terms), y), list(range(len(terms)))), plain_step(blocks, y)


def test_screening_does_not_change_the_path():
    additions = 0
    for seed in range(12):
        X, y = made_up(seed)
        screened, exhaustive = paths(X, y, products=X.columns)
        assert screened == exhaustive
        additions += (np.diff([len(model) for model in screened]) > 0).sum()
    assert additions > 0


@pytest.mark.parametrize("seed", range(4))
def test_screening_does_not_change_the_path_among_aliased_terms(seed):
    X, y = made_up(seed)
    screened, exhaustive = paths(with_aliasing(X), y, products=["b", "skewed"])
    assert screened == exhaustive


def test_a_separating_term_stays_although_its_wald_statistic_is_nil():
    X, y = made_up(4)
    X["rare"] = (y == 1) & (X.index < 25)
    screened, exhaustive = paths(X, y, products=["a", "b"])
    assert screened == exhaustive
    assert X.columns.get_loc("rare") in screened[-1]


@pytest.mark.parametrize("rows", [1, 2, 5, 12, 25])
def test_few_rows_and_many_products_give_probabilities(rows):
    for seed in range(5):
        (X, y), (new, _) = made_up(seed, rows), made_up(99)
        assert np.isfinite(estimate(StepwiseLogistic(interactions=True).fit(X, y), new)).all()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"interactions": "yes"}, "interactions must be True or False"),
        ({"order": 4}, "order must be 2 or 3"),
        ({"no_products": "a"}, "must be a list of column names"),
        ({"no_products": ["c"]}, "names 'c', but the columns are a, b, skewed, flag, group"),
    ],
)
def test_bad_parameters_are_named(settings, message):
    with pytest.raises(ValueError, match=message):
        StepwiseLogistic(**settings).fit(*made_up(0))


def test_missing_and_overflowing_values_are_named():
    X, y = made_up(0)
    with pytest.raises(ValueError, match="'b' has missing values"):
        Logistic().fit(X.assign(b=X["b"].shift()), y)
    with pytest.raises(ValueError, match=r"'b\^2' are too large"):
        StepwiseLogistic(interactions=True).fit(X.assign(b=X["b"] * 1e100), y)


def test_it_works_in_a_grid_search_and_survives_pickling():
    X, y = made_up(0)
    grid = {"stepwiselogistic__interactions": [False, True]}
    best = GridSearchCV(make_pipeline(StepwiseLogistic()), grid, cv=2, error_score="raise").fit(X, y)
    np.testing.assert_array_equal(estimate(pickle.loads(pickle.dumps(best)), X), estimate(best, X))


@parametrize_with_checks([Logistic(), StepwiseLogistic()])
def test_scikit_learn_accepts_it(estimator, check):
    check(estimator)
