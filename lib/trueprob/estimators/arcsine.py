"""The arithmetic of an interval for a true probability, on the scale of arcsine √p.

On that scale a share of n outcomes has the variance 1 / 4n, whatever its probability.
"""

from numbers import Real
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri

Floats = NDArray[np.float64]

DISAGREEMENT, SWAY = 0.5, 1.5
"""The weights of those two terms beside the refits' variance. They made 90% intervals hold 90% in trials."""


class Shared(NamedTuple):
    """The parts of the variance that are the same function of the estimate for all rows.

    Attributes:
        sway: How far outcomes move their own rows' estimates, for each unit of an outcome's standard deviation.
        floor: One over the number of subjects, since fits may agree by chance, or exactly.
    """

    sway: float
    floor: float


def angle(probability: Floats) -> Floats:
    return np.asarray(np.arcsin(np.sqrt(np.clip(probability, 0, 1))))


def outcome_deviation(probability: Floats) -> Floats:
    return np.asarray(np.sqrt(probability * (1 - probability)))


def row_variance(blend: Floats, members: Floats, refitted: Floats, refits: Floats, shared: Shared) -> Floats:
    """From how far the `refits` lie from the model that was `refitted`, and the `members` from their `blend`.

    All four are probabilities. `members` and `refits` have a row for each model. The median lets the interval
    narrow although one or two members stay wrong.
    """
    luck = np.square(angle(refits) - angle(refitted)).mean(axis=0)
    form = np.median(np.square(angle(members) - angle(blend)), axis=0)
    return np.asarray(
        luck + DISAGREEMENT * form + SWAY * shared.sway * outcome_deviation(blend) + shared.floor
    )


def normal_interval(centre: Floats, variance: Floats, level: float) -> Floats:
    """Each row's low and high end, as probabilities.

    >>> normal_interval(np.array([0.5, 0.02]), np.full(2, 1 / 400), 0.95).round(3).tolist()
    [[0.403, 0.597], [0.002, 0.056]]
    """
    reach = ndtri((1 + check_level(level)) / 2) * np.sqrt(variance)
    ends = angle(centre)[:, None] + np.outer(reach, [-1, 1])
    return np.asarray(np.sin(ends.clip(0, np.pi / 2)) ** 2)


def reaching(interval: Floats, estimate: Floats) -> Floats:
    """The intervals, each stretched if need be to hold its row's estimate."""
    return np.column_stack([np.minimum(interval[:, 0], estimate), np.maximum(interval[:, 1], estimate)])


def check_level(level: object) -> float:
    if not (isinstance(level, Real) and 0 < float(level) < 1):
        raise ValueError(f"level must be a share between 0 and 1, such as 0.9, not {level!r}.")
    return float(level)
