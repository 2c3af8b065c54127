"""Noticing that a table's rows repeat their subjects."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from trueprob.estimators.encoding import Encoded, Events, Floats

RARE = 0.05
"""Sharing a value is evidence only if fewer than this share of the rows have it. Common values go together."""
KEPT = 0.8
"""The chance, as the linkage reckons it, that a value stays the same from one row of a subject to another."""
ODDS = 30
"""Two rows are linked when the odds that they are one subject pass this, and half of the evidence agrees."""
LEAST_LINKED = 1 / 3
LEAST_AGREEMENT = 0.2
PROBES, FIRST_PROBES = 400, 30


class RepeatedSubjectsWarning(UserWarning):
    """Many rows seem to share a subject with another, and `fit` was given no `groups`."""


def subjects_repeat(table: Encoded, events: Events) -> bool:
    """Whether a third of the rows link to another by rare values, and linked outcomes are correlated.

    The linkage is Fellegi and Sunter's, so columns that change between visits do not hide a subject.
    """
    evidence = np.column_stack([_evidence(values) for values in table.values.T])
    against = np.log(1 - KEPT) * (evidence > 0).sum(axis=1)
    possible = evidence.sum(axis=1)
    needed = np.maximum(np.log(ODDS * len(table)) - against, possible / 2)
    if np.mean(possible > needed) < LEAST_LINKED:
        return False
    telling = evidence.any(axis=0)
    values, evidence = table.values[:, telling], evidence[:, telling]
    probes = np.random.default_rng(0).permutation(len(table))[:PROBES]
    links: list[tuple[int, np.intp]] = []
    for tried, row in enumerate(probes):
        if tried == FIRST_PROBES and len(links) < FIRST_PROBES / 10:
            return False
        scores = (values == values[row]) @ evidence[row]
        scores[row] = 0
        if scores.max() > needed[row]:
            links.append((row, scores.argmax()))
    return len(links) >= LEAST_LINKED * len(probes) and _agree(events[np.array(links)])


def _evidence(values: Floats) -> Floats:
    """By how much the log odds of one subject are higher if another row shares each value than if it does not."""
    codes, _ = pd.factorize(values)
    others = np.append(np.bincount(codes[codes >= 0]) - 1, 0)[codes]  # A gap, coded −1, is shared with none.
    share = others / len(values)
    rare = (share > 0) & (share < RARE)
    return np.log1p(np.divide(KEPT / (1 - KEPT), share, out=np.zeros(len(values)), where=rare))


def _agree(pairs: NDArray[np.int64]) -> bool:
    """Whether Scott's pi for these pairs of outcomes passes `LEAST_AGREEMENT`."""
    return bool(np.mean(pairs[:, 0] != pairs[:, 1]) < (1 - LEAST_AGREEMENT) * 2 * pairs.var())
