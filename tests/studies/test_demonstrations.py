"""What the literature chapter says of its two demonstrations."""

import pytest

from trueprob.book.contents import page_of
from trueprob.errors import InputError
from trueprob.studies import demonstrations
from trueprob.studies.demonstrations import DEFAULT_RUN


def test_the_run_that_these_tests_guard_is_the_chapters_default():
    cells = page_of("literature", {}).chapter.notebook().cells
    (source,) = (cell.source for cell in cells if cell.metadata.get("tags") == ["parameters"])
    assert source == 'dataset = "{}"\nreplicates = {}\nseed = {}'.format(*DEFAULT_RUN)


def test_only_a_negative_cp_keeps_a_split_that_changes_no_class():
    estimates = demonstrations.two_group_estimates()
    assert estimates[0.01].tolist() == estimates[0].tolist() == pytest.approx([0.16, 0.16])
    assert estimates[-1].tolist() == pytest.approx([0.02, 0.30])


def test_most_default_trees_have_one_leaf_at_the_rarest_rate_and_none_at_the_commonest():
    fits = demonstrations.rarer_events(*DEFAULT_RUN)
    one_leaf = (fits["leaves"] == 1).groupby(fits["rate"]).mean()
    assert one_leaf.iloc[0] > 0.5
    assert one_leaf.iloc[-1] == 0


def test_more_rows_help_averaged_shares_and_harm_votes():
    estimates = demonstrations.votes_in_groups(*DEFAULT_RUN[1:])
    errors = estimates.assign(error=estimates["estimate"] - estimates["truth"])
    sizes = errors.groupby(["rule", "size", "truth"])["error"].mean().abs().groupby(["rule", "size"]).mean()
    assert sizes["shares"].is_monotonic_decreasing
    assert sizes["votes"].is_monotonic_increasing
    assert sizes["votes"].iloc[-1] > 10 * sizes["shares"].iloc[-1]


def test_pure_leaves_are_too_timid_and_large_ones_vote_for_the_commoner_class():
    rows = demonstrations.votes_by_node_size(*DEFAULT_RUN)
    errors = rows["estimate"] - rows["truth"]
    pure, middling, large = errors.groupby(rows["nodesize"]).mean()
    assert rows["truth"].mean() < 0.5
    assert large < middling < -0.02 < pure < 0.02
    assert errors[rows.eval("nodesize == 1 and truth < 0.2")].mean() > 0.03
    assert errors[rows.eval("nodesize == 1 and truth > 0.6")].mean() < -0.03


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("germna", 2, 1), "no data set 'germna'"),
        (("german", 0, 1), "replicates must be"),
        (("german", 2, -1), "seed must be"),
    ],
)
def test_bad_parameters_are_named(arguments, message):
    with pytest.raises(InputError, match=message):
        demonstrations.rarer_events(*arguments)
