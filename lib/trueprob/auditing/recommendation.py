"""Which model to recommend, from held-out estimates and outcomes alone."""

from collections.abc import Collection, Mapping

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from trueprob.auditing.judgement import FOLDS, Judgement
from trueprob.auditing.labels import RECALIBRATED
from trueprob.measures.comparisons import fold_error

Candidates = Mapping[str, Judgement]
Folds = NDArray[np.intp] | None
"""By replicate and row, the folds of a cross-validation. None for a single split."""

ROUNDING = 1e-12
TIE = 0.001
"""Simplicity is worth this share of the best Brier score. Giving up a whole standard error costs accuracy."""


def recalibrated(candidates: Candidates, scores: Collection[str] = ()) -> dict[str, Judgement]:
    """A further candidate for each that is miscalibrated, overall or in a subgroup, and does not run backwards.

    `scores` may come from another population, so they get no benefit of the doubt.
    """
    return {
        name + RECALIBRATED: one.mended if name in scores else one.cautiously_mended
        for name, one in candidates.items()
        if not one.is_sound and "reversed" not in one.faults
    }


def recommend(candidates: Candidates, folds: Folds) -> str:
    """The best Brier score among the sound candidates, unless that is two paired standard errors behind the very best.

    Of those that tie with the very best it takes the first. So give them simplest first, with their `recalibrated`.
    What a cautious recalibration leaves of a fault is taken for luck.
    """
    briers = {name: one.measures.value["brier"] for name, one in candidates.items()}
    best = min(briers, key=briers.__getitem__)
    behind = gaps(candidates, best, folds)
    is_near = behind.gap <= 2 * behind.error + ROUNDING
    loss = behind.gap.mask(behind.gap <= np.minimum(behind.error, TIE * briers[best]) + ROUNDING, 0)
    sound = [
        name for name, one in candidates.items() if is_near[name] and (one.is_sound or one.mend_share < 1)
    ]
    return min(sound, key=loss.__getitem__, default=best)


def gaps(candidates: Candidates, against: str, folds: Folds, measure: str = "brier") -> pd.DataFrame:
    """Each candidate's `gap` to one of them, and its paired standard `error`."""
    found = {name: one.less(candidates[against], measure)[:2] for name, one in candidates.items()}
    frame = pd.DataFrame.from_dict(found, orient="index", columns=["gap", "error"])
    if folds is not None:  # They also show how the fits vary with their training rows.
        scores = pd.DataFrame({name: one.by_fold(measure, folds).value for name, one in candidates.items()})
        for name, differences in scores.sub(scores[against], axis=0).items():
            frame.loc[name, "error"] = fold_error(differences.dropna().to_numpy(), FOLDS)
            if len(candidates[name].estimates) != len(candidates[against].estimates):
                frame.loc[name, "gap"] = differences.mean()  # On the folds that both have.
    return frame
