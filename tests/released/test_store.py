"""store/ was written by commit 8e031f5, in format 1, with its blocks:

trueprob simulate thesis --dataset german --model tree --replicates 10 --store store
trueprob simulate beyond --dataset german --model boosting --replicates 1 --store store
trueprob simulate circle --model tree --replicates 10 --store store

and with the model below registered as `mine`, at one replicate of `thesis` on german.
"""

import shutil
from pathlib import Path

import numpy as np
import pytest
from sklearn.dummy import DummyClassifier

from trueprob import Results, read_store, simulate
from trueprob.runs.blocks import Block
from trueprob.runs.store import Store
from trueprob.studies.models import MODELS, Model
from trueprob.studies.verification import verify_store

MINE = Model.fixed(DummyClassifier, strategy="prior")


@pytest.fixture
def store(tmp_path):
    return shutil.copytree(Path(__file__).with_name("store"), tmp_path / "store")


def test_every_result_opens_whole_whatever_version_of_its_model_made_it(store):
    results = read_store(store)
    assert len(results) == 9
    for path, result in zip(Store(store).paths(), results, strict=True):
        with np.load(path) as written:
            assert set(result.arrays) == set(written) - {"_header"}
            for name, values in result.arrays.items():
                np.testing.assert_array_equal(values, written[name])
    assert set(Results(results).summary().model) == {"tree", "boosting", "mine"}


def test_todays_code_verifies_it(store, monkeypatch):
    monkeypatch.setitem(MODELS, "mine", MINE)
    findings = [one for one in verify_store(Store(store), jobs=1) if "boosting" not in one.subject]
    assert [one.outcome for one in findings] == ["agrees"] * 5


def test_a_registered_models_results_are_still_found(store, monkeypatch):
    monkeypatch.setitem(MODELS, "mine", MINE)
    assert not any(
        one.computed_now for one in simulate("thesis", datasets="german", models="mine", store=store)
    )


@pytest.mark.parametrize(("study", "dataset"), [("thesis", "german"), ("circle", "circle")])
def test_a_longer_run_goes_on_from_its_blocks(store, tmp_path, monkeypatch, study, dataset):
    options = {"datasets": dataset, "models": "tree", "replicates": 12, "jobs": 1}
    fresh = simulate(study, **options, store=tmp_path / "fresh")
    seen, compute = set(), Block.compute
    monkeypatch.setattr(Block, "compute", lambda self, data: seen.add(self.indices) or compute(self, data))
    for extended, expected in zip(simulate(study, **options, store=store), fresh, strict=True):
        assert set(expected.arrays) - set(extended.arrays) == {"measures"}
        for name, values in extended.arrays.items():
            np.testing.assert_allclose(values, expected[name], rtol=1e-6, atol=1e-9)
    assert seen == {range(10, 12)}
