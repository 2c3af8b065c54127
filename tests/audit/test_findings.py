import pickle
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit

from trueprob.auditing import recommendation, report, trials, truths
from trueprob.auditing.candidates import COMPARED
from trueprob.auditing.findings import Findings
from trueprob.auditing.judgement import Judgement
from trueprob.auditing.mending import cross_validate
from trueprob.auditing.recommendation import recalibrated, recommend
from trueprob.auditing.trials import AUDIT, fold_trials, truth_trials
from trueprob.auditing.validation import Validation
from trueprob.estimators import Boosting, Logistic
from trueprob.estimators.encoding import encode
from trueprob.estimators.sampling import stratified_folds
from trueprob.experiments.designs import sample_rows
from trueprob.experiments.scenarios import Scenario
from trueprob.measures.comparisons import fold_error
from trueprob.measures.intervals import Outcomes
from trueprob.runs import Key, Result, model_seed
from trueprob.studies.chosen_trees import ensembles
from trueprob.studies.pets.variants import build_representative


def test_repeating_the_folds_does_not_take_their_error_to_zero():
    assert fold_error(np.array([-2.0, -1, 0, 1, 2]), 5) == pytest.approx(np.sqrt(2.5 * (1 / 5 + 1 / 4)))
    assert fold_error(np.tile([-1.0, 1], 5000), 5) == pytest.approx(0.5, abs=0.001)


def findings_with(table, read, **distortions):
    """Each model's log odds are a function of the true ones; by default, a calibrated one that knows little."""
    prepared, log_odds = read(table.drop(columns="true"), "y"), table.true.to_numpy()
    validation, results = Validation.of(prepared), []
    dim = logit(table.y.groupby(log_odds > 0).transform("mean").to_numpy())
    risks = {name: expit(distortions[name](log_odds) if name in distortions else dim) for name in COMPARED}
    estimate = np.array(list((risks | {"constant": np.full(len(table), table.y.mean())}).values()))
    for _, held in validation.rows.splits(1, 0):
        arrays = {"estimate": estimate[:, held], "row": held, "replicate": 0 * held}
        key = Key(study="audit", dataset="own", seed=1, settings={})
        scores = {"scores": np.zeros((1, len(COMPARED), 1))}
        results.append(Result(key, arrays | scores, {"scores": ["separated"]}, [{"model": list(COMPARED)}]))
    return Findings(prepared.description, validation, results, list(COMPARED))


@pytest.fixture(scope="module")
def planted():
    random = np.random.default_rng(0)
    true = random.normal(0, 1.5, 3000)
    return pd.DataFrame({"x": true, "true": true, "y": (random.logistic(size=3000) < true).astype(int)})


def same(log_odds):
    return log_odds


@pytest.mark.parametrize(
    ("distortions", "recommended", "words"),
    [
        ({"logistic": same, "stack": same}, "logistic", "close choice: the stack is"),
        ({"stack": same}, "stack", "The choice is clear"),
        ({"voting_forest": same, "tuned_tree": same, "zhang_tree": same}, "logistic", "Use logistic"),
        (
            {"logistic": lambda x: 1.35 * x, "stack": lambda x: x + 0.35 * np.sin(99 * x)},
            "logistic (recalibrated)",
            "Without the recalibration, its risks are too extreme",
        ),
        (
            {"logistic": lambda x: 1.35 * x + 0.2 * np.sin(99 * x), "stack": same},
            "stack",
            "ahead of logistic regression",
        ),
        (
            {"boosting": lambda x: 0.7 * x},
            "boosting (recalibrated)",
            "its risks are underconfident (at a risk of",
        ),
        (
            dict.fromkeys(COMPARED, lambda x: 0.01 * np.sin(99 * x)),
            "logistic",
            "Give every row a risk of",
        ),
    ],
)
def test_the_simplest_sound_model_near_the_best_is_recommended(
    distortions, recommended, words, planted, read
):
    findings = findings_with(planted, read, **distortions)
    assert (findings.recommended, words in " ".join(report.verdict(findings))) == (recommended, True)


def test_more_replicates_do_not_take_a_recommendation_away(planted):
    """The best has a slight bend, and replicates make its lead over a sound rival clear."""
    outcomes, x, random = Outcomes.of(planted.y.to_numpy()), planted.true.to_numpy(), np.random.default_rng(1)
    folds = np.array([random.permutation(len(x)) % 5 for _ in range(10)])
    bent = np.tile(expit(x + 0.5 * np.abs(x) - 0.55), (10, 1))
    blurred = expit(0.92 * (x + random.normal(0, 0.45, folds.shape)))
    for count in (1, 2, 10):
        given = {
            name: Judgement(outcomes, one[:count], folds[:count])
            for name, one in {"blurred": blurred, "bent": bent}.items()
        }
        candidates = given | recalibrated(given)
        assert given["bent"].faults == ["uneven"]
        assert candidates[recommend(candidates, folds[:count])].is_sound


@pytest.mark.parametrize(("stretch", "share"), [(1.6, 300 / 600), (5, 1)])
def test_a_models_fault_is_mended_part_of_the_way_unless_it_is_beyond_doubt(stretch, share, planted):
    x = stretch * planted.true.to_numpy()[:300]
    given = dict.fromkeys(
        ["model", "score"], Judgement(Outcomes.of(planted.y.to_numpy()[:300]), expit(x)[None])
    )
    model, score = recalibrated(given, scores=["score"]).values()
    inner = x[np.abs(x) < 9]
    moves = [logit(one.mend.apply(expit(inner))) - inner for one in (model, score)]
    np.testing.assert_allclose(moves[0], share * moves[1], atol=1e-6)
    assert given["model"].recalibration_like(model) == model.mend


def test_a_recalibration_is_judged_on_rows_that_it_did_not_see(planted):
    def mended(y):
        return cross_validate(Outcomes.of(y), risks, folds, {"half": halves}, bends=True)[0]

    y, risks, folds = (
        planted.y.to_numpy(),
        expit(2 * planted.true.to_numpy())[None],
        np.arange(3000)[None] % 5,
    )
    halves, held = np.repeat(["a", "b"], 1500), folds[0] == 0
    before, after = mended(y), mended(np.where(held, 1 - y, y))
    assert (before == after).tolist() == held.tolist()


def test_a_fault_that_is_not_mended_leaves_a_range_to_trust(planted, read, monkeypatch):
    """The odds are within a factor of 1.25 of the truth's for risks of 36% to 64%."""
    monkeypatch.setattr(recommendation, "recalibrated", lambda *_: {})
    findings = findings_with(planted, read, **dict.fromkeys(COMPARED, lambda x: 1.6 * x))
    for lines in (report.verdict(findings), report.warnings(findings)):
        ends = re.search(r"Take only those of ([\d.]+)% to ([\d.]+)% at face value", lines[0]).groups()
        assert list(map(float, ends)) == pytest.approx([36, 64], abs=8)


def test_codes_are_told_from_a_number_with_a_smooth_effect(planted, read):
    random = np.random.default_rng(1)
    region, grade = random.integers(1, 9, (2, 3000))
    missed = np.array([0.8, -0.8, 0.5, -0.5, 0.9, -0.9, -0.3, 0.4])[region - 1] + (grade - 4.5) ** 2 / 8 - 0.6
    table = planted.assign(region=region, grade=grade, y=random.logistic(size=3000) < planted.true + missed)
    findings = findings_with(table, read, logistic=same)
    assert list(findings.better_as_labels) == ["region"]
    assert "--categorical region" in " ".join(report.verdict(findings))


def test_a_folds_estimates_are_those_of_a_model_that_saw_only_the_training_rows(clean, read):
    prepared = read(clean)
    task = fold_trials(lambda: Validation.of(prepared).rows, 3)[0]
    training, held = stratified_folds(prepared.events, 5, model_seed(3, "audit", "folds", 0))[0]
    X, y = prepared.data.X, prepared.events
    X = X.fillna({"income": X.income[training].median(), "city": X.city[training].mode()[0]})
    expected = Logistic().fit(X.iloc[training], y[training]).predict_proba(X.iloc[held])[:, 1]
    on_a_worker = pickle.loads(pickle.dumps(task))
    np.testing.assert_allclose(on_a_worker.replicate(task.inputs(), 0)["estimate"][0], expected)


@pytest.mark.parametrize("name", COMPARED)
def test_a_new_version_of_any_model_changes_every_key(name, monkeypatch):
    before = {task.key for task in AUDIT.tasks("german", [], 1)}
    monkeypatch.setitem(COMPARED, name, replace(COMPARED[name], version=COMPARED[name].version + 1))
    tasks = AUDIT.tasks("german", [], 1)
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
    fits = dict(zip(COMPARED, truth_trials(None, 1)[-1].fits(rare, 0), strict=True))
    assert fits["stack"].draw.outcome[fits["stack"].draw.training].sum() == events
    assert all(0 <= fit.estimate.mean() < 0.1 for fit in fits.values())
    # The one that is borrowed from the stack is the one that `--predict` would fit.
    assert fits["boosting"].model.get_params() | {"random_state": 0} == Boosting(random_state=0).get_params()


def test_sparing_zhangs_separability_leaves_the_estimates_alone(clean, read, monkeypatch):
    task = fold_trials(lambda: Validation.of(read(clean, ignore="age")).rows, 1)[1]
    spared = task.replicate(task.inputs(), 0)
    monkeypatch.setattr(trials, "SURELY_LOW", 0)
    measured = task.replicate(task.inputs(), 0)
    assert np.isnan(spared["scores"][2, 2]) and measured["scores"][2, 2] > 0.5
    np.testing.assert_array_equal(spared["estimate"], measured["estimate"])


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
    logistic, tree = (task.inputs() for task in truth_trials(lambda: read(clean), 1))
    assert (len(tree.truth), tree.size) == (111, 3)
    assert (logistic.offered, logistic.size) == (2, 2)


def test_a_sample_keeps_rare_events():
    events = (np.arange(100_000) < 12).astype(int)
    rows = sample_rows(events, 10_000, np.random.default_rng(0))
    assert (len(set(rows)), events[rows].sum()) == (10_000, 12)
