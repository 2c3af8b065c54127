import runpy

import numpy as np
import pandas as pd
import pooch
import pytest

from trueprob.data import CATALOGUE, PETS_DATASETS, THESIS_DATASETS, load_dataset
from trueprob.paths import project_path

# Rows, predictors and level counts. The thesis prints the same levels, but counts an unused one in V4.
THESIS_SHAPES = {
    "iowa": (26000, 9, [11, 12, 8, 5, 9, 24]),
    "hmeq": (5960, 21, [3, 7]),
    "german": (1000, 20, [4, 5, 9, 5, 5, 4, 3, 4, 3, 3, 4]),
    "marketing": (12800, 8, [3, 3]),
    "bank": (4118, 20, [12, 4, 7, 3, 3, 10, 5, 3]),
    "churn": (10000, 10, [3]),
    "internet": (14916, 9, []),
    "loan": (9578, 13, [7]),
}
# Rows, predictors, events and missing cells.
PETS_SHAPES = {
    "mushroom": (8124, 22, 3916, 2480),
    "bc_wdbc": (569, 30, 212, 0),
    "chess": (3196, 36, 1527, 0),
    "bc_wisc": (699, 9, 241, 16),
    "housevote": (435, 16, 168, 392),
    "tic": (958, 9, 332, 0),
    "hypothyroid": (3163, 25, 151, 5329),
    "spam": (4601, 57, 1813, 0),
    "sick_euthyroid": (3163, 25, 293, 5329),
    "ionosphere": (351, 34, 126, 0),
    "spectf_349": (349, 44, 95, 0),
    "spectf_267": (267, 44, 55, 0),
    "australian": (690, 14, 307, 0),
    "adult": (48842, 14, 11687, 6465),
    "sonar": (208, 60, 97, 0),
    "hepatitis": (155, 19, 32, 167),
    "pima": (768, 8, 268, 0),
    "spect": (267, 22, 55, 0),
    "liver": (345, 6, 145, 0),
}


def published(file):
    return pd.read_csv(project_path("data", "published", file))


@pytest.mark.parametrize("name", THESIS_SHAPES)
def test_a_thesis_set_has_its_shape_and_the_printed_event_rate(dataset, name):
    data = dataset(name)
    levels = [len(values.cat.categories) for _, values in data.X.select_dtypes("category").items()]
    assert (*data.X.shape, levels) == THESIS_SHAPES[name]
    assert data.X.notna().all(axis=None)
    assert data.X.index.equals(pd.RangeIndex(len(data.y)))
    printed = published("thesis_true_probabilities.csv").set_index(["dataset", "truth"])
    assert data.y.mean() == pytest.approx(printed.loc[(name, "tm"), "mean"], abs=0.00015)


@pytest.mark.parametrize("name", THESIS_DATASETS)
def test_the_catalogue_describes_every_predictor_in_order(dataset, name):
    assert list(CATALOGUE[name].variables) == list(dataset(name).X)


@pytest.mark.parametrize("name", PETS_DATASETS)
def test_a_pets_set_keeps_its_rows_events_and_missing_cells(dataset, name):
    data = dataset(name)
    assert (*data.X.shape, data.y.sum(), data.X.isna().sum(axis=None)) == PETS_SHAPES[name]


def test_the_sets_come_in_the_papers_order():
    assert list(THESIS_DATASETS) == list(published("thesis_true_probabilities.csv")["dataset"].unique())
    titles = [CATALOGUE[name].title for name in PETS_DATASETS if name != "spectf_267"]
    assert titles == list(published("zhang_table2.csv")["dataset"])


def test_categories_coded_as_numbers_are_levels_even_beside_missing_cells():
    X = load_dataset("hepatitis").X
    assert list(X["steroid"].cat.categories) == ["1", "2"]
    assert X["steroid"].isna().any()
    assert X["age"].dtype == float


def test_two_valued_text_is_one_for_the_later_value():
    # The first two rows of the file hold A192, A201 and A191, A201.
    assert load_dataset("german").X.loc[:1, ["V19", "V20"]].to_numpy().tolist() == [[1, 0], [0, 0]]


def test_bundled_files_have_the_catalogues_checksums_and_the_rest_have_addresses():
    for name, source in CATALOGUE.items():
        assert source.credit and source.licence, name
        if source.bundled:
            assert pooch.file_hash(project_path("data", "raw", source.file)) == source.sha256, name
        else:
            assert source.downloads and source.url, name


def test_the_generator_draws_the_bundled_census_file():
    generator = runpy.run_path(project_path("data", "raw", "census_synthetic.py"))["synthetic_census"]
    pd.testing.assert_frame_equal(
        generator(), pd.read_csv(project_path("data", "raw", "census_synthetic.csv"))
    )


def test_census_is_called_synthetic_and_has_no_outcome():
    census = load_dataset("census")
    assert (census.X.shape, census.y) == ((6000, 11), None)
    assert [name for name, source in CATALOGUE.items() if source.synthetic] == ["census"]
    assert "synthetic" in CATALOGUE["census"].title


def test_synthetic_origin_agrees_with_race_and_poverty_ratio_rises_with_income():
    X = load_dataset("census").X.astype(int)
    assert ((X["HISPALLP_A"] == 1) | (X["HISPALLP_A"] == X["RACEALLP_A"] + 1)).all()
    assert (np.diff(X.groupby("INCGRP_A")["RATCAT_A"].mean()) > 0).all()
