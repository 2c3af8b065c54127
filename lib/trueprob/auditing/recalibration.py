"""A recalibration as plain numbers, which JSON can hold."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Curve = list[list[float]]
"""Points [old log odds, new log odds], in rising order, joined by straight lines. Two points make one line."""


@dataclass(frozen=True)
class Recalibration:
    """A map from old risks to new ones. `Recalibration(**dataclasses.asdict(one))` equals `one`.

    Attributes:
        overall: The curve that every row's log odds go through.
        subgroups: By column and then by label, a further curve for those rows. Other labels have none.

    >>> doubled = [[-10.0, -20.0], [10.0, 20.0]]
    >>> mend = Recalibration([[-10.0, -10.0], [10.0, 10.0]], {"sex": {"f": doubled}})
    >>> mend.apply([0.25, 0.25], {"sex": ["f", "m"]}).round(3).tolist()
    [0.1, 0.25]
    """

    overall: Curve
    subgroups: dict[str, dict[str, Curve]] = field(default_factory=dict)

    def apply(self, risks: ArrayLike, labels: Mapping[str, Any] | None = None) -> NDArray[np.float64]:
        """The new risks. `labels` has each row's label in every column of `subgroups`. NaN stays NaN."""
        risks = np.asarray(risks, dtype=float)
        with np.errstate(divide="ignore"):
            log_odds = along(self.overall, np.log(risks) - np.log1p(-risks))
        for column, curves in self.subgroups.items():
            of_rows = np.asarray((labels or {})[column], dtype=object)
            for label, curve in curves.items():
                rows = of_rows == label
                log_odds[rows] = along(curve, log_odds[rows])
        return np.asarray((1 + np.tanh(log_odds / 2)) / 2)

    def part_way(self, share: float) -> "Recalibration":
        """One whose overall curve moves the log odds only by this share of the way."""
        return replace(self, overall=[[old, new - (1 - share) * (new - old)] for old, new in self.overall])


def along(curve: Curve, log_odds: NDArray[np.float64]) -> NDArray[np.float64]:
    """The new log odds. Beyond its ends a curve is level."""
    old, new = np.transpose(curve)
    return np.interp(log_odds, old, new)
