"""scikit-learn's histogram gradient boosting, stopped by cross-validation."""

from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.utils import check_random_state

from trueprob.estimators.base import BinaryClassifier
from trueprob.estimators.encoding import Encoded
from trueprob.estimators.levels import frequent_levels, positions_among
from trueprob.estimators.wrapper import stratified_folds

FOLDS = 3
LEVELS_PER_FEATURE = 253
"""scikit-learn allows 255 categories. We need one for all other levels and one for missing values."""
MOST_LEVELS = 8 * LEVELS_PER_FEATURE
MIN_LEVEL_ROWS = 10
"""scikit-learn gives no side of its own to a level with fewer rows than about this."""


class Boosting(BinaryClassifier):
    """Gradient-boosted trees on the log loss, with nothing to tune.

    One model is fitted to each training part of a cross-validation. All are cut at the number of rounds with
    the least held-out loss, and their log odds are averaged. Factors and missing values are split natively.

    Attributes:
        rounds_: The number of rounds chosen; 0 when there is too little to learn from.
        held_out_: Each training row's probability from the model that was not fitted to it.
    """

    def __init__(self, random_state: Any = None) -> None:
        self.random_state = random_state

    def _fit(self, table: Encoded, events: NDArray[np.int64]) -> None:
        random = check_random_state(self.random_state)
        self._share = float(events.mean())
        self._models: list[HistGradientBoostingClassifier] = []
        self.rounds_, self.held_out_ = 0, np.full(len(events), self._share)
        if np.bincount(events, minlength=2).min() < FOLDS:
            return
        self._sources = _sources(table)
        features = self._features(table)
        folds = stratified_folds(events, FOLDS, random)
        for training, held in folds:
            model = HistGradientBoostingClassifier(
                **_settings(len(events)),
                categorical_features=[levels is not None for _, levels in self._sources],
                random_state=random.randint(2**31),
            )
            known = features[training]
            known[:, np.isnan(known).all(axis=0)] = 0  # scikit-learn cannot bin an empty column.
            self._models.append(model.fit(known, events[training], X_val=features[held], y_val=events[held]))
        self.rounds_ = _best_rounds([model.validation_score_ for model in self._models])
        for model, (_, held) in zip(self._models, folds, strict=True):
            if self.rounds_:
                self.held_out_[held] = expit(self._log_odds(model, features[held]))

    def _estimate(self, table: Encoded) -> NDArray[np.float64]:
        if not self.rounds_:
            return np.full(len(table), self._share)
        features = self._features(table)
        return expit(np.mean([self._log_odds(model, features) for model in self._models], axis=0))

    def _log_odds(
        self, model: HistGradientBoostingClassifier, features: NDArray[np.float64]
    ) -> NDArray[np.float64]:
        stages = model.staged_decision_function(features)
        return next(islice(stages, min(self.rounds_, model.n_iter_) - 1, None)).ravel()

    def _features(self, table: Encoded) -> NDArray[np.float64]:
        features = table.values[:, [position for position, _ in self._sources]]
        for values, (_, levels) in zip(features.T, self._sources, strict=True):
            if levels is not None:
                values[:] = np.where(np.isnan(values), np.nan, positions_among(levels, values))
        return features


def _settings(rows: int) -> dict[str, Any]:
    return {
        "learning_rate": 0.1,
        "max_iter": 1000,
        "max_leaf_nodes": int(np.clip(np.sqrt(rows) / 6, 4, 64)),
        "min_samples_leaf": int(np.clip(rows // 20, 2, 20)),
        "l2_regularization": 1.0,
        "max_features": 0.5,
        "early_stopping": True,
        "n_iter_no_change": 10,
        "tol": 0.5 / rows,
    }


def _sources(table: Encoded) -> list[tuple[int, NDArray[np.float64] | None]]:
    """Each feature's column, and its levels if it is a factor. A wide factor becomes several features."""
    sources: list[tuple[int, NDArray[np.float64] | None]] = []
    for position, level_count in enumerate(table.level_counts):
        if level_count == 0:
            sources.append((position, None))
            continue
        min_rows = MIN_LEVEL_ROWS if level_count > LEVELS_PER_FEATURE else 1
        levels = frequent_levels(table.values[:, position], most=MOST_LEVELS, min_rows=min_rows)
        parts = np.split(levels, range(LEVELS_PER_FEATURE, len(levels), LEVELS_PER_FEATURE))
        sources += [(position, part) for part in parts]
    return sources


def _best_rounds(scores: list[NDArray[np.float64]]) -> int:
    """Where the folds' summed score peaks. A fold that stopped sooner stays at its last score."""
    longest = max(map(len, scores))
    return int(
        np.sum([np.pad(fold, (0, longest - len(fold)), mode="edge") for fold in scores], axis=0).argmax()
    )
