import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from trueprob import load_dataset, recommend_tree
from trueprob.data import CATALOGUE, PETS_DATASETS
from trueprob.errors import InputError
from trueprob.estimators import BaggedTrees, C45Tree, RandomDecisionTrees
from trueprob.estimators.encoding import Encoded, encode
from trueprob.measures.scores import score
from trueprob.runs import model_seed
from trueprob.studies.pets.samples import SIZES, draw_samples
from trueprob.studies.pets.tasks import LearningCurves, MinsplitCurves, Separability, discretise, load_rows
from trueprob.studies.pets.variants import PAPER_VARIANTS, VARIANTS, representative

Y = np.repeat([0, 1], [320, 80])


def test_samples_are_stratified_nested_and_apart_from_the_test_rows():
    test, training = draw_samples(Y, 1, "any", 0)
    assert (len(test), Y[test].sum()) == (100, 20)
    assert [(len(rows), Y[rows].sum()) for rows in training] == [(3 * size, 3 * size // 5) for size in SIZES]
    assert all(set(training[step]) < set(training[step + 1]) for step in range(len(SIZES) - 1))
    assert sorted([*test, *training[-1]]) == list(range(len(Y)))


def test_samples_change_with_the_run_the_seed_and_the_data_set_and_nothing_else():
    names = [(1, "a", 0), (1, "a", 0), (1, "a", 1), (2, "a", 0), (1, "b", 0)]
    assert len({tuple(draw_samples(Y, *each).test) for each in names}) == 4


@pytest.mark.parametrize("name", [name for name in PETS_DATASETS if CATALOGUE[name].bundled])
def test_the_catalogues_event_is_the_minority_class(name):
    assert load_dataset(name).y.mean() < 0.5


def test_variants_that_share_trees_score_as_if_each_were_fitted_alone():
    rows = load_rows("hepatitis")
    scores = np.vstack(
        [task("hepatitis", 1).replicate(rows, 0)["scores"][-1] for task in (LearningCurves, MinsplitCurves)]
    )
    test, (*_, training) = draw_samples(rows.y, 1, "hepatitis", 0)
    growths = {"RDTH": " depth=half", "RDTF+row": " threshold=row"}
    growths |= {"RDTF+minsplit": " minsplit=8", "RDTF+row+minsplit": " minsplit=8 threshold=row"}
    for stored, (name, variant) in zip(scores, VARIANTS.items(), strict=True):
        seed = model_seed(1, "pets", "hepatitis", 0, 100, variant.estimator.__name__ + growths.get(name, ""))
        model = variant.build(seed).fit(rows.table.take(training), rows.y[training])
        assert tuple(stored) == score(rows.y[test], model.predict_proba(rows.table.take(test))[:, 1]), name


def test_readings_change_only_the_variants_that_they_concern():
    assert len(PAPER_VARIANTS) == 12
    assert representative("CFT", "auc", "all") == "CFT.LC.UP+parent+match+uncollapsed"
    assert representative("CFT", "mse", "uncollapsed") == "CFT.FE.P"
    assert representative("C4.5", "auc", "all") == "C4.5P"
    assert VARIANTS[representative("RDT", "error", "row")].build(0).threshold == "row"


def test_the_recommender_in_the_study_sees_no_test_row():
    rows, task = load_rows("hepatitis"), Separability("hepatitis", 1)
    spoilt = rows.table.values.copy()
    spoilt[draw_samples(rows.y, 1, "hepatitis", 0).test] = 0
    changed = rows._replace(table=Encoded(spoilt, rows.table.columns))
    assert task.replicate(changed, 0)["scores"] == task.replicate(rows, 0)["scores"]
    assert task.replicate(changed, 1)["scores"] != task.replicate(rows, 1)["scores"]


def test_noise_gets_low_separability_although_the_trees_fit_it_perfectly():
    rng = np.random.default_rng(0)
    X, y = rng.random((300, 20)), rng.integers(2, size=300)
    advice = recommend_tree(X, y, random_state=0)
    assert (advice.algorithm, advice.separability < 0.6) == ("RDT", True)
    assert roc_auc_score(y, advice.estimator.fit(X, y).predict_proba(X)[:, 1]) > 0.99


@pytest.mark.parametrize(
    ("name", "options", "kind"),
    [
        ("housevote", {}, BaggedTrees),
        ("bc_wisc", {}, RandomDecisionTrees),
        ("bc_wisc", {"ensemble": False, "metric": "mse"}, C45Tree),
    ],
)
def test_separable_data_is_advised_by_its_columns_and_the_metric(name, options, kind):
    data = load_dataset(name)
    labels = np.where(data.y, "yes", "no")
    assert type(recommend_tree(data.X, labels, random_state=0, **options).estimator) is kind


@pytest.mark.parametrize(
    ("y", "options", "message"),
    [
        ([0] * 17 + [1] * 3, {}, "two classes of at least 5 rows each, but y has 2 with 3"),
        ([0] * 20, {}, "two classes"),
        ([0, 1] * 9, {}, "give one label a row"),
        ([0, 1] * 9 + [None, 1], {}, "missing labels"),
        ([0, 1] * 10, {"metric": "brier"}, "choose from: auc, mse, error"),
    ],
)
def test_the_recommender_explains_bad_input(y, options, message):
    with pytest.raises(InputError, match=message):
        recommend_tree(np.arange(20.0)[:, None], y, **options)


@pytest.mark.parametrize(
    ("bins", "expected"), [(10, range(10)), (5, np.arange(10) // 2), (2, np.arange(10) // 5)]
)
def test_a_scale_of_1_to_10_is_binned_evenly_and_missing_stays_missing(bins, expected):
    binned = discretise(encode(pd.DataFrame({"x": [*range(1, 11), np.nan]})), bins)
    np.testing.assert_array_equal(binned.values[:, 0], [*expected, np.nan])
    assert binned.level_counts.tolist() == [bins]
