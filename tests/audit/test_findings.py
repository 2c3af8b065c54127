import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import brier_score_loss, log_loss, roc_auc_score

from trueprob.auditing import report, truths
from trueprob.auditing.candidates import COMPARED
from trueprob.auditing.findings import Findings
from trueprob.auditing.screening import LEAK_AUC, repeated_rows, single_column_aucs
from trueprob.auditing.trials import FOLD_SCORES, audit_trials
from trueprob.estimators import Boosting, Logistic
from trueprob.estimators.encoding import encode
from trueprob.estimators.wrapper import stratified_folds
from trueprob.experiments.chosen_trees import ensembles
from trueprob.experiments.designs import sample_rows
from trueprob.experiments.scenarios import Scenario
from trueprob.measures.comparisons import fold_error
from trueprob.measures.scores import clipped_log_loss
from trueprob.runs import Key, Result, model_seed
from trueprob.studies.pets.variants import build_representative


def test_log_loss_counts_the_rows_that_it_clips():
    loss, clipped = clipped_log_loss(np.array([1, 1, 0]), np.array([0, 0.5, 0]), 0.01)
    assert (loss, clipped) == (pytest.approx(-np.log(0.01 * 0.5 * 0.99) / 3), 2)


def test_repeating_the_folds_does_not_take_their_error_to_zero():
    assert fold_error(np.array([-2.0, -1, 0, 1, 2]), 5) == pytest.approx(np.sqrt(2.5 * (1 / 5 + 1 / 4)))
    assert fold_error(np.tile([-1.0, 1], 5000), 5) == pytest.approx(0.5, abs=0.001)


def folds_with(gaps):
    """The folds differ far more than the models do, which pairing must see through. Gaps are in errors."""
    noise = np.array([-2.0, -1, 0, 1, 2]) / 1000
    scores = np.zeros((5, 1, len(COMPARED), len(FOLD_SCORES)))
    for place, model in enumerate(COMPARED):
        behind = 0 if model == "stack" else noise + gaps.get(model, 9) * fold_error(noise, 5)
        scores[:, 0, place, 0] = np.array([0.1, 0.3, 0.2, 0.15, 0.25]) + behind
    return [
        Result(Key(study="audit", dataset="own", seed=1, settings={}), {"scores": fold}) for fold in scores
    ]


@pytest.mark.parametrize(
    ("gaps", "recommended", "words"),
    [
        ({"logistic": 0.9, "boosting": 0.1}, "logistic", "not clear-cut: boosting and the stack are"),
        ({"logistic": 1.1, "boosting": 0.9}, "boosting", "not clear-cut: logistic regression and the stack"),
        ({}, "stack", "The choice is clear"),
        ({"voting_forest": 0.5}, "voting_forest", "not clear-cut: the stack is"),
        ({"logistic": 0.5, "constant": -1}, "logistic", "not clearly better than none"),
    ],
)
def test_the_simplest_model_within_one_paired_error_is_recommended(gaps, recommended, words, clean, read):
    findings = Findings(read(clean).account, folds_with(gaps), {}, 0)
    said = " ".join(report.verdict(findings))
    assert (findings.recommended, words in said) == (recommended, True)
    assert ("share of votes" in said) == (recommended == "voting_forest")


def test_repeated_subjects_draw_a_warning(clean, read):
    people = clean.assign(height=np.random.default_rng(0).normal(170, 9, len(clean)).round(1))
    visits = pd.concat([people.assign(visit=visit) for visit in range(3)])
    for table, is_warned in ((visits, True), (people, False)):
        said = " ".join(report.verdict(Findings.of(read(table), folds_with({}))))
        assert ("share a subject" in said) == is_warned


def test_a_folds_scores_are_those_of_a_model_that_saw_only_the_training_rows(clean, read):
    prepared = read(clean)
    task = audit_trials(lambda: prepared, 3)[0]
    training, held = stratified_folds(prepared.events, 5, model_seed(3, "audit", "folds", 0))[0]
    X, y = prepared.data.X, prepared.events
    X = X.fillna({"income": X.income[training].median(), "city": X.city[training].mode()[0]})
    estimate = Logistic().fit(X.iloc[training], y[training]).predict_proba(X.iloc[held])[:, 1]
    expected = [measure(y[held], estimate) for measure in (brier_score_loss, log_loss, roc_auc_score)]
    on_a_worker = pickle.loads(pickle.dumps(task))
    np.testing.assert_allclose(on_a_worker.replicate(task.inputs(), 0)["scores"][0, :3], expected)


@pytest.mark.parametrize("name", COMPARED)
def test_a_new_version_of_any_model_changes_every_key(name, monkeypatch):
    before = {task.key for task in audit_trials(None, 1, "german")}
    monkeypatch.setitem(COMPARED, name, replace(COMPARED[name], version=COMPARED[name].version + 1))
    tasks = audit_trials(None, 1, "german")
    assert before.isdisjoint(task.key for task in tasks)
    assert all("scikit-learn" in task.libraries() for task in tasks)


@pytest.mark.parametrize("metric", ["auc", "mse"])
def test_zhangs_tree_takes_the_variants_of_the_printed_table(metric):
    for algorithm, ensemble in ensembles(metric, 1).items():
        assert repr(ensemble) == repr(build_representative(algorithm, metric, 1))


@pytest.mark.parametrize("events", [0, 2])
def test_all_models_survive_simulated_outcomes_with_almost_no_events(events, clean):
    table = encode(clean.drop(columns="churn"))
    rare = Scenario(table, (np.arange(200) < events).astype(float))
    fits = dict(zip(COMPARED, audit_trials(None, 1)[-1].fits(rare, 0), strict=True))
    assert fits["stack"].draw.outcome[fits["stack"].draw.training].sum() == events
    assert all(0 <= fit.estimate.mean() < 0.1 for fit in fits.values())
    # The one that is borrowed from the stack is the one that `--predict` would fit.
    assert (
        fits["boosting"].estimator.get_params() | {"random_state": 0} == Boosting(random_state=0).get_params()
    )


def test_a_few_gaps_do_not_take_logistic_regression_to_certainty():
    X, y = [[1], [2]] * 10 + [[np.nan]] * 2, [0, 0, 1, 1] * 5 + [1, 1]
    model = COMPARED["logistic"]
    assert (
        0.4
        < model.build(model.settings("own", "observed"), 0).fit(X, y).predict_proba([[np.nan]])[0, 1]
        < 0.7
    )


def test_the_experiment_is_capped_and_its_tree_has_the_thesis_depth(clean, read, monkeypatch):
    monkeypatch.setattr(truths, "EXPERIMENT_ROWS", 111)
    monkeypatch.setattr(truths, "TRUTH_PARAMETERS", (2, 2))
    logistic, tree = (task.inputs() for task in audit_trials(lambda: read(clean), 1)[-2:])
    assert (len(tree.truth), tree.size) == (111, 3)
    assert (logistic.offered, logistic.size) == (2, 2)


def test_a_sample_keeps_rare_events():
    events = (np.arange(100_000) < 12).astype(int)
    rows = sample_rows(events, 10_000, np.random.default_rng(0))
    assert (len(set(rows)), events[rows].sum()) == (10_000, 12)


def test_leaks_are_found_whatever_their_shape():
    random = np.random.default_rng(0)
    events, noise = (random.random(300) < 0.3).astype(int), random.normal(size=300)
    columns = {
        "falling": noise - 5 * events,
        "in the middle": np.where(events, noise / 100, np.sign(noise) + noise),
        "by its gaps": np.where(events, noise, np.nan),
        "label": np.where(events ^ (np.arange(300) < 3), "closed", "open"),
        "strong": noise + 1.5 * events,
        "many levels": random.integers(50, size=300).astype(str),
    }
    aucs = single_column_aucs(encode(pd.DataFrame(columns)), events)
    assert (aucs >= LEAK_AUC).tolist() == [True] * 4 + [False] * 2


def test_copied_rows_are_counted_unless_chance_explains_them(clean):
    doubled = pd.concat([clean, clean[:30]])
    assert [repeated_rows(encode(table)) for table in (doubled, doubled[["city", "churn"]])] == [30, 0]
