import pytest

from toys import toy_study
from trueprob import simulate
from trueprob.errors import InputError
from trueprob.experiments.scenarios import Scenario
from trueprob.runs.store import Store
from trueprob.studies.registry import STUDIES
from trueprob.studies.verification import compare_stores, verify_store


@pytest.fixture
def use_toy(monkeypatch):
    def use(**changes):
        monkeypatch.setitem(STUDIES, "toy", toy_study(**changes))

    use()
    return use


@pytest.fixture
def toy(use_toy, tmp_path):
    return lambda **options: simulate("toy", **{"store": tmp_path, "jobs": 1, **options})


def outcomes(findings):
    return [finding.outcome for finding in findings]


@pytest.mark.parametrize("models", [["b", "a"], "b,a", "b a", "[b, a]", "['b', 'a']", ("b,a", "b")])
def test_a_list_may_be_given_as_text(toy, models):
    assert [result.key.model for result in toy(models=models)] == ["b", "a"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"models": "c"}, "no model 'c'; choose from: a, b"),
        ({"datasets": 5}, "no data set '5'; choose from: d"),
        ({"models": []}, "No model was named"),
        ({"replicates": 0}, "replicates must be a whole number of at least 1"),
        ({"replicates": "many"}, "replicates must be"),
        ({"replicates": 2.5}, "replicates must be"),
        ({"seed": -1}, "seed must be"),
        ({"jobs": 0}, "jobs must be"),
    ],
)
def test_bad_options_stop_the_run(toy, options, message):
    with pytest.raises(InputError, match=message):
        toy(**options)


def test_replicates_default_to_the_most_that_every_model_has(toy):
    toy(replicates=2)
    toy(replicates=3)
    toy(replicates=9, models="a")
    assert [(result.replicates, result.computed_now) for result in toy()] == [(3, False)] * 2
    assert [result.replicates for result in toy(seed=2)] == [6, 6]


@pytest.mark.parametrize(
    ("change", "outcome"),
    [
        ({}, "agrees"),
        ({"offset": 1e-7}, "FAILED"),
        ({"offset": 1e-7, "fragile": True}, "fragile"),
        ({"offset": 1e-7, "version": 2}, "skipped"),
    ],
)
def test_verify_catches_a_change_of_code_without_a_change_of_version(toy, use_toy, tmp_path, change, outcome):
    toy()
    use_toy(**change)
    assert outcomes(verify_store(Store(tmp_path), jobs=1)) == [outcome] * 2


@pytest.mark.parametrize("study", ["thesis", "beyond"])
@pytest.mark.parametrize(("shift", "outcome"), [(5e-10, "agrees"), (2e-9, "FAILED")])
def test_the_tolerance_is_for_an_estimate_and_not_for_the_sum_over_rows(
    monkeypatch, tmp_path, study, shift, outcome
):
    # Not a tree, whose fractions lie on the histograms' edges and would cross them at any shift.
    options = {"datasets": "census", "models": "lg", "replicates": 2, "jobs": 1}
    stored, shifted = Store(tmp_path / "stored"), Store(tmp_path / "shifted")
    count = len(simulate(study, store=stored.root, **options))
    estimate = Scenario.estimate
    monkeypatch.setattr(Scenario, "estimate", lambda *arguments: estimate(*arguments) + shift)
    simulate(study, store=shifted.root, **options)
    assert outcomes(verify_store(stored, jobs=1)) == [outcome] * count
    assert outcomes(compare_stores(stored, shifted)) == [outcome] * count


def test_two_stores_are_compared_on_the_replicates_that_they_share(toy, use_toy, tmp_path):
    toy(store=tmp_path / "one")
    toy(store=tmp_path / "same", replicates=3, models="a")
    use_toy(offset=1e-7)
    toy(store=tmp_path / "other")
    one, same, other = (Store(tmp_path / name) for name in ("one", "same", "other"))
    assert outcomes(compare_stores(one, same)) == ["agrees", "skipped"]
    assert outcomes(compare_stores(one, other)) == ["FAILED", "FAILED"]
