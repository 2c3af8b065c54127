"""Scores that show how an interval's coverage depends on the level of risk."""

from functools import partial

import numpy as np

from trueprob.experiments.measuring import Fit, Measure

BANDS = (0.05, 0.2, 0.5)
"""The risks at which one band ends and the next begins."""


def _in_band(risk: str, band: int, counted: str, fit: Fit) -> float:
    """The number of `rows`, or of truths `held`, in one band of the `truth` or of the `estimate`."""
    if fit.interval is None or fit.scenario.observed:
        return np.nan
    low, high = fit.interval.T
    is_held = (low <= fit.truth) & (fit.truth <= high)
    return float(np.sum((np.digitize(getattr(fit, risk), BANDS) == band) & (is_held | (counted == "rows"))))


BY_RISK: dict[str, Measure] = {
    f"{counted}_{risk}_{band}": partial(_in_band, risk, band, counted)
    for counted in ("rows", "held")
    for risk in ("truth", "estimate")
    for band in range(len(BANDS) + 1)
}
"""Such counts as `held_estimate_0`: the truths that are held where the estimate is in the lowest band."""
