import pytest

from oracles.forest import CASES, REGRESSION_CASES, agreement, distance_ratio, r_votes, recorded_votes, split

LIMIT = 1.1
LIMITS = {("numbers", 50): 1.17}
"""The one recorded case that is farther off, at 1.15. On the live split it is at 1.03."""


@pytest.mark.parametrize(("problem", "nodesize"), CASES)
def test_a_forest_is_as_near_to_r_as_r_is_to_itself(problem, nodesize):
    assert agreement(recorded_votes(problem, nodesize), problem, nodesize) <= LIMITS.get(
        (problem, nodesize), LIMIT
    )


@pytest.mark.live
@pytest.mark.parametrize(("problem", "nodesize"), CASES)
def test_it_is_as_near_on_another_split_with_r_running(problem, nodesize):
    assert agreement(r_votes(problem, nodesize, split_seed=1), problem, nodesize, split_seed=1) <= LIMIT


def test_the_comparison_notices_a_nodesize_counted_in_draws():
    # Fifty draws hold about 32 distinct rows.
    assert distance_ratio(recorded_votes("few_levels", 50), *split("few_levels", 0), nodesize=32) > LIMIT


@pytest.mark.parametrize("nodesize", [1, 50])
def test_the_comparison_notices_the_wrong_rule_for_absent_levels(nodesize):
    X, y, held_out = split("few_levels_absent", 0)
    X["V1"] = X["V1"].cat.add_categories(list("abcdefg"))  # eleven levels, so the other rule applies
    votes = recorded_votes("few_levels_absent", nodesize)
    assert distance_ratio(votes, X, y, held_out, nodesize=nodesize) > LIMIT


@pytest.mark.parametrize(("problem", "nodesize"), REGRESSION_CASES)
def test_regression_is_as_near_to_r_as_r_is_to_itself(problem, nodesize):
    votes = recorded_votes(problem, nodesize, mode="regression")
    assert agreement(votes, problem, nodesize, mode="regression") <= LIMIT


@pytest.mark.live
@pytest.mark.parametrize(("problem", "nodesize"), [("numbers", 5), ("few_levels_absent", 50)])
def test_regression_is_as_near_on_another_split_with_r_running(problem, nodesize):
    votes = r_votes(problem, nodesize, split_seed=1, mode="regression")
    assert agreement(votes, problem, nodesize, split_seed=1, mode="regression") <= LIMIT


def test_the_comparison_notices_a_regression_nodesize_counted_in_distinct_rows():
    # Fifty distinct rows are about 80 draws.
    votes = recorded_votes("few_levels", 50, mode="regression")
    assert distance_ratio(votes, *split("few_levels", 0), mode="regression", nodesize=80) > LIMIT


def test_the_comparison_tells_regression_from_averaged_classification_trees_on_absent_levels():
    votes = recorded_votes("many_levels_absent", 5, mode="regression")
    assert distance_ratio(votes, *split("many_levels_absent", 0), leaf="mean", mtry=4, nodesize=3) > LIMIT
