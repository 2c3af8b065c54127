import numpy as np
import pytest

from oracles.logistic import GLM_CASES, STEP_CASES, Case, recorded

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
    model = case.estimator().fit(X, y)
    return model, model.predict_proba(held_out)[:, 1]


def check_glm(case, answer):
    model, estimate = fit(case)
    np.testing.assert_allclose(estimate, numbers(answer["estimates"]), rtol=0, atol=1e-6)
    assert model.aic_ == pytest.approx(answer["aic"], abs=1e-6)
    assert model.converged_ == answer["converged"]
    if not model.separated_:
        np.testing.assert_allclose(model.coefficients_, numbers(answer["coefficients"]), rtol=1e-6)


def check_step(answers):
    """Also prints the figures that the docs quote."""
    differing, gaps = [], []
    for case, answer in answers.items():
        model, estimate = fit(case)
        if set(model.terms_) != set(answer["terms"].split("|")):
            differing.append(case)
            print(f"{case}: AIC {model.aic_:.2f}, R's {answer['aic']:.2f}, separated {model.separated_}")
        elif not model.separated_:
            gaps.append(np.abs(estimate - numbers(answer["estimates"])).max())
    print(f"R's terms in {len(answers) - len(differing)} of {len(answers)} fits; gap {max(gaps):.0e}")
    assert len(answers) >= 30
    assert len(differing) <= 0.1 * len(answers)
    assert max(gaps) < 1e-6


@pytest.mark.parametrize("case", GLM_CASES, ids=str)
def test_logistic_gives_the_recorded_fit_of_glm(case):
    check_glm(case, recorded().loc[str(case)])


def test_the_search_ends_on_the_recorded_terms_of_step_in_nine_fits_of_ten():
    answers = recorded()
    check_step({case: answers.loc[str(case)] for case in STEP_CASES})


@pytest.mark.live
@pytest.mark.parametrize("case", [Case("glm", name, 100) for name in ("german", "census", "pima")], ids=str)
def test_logistic_gives_the_fit_of_glm(case):
    check_glm(case, case.ask())


@pytest.mark.live
def test_the_search_ends_on_the_terms_of_step_in_nine_fits_of_ten():
    check_step({case: case.ask() for case in LIVE_CASES})
