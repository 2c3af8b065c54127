import pytest

from oracles.forest import CASES, agreement, distance_ratio, r_votes, recorded_votes, split

LIMIT = 1.25


@pytest.mark.parametrize(("problem", "nodesize"), CASES)
def test_a_forest_is_as_near_to_r_as_r_is_to_itself(problem, nodesize):
    assert agreement(recorded_votes(problem, nodesize), problem, nodesize) <= LIMIT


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
