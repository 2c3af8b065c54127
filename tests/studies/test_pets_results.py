"""The committed results of the learning-curve study, and the rules that score them."""

import pandas as pd
import pytest

from trueprob import simulate
from trueprob.data.published import published
from trueprob.errors import InputError
from trueprob.paths import project_path
from trueprob.studies import pets
from trueprob.studies.pets import scoring
from trueprob.studies.pets.conjectures import evidence, verdicts
from trueprob.studies.pets.curves import by_dataset, in_totals


@pytest.fixture(scope="module")
def study():
    return by_dataset(simulate("pets", models="minsplit"))


def test_the_whole_study_is_stored_at_full_size(study):
    results = [result for curves in study.values() for result in curves.parts.values()]
    assert {(result.replicates, result.computed_now) for result in results} == {(10, False)}
    assert (len(study), len(in_totals(study)), len(in_totals(study, set_aside=True))) == (19, 18, 17)
    assert len(scoring.winner_cells(in_totals(study))) == 108


@pytest.mark.parametrize("name", ["zhang_table2", "zhang_table3"])
def test_our_tables_have_the_columns_and_names_of_the_printed_ones(name):
    ours, printed = pd.read_csv(project_path("outputs", "tables", f"{name}.csv")), published(name)
    assert list(ours) == list(printed)
    pd.testing.assert_frame_equal(ours.iloc[:, :2], printed.iloc[:, :2])


def test_max_auc_is_within_002_of_print_on_16_of_18(study):
    assert scoring.max_aucs(in_totals(study))["close"].sum() >= 16


def test_only_the_faulty_spectf_file_fits_the_printed_auc(study):
    assert scoring.max_aucs([study["spectf_349"], study["spectf_267"]])["close"].tolist() == [True, False]


def test_the_parts_of_the_pooled_mse_add_up_to_the_end_of_the_learning_curve(study):
    for curves in study.values():
        parts = pets.mse_parts(curves)[["calibration", "refinement", "within_bins"]].sum(axis=1)
        ends = pets.learning_curves(curves, "mse").groupby("algorithm", sort=False)["mean"].last()
        assert parts.tolist() == pytest.approx(ends.tolist())


def test_our_reading_of_figure_8_gives_the_papers_16_of_17_on_its_own_table(study):
    picks = scoring.recommendations(in_totals(study, set_aside=True), printed=True)
    assert scoring.success_counts(picks, "ensemble").loc["all", "rule"] == 16


@pytest.mark.parametrize(
    ("ours", "expected"),
    [(("CFT", "C4.4"), "exact"), (("CFT",), "overlapping"), (("C4.5",), "contradicting")],
)
def test_a_cell_is_judged_as_a_set(ours, expected):
    assert scoring.agreement(ours, ("C4.4", "CFT")) == expected


def test_a_conjecture_is_judged_by_all_its_claims_that_have_data(study):
    claims = pd.DataFrame(
        {"conjecture": [1, 2, 2, 3, 3], "sets": [1, 1, 1, 1, 0], "holds": [False, True, False, True, False]}
    )
    assert verdicts(claims) == {1: "not supported", 2: "partly supported", 3: "supported"}
    assert verdicts(evidence([study["pima"]]))[3] == "not tested"


def test_one_run_is_refused_since_it_gives_no_interval(tmp_path):
    with pytest.raises(InputError, match="at least 2 runs"):
        by_dataset(simulate("pets", datasets="hepatitis", replicates=1, jobs=1, store=tmp_path))


def test_sonar_is_separable_by_our_auc_and_not_by_the_papers(study):
    ours, printed = (evidence([study["sonar"]], printed=flag).query("sets > 0") for flag in (False, True))
    assert set(ours["group"]) == {"all", "high, continuous"}
    assert set(printed["group"]) == {"all", "low"}


def test_one_significant_test_in_forty_supports_no_claim(study):
    claims = evidence(in_totals(study)).set_index(["group", "rival", "metric"])
    claim = claims.loc["low", "C4.5", "error"]
    assert (claim["sets"], claim["wins"], claim["losses"], claim["holds"]) == (4, 0.1, 0, False)


def test_the_rules_rival_takes_the_best_fixed_choice_for_each_metric(study):
    counts = scoring.success_counts(scoring.recommendations(in_totals(study, set_aside=True)), "single").drop(
        "all"
    )
    assert counts["best by metric"].tolist() == counts[["C4.5", "C4.4", "CFT"]].max(axis=1).tolist()


def test_each_algorithms_bins_hold_every_test_row_of_every_run(study):
    bins, pima = pets.reliability_bins(study["pima"]), pets.profile(study["pima"])
    assert bins.groupby("algorithm")["rows"].sum().tolist() == [10 * pima["test"]] * 5
    used = bins.query("rows > 0")
    assert (10 * used["estimates"] / used["rows"] - used["bin"]).between(-1e-9, 1).all()


def test_only_the_recovered_rdt_comes_near_the_printed_table_3(study):
    outcomes, printed = ["wins", "losses", "ties"], published("zhang_table3")
    default, recovered = (
        (pets.table3(in_totals(study), reading)[outcomes] - printed[outcomes]).abs().max(axis=None)
        for reading in ("default", "minsplit")
    )
    assert (default, recovered) == pytest.approx((7.1, 1.3))


@pytest.mark.parametrize(
    ("reading", "message"), [("minsplit", 'needs models="minsplit"'), ("rows", "choose from: default")]
)
def test_a_reading_that_is_unknown_or_was_not_run_is_refused(reading, message):
    with pytest.raises(InputError, match=message):
        by_dataset(simulate("pets", datasets="pima"))["pima"].of("RDT", "auc", reading)
