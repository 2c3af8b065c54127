"""The baseline that ignores the predictors."""

import numpy as np
from sklearn.utils import Tags

from trueprob.estimators.base import WeightedClassifier
from trueprob.estimators.encoding import Encoded, Events, Floats
from trueprob.estimators.sampling import PLAIN, Sampling


class ClassShare(WeightedClassifier):
    """Gives every row the share of events in training."""

    def _fit(self, table: Encoded, events: Events, sampling: Sampling = PLAIN) -> None:
        self.share_ = sampling.mean(events)

    def _estimate(self, table: Encoded) -> Floats:
        return np.full(len(table), self.share_)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True
        return tags
