"""The baseline that ignores the predictors."""

import numpy as np
from numpy.typing import NDArray
from sklearn.utils import Tags

from trueprob.estimators.base import BinaryClassifier
from trueprob.estimators.encoding import Encoded


class ClassShare(BinaryClassifier):
    """Gives every row the share of events in training."""

    def _fit(self, table: Encoded, events: NDArray[np.int64]) -> None:
        self.share_ = float(events.mean())

    def _estimate(self, table: Encoded) -> NDArray[np.float64]:
        return np.full(len(table), self.share_)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True
        return tags
