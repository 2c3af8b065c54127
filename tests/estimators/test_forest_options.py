import numpy as np
import pytest

from oracles.forest_cases import estimate, made_up
from oracles.plain_forest import plain_forest
from trueprob.estimators import Forest


@pytest.mark.parametrize("leaf", ["vote", "mean", "laplace"])
@pytest.mark.parametrize(("rows", "nodesize"), [(6, 1), (200, 5), (1100, 100)])
def test_the_options_give_the_estimates_of_a_plain_implementation(leaf, rows, nodesize):
    (X, y), (new, _) = made_up(rows, 1, (3, 11, 70)), made_up(1100, 2, (3, 11, 70))
    settings = {"ntree": 3, "mtry": 3, "nodesize": nodesize, "random_state": 3, "leaf": leaf}
    fitted = Forest(oob=True, **settings).fit(X, y)
    np.testing.assert_allclose(
        fitted.predict_proba(new)[:, 1], plain_forest(X, y, new, **settings), atol=1e-9
    )
    np.testing.assert_allclose(
        fitted.oob_proba_[:, 1], plain_forest(X, y, X, oob=True, **settings), atol=1e-9
    )


def test_averaged_leaves_are_frequencies():
    X, y = [[0]] * 50 + [[1]] * 50, [1] * 5 + [0] * 45 + [1] * 20 + [0] * 30
    assert estimate(X, y, [[0], [1]], ntree=4000, leaf="mean") == pytest.approx([0.1, 0.4], abs=0.005)
