import numpy as np
import pandas as pd
import pytest

from oracles.j48 import ANSWERS, COLUMNS, DATASETS, TREES, ask_j48, recorded_splits, split
from trueprob.estimators import C45Tree


def our_answers(splits, **options):
    blocks = []
    for train, y, test in splits:
        trees = [C45Tree(**growth, **options).fit(train, y) for growth in TREES.values()]
        blocks.append(
            np.column_stack(
                [
                    tree.set_params(laplace=laplace).predict_proba(test)[:, 1]
                    for tree in trees
                    for laplace in (False, True)
                ]
            )
        )
    return pd.DataFrame(np.vstack(blocks), columns=COLUMNS)


def agreement(ours, theirs):
    return (ours - theirs).abs() < 6e-9  # The recorded answers have eight decimals.


def check_agreement(splits, theirs):
    agrees = agreement(our_answers(splits, like_j48=True), theirs)
    incomplete = np.concatenate([np.isnan(case.test.values).any(axis=1) for case in splits])
    print(f"{len(splits) * len(TREES)} fits, {agrees.size} probabilities, {(~agrees).sum().sum()} differ")
    assert len(splits) * len(TREES) >= 100
    assert incomplete.sum() >= 500
    assert agrees.all(axis=None)


@pytest.fixture(scope="module")
def splits():
    return recorded_splits()


def test_with_four_switches_the_tree_gives_j48s_recorded_probabilities(splits):
    check_agreement(splits, pd.read_csv(ANSWERS))


def test_without_the_switches_it_is_close_to_j48_but_would_not_pass(splits):
    share = agreement(our_answers(splits), pd.read_csv(ANSWERS)).mean()
    assert 0.97 < share.min() < 0.98


@pytest.mark.live
def test_weka_still_gives_the_recorded_answers(splits):
    np.testing.assert_allclose(ask_j48(splits), pd.read_csv(ANSWERS), atol=1e-8)


@pytest.mark.live
def test_the_tree_gives_j48s_probabilities_on_larger_samples():
    larger = [
        split(name, seed=seed, most_train=rows, most_test=1000, blanked=blanked)
        for name in DATASETS
        for seed, rows, blanked in [(10, 10_000, 0.0), (11, 1500, 0.05)]
    ]
    check_agreement(larger, ask_j48(larger))
