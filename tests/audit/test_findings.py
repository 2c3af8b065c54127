import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import brier_score_loss, log_loss, roc_auc_score

from trueprob.estimators import Boosting, Logistic
from trueprob.estimators.encoding import encode
from trueprob.estimators.wrapper import stratified_folds
from trueprob.measures.comparisons import fold_error
from trueprob.measures.scores import clipped_log_loss
from trueprob.report.audit import verdict
from trueprob.runs import Key, Result, model_seed
from trueprob.studies.audit import tasks
from trueprob.studies.audit.candidates import MODELS, fit_all, imputed, sample_rows
from trueprob.studies.audit.findings import Findings
from trueprob.studies.audit.screening import LEAK_AUC, repeated_rows, single_column_aucs


def test_log_loss_counts_the_rows_that_it_clips():
    loss, clipped = clipped_log_loss(np.array([1, 1, 0]), np.array([0, 0.5, 0]), 0.01)
    assert (loss, clipped) == (pytest.approx(-np.log(0.01 * 0.5 * 0.99) / 3), 2)


def test_repeating_the_folds_does_not_take_their_error_to_zero():
    assert fold_error(np.array([-2.0, -1, 0, 1, 2]), 5) == pytest.approx(np.sqrt(2.5 * (1 / 5 + 1 / 4)))
    assert fold_error(np.tile([-1.0, 1], 5000), 5) == pytest.approx(0.5, abs=0.001)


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
    # The folds differ far more than the models do, which pairing must see through. Gaps are in errors.
    noise = np.array([-2.0, -1, 0, 1, 2]) / 1000
    scores = np.zeros((5, 1, len(MODELS), len(tasks.FOLD_SCORES)))
    for place, model in enumerate(MODELS):
        behind = 0 if model == "stack" else noise + gaps.get(model, 9) * fold_error(noise, 5)
        scores[:, 0, place, 0] = np.array([0.1, 0.3, 0.2, 0.15, 0.25]) + behind
    key = Key(study="audit", dataset="own", seed=1, settings={})
    findings = Findings(read(clean).account, [Result(key, {"scores": fold}) for fold in scores], {}, 0)
    assert findings.recommended == recommended
    assert words in verdict.headline(findings) + verdict.sureness(findings)
    warned_of_votes = any("share of votes" in warning for warning in verdict.warnings(findings))
    assert warned_of_votes == (recommended == "voting_forest")


def test_a_folds_scores_are_those_of_a_model_that_saw_only_the_training_rows(clean, read):
    subject = tasks.Subject(tasks.OWN, read(clean))
    task = tasks.audit_tasks(subject, 3)[0]
    training, held = stratified_folds(subject.events, 5, model_seed(3, "audit", "folds", 0))[0]
    X, y = subject.reading.data.X, subject.events
    X = X.fillna({"income": X.income[training].median(), "city": X.city[training].mode()[0]})
    estimate = Logistic().fit(X.iloc[training], y[training]).predict_proba(X.iloc[held])[:, 1]
    expected = [measure(y[held], estimate) for measure in (brier_score_loss, log_loss, roc_auc_score)]
    np.testing.assert_allclose(task.replicate(task.inputs(), 0)["scores"][0, :3], expected)


@pytest.mark.parametrize("events", [0, 2])
def test_all_models_survive_simulated_outcomes_with_almost_no_events(events, clean):
    table = encode(clean.drop(columns="churn"))
    fitted = dict(zip(MODELS, fit_all(table, (np.arange(200) < events).astype(int), len), strict=True))
    assert all(0 <= model.predict_proba(table)[:, 1].mean() < 0.1 for model in fitted.values())
    # The one that is borrowed from the stack is the one that `--predict` would fit.
    assert fitted["boosting"].get_params() | {"random_state": 0} == Boosting(random_state=0).get_params()


def test_a_few_gaps_do_not_take_logistic_regression_to_certainty():
    X, y = [[1], [2]] * 10 + [[np.nan]] * 2, [0, 0, 1, 1] * 5 + [1, 1]
    assert 0.4 < imputed(Logistic()).fit(X, y).predict_proba([[np.nan]])[0, 1] < 0.7


def test_the_experiment_is_capped_and_its_tree_has_the_thesis_depth(clean, read, monkeypatch):
    monkeypatch.setattr(tasks, "EXPERIMENT_ROWS", 111)
    monkeypatch.setattr(tasks, "TRUTH_PARAMETERS", (2, 2))
    logistic, tree = (
        task.inputs() for task in tasks.audit_tasks(tasks.Subject(tasks.OWN, read(clean)), 1)[-2:]
    )
    assert (len(tree.scenario.truth), tree.size) == (111, 3)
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
