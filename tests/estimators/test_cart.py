import numpy as np
import pandas as pd
import pytest
from sklearn.utils.estimator_checks import parametrize_with_checks

from oracles import cart
from trueprob.estimators import CartTree
from trueprob.estimators.class_share import ClassShare


def estimates(tree, X, y, new):
    return tree.fit(X, y).predict_proba(new)[:, 1].tolist()


def assert_agreement(answers):
    """Every held-out row gets rpart's probability."""
    same = [np.abs(cart.ours(*case) - theirs) < 1e-14 for case, theirs in answers.items()]
    share = np.concatenate([rows.ravel() for rows in same]).mean()
    print(
        f"{sum(map(len, same))} fits, {sum(rows.size for rows in same)} estimates, {share:.3%} equal to R's"
    )
    assert share == 1


def test_estimates_are_those_recorded_from_rpart():
    with np.load(cart.ANSWERS) as recorded:
        cases = [(name, seed) for name in cart.DATASETS for seed in (0, 1)]
        assert_agreement({(name, seed): recorded[f"{name} {seed}"] for name, seed in cases})


@pytest.mark.live
def test_estimates_are_those_of_rpart_on_other_splits():
    assert_agreement({(name, seed): cart.ask(name, seed) for name in cart.DATASETS for seed in (2, 3)})


@parametrize_with_checks([CartTree(), ClassShare()])
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize(("cp", "expected"), [(0.01, [0.25, 0.25]), (0, [0.25, 0.25]), (-1, [0.1, 0.4])])
def test_cp_prunes_a_split_that_changes_no_majority(cp, expected):
    X, y = [[0]] * 50 + [[1]] * 50, [1] * 5 + [0] * 45 + [1] * 20 + [0] * 30
    assert estimates(CartTree(cp=cp), X, y, [[0], [1]]) == expected


def test_a_small_tree_by_hand_sends_a_value_on_the_cut_with_the_larger_ones():
    X, y = [[1], [2], [3], [3], [3]], [0, 0, 1, 0, 1]
    tree = CartTree(minsplit=1)
    assert estimates(tree, X, y, [[1], [2.49], [2.5], [3]]) == [0, 0, 2 / 3, 2 / 3]
    assert (tree.n_leaves_, tree.apply([[1], [3]]).tolist()) == (2, [2, 3])


def test_an_exact_xor_is_never_split():
    assert (
        CartTree(minsplit=1, cp=-1).fit([[0, 0], [0, 1], [1, 0], [1, 1]] * 9, [0, 1, 1, 0] * 9).n_leaves_ == 1
    )


@pytest.mark.parametrize(("events", "expected"), [(20, 1 / 2), (21, 1.0), (19, 0.0)])
def test_an_unseen_level_follows_the_larger_child_and_stops_between_equal_ones(events, expected):
    X, y = pd.DataFrame({"f": ["a"] * 20 + ["b"] * events}), [0] * 20 + [1] * events
    assert estimates(CartTree(), X, y, pd.DataFrame({"f": ["new"]})) == [expected]


@pytest.mark.parametrize("low", [1.0, 1.7e308, -1.7e308, 0.0])
def test_neighbouring_floats_are_told_apart(low):
    X = [[low], [np.nextafter(low, np.inf)]]
    assert estimates(CartTree(minsplit=1), X, [0, 1], X) == [0, 1]


def test_a_column_with_no_values_and_a_factor_with_many_levels_do_no_harm():
    levels = [f"level {position}" for position in range(300)] * 4
    X, y = pd.DataFrame({"empty": np.nan, "many": levels}), np.arange(1200) % 3 == 0
    assert estimates(CartTree(), X, y, X[:3]) == [1, 0, 0]


@pytest.mark.parametrize(
    "bad", [{"minsplit": 0}, {"minbucket": -1}, {"maxdepth": 31}, {"cp": "x"}, {"cp": np.nan}]
)
def test_a_bad_parameter_is_named(bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        CartTree(**bad).fit([[0], [1]], [0, 1])
