"""Factors with more levels than a model can use."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from trueprob.estimators.sampling import as_rows


def frequent_levels(
    codes: NDArray[np.float64], *, most: int, min_rows: int, weights: NDArray[np.float64] | None = None
) -> NDArray[np.float64]:
    """The codes of up to `most` levels that have `min_rows` rows or more, the commonest first."""
    known = codes >= 0
    counts = np.bincount(codes[known].astype(np.intp), None if weights is None else as_rows(weights[known]))
    order = np.argsort(-counts, kind="stable")
    return order[counts[order] >= min_rows][:most].astype(np.float64)


def positions_among(levels: NDArray[np.float64], codes: NDArray[np.float64]) -> NDArray[np.intp]:
    """Each code's position in `levels`. Any other code, and NaN, gets the position after the last."""
    positions = pd.Index(levels).get_indexer(codes)
    return np.where(positions < 0, len(levels), positions)
