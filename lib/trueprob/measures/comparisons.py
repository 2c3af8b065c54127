"""Student's t over repeated runs, which lie along the first axis: intervals, tests and winners."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

Runs = NDArray[np.float64]
_ROUNDING = 1e-12


def half_width(runs: Runs) -> Runs:
    """Half the width of the 95% interval for the mean of two or more runs."""
    return stdtrit(len(runs) - 1, 0.975) * runs.std(axis=0, ddof=1) / np.sqrt(len(runs))


def fold_error(runs: Runs, folds: int) -> Runs:
    """The standard error of a mean over the folds of repeated cross-validations, corrected for shared rows.

    The variance is s² (1/J + 1/(folds − 1)) for J runs, so repeating the folds cannot take it to zero.
    """
    return runs.std(axis=0, ddof=1) * np.sqrt(1 / len(runs) + 1 / (folds - 1))


def paired_test(first: Runs, second: Runs) -> NDArray[np.int64]:
    """1 where `first` is larger by a two-sided paired t test at 5%, −1 where it is smaller, and otherwise 0.

    A difference that is the same in every run is significant unless it is zero.
    """
    return _sign_beyond((first - second).mean(axis=0), half_width(first - second))


def error_bar_test(first: Runs, second: Runs) -> NDArray[np.int64]:
    """As `paired_test`, but two means differ when neither lies in the other's interval."""
    return _sign_beyond((first - second).mean(axis=0), np.maximum(half_width(first), half_width(second)))


def winners(merits: Mapping[str, Runs]) -> tuple[str, ...]:
    """The best at the largest size, then those that a paired test cannot tell from it at most sizes.

    Each array has a row a run and a column a size, and larger is better. Equal bests are all winners.
    """
    final = {name: runs[:, -1].mean() for name, runs in merits.items()}
    best = [name for name in merits if final[name] >= max(final.values()) - _ROUNDING]
    return tuple(
        name
        for name in sorted(merits, key=lambda name: -round(final[name], 12))
        if any(np.mean(paired_test(merits[name], merits[leader]) == 0) > 0.5 for leader in best)
    )


def _sign_beyond(difference: Runs, margin: Runs) -> NDArray[np.int64]:
    return np.where(np.abs(difference) > margin + _ROUNDING, np.sign(difference), 0).astype(np.int64)
