"""The `low` and `high` of an audit's predictions. The data are synthetic."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit

from chosen_models import chosen, save
from trueprob.auditing import predict
from trueprob.auditing.portable.interval import SavedInterval, rounded
from trueprob.auditing.portable.translation import translate, translate_interval
from trueprob.auditing.recalibration import Recalibration
from trueprob.estimators import StackedProbability
from trueprob.estimators.encoding import encode
from trueprob.estimators.sampling import PLAIN
from trueprob.estimators.uncertainty import Uncertainty

ENDS = ["low", "high"]


def test_the_saved_interval_is_that_of_the_estimators(clean):
    table, events = encode(clean.drop(columns="churn")), (clean.churn == "yes").to_numpy(np.int64)
    uncertainty = Uncertainty(
        StackedProbability(0).fit(table, events), table, events, PLAIN, np.random.RandomState(0)
    )
    for with_stack in (True, False):
        text = json.dumps(translate_interval(uncertainty, with_stack=with_stack).to_json())
        model = None if with_stack else translate(uncertainty.stack)
        found = SavedInterval.from_json(json.loads(text)).ends(table.values, model)
        np.testing.assert_allclose(found, uncertainty.interval(table, 0.9), atol=1e-8)


def test_a_file_of_these_fields_gives_the_interval_worked_by_hand():
    def constant(risk):
        return {"kind": "Sum", "constant": risk, "terms": [], "weights": []}

    blend = {"kind": "Sum", "constant": 0, "terms": [constant(0.25), constant(0.75)], "weights": [0.5, 0.5]}
    saved = {"stack": {"kind": "Chain", "steps": [blend]}, "refitted": 0, "refits": [constant(0.5)]}
    # The angles are 30, 45 and 60 degrees, so luck and form are both (15 degrees)². An outcome deviates by 0.5.
    reach = 1.644854 * np.sqrt((1 + 0.5) * np.radians(15) ** 2 + 1.5 * 0.02 * 0.5 + 0.01)
    found = SavedInterval.from_json(saved | {"shared": [0.02, 0.01]}).ends(np.zeros((1, 1)), None)
    assert found[0] == pytest.approx(np.sin(np.pi / 4 + np.array([-reach, reach])) ** 2, abs=1e-6)


def test_a_regressions_file_holds_a_curved_truth_that_the_regression_misses(tmp_path):
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.normal(size=(1200, 2)).round(3), columns=["a", "b"])
    truth = expit(X.a**2 - 1 + X.b)
    save(chosen(X.assign(churn=random.binomial(1, truth))[:800], "logistic"), tmp_path)
    found = predict(tmp_path, X[800:], tell=len)
    assert truth[800:].between(found.low, found.high).mean() > 0.85
    assert found.probability.between(found.low, found.high).all()
    np.testing.assert_array_equal(found[ENDS], found[ENDS].round(3))


def test_the_ends_follow_the_prevalence_and_the_recalibration(clean, tmp_path):
    def ends(**fields):
        return predict(save(chosen(clean, "stack", **fields), tmp_path), clean)[ENDS].to_numpy()

    plain, lower = ends(), Recalibration([[-40.0, -41.0], [40.0, 39.0]])
    shift = logit(0.2) - logit(np.mean(clean.churn == "yes")) - 1
    moved = ends(prevalence=0.2, recalibration=lower, interval_recalibration=lower)
    least, most = (
        expit(logit(np.clip(plain + rounding, 0, 1)) + shift) + rounding for rounding in (-0.01, 0.01)
    )
    assert ((least <= moved) & (moved <= most)).all()
    assert (plain - moved).mean() > 0.1


def test_rounding_never_narrows_an_interval_and_widens_it_by_a_fifth_at_most():
    exact = np.sort(np.random.default_rng(0).random((2000, 2)) ** 6)
    found = rounded(exact)
    assert (found[:, 0] <= exact[:, 0]).all() and (found[:, 1] >= exact[:, 1]).all() and found.max() <= 1
    assert (np.diff(found) <= 1.2 * np.diff(exact) + 1e-9).all()
