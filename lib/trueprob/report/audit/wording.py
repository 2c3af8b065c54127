"""The models' names in an audit, and a user's text made harmless."""

import math
import re
from collections.abc import Iterable

from trueprob.report.words import listing
from trueprob.studies.audit.candidates import BASELINE
from trueprob.studies.audit.findings import Findings

# In a table or figure, and in a sentence.
_NAMES = {
    "logistic": ("Logistic regression", "logistic regression"),
    "tuned_tree": ("Tuned tree", "the tuned tree"),
    "zhang_tree": ("Zhang's tree", "Zhang's tree"),
    "voting_forest": ("Voting forest", "the voting forest"),
    "averaging_forest": ("Averaging forest", "the averaging forest"),
    "boosting": ("Boosting", "boosting"),
    "stack": ("Stack", "the stack"),
    BASELINE: ("Constant", "the constant"),
}
TRUTH_NAMES = {"lgm": "Logistic truth", "tm": "Tree truth"}

# An underscore within a word does nothing. The last four would start a formula in a table's CSV copy.
_MARKUP = re.compile(r"[\\`*\[\]<>&$|{}~#]|(?<![^\W_])_|_(?![^\W_])|^[-=+@]")


def label(model: str) -> str:
    return _NAMES[model][0]


def named(*models: str) -> str:
    return listing(_NAMES[model][1] for model in models)


def plain(text: str) -> str:
    """Markdown that shows this text, with no HTML, MyST or TeX taking effect."""
    return _MARKUP.sub(lambda mark: f"&#{ord(mark[0])};", " ".join(text.split()))


def bullets(sentences: Iterable[str]) -> str:
    return "\n".join(f"- {plain(sentence)}" for sentence in sentences)


def brier_digits(findings: Findings) -> int:
    """Four decimals, or more where events are so rare that all Brier scores are tiny."""
    return max(4, 2 - math.floor(math.log10(findings.folds("brier")[BASELINE].mean())))
