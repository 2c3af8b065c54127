"""Leaf rules, out-of-bag estimates, regression mode and honest leaves."""

import pickle

import numpy as np
import pandas as pd
import pytest

from oracles.forest_cases import estimate, made_up
from oracles.plain_forest import plain_forest
from trueprob.estimators import Forest, forest_trees
from trueprob.estimators.kernels.forest import layout

VARIANTS = [
    {"leaf": "vote"},
    {"leaf": "mean"},
    {"leaf": "laplace"},
    {"leaf": "mean", "mode": "regression"},
    {"leaf": "vote", "honest": True},
    {"leaf": "mean", "honest": True},
    {"leaf": "laplace", "mode": "regression", "honest": True},
]
each_variant = pytest.mark.parametrize(
    "variant", VARIANTS, ids=lambda variant: "-".join(map(str, variant.values()))
)

# Five events in fifty rows at 0, and twenty in fifty at 1.
TWO_GROUPS = [[0]] * 50 + [[1]] * 50, [1] * 5 + [0] * 45 + [1] * 20 + [0] * 30


def out_of_bag(X, y, **settings):
    return Forest(**{"random_state": 0, "oob": True} | settings).fit(X, y).oob_proba_[:, 1]


@each_variant
@pytest.mark.parametrize(
    ("rows", "levels", "ntree", "mtry", "nodesize"),
    [
        (4, (3,), 70, 1, 1),  # bare roots, and trees without an out-of-bag row
        (150, (3, 11, 40), 2, 3, 2),
        (150, (4, 70), 2, 3, 5),
        (150, (4, 70_000), 2, 3, 5),
        (1100, (12,), 2, 2, 200),
    ],
)
def test_the_options_give_the_estimates_of_a_plain_implementation(
    monkeypatch, variant, rows, levels, ntree, mtry, nodesize
):
    monkeypatch.setattr(layout, "COMPACT_ROWS", 40)
    (X, y), (new, _) = made_up(rows, 1, levels), made_up(1100, 2, levels)
    assert y.nunique() == 2
    settings = {"ntree": ntree, "mtry": mtry, "nodesize": nodesize, "random_state": 3} | variant
    fitted = Forest(oob=True, **settings).fit(X, y)
    assert fitted.predict_proba(new)[:, 1] == pytest.approx(plain_forest(X, y, new, **settings), abs=1e-9)
    assert fitted.oob_proba_[:, 1] == pytest.approx(plain_forest(X, y, X, oob=True, **settings), abs=1e-9)


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"leaf": "mean"}, [5 / 50, 20 / 50]),
        ({"leaf": "laplace"}, [6 / 52, 21 / 52]),
        ({"mode": "regression"}, [5 / 50, 20 / 50]),
        ({"leaf": "mean", "honest": True}, [5 / 50, 20 / 50]),
    ],
)
def test_averaged_leaves_are_frequencies_where_votes_are_not(settings, expected):
    assert estimate(*TWO_GROUPS, [[0], [1]], ntree=4000, **settings) == pytest.approx(expected, abs=0.005)


def test_every_leaf_rule_reads_the_same_tree():
    X, y = made_up(300, 0)
    vote, mean, laplace = (estimate(X, y, X, ntree=1, nodesize=30, leaf=leaf) for leaf in layout.LEAF_RULES)
    decided = mean != 0.5
    np.testing.assert_array_equal(vote[decided], mean[decided] > 0.5)
    np.testing.assert_array_equal(np.sign(mean - 0.5), np.sign(laplace - 0.5))
    assert (abs(laplace - 0.5) < abs(mean - 0.5))[decided].all()


def test_two_rows_worked_by_hand():
    X, y = [[0], [1]], [0, 1]
    # Classification keeps only the draws that hold both rows, so each leaf has one draw.
    assert estimate(X, y, X, leaf="mean").tolist() == [0, 1]
    assert estimate(X, y, X, leaf="laplace").tolist() == [1 / 3, 2 / 3]
    # Regression also keeps the quarter of draws that hold only the other row; just there a row is out of bag.
    assert estimate(X, y, X, ntree=4000, mode="regression") == pytest.approx([0.25, 0.75], abs=0.02)
    assert out_of_bag(X, y, mode="regression").tolist() == [1, 0]


def test_a_row_that_every_tree_drew_gets_the_share_of_events():
    X, y = made_up(100, 0)
    fitted = Forest(1, random_state=0, oob=True).fit(X, y)
    drawn = fitted.oob_trees_ == 0
    assert 50 < drawn.sum() < 75
    assert (fitted.oob_proba_[drawn, 1] == y.mean()).all()
    np.testing.assert_array_equal(fitted.oob_proba_[~drawn], fitted.predict_proba(X[~drawn]))


@pytest.mark.parametrize("settings", [{}, {"leaf": "mean"}, {"leaf": "mean", "honest": True}])
def test_an_out_of_bag_estimate_ignores_the_rows_own_outcome(settings):
    X, y = made_up(100, 0)
    before, after = (out_of_bag(X, outcomes, ntree=100, **settings) for outcomes in (y, y ^ (y.index == 7)))
    assert before[7] == after[7]
    assert (before != after).any()


def test_a_refit_without_oob_leaves_no_stale_estimates():
    fitted = Forest(5, oob=True).fit(*TWO_GROUPS).set_params(oob=False).fit(*TWO_GROUPS)
    assert not hasattr(fitted, "oob_proba_")


@pytest.mark.parametrize(("leaf", "expected"), [("vote", 0), ("mean", 0), ("laplace", 1 / 5)])
def test_one_class_gives_its_share_under_the_leaf_rule(leaf, expected):
    X, y = [[0], [1], [2]], [0, 0, 0]
    assert estimate(X, y, X, leaf=leaf).tolist() == out_of_bag(X, y, leaf=leaf).tolist() == [expected] * 3


def test_regression_defaults_to_a_third_of_the_columns_and_five_draws():
    X, y = made_up(100, 0, range(2, 9))
    np.testing.assert_array_equal(
        estimate(X, y, X, ntree=20, mode="regression"),
        estimate(X, y, X, ntree=20, mode="regression", mtry=4, nodesize=5, leaf="mean"),
    )


@pytest.mark.parametrize("levels", [3, 12, 100])
@pytest.mark.parametrize(("events", "expected"), [(20, 0), (50, 1), (80, 1)])
def test_in_regression_an_absent_level_counts_as_average(levels, events, expected):
    """randomForest gives the same, also when the average is the very midpoint."""
    y = [1] * events + [0] * (100 - events)
    X = pd.DataFrame({"factor": pd.Categorical(np.add(y, 1), range(levels))})
    new = pd.DataFrame({"factor": [0, "undeclared", 1, 2]})
    assert estimate(X, y, new, ntree=20, mode="regression").tolist() == [expected, expected, 0, 1]


def test_honest_leaves_do_not_chase_noise():
    rng = np.random.default_rng(0)
    X, y, new = rng.random((500, 5)), rng.random(500) < 0.3, rng.random((500, 5))
    adaptive, honest = (estimate(X, y, new, ntree=200, leaf="mean", honest=flag) for flag in (False, True))
    assert honest.std() < 0.7 * adaptive.std()
    assert honest.mean() == pytest.approx(y.mean(), abs=0.02)


@each_variant
def test_results_do_not_depend_on_threads_storage_pickling_or_oob(monkeypatch, variant):
    X, y = made_up(100, 0, (4, 100))
    settings = {"ntree": 80, "random_state": 0} | variant
    alone, alone_out_of_bag = estimate(X, y, X, **settings), out_of_bag(X, y, **settings)
    monkeypatch.setattr(forest_trees, "_BATCH_SPLITS", 1)
    fitted = pickle.loads(pickle.dumps(Forest(n_jobs=3, oob=True, **settings).fit(X, y)))
    np.testing.assert_array_equal(fitted.predict_proba(X)[:, 1], alone)
    np.testing.assert_array_equal(fitted.oob_proba_[:, 1], alone_out_of_bag)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"leaf": "median"}, "leaf must be 'vote' or 'mean' or 'laplace', not 'median'"),
        ({"mode": None}, "mode must be 'classification' or 'regression', not None"),
        ({"oob": "no"}, "oob must be True or False"),
        ({"honest": 0.5}, "honest must be True or False"),
        ({"mode": "regression", "leaf": "vote"}, "Regression trees do not vote"),
    ],
)
def test_a_bad_option_is_explained(settings, message):
    with pytest.raises(ValueError, match=message):
        Forest(**settings).fit(*TWO_GROUPS)
