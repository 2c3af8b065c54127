"""What the report calls the benchmark's tables, truths and entrants, and which settings it can advise on."""

from typing import Any

from trueprob.studies.benchmark.entries import ON_EITHER_BOARD, OURS

TRUTHS = {
    **dict.fromkeys(["logistic", "lgm"], "a logistic regression"),
    **dict.fromkeys(["tree", "tm"], "a tree"),
    "additive": "a sum of curves",
    "smooth": "a smooth surface",
    "boosted": "boosted trees",
    "network": "a neural network",
    "rare": "a rare event",
}
_MODELS = {
    "constant": "constant",
    "lg": "logistic regression",
    "ridge": "ridge regression",
    "splines": "spline regression",
    "tree": "CART tree",
    "rf": "voting forest",
    "bagging": "bagged trees",
    "rdt": "random decision trees",
    "xgboost": "XGBoost",
    "lightgbm": "LightGBM",
    "catboost": "CatBoost",
    "bart": "BART",
    "network": "neural network",
}
_CHANGES = {
    **{change: change for change in ("careful", "shallow", "scaled", "tuned")},
    "leaves": "larger leaves",
    "stopped": "stopped early",
}

_CALMER = {
    **dict.fromkeys(["min_samples_leaf", "min_child_samples", "min_child_weight"], "larger"),
    **dict.fromkeys(["nodesize", "minbucket", "n_neighbors"], "larger"),
    **dict.fromkeys(["C", "learning_rate"], "smaller"),
}
"""Settings that mean the same in every library, and the change that makes estimates less extreme."""


def entrant(name: str) -> str:
    """`sklearn_tree_leaves` is "scikit-learn tree, larger leaves". A reader's model keeps its name."""
    if name not in ON_EITHER_BOARD:
        return name
    default, _, change = name.rpartition("_")
    if change in _CHANGES:
        return f"{_model(default)}, {_CHANGES[change]}"
    return f"our {_model(name)}" if name in OURS else _model(name)


def table(name: str) -> str:
    return "German credit" if name == "german" else name.capitalize()


def _model(name: str) -> str:
    return _MODELS.get(name, name.replace("sklearn", "scikit-learn").replace("_", " "))


def remedies(classifier: Any, *, calmer: bool) -> list[str]:
    """Changes to settings that this classifier has, which make its estimates less extreme, or more."""
    other = {"larger": "smaller", "smaller": "larger"}
    return [
        f"a {way if calmer else other[way]} {name}"
        for name, way in _CALMER.items()
        if name in _settings(classifier) and (calmer or _settings(classifier)[name] != 1 or way == "smaller")
    ]


def reweights(classifier: Any) -> bool:
    """Whether it weights the classes, or has a step that resamples them."""
    names = ("class_weight", "scale_pos_weight", "is_unbalance", "auto_class_weights", "sampling_strategy")
    return any(_settings(classifier).get(name) not in (None, False) for name in names)


def _settings(classifier: Any) -> dict[str, Any]:
    """Also those of its parts."""
    given = classifier.get_params() if hasattr(classifier, "get_params") else {}
    return {name.rpartition("__")[2]: value for name, value in given.items()}
