"""Two small demonstrations: why rpart's default returns one number, and what counting votes does."""

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from sklearn.ensemble import RandomForestClassifier

from trueprob.errors import require_known, require_whole
from trueprob.estimators import CartTree, Forest
from trueprob.experiments.scenarios import Scenario, load_scenario
from trueprob.methods.ranking import Floats, distort
from trueprob.runs import model_seed, random_stream
from trueprob.studies.thesis import THESIS

DEFAULT_RUN = ("german", 20, 1)
"""The data set, replicates and seed of the chapter as published."""
TWO_GROUPS = pd.DataFrame({"rows": [500, 500], "events": [10, 150]}, index=["Low risk", "High risk"])
EVENT_RATES = (0.3, 0.2, 0.1, 0.05, 0.02)
GROUP_TRUTHS, GROUP_SIZES, TREES = np.linspace(0.05, 0.95, 10), (5, 25, 125), 50
NODE_SIZES = (1, 50, 250)


def two_group_estimates() -> pd.DataFrame:
    """What a tree says of each of TWO_GROUPS, with a column for each cp."""
    X = np.repeat([0, 1], TWO_GROUPS["rows"])[:, None]
    y = np.concatenate([np.arange(rows) < events for rows, events in TWO_GROUPS.to_numpy()])
    trees = {cp: CartTree(cp=cp).fit(X, y) for cp in (0.01, 0, -1)}
    return pd.DataFrame(
        {cp: tree.predict_proba([[0], [1]])[:, 1] for cp, tree in trees.items()}, TWO_GROUPS.index
    )


def rarer_events(dataset: str, replicates: int, seed: int) -> pd.DataFrame:
    """The leaves of a default tree, as the logistic truth's intercept is moved to each event rate."""
    scenario, indices = _checked(dataset, replicates, seed)
    fits = []
    for rate in EVENT_RATES:
        truth = _at_rate(scenario.truth, rate)
        for index in indices:
            draw = Scenario(scenario.table, truth).draw(random_stream(seed, "rarer events", dataset, index))
            tree = CartTree().fit(scenario.table.take(draw.training), draw.outcome[draw.training])
            fits.append((rate, np.mean(truth > 0.5), np.quantile(truth, 0.95), tree.n_leaves_))
    return pd.DataFrame(fits, columns=["rate", "above_half", "high_truth", "leaves"])


def votes_in_groups(replicates: int, seed: int) -> pd.DataFrame:
    """Synthetic groups of like rows, which every tree gives a leaf each: a voting and an averaging forest."""
    groups, parts = np.arange(len(GROUP_TRUTHS))[:, None], []
    for index in range(require_whole("replicates", replicates, minimum=1)):
        for size in GROUP_SIZES:
            y = random_stream(seed, "groups", size, index).binomial(1, GROUP_TRUTHS.repeat(size))
            state = model_seed(seed, "groups", size, index, "forests")
            forests = {
                "votes": Forest(TREES, random_state=state),
                "shares": RandomForestClassifier(TREES, random_state=state),
            }
            for rule, forest in forests.items():
                estimate = forest.fit(groups.repeat(size, axis=0), y).predict_proba(groups)[:, 1]
                parts.append(
                    pd.DataFrame({"size": size, "rule": rule, "truth": GROUP_TRUTHS, "estimate": estimate})
                )
    return pd.concat(parts, ignore_index=True)


def votes_by_node_size(dataset: str, replicates: int, seed: int) -> pd.DataFrame:
    """The truth and a voting forest's estimate for each validation row, under the logistic truth."""
    scenario, indices = _checked(dataset, replicates, seed)
    parts = []
    for index in indices:
        draw = scenario.draw(random_stream(seed, "node size", dataset, index))
        for nodesize in NODE_SIZES:
            forest = Forest(
                nodesize=nodesize, random_state=model_seed(seed, "node size", dataset, index, "rf")
            )
            rows = {"truth": scenario.truth[draw.validation], "estimate": scenario.estimate(forest, draw)}
            parts.append(pd.DataFrame(rows).assign(nodesize=nodesize, replicate=index))
    return pd.concat(parts, ignore_index=True)


def _checked(dataset: str, replicates: int, seed: int) -> tuple[Scenario, range]:
    require_known("data set", dataset, THESIS.all_datasets)
    require_whole("seed", seed, minimum=0)
    indices = range(require_whole("replicates", replicates, minimum=1))
    return load_scenario(dataset, "lgm"), indices


def _at_rate(truth: Floats, rate: float) -> Floats:
    return distort(truth, shift=brentq(lambda shift: distort(truth, shift=shift).mean() - rate, -40, 40))
