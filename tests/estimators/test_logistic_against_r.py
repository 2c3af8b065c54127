import numpy as np
import pytest

from oracles.logistic import GLM_CASES, STEP_CASES, WEIGHTED_CASES, Case, recorded

LIVE_CASES = [
    *(Case("products", "liver", seed) for seed in range(100, 114)),
    *(Case("products", "spam", seed, most_rows=1000, most_columns=4) for seed in range(100, 104)),
    *(Case("step", "pima", seed) for seed in range(100, 110)),
    *(Case("step", "german", seed) for seed in range(100, 102)),
]


def numbers(text):
    return np.array(text.replace("NA", "nan").split(), dtype=float)


def fit(case):
    X, y, held_out = case.split()
    model = case.estimator().fit(X, y, case.sample_weight(len(y)))
    return model, model.predict_proba(held_out)[:, 1]


def check_glm(case, answer):
    """R's estimates are kept to nine decimals. With weights we start elsewhere, so its stopping rule shows too."""
    model, estimate = fit(case)
    absolute, relative = (2e-8, 2e-6) if case.weights else (1e-9, 1e-9)
    np.testing.assert_allclose(estimate, numbers(answer["estimates"]), rtol=0, atol=absolute)
    assert set(model.terms_) == set(answer["terms"].split("|"))
    assert model.converged_ == answer["converged"]
    if not model.separated_:
        np.testing.assert_allclose(model.coefficients_, numbers(answer["coefficients"]), rtol=relative)
    # R's AIC rounds the weights.
    if case.weights is None or (case.weights == "whole" and not model.separated_):
        assert model.aic_ == pytest.approx(answer["aic"], abs=1e-9)


def check_step(answers):
    """Also prints the figures that the docs quote."""
    differing, gaps = [], []
    for case, answer in answers.items():
        model, estimate = fit(case)
        if set(model.terms_) != set(answer["terms"].split("|")):
            differing.append(case)
            print(f"{case}: AIC {model.aic_:.2f}, R's {answer['aic']:.2f}, separated {model.separated_}")
            assert model.separated_
        elif not model.separated_:
            gaps.append(np.abs(estimate - numbers(answer["estimates"])).max())
    print(f"R's terms in {len(answers) - len(differing)} of {len(answers)} fits; gap {max(gaps):.0e}")
    assert len(answers) >= 30
    assert len(differing) <= 3  # Two here; a near-separated fit may end elsewhere on another processor.
    assert max(gaps) < 3e-8


@pytest.mark.parametrize("case", GLM_CASES + WEIGHTED_CASES, ids=str)
def test_logistic_gives_the_recorded_fit_of_glm(case):
    check_glm(case, recorded().loc[str(case)])


def test_the_search_nearly_always_ends_on_the_recorded_terms_of_step():
    answers = recorded()
    check_step({case: answers.loc[str(case)] for case in STEP_CASES})


@pytest.mark.live
@pytest.mark.parametrize("weights", [None, "whole", "fractional"])
@pytest.mark.parametrize("dataset", ["german", "census", "pima"])
def test_logistic_gives_the_fit_of_glm(dataset, weights):
    case = Case("glm", dataset, 100, weights=weights)
    check_glm(case, case.ask())


@pytest.mark.live
def test_the_search_nearly_always_ends_on_the_terms_of_step():
    check_step({case: case.ask() for case in LIVE_CASES})
