"""Hand-worked cases and limits for C4.5, the confusion factor tree, bagging and random decision trees."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

from trueprob.data import load_dataset
from trueprob.estimators import BaggedTrees, C45Tree, ConfusionFactorTree, RandomDecisionTrees
from trueprob.estimators.encoding import encode
from trueprob.estimators.kernels.multiway.pruning import leaf_charge
from trueprob.estimators.multiway import CHOICES
from trueprob.estimators.tree_ensembles import generator

ESTIMATORS = [
    C45Tree(),
    ConfusionFactorTree(),
    BaggedTrees(ntree=5, random_state=0),
    RandomDecisionTrees(random_state=0),
]
FULL = {"prune": False, "collapse": False}


def estimate(model, X):
    return model.predict_proba(X)[:, 1]


def from_counts(columns, *groups):
    """Rows from groups of (values..., other rows, events)."""
    rows = [(*group[:-2], y) for group in groups for y in (0, 1) for _ in range(group[-2 + y])]
    table = pd.DataFrame(rows, columns=[*columns, "y"])
    return table[columns], table["y"].to_numpy()


def three_colours():
    """Blue: 1 event in 6. Red: 4 in 4. Green is declared but has no row."""
    X, y = from_counts(["colour"], ("blue", 5, 1), ("red", 0, 4))
    X = X.astype(pd.CategoricalDtype(["blue", "green", "red"]))
    return X, y


def colours(*values):
    return pd.DataFrame({"colour": pd.Series(values, dtype=object)})


def depths(tree):
    depth = np.zeros(len(tree), int)
    for index, node in enumerate(tree):
        depth[node["first_child"] : node["first_child"] + node["branches"]] = depth[index] + 1
    return depth


@pytest.fixture(scope="module")
def hepatitis():
    """Numbers, categories and missing values."""
    return load_dataset("hepatitis")


@pytest.mark.parametrize(
    ("options", "blue", "empty", "red"),
    [
        ({}, 1 / 6, 0, 1),  # The parent is tied, so its class is the first.
        ({"laplace": True}, 2 / 8, 1 / 2, 5 / 6),
        ({"empty_leaf": "parent"}, 1 / 6, 5 / 10, 1),
    ],
)
def test_leaves_empty_leaves_new_levels_and_missing_values_answer_as_documented(options, blue, empty, red):
    tree = C45Tree(**options).fit(*three_colours())
    answers = estimate(tree, colours("blue", "green", "violet", "red", None))
    assert answers == pytest.approx([blue, empty, empty, red, 0.6 * blue + 0.4 * red])


def test_a_training_row_with_a_missing_value_is_shared_among_the_branches():
    X, y = from_counts(["x"], (0.0, 6, 0), (1.0, 0, 2), (np.nan, 0, 1))
    assert estimate(C45Tree(**FULL).fit(X, y), X.iloc[[0, 6]]) == pytest.approx([0.75 / 6.75, 1])


def test_a_threshold_is_a_training_value_and_not_the_midpoint():
    tree = C45Tree().fit([[1], [1], [1], [9], [9], [9]], [0, 0, 0, 1, 1, 1])
    assert estimate(tree, [[1], [1.5]]).tolist() == [0, 1]


def test_release_8_solves_an_exact_xor_and_j48_does_not():
    X, y = from_counts(["a", "b"], ("n", "n", 5, 0), ("n", "y", 0, 5), ("y", "n", 0, 5), ("y", "y", 5, 0))
    assert estimate(C45Tree().fit(X, y), X).tolist() == y.tolist()
    assert set(estimate(C45Tree(like_j48=True).fit(X, y), X)) == {0.5}


def test_collapsing_erases_a_split_that_changes_probabilities_but_no_label():
    X, y = from_counts(["x"], (0, 45, 5), (1, 30, 20))
    assert estimate(C45Tree(prune=False).fit(X, y), X.iloc[[0, -1]]) == pytest.approx([0.25, 0.25])
    assert estimate(C45Tree(**FULL).fit(X, y), X.iloc[[0, -1]]) == pytest.approx([0.1, 0.4])


def test_release_8_charges_leaves_by_its_own_quantile():
    assert leaf_charge(6.0, 0.0, False) == pytest.approx(6 * (1 - 0.25 ** (1 / 6)))
    # 16 (1.5 + 0.2398 + 0.6925 sqrt(1.3594 + 0.1199)) / 16.4796
    assert leaf_charge(15.0, 1.0, False) == pytest.approx(2.5069, abs=1e-4)


def test_confusion_weights_are_one_for_the_rows_branch_and_s_for_each_other():
    tree = ConfusionFactorTree().fit(*three_colours())
    leaves = np.array([2 / 8, 1 / 2, 5 / 6])
    weights = [[1, 0.3, 0.3], [0.3, 0.3, 1], [0.6 + 0.3 * 0.4, 0.3, 0.4 + 0.3 * 0.6]]
    expected = [np.average(leaves, weights=row) for row in weights]
    assert estimate(tree, colours("blue", "red", None)) == pytest.approx(expected)
    assert estimate(tree.set_params(missing="match"), colours(None)) == pytest.approx([leaves.mean()])


def test_a_column_tested_twice_on_a_path_can_count_twice():
    X, y = from_counts(["x"], (1, 20, 0), (2, 0, 10), (3, 10, 0))
    tree = ConfusionFactorTree(laplace=False).fit(X, y)
    # The leaves are x <= 1, then x <= 2 and x > 2. A row at 1 fails both tests on the way to the last.
    expected = [0.3 / (1 + 0.3 + 0.09), 1 / (0.3 + 1 + 0.3), 0.3 / (0.3 + 0.3 + 1)]
    assert estimate(tree, pd.DataFrame({"x": [1, 2, 3]})) == pytest.approx(expected)


@pytest.mark.parametrize("prune", [False, True])
@pytest.mark.parametrize("laplace", [False, True])
def test_confusion_0_is_the_plain_tree_and_confusion_1_the_mean_of_its_leaves(prune, laplace):
    data = load_dataset("hypothyroid")
    plain = C45Tree(prune=prune, laplace=laplace).fit(data.X, data.y)
    tree = ConfusionFactorTree(prune=prune, laplace=laplace, confusion=0).fit(data.X, data.y)
    rows = data.X.assign(sex=np.where(np.arange(len(data.X)) % 2, data.X["sex"], "undeclared"))
    assert estimate(tree, rows) == pytest.approx(estimate(plain, rows))

    leaves = tree.trees_[0][tree.trees_[0]["branches"] == 0]
    mean = np.mean((leaves["events"] + laplace) / (leaves["events"] + leaves["others"] + 2 * laplace))
    assert estimate(tree.set_params(confusion=1), data.X) == pytest.approx(mean)


@pytest.mark.parametrize("laplace", [False, True])
def test_bagging_is_the_mean_of_full_trees_grown_on_repeated_rows(hepatitis, laplace):
    X, y, rng = hepatitis.X, hepatitis.y, generator(3)
    samples = [rng.integers(len(y), size=len(y)) for _ in range(4)]
    trees = [C45Tree(**FULL, laplace=laplace).fit(X.iloc[rows], y[rows]) for rows in samples]
    bagged = BaggedTrees(ntree=4, laplace=laplace, random_state=3).fit(X, y)
    assert estimate(bagged, X) == pytest.approx(np.mean([estimate(tree, X) for tree in trees], axis=0))


def test_a_random_tree_on_one_category_gives_raw_shares_and_the_parents_where_empty():
    trees = RandomDecisionTrees(random_state=0).fit(*three_colours())
    assert estimate(trees, colours("blue", "green", "red", None)) == pytest.approx([1 / 6, 0.5, 1, 0.5])


def test_half_depth_on_two_columns_averages_their_margins_and_full_depth_finds_the_cells():
    X, y = from_counts(["a", "b"], ("n", "n", 3, 1), ("n", "y", 2, 2), ("y", "n", 1, 3), ("y", "y", 1, 3))
    full = RandomDecisionTrees(random_state=0).fit(X, y)
    half = RandomDecisionTrees(ntree=2000, depth="half", random_state=0).fit(X, y)
    assert estimate(full, X.iloc[[0]]) == pytest.approx([1 / 4])
    assert estimate(half, X.iloc[[0]]) == pytest.approx([(3 / 8 + 4 / 8) / 2], abs=0.005)


@pytest.mark.parametrize(("threshold", "expected"), [("uniform", 0.1 / 2), ("row", (1 / 2 + 1 / 3) / 3)])
def test_a_random_threshold_is_uniform_over_the_range_or_over_the_rows(threshold, expected):
    # One test. The row at 1 gets 1/2 if the cut is below 1, 0 if it is below 10, and 1/3 if it is at 10.
    trees = RandomDecisionTrees(ntree=4000, threshold=threshold, random_state=0)
    assert estimate(trees.fit([[0], [1], [10]], [0, 0, 1]), [[1]]) == pytest.approx([expected], abs=0.01)


@pytest.mark.parametrize(("depth", "limit"), [("full", 9), ("half", 5)])
def test_random_trees_reach_their_depth_limit_and_never_pass_it(depth, limit):
    rng = np.random.default_rng(0)
    trees = RandomDecisionTrees(depth=depth, random_state=0).fit(
        rng.random((300, 9)), rng.integers(2, size=300)
    )
    assert max(depths(tree).max() for tree in trees.trees_) == limit


def test_a_random_tree_never_tests_a_constant_number_nor_a_category_twice():
    X, y = from_counts(["constant", "blank", "a"], (7.0, np.nan, "n", 3, 1), (7.0, np.nan, "y", 1, 3))
    trees = RandomDecisionTrees(random_state=0).fit(X, y).trees_
    assert {(len(tree), tree[0]["column"]) for tree in trees} == {(3, 2)}


@pytest.mark.parametrize("model", [ESTIMATORS[3], C45Tree(**FULL, laplace=True), ESTIMATORS[1]], ids=str)
def test_swapping_the_labels_swaps_the_probabilities(hepatitis, model):
    X, y = hepatitis.X, hepatitis.y
    assert estimate(clone(model).fit(X, 1 - y), X) == pytest.approx(1 - estimate(clone(model).fit(X, y), X))


@pytest.mark.parametrize("model", ESTIMATORS, ids=lambda model: type(model).__name__)
class TestEveryEstimator:
    def test_passes_scikit_learns_checks(self, model):
        check_estimator(model, on_skip=None)

    @pytest.mark.parametrize("label", [0, 1])
    def test_one_class_in_training_gives_that_class(self, model, label):
        fitted = clone(model).fit([[1], [2], [3], [4]], [label] * 4)
        smoothed = getattr(model, "laplace", False)
        assert estimate(fitted, [[2]]) == pytest.approx([(4 * label + 1) / 6 if smoothed else label])

    def test_an_undeclared_level_among_encoded_training_rows_counts_as_missing(self, model):
        X, y = three_colours()
        columns, seen = encode(X).columns, list(X["colour"][1:])
        fits = [clone(model).fit(encode(colours(first, *seen), columns), y) for first in ("violet", None)]
        assert np.array_equal(*(estimate(fit, encode(X)) for fit in fits))

    def test_survives_a_pipeline_a_grid_search_and_pickling(self, model, hepatitis):
        pipeline = make_pipeline(model)
        option = "depth" if isinstance(model, RandomDecisionTrees) else "laplace"
        grid = {f"{pipeline.steps[0][0]}__{option}": CHOICES[option]}
        search = GridSearchCV(pipeline, grid, scoring="roc_auc", cv=3).fit(hepatitis.X, hepatitis.y)
        assert search.best_score_ > 0.6
        restored = pickle.loads(pickle.dumps(search))
        assert np.array_equal(estimate(restored, hepatitis.X), estimate(search, hepatitis.X))


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (C45Tree(prune="no"), "prune must be False or True, not 'no'"),
        (C45Tree(empty_leaf="half"), "empty_leaf must be 'c45' or 'parent'"),
        (ConfusionFactorTree(confusion=1.5), "confusion must be a number from 0 to 1"),
        (BaggedTrees(ntree=0), "ntree must be a whole number of at least 1"),
        (RandomDecisionTrees(depth=3), "depth must be 'full' or 'half', not 3"),
    ],
    ids=str,
)
def test_a_bad_parameter_is_named_with_its_valid_values(model, message):
    with pytest.raises(ValueError, match=message):
        model.fit([[0], [1]], [0, 1])
