"""The entrants of the first leaderboard, and of the sealed test."""

from trueprob.studies.peers import PEERS

OURS = (
    *("constant", "lg", "ridge", "splines", "tree", "rf", "averaging_forest"),
    *("bagging", "rdt", "boosting", "stack"),
)
_TOO_DEAR = ("catboost_shallow", "catboost_stopped", "sklearn_extra_trees_leaves")
ENTRANTS = (*OURS, *(name for name in PEERS if name not in _TOO_DEAR))

SEALED_TIERS = {
    "defaults": (
        *("constant", "sklearn_logistic", "tree", "rf", "sklearn_forest"),
        *("sklearn_boosting", "xgboost", "lightgbm", "catboost"),
    ),
    "our recipes": (
        *("ridge", "splines", "averaging_forest", "boosting", "stack"),
        *("sklearn_boosting_shallow", "xgboost_shallow", "lightgbm_shallow"),
        *("sklearn_boosting_careful", "xgboost_careful", "lightgbm_careful", "catboost_careful"),
    ),
    "tuned": ("forest_tuned", "network_tuned", "bart", "lightgbm_tuned", "xgboost_tuned", "catboost_tuned"),
}
SEALED_ENTRANTS = tuple(name for tier in SEALED_TIERS.values() for name in tier)
ON_EITHER_BOARD = frozenset((*ENTRANTS, *SEALED_ENTRANTS))
