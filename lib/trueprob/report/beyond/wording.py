"""How estimates and truths are written in this part."""

from collections.abc import Collection

from trueprob.measures.paired import Estimate
from trueprob.report.words import number, with_error

TRUTH_TITLES = {
    "lgm": "Logistic truth (LGM)",
    "tm": "Tree truth (TM)",
    "smooth": "Smooth truth",
    "immutable": "Immutable state",
}
TRUTH_WORDS = {"lgm": "LGM", "tm": "TM", "smooth": "Smooth", "immutable": "Immutable"}


def times(ratio: Estimate) -> str:
    """`0.83 (0.01)`, with a third decimal where the error would otherwise read as zero."""
    return with_error(*ratio, digits=3 if 0 < ratio.mcse < 0.005 else 2)


def per_mille(error: Estimate) -> str:
    return with_error(1000 * error.value, 1000 * error.mcse)


def change(ratio: Estimate) -> str:
    """`17% lower` or `40% higher`."""
    return f"{number(abs(100 * (ratio.value - 1)))}% {'lower' if ratio.value < 1 else 'higher'}"


def span(values: Collection[float], digits: int = 2) -> str:
    """`−0.24 to −0.19`."""
    return " to ".join(dict.fromkeys(number(end, digits) for end in (min(values), max(values))))
