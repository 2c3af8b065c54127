"""The data chapter's tables and claims, from the committed profiles, which need no data file."""

import numpy as np
import pytest

from trueprob import load_dataset, simulate, true_probabilities
from trueprob.data import CATALOGUE, THESIS_DATASETS
from trueprob.experiments.truths import fit_lgm
from trueprob.report import data_figures, data_tables, data_text
from trueprob.studies.profiles import distributions


@pytest.fixture(scope="module")
def profiles():
    return simulate("profiles")


@pytest.fixture(scope="module")
def german(tmp_path_factory):
    """Computed now."""
    return simulate("profiles", datasets="german", store=tmp_path_factory.mktemp("store"), jobs=1)


def test_every_profile_is_committed_and_germans_is_what_the_code_computes(profiles, german):
    assert len(profiles) == 18 and not any(profile.computed_now for profile in profiles)
    stored = {profile.key: profile for profile in profiles}
    for fresh in german:
        assert fresh.computed_now and fresh.arrays.keys() == stored[fresh.key].arrays.keys()
        for name, values in fresh.arrays.items():
            expected = pytest.approx(values, rel=1e-6) if values.dtype == float else values
            assert np.all(stored[fresh.key][name] == expected), name


def test_statsmodels_coefficients_are_those_of_the_logistic_truth(german):
    ours = fit_lgm(load_dataset("german")).coefficients_
    assert list(german[0]["design_columns"]) == list(ours.index)
    np.testing.assert_allclose(german[0]["coefficients"], ours, rtol=1e-6)


def test_the_leaves_add_up_to_the_tree_truth(german):
    rows = np.repeat(german[1]["leaf_truths"], german[1]["leaf_sizes"])
    truth = true_probabilities("german", "tm")
    np.testing.assert_array_equal(np.sort(rows), np.sort(truth))
    table = data_tables.trees(german).iloc[0]
    assert (table["Leaves"], table["Rows at 0 (%)"]) == (40, pytest.approx((truth == 0).sum() / 10))


def test_only_three_printed_sizes_of_the_real_files_or_the_prepared_sets_differ_from_ours(profiles):
    cells = data_tables.sizes(profiles).set_index("Data set").stack()
    assert set(cells[cells.str.contains("[", regex=False)].index) == {
        ("Census (synthetic)", "Rows in file"),
        ("Census (synthetic)", "Columns in file"),
        ("Census (synthetic)", "Variables used"),
        ("Iowa recidivism", "Rows used"),
        ("HMEQ", "Columns in file"),
    }


def test_printed_level_counts_differ_only_for_census_and_germans_purpose(profiles):
    differing = {
        (profile.key.dataset, row.Predictor)
        for profile in data_tables.of_truth(profiles, "lgm")[1:]
        for row in data_tables.variables(profile).itertuples()
        if "[" in row.Type
    }
    assert differing == {("german", "`V4`")}


def test_two_fitted_truths_share_their_mean_and_the_tree_spreads_more(profiles):
    figures = distributions(profiles).query("dataset != 'census'").pivot(index="dataset", columns="truth")
    np.testing.assert_allclose(figures["mean", "lgm"], figures["mean", "tm"], atol=1e-6)
    assert (figures["sd", "tm"] > figures["sd", "lgm"]).all()
    assert data_tables.trees(profiles)["Smallest leaf"].min() == 7


def test_the_sentence_on_agreement_sets_apart_the_sets_that_differ(profiles):
    close, *apart = data_text.agreement(profiles).split(". ")
    assert "HMEQ" in close and "Iowa" not in close
    assert [sentence.split()[1] for sentence in apart] == ["Census", "Iowa"]


def test_the_census_slips_are_as_the_chapter_tells_them():
    found = {name: round(value, 4) for name, value in data_text.census_checks().items()}
    assert (found["black_man_18"], found["woman_18"]) == (found["printed_min"], found["printed_tm_min"])
    assert found["white_woman_85"] < found["white_woman_97"] == found["printed_max"]
    assert abs(found["synthetic_mean"] - found["printed_mean"]) < 0.02
    assert abs(found["flipped_mean"] - found["printed_mean"]) > 0.1


def test_only_iowas_logistic_truth_is_called_separated(profiles):
    fitted = data_tables.of_truth(profiles, "lgm")[1:]
    said = {profile.key.dataset: data_text.selection(profile) for profile in fitted}
    assert [name for name, text in said.items() if "separated" in text] == ["iowa"]
    assert "`Race - Ethnicity[Unknown]`" in said["iowa"]


@pytest.mark.parametrize("name", [*THESIS_DATASETS, "census_nhis"])
def test_every_step_of_a_preparation_is_marked(name):
    assert data_text.account(name).count("\n- **") == len(CATALOGUE[name].preparation) > 0


def test_a_figure_has_a_panel_for_each_set_that_it_applies_to(profiles):
    assert len(data_figures.truth_histograms(profiles[:8]).axes) == 4
    assert [axes.get_title() for axes in data_figures.leaf_sizes(profiles[:4]).axes] == ["Iowa recidivism"]
