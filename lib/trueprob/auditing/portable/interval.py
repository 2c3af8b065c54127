"""The interval of a saved model: that of `WithIntervals`, as steps, and rounded."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from trueprob.auditing.portable.steps import Chain, Floats, Step, Sum, from_json, to_json
from trueprob.estimators.arcsine import Shared, normal_interval, row_variance
from trueprob.measures.coverage import LEVEL


@dataclass(frozen=True)
class SavedInterval:
    """What gives each row's interval before any move to a prevalence or recalibration.

    Attributes:
        stack: The sum of the members, and then its stretch. None if the saved model is that very stack.
        refitted: The place of the member of which `refits` are the fits to half-samples.
        shared: The sway and the floor.
    """

    stack: Step | None
    refitted: int
    refits: list[Step]
    shared: list[float]

    def ends(self, values: Floats, model: Step | None) -> Floats:
        """Each row's low and high end, for the predictors as steps take them."""
        stack = self.stack or model
        assert isinstance(stack, Chain) and isinstance(stack.steps[0], Sum)
        weighted = stack.steps[0]
        members = np.array([member(values) for member in weighted.terms])
        blend = Chain(stack.steps[1:])(weighted.weights @ members)
        refits = np.array([refit(values) for refit in self.refits])
        variance = row_variance(blend, members, members[self.refitted], refits, Shared(*self.shared))
        return normal_interval(blend, variance, LEVEL)

    def to_json(self) -> dict[str, Any]:
        return {name: to_json(one) for name, one in vars(self).items()}

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> Self:
        return cls(**{name: from_json(one) for name, one in saved.items()})


def rounded(interval: Floats) -> Floats:
    """Outwards, to the decimal place of the second digit of each width. More digits would be noise.

    >>> rounded(np.array([[0.1234, 0.3456], [0.01234, 0.03456]])).tolist()
    [[0.12, 0.35], [0.012, 0.035]]
    """
    low, high = interval.T
    scale = 10.0 ** np.maximum(2, 1 - np.floor(np.log10(np.maximum(high - low, 1e-9))))
    return np.column_stack([np.floor(low * scale), np.ceil(high * scale)]) / scale[:, None]
