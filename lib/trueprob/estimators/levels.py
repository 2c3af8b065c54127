"""Factors with more levels than a model can use."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray


def frequent_levels(codes: NDArray[np.float64], *, most: int, min_rows: int) -> NDArray[np.float64]:
    """The codes of up to `most` levels that have `min_rows` rows or more, the commonest first."""
    levels, counts = np.unique(codes[codes >= 0], return_counts=True)
    order = np.argsort(-counts, kind="stable")
    return levels[order[counts[order] >= min_rows][:most]]


def positions_among(levels: NDArray[np.float64], codes: NDArray[np.float64]) -> NDArray[np.intp]:
    """Each code's position in `levels`. Any other code, and NaN, gets the position after the last."""
    positions = pd.Index(levels).get_indexer(codes)
    return np.where(positions < 0, len(levels), positions)
