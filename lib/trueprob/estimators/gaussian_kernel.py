"""Kernel ridge regression, the stack's member for smooth functions of many columns at once."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.linalg import eigh
from scipy.special import expit
from sklearn.utils import check_random_state, gen_batches

from trueprob.estimators.base import GroupedClassifier
from trueprob.estimators.distances import Distances
from trueprob.estimators.encoding import Encoded, Events, Floats
from trueprob.estimators.held_out import FOLDS
from trueprob.estimators.platt import PlattCurve
from trueprob.estimators.sampling import PLAIN, Sampling, stratified_folds

DECAYS = (0.5, 2.0)
"""The kernel is exp(−decay × squared distance), where that distance is 1 on average."""
PENALTIES = 4.0 ** np.arange(-3, 4)
JITTER = 0.01
"""On the diagonal of the landmarks' kernel, which is nearly singular if some are alike."""
WORK = 600_000_000
"""Rows × landmarks², beyond which there are fewer landmarks."""
BATCH_ROWS = 5000


class GaussianKernel(GroupedClassifier):
    """Penalised least squares on each row's likeness to a few hundred synthetic points, the landmarks.

    The kernel's width and the penalty are those with the least held-out error, and Platt's curve turns the
    fitted values into probabilities. Only the ratios of the weights matter.

    Attributes:
        held_out_: Each training row's leave-one-out probability; with groups, from five folds of subjects.
    """

    def __init__(self, random_state: Any = None) -> None:
        self.random_state = random_state

    def _fit(self, table: Encoded, events: Events, sampling: Sampling = PLAIN) -> None:
        random, rows = check_random_state(self.random_state), len(events)
        landmarks = _landmark_count(*table.values.shape)
        self._distances = Distances(table, landmarks, random, sampling.groups)
        distances, likeness = np.vstack(list(self._in_batches(table))), np.empty((rows, landmarks))
        share, weights = sampling.mean(events), sampling.relative_weights(rows)
        residuals, least = events.astype(np.float64) - share, np.inf
        for decay in DECAYS:
            np.exp(np.multiply(-decay, distances, out=likeness), out=likeness)
            norm = np.exp(-decay * self._distances.among_landmarks()) + JITTER * np.eye(landmarks)
            coefficients, held_out = _ridge_path(likeness, norm, residuals, weights)
            if sampling.groups is not None:
                for training, held in stratified_folds(events, FOLDS, 0, sampling.groups):
                    part, _ = _ridge_path(likeness[training], norm, residuals[training], weights[training])
                    held_out[held] = likeness[held] @ part
            errors = weights @ (np.clip(share + held_out, 0, 1) - events[:, None]) ** 2
            best = errors.argmin()
            if errors[best] < least:
                least, self._decay, self._coefficients = errors[best], decay, coefficients[:, best]
                fitted = expit(held_out[:, best])  # The curve takes the logit again.
        self._curve = PlattCurve().fit(fitted, events, weights)
        self.held_out_ = self._curve.predict(fitted)

    def _estimate(self, table: Encoded) -> Floats:
        fitted = [np.exp(-self._decay * batch) @ self._coefficients for batch in self._in_batches(table)]
        return self._curve.predict(expit(np.concatenate(fitted)))

    def _in_batches(self, table: Encoded) -> Iterator[Floats]:
        for batch in gen_batches(len(table), BATCH_ROWS):
            yield self._distances.squared(Encoded(table.values[batch], table.columns))


def _landmark_count(rows: int, width: int) -> int:
    """Ten for each column, within bounds on the cost."""
    return int(min(np.clip(10 * width, 150, 400), 3 * rows, max(100, np.sqrt(WORK / rows))))


def _ridge_path(likeness: Floats, norm: Floats, residuals: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """The coefficients and the exact leave-one-out values, with a column for each of PENALTIES."""
    weighted = likeness * np.sqrt(weights)[:, None]
    strengths, directions = eigh(weighted.T @ weighted, norm)
    # One buffer serves three times, since on a large table it takes hundreds of megabytes.
    features, shrinkage = np.matmul(likeness, directions, out=weighted), 1 / (strengths[:, None] + PENALTIES)
    along = shrinkage * ((weights * residuals) @ features)[:, None]
    fitted = features @ along
    leverage = weights[:, None] * (np.square(features, out=features) @ shrinkage)
    return directions @ along, (fitted - leverage * residuals[:, None]) / (1 - leverage)
