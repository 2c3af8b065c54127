"""The sealed test is what data/board/seal.yml says. If one of these fails, undo the change: do not edit the seal."""

import hashlib
import json
import tomllib
from itertools import product

import numpy as np
import pandas as pd
import pytest
import yaml

from trueprob.paths import project_path
from trueprob.runs.store import committed_store
from trueprob.studies import DEFAULT_SEED, peers
from trueprob.studies.benchmark import board, sealed
from trueprob.studies.benchmark.entries import SEALED_ENTRANTS, SEALED_TIERS
from trueprob.studies.benchmark.ranking import over_tables, rank_agreement
from trueprob.studies.models import MODELS
from trueprob.studies.rivals import search, tuned

TEXT = project_path("data", "board", "seal.yml").read_bytes()
SEAL = yaml.safe_load(TEXT)
TRIALS = {table: sealed.trials(table, SEALED_ENTRANTS, DEFAULT_SEED) for table in sealed.TABLES}


def test_the_seal_is_unbroken():
    assert (
        hashlib.sha256(TEXT).hexdigest() == "3d23bc1919c39e9d0dfbd2fe10425f318e291c3c26104b06e598912ed4e22aac"
    )


def test_the_scenarios_are_those_sealed():
    scenarios = SEAL["scenarios"]
    assert {name: sealed.checksum(name) for name in (*sealed.TABLES, "truths")} == scenarios["sha256"]
    assert (sealed.SEALED.replicates, DEFAULT_SEED) == (scenarios["replicates"], scenarios["seed"])
    wanted = {
        (table, size, model)
        for size, tables in scenarios["sizes"].items()
        for table, model in product(tables, SEAL["entrants"])
        if model not in scenarios["left out"].get(size, ())
    }
    found = (trial.key for trials in TRIALS.values() for trial in trials)
    assert {(key.dataset, *key.settings["sizes"], key.model) for key in found} == wanted


@pytest.mark.parametrize("table", sealed.TABLES)
def test_a_tables_draws_are_those_sealed_and_no_row_repeats(table):
    digest = hashlib.sha256()
    for trial in sealed.trials(table, ["constant"], DEFAULT_SEED):
        inputs, held = trial.inputs(), set()
        assert list(inputs) == SEAL["scenarios"]["truths"]
        for index in range(sealed.SEALED.replicates):
            for scenario, draw, (_, size) in trial.design.samples(inputs, DEFAULT_SEED, index):
                assert len(np.unique(scenario.positions)) == size + len(draw.validation) == len(draw.outcome)
                held.add(scenario.positions[draw.validation].tobytes())
                digest.update(np.append(scenario.positions, draw.outcome).astype("<i8").tobytes())
        assert len(held) == sealed.SEALED.replicates * len(inputs)
    assert digest.hexdigest()[:16] == SEAL["scenarios"]["draws"][table]


@pytest.mark.parametrize("table", sealed.TABLES)
def test_a_tables_truths_are_probabilities_with_its_share_of_events(table):
    truths = sealed.sealed_table(table)[1]
    observed = truths.pop("observed")
    assert ((truths > 0) & (truths < 1)).all(axis=None)
    assert (truths.corrwith(observed) > 0.1).all()
    assert truths.mean().tolist() == pytest.approx([*[observed.mean()] * 5, 0.02], abs=0.005)


def test_the_entrants_are_those_sealed():
    found = {
        name: {"tier": tier, **MODELS[name].identity(), "settings": MODELS[name].settings("", "")}
        for tier, names in SEALED_TIERS.items()
        for name in names
    }
    assert json.loads(json.dumps(found)) == SEAL["entrants"]
    for module in (peers, search, tuned):
        constants = SEAL["constants"][module.__name__.rpartition(".")[2]]
        assert {name: getattr(module, name) for name in constants} == constants


def test_results_come_from_the_sealed_libraries_and_the_lock_has_those_until_all_are_in():
    store, versions = committed_store(), {f"{name} {version}" for name, version in SEAL["libraries"].items()}
    wanted = {store.path(one.key, sealed.SEALED.replicates) for trials in TRIALS.values() for one in trials}
    stored = set(store.root.glob("sealed/*.npz"))
    assert stored <= wanted
    assert {one for path in stored for one in store.read(path).arrays.get("libraries", ())} <= versions
    lock = tomllib.loads(project_path("uv.lock").read_text(encoding="utf-8"))["package"]
    assert stored == wanted or versions <= {f"{one['name']} {one.get('version')}" for one in lock}


def test_the_statistic_and_the_rule_for_ties_give_the_sealed_example():
    example = SEAL["statistic"]["example"]
    scenarios = pd.MultiIndex.from_tuples(
        map(tuple, example["scenarios"]), names=["dataset", "truth", "size"]
    )
    ratios = pd.DataFrame(example["ratios"], scenarios)
    known, observed = ratios.drop("observed", level="truth"), ratios.query("truth == 'observed'")
    assert over_tables(known).round(4).T.to_dict("list") == example["ratio, se, best, worst"]
    assert rank_agreement(known, observed).round(4).T.to_dict("list") == example["correlation, se"]
    assert SEAL["statistic"]["a fit that raises is scored as"] == board.STAND_IN


def test_every_sealed_result_is_stored_and_on_the_board():
    store, trials = committed_store(), [one for of_table in TRIALS.values() for one in of_table]
    assert not [one.key for one in trials if not store.path(one.key, sealed.SEALED.replicates).is_file()]
    assert set(sealed.SEALED.models) == set(SEAL["entrants"])


def test_the_search_averages_the_fold_models_of_the_three_best_candidates():
    fits = []

    class Level(float):
        def predict_proba(self, X):
            return np.tile([1 - self, self], (len(X), 1))

    def fit(settings, X, y, held):
        assert set(X.index).isdisjoint(held[0].index) and len(X) + len(held[0]) == 2500
        fits.append(settings["level"])
        return Level(settings["level"])

    events, candidates = np.arange(2500) % 10 // 7, [{"level": tenth / 10} for tenth in range(9, 0, -1)]
    models = search.search(fit, candidates, pd.DataFrame(index=range(2500)), events, 0)
    assert models == [0.3] * 5 + [0.4] * 5 + [0.2] * 5
    assert len(fits) == 9 * 2 + 5 * 3


def test_settings_are_drawn_over_the_whole_space():
    space = {"a": ["log", 1, 4], "b": ["log", 0.01, 1.0], "c": ["uniform", 4, 6], "d": ["one of", "x", "y"]}
    found = pd.DataFrame(search.drawn(space, 500, 0))
    assert [set(found[name]) for name in "acd"] == [{1, 2, 3, 4}, {4, 5, 6}, {"x", "y"}]
    assert found.b.between(0.01, 1).all() and found.b.median() == pytest.approx(0.1, rel=0.3)
