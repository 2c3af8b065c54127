import numpy as np
import pandas as pd
import pytest

from trueprob import simulate
from trueprob.measures.errors import ESTIMATE_GRID
from trueprob.report.thesis import boxes, checks, claims, comparison, differences, rankings
from trueprob.report.thesis.summaries import overview
from trueprob.runs import Result
from trueprob.studies.published import published


@pytest.fixture(scope="module")
def results():
    return simulate("thesis")


def test_all_864_printed_numbers_are_compared_and_384_are_scored(results):
    cells = comparison.compare(results)
    assert (len(cells), cells.scored.sum()) == (864, 384)
    assert "census" not in set(cells[cells.scored].dataset)


@pytest.mark.parametrize(
    ("replicates", "ours", "agrees", "near"),
    [
        (1000, 103.7, True, True),
        (1000, 103.8, False, True),
        (250, 102.9, False, True),
        (1000, 104.0, False, False),
    ],
)
def test_the_scoring_rule_by_hand(results, replicates, ours, agrees, near):
    """Print has 99. With an error of 1, the margin is 0.5 + 3√2 = 4.74, or 0.5 + 3√1.25 = 3.85 at 250 replicates."""
    (real,) = [one for one in results if one.key.stem.startswith("thesis/german.lgm.lg.")]
    changed = {
        "rmse": np.full(4, ours / 1000),
        "rmse_mcse": np.full(4, 0.001),
        "scores": np.zeros((replicates, 6)),
    }
    cell = comparison.compare([Result(real.key, real.arrays | changed)]).query(
        "measure == 'rmse' and statistic == 'mean'"
    )
    assert (cell.agrees.item(), cell.near.item()) == (agrees, near)


def test_ranks_within_two_standard_errors_are_marked():
    values = pd.Series([10.0, 12.8, 20.0, 22.9])
    assert rankings.marked_ranks(values, pd.Series(np.ones(4))).tolist() == ["1=", "2=", "3", "4"]


@pytest.mark.parametrize("truth", ["lgm", "tm"])
def test_the_printed_medians_give_the_printed_table_3_13(truth):
    printed = published("thesis_bias_rmse").query("measure == 'rmse' and statistic == 'median'")
    summary = printed.assign(median_rmse=printed.value_x1000, median_rmse_mcse=0.0)
    ours, theirs = rankings.RMSE_VALUES.averages(summary, truth), rankings.RMSE_VALUES.printed(truth)
    without_census = (9 * theirs.average - theirs.census) / 8
    assert ours.average.to_dict() == pytest.approx(without_census.to_dict(), abs=0.5)


def test_a_box_from_counts_is_the_box_of_the_values():
    values = np.random.default_rng(0).beta(1, 6, 999).round(3)
    counts = np.bincount(ESTIMATE_GRID.positions(values), minlength=len(ESTIMATE_GRID.points))
    box, exact = boxes._box_from_counts(ESTIMATE_GRID, counts), boxes._box_from_values(values)
    assert box == pytest.approx({name: exact[name] for name in box})


def test_the_spread_of_an_estimate_is_part_of_its_error(results):
    summary = overview(results)
    assert (summary.spread < summary.overall_rmse * 1.01).all()
    unbiased = summary.query("dataset == 'churn' and truth == 'lgm' and model == 'lg'")
    assert unbiased.spread.item() == pytest.approx(unbiased.overall_rmse.item(), rel=0.02)


@pytest.mark.parametrize(
    ("met", "verdict"), [([1, 1], "Holds"), ([1, 0], "Holds in part"), ([0, 0], "Does not hold")]
)
def test_a_verdict_follows_from_its_conditions(met, verdict):
    assert claims.Claim("", lambda _: claims.Finding(met, ""), "").verdict(None) == verdict


@pytest.mark.parametrize(
    ("adj_tree", "verdict", "tie"),
    [(80, "Holds", False), (71, "Holds", True), (69, "Holds", True), (60, "Holds in part", False)],
)
def test_a_tie_under_the_tree_truth_is_declared_and_counts_for_the_thesis(adj_tree, verdict, tie):
    evidence = object.__new__(claims.Evidence)
    evidence.summary = pd.DataFrame(
        [
            ("lgm", "lg_step", 30),
            ("lgm", "adj_tree", 60),
            ("tm", "lg_step", 70),
            ("tm", "adj_tree", adj_tree),
        ],
        columns=["truth", "model", "median_rmse"],
    ).assign(dataset="german", median_rmse_mcse=1.0)
    finding = checks.wide_gap(evidence)
    assert (finding.verdict, "a tie" in finding.evidence) == (verdict, tie)


def test_the_two_conjectures_of_the_replication_chapter_bring_us_closer_to_print(results):
    trees = differences.medians_table(results).set_index("Model").loc[["Tree", "Adj Tree"]]
    assert (trees["Of medians: distance"] < trees["Pooled: distance"]).all()
    depths = differences.depth_table(results, simulate("thesis", datasets="iowa", models="adj_tree_depth_10"))
    printed, at_5, at_10 = (
        depths.iloc[:, column].astype(str).str.split().str[0].astype(float) for column in (2, 3, 4)
    )
    assert ((at_10 - printed).abs() < (at_5 - printed).abs() / 2).all()


@pytest.mark.parametrize(
    ("counts", "words"),
    [
        ([100, 100, 100, 100], "this page has 100."),
        ([1000, 1000, 100, 100], "this page has 1,000 for German, and 100 for the other data sets."),
        (
            [1000, 1000, 1000, 100],
            "this page has 1,000 for German, and at least 100 for the other data sets.",
        ),
    ],
)
def test_a_short_run_is_declared_and_a_full_one_is_not(counts, words):
    cells = pd.DataFrame({"dataset": ["german", "german", "bank", "bank"], "replicates": counts})
    assert words in comparison.run_length_reading(cells)
    assert comparison.run_length_reading(cells.assign(replicates=1000)) == ""
