"""The models that an audit compares. Whatever they impute, tune or choose, they do within `fit`."""

from trueprob.experiments.models import MODELS

LABELS = {
    "logistic": "Logistic regression",
    "tuned_tree": "Tuned tree",
    "zhang_tree": "Zhang's tree",
    "voting_forest": "Voting forest",
    "averaging_forest": "Averaging forest",
    "boosting": "Boosting",
    "stack": "Stack",
    "constant": "Constant",
}
"""By name in the registry, from the simplest candidate to the least simple. Stored files depend on this order."""

COMPARED = {name: MODELS[name] for name in LABELS}
BASELINE = "constant"
CANDIDATES = [name for name in COMPARED if name != BASELINE]
