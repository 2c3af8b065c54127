"""Summaries of one column, in which a row's weight counts as repeats: its quantiles and commonest levels."""

from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from trueprob.estimators.encoding import Floats


def without_gaps(values: Floats, weights: Floats | None) -> tuple[Floats, Floats | None]:
    known = ~np.isnan(values)
    return values[known], None if weights is None else weights[known]


def quantiles(
    values: Floats, shares: ArrayLike, weights: Floats | None, method: Literal["lower", "higher", "nearest"]
) -> Floats:
    """`numpy.quantile`, as if each value were repeated as often as it weighs."""
    if weights is None:
        return np.asarray(np.quantile(values, np.asarray(shares), method=method))
    order = np.argsort(values)
    ends = np.cumsum(weights[order] / min(1, weights.min()))
    rounded = {"lower": np.floor, "higher": np.ceil, "nearest": np.rint}[method]
    positions = rounded((ends[-1] - 1) * np.asarray(shares))
    return np.asarray(values[order[np.searchsorted(ends[:-1], positions, side="right")]])


def median(values: Floats, weights: Floats | None) -> float:
    """`numpy.median`, weighted in the same way."""
    if weights is not None:
        values = np.array(
            [quantiles(values, 0.5, weights, "lower"), quantiles(values, 0.5, weights, "higher")]
        )
    return float(np.median(values))


def as_rows(weights: Floats | None) -> Floats | None:
    """What rows count for against a least number of them: a heavy one as repeats, a light one still as one."""
    return None if weights is None else np.maximum(weights, 1)


def frequent_levels(codes: Floats, *, most: int, min_rows: int, weights: Floats | None = None) -> Floats:
    """The codes of up to `most` levels that have `min_rows` rows or more, the commonest first."""
    known = codes >= 0
    counts = np.bincount(codes[known].astype(np.intp), None if weights is None else as_rows(weights[known]))
    order = np.argsort(-counts, kind="stable")
    return order[counts[order] >= min_rows][:most].astype(np.float64)


def positions_among(levels: Floats, codes: Floats) -> NDArray[np.intp]:
    """Each code's position in `levels`. Any other code, and NaN, gets the position after the last."""
    positions = pd.Index(levels).get_indexer(codes)
    return np.where(positions < 0, len(levels), positions)
