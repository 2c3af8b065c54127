import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from oracles.forest_cases import estimate, made_up
from oracles.plain_forest import plain_forest
from trueprob.estimators import Forest, forest_trees
from trueprob.estimators.kernels.forest import layout


@pytest.mark.parametrize(
    ("rows", "levels", "mtry", "nodesize"),
    [
        (5, (3,), 1, 1),
        (30, (3, 10, 11, 40), 2, 100),
        (400, (3, 10, 11, 40), 3, 1),
        (400, (3, 63), 7, 5),
        (400, (2, 3, 4, 5, 6, 7, 8), 1, 1),
        (400, (4, 64, 300), 2, 1),
        (1200, (12,), 2, 50),
    ],
)
@pytest.mark.parametrize("huge_factor", [(), (70_000,)], ids=["short codes", "long codes"])
def test_the_short_cuts_give_the_trees_of_a_plain_implementation(
    monkeypatch, rows, levels, mtry, nodesize, huge_factor
):
    monkeypatch.setattr(layout, "COMPACT_ROWS", 40)  # so that 400 rows already count as many
    levels += huge_factor
    (X, y), (new, _) = made_up(rows, 1, levels), made_up(1100, 2, levels)
    settings = {"ntree": 3, "mtry": mtry, "nodesize": nodesize, "random_state": 3}
    np.testing.assert_array_equal(estimate(X, y, new, **settings), plain_forest(X, y, new, **settings))


@pytest.mark.parametrize("weights", [None, np.resize([1, 1, 1, 200], 70_000)])
def test_a_large_tables_trees_do_not_depend_on_which_nodes_are_compacted(monkeypatch, weights):
    random = np.random.default_rng(0)
    X = np.column_stack([random.normal(size=(70_000, 2)), random.integers(5, size=70_000)])
    y, found = random.logistic(size=70_000) < X[:, 0] + X[:, 2] - 2, []
    for room in (0, 1000, 65_535):
        monkeypatch.setattr(layout, "COMPACT_ROWS", room)
        forest = Forest(1, mtry=2, leaf="mean", random_state=0).fit(X, y, weights, groups=range(70_000))
        found.append(forest.predict_proba(X[:3000]))
    assert len(np.unique(found[0])) > 1 and (found[0] == found[1]).all() and (found[0] == found[2]).all()


def test_they_do_so_too_with_too_many_narrow_columns_to_track():
    X, y = made_up(150, 0, range(20, 33))
    settings = {"ntree": 3, "mtry": 1, "nodesize": 1, "random_state": 0}
    np.testing.assert_array_equal(estimate(X, y, X, **settings), plain_forest(X, y, X, **settings))


def test_votes_are_not_frequencies():
    X, y = [[0]] * 50 + [[1]] * 50, [1] * 5 + [0] * 45 + [1] * 20 + [0] * 30
    assert estimate(X, y, [[0], [1]], ntree=4000) == pytest.approx([0.0, 0.08], abs=0.02)


def test_a_value_at_the_midpoint_goes_with_the_smaller_values():
    assert estimate([[1.0], [3.0]], [0, 1], [[2.0], [np.nextafter(2, 3)]]).tolist() == [0, 1]


@pytest.mark.parametrize("pair", [(1.0, np.nextafter(1, 2)), (1e308, 1.7e308), (-5e-324, 0.0), (-3.0, -1.0)])
def test_any_two_different_numbers_can_be_parted(pair):
    X = np.array(pair)[:, None]
    assert estimate(X, [0, 1], X).tolist() == [0, 1]


def test_a_split_without_gain_is_made():
    X, y = [[0, 0], [0, 1], [1, 0], [1, 1]] * 25, [0, 1, 1, 0] * 25
    assert estimate(X, y, X[:4], mtry=2).tolist() == y[:4]


@pytest.mark.parametrize(("levels", "expected"), [(10, 0), (11, 1), (100, 1)])
def test_absent_and_undeclared_levels_follow_the_last_level_or_the_events(levels, expected):
    X = pd.DataFrame({"factor": pd.Categorical([1, 2] * 10, range(levels))})
    new = pd.DataFrame({"factor": [0, 9, "undeclared"]})
    assert estimate(X, [1, 0] * 10, new).tolist() == [expected] * 3


@pytest.mark.parametrize("label", [0, 1])
def test_one_class_gives_that_class(label):
    assert estimate([[0], [1], [2]], [label] * 3, [[5]]).tolist() == [label]


def test_no_possible_split_gives_the_class_share():
    assert estimate([[7, 1]] * 4, [0, 0, 0, 1], [[0, 0]]).tolist() == [0.25]


def test_more_rows_than_sixteen_bits_can_count():
    x = np.random.default_rng(0).permutation(140_000)[:, None]
    assert (
        estimate(x, x[:, 0] // 35_000 % 2, [[10], [50_000], [90_000], [139_000]], ntree=2).tolist()
        == [0, 1] * 2
    )


def test_results_depend_on_the_seed_but_not_on_threads_or_storage(monkeypatch):
    X, y = made_up(300, 0, (4, 100))
    alone = estimate(X, y, X, ntree=50)
    assert not np.array_equal(alone, estimate(X, y, X, ntree=50, random_state=1))
    np.testing.assert_array_equal(alone, estimate(X, y, X, ntree=50, n_jobs=3))
    monkeypatch.setattr(forest_trees, "_BATCH_SPLITS", 1)
    np.testing.assert_array_equal(alone, estimate(X, y, X, ntree=50))


def test_mtry_defaults_to_the_square_root_and_is_capped():
    X, y = made_up(100, 0)
    np.testing.assert_array_equal(estimate(X, y, X), estimate(X, y, X, mtry=3, nodesize=1))
    np.testing.assert_array_equal(estimate(X, y, X, mtry=9), estimate(X, y, X, mtry=99))


def test_missing_values_are_rejected_by_column():
    X, y = made_up(20, 0)
    with pytest.raises(ValueError, match="'smooth' has missing values"):
        Forest().fit(X.assign(smooth=np.nan), y)


@pytest.mark.parametrize("name", ["ntree", "mtry", "nodesize"])
@pytest.mark.parametrize("value", [0, 2.5, "3"])
def test_a_bad_setting_is_named(name, value):
    with pytest.raises(ValueError, match=f"{name} must be a whole number"):
        Forest(**{name: value}).fit([[0], [1]], [0, 1])


def test_it_can_be_tuned_in_a_pipeline_and_pickled():
    X, y = made_up(200, 0)
    search = GridSearchCV(make_pipeline(Forest(20, random_state=0)), {"forest__nodesize": [1, 50]}, cv=2).fit(
        X, y
    )
    np.testing.assert_array_equal(
        pickle.loads(pickle.dumps(search)).predict_proba(X), search.predict_proba(X)
    )


@parametrize_with_checks(
    [Forest(ntree=20), Forest(ntree=20, mode="regression", honest=True, oob=True)],
    expected_failed_checks=lambda _: {
        "check_sample_weight_equivalence_on_dense_data": "a weight is a sampling weight, not a count"
    },
)
def test_scikit_learn_accepts_it(estimator, check):
    check(estimator)
