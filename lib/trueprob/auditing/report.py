"""Fill report.html, which has every sentence of an audit. The terminal gets some of its blocks as plain text."""

import base64
import io
import math
import re
from typing import Any

import jinja2
from markupsafe import Markup

from trueprob.auditing import candidates, truths
from trueprob.auditing.findings import MEASURES, Findings
from trueprob.auditing.reading import Account, NewRows
from trueprob.auditing.reading.delimited import DELIMITERS
from trueprob.auditing.reading.names import quoted, short, some
from trueprob.experiments import chosen_trees, designs, models, scenarios
from trueprob.experiments.truths import MINBUCKET
from trueprob.measures.accuracy import CLIP
from trueprob.report.words import counted, listing, number

_WITHOUT_ARTICLE = {"logistic": "logistic regression", "zhang_tree": "Zhang's tree", "boosting": "boosting"}


def _named(model: str) -> str:
    """The model as a sentence calls it."""
    return _WITHOUT_ARTICLE.get(model) or f"the {candidates.LABELS[model].lower()}"


_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader(__package__, "."),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    extensions=["jinja2.ext.do"],
)
_TEMPLATES.filters |= {one.__name__: one for one in (counted, listing, number, quoted, short, some)}
_TEMPLATES.filters["named"] = _named
_TEMPLATES.globals |= {
    "BASELINE": candidates.BASELINE,
    "LABELS": candidates.LABELS,
    "MEASURES": MEASURES,
    "DELIMITERS": DELIMITERS,
    "FOLDS": designs.FOLDS,
    "CLIP": CLIP,
    "MINBUCKET": MINBUCKET,
    "TRAINING_SHARE": scenarios.TRAINING_SHARE,
    "models": models,
    "truths": truths,
    "trees": chosen_trees,
}


def briefing(account: Account, new: NewRows | None) -> list[str]:
    """How the table was read, so that a misreading shows before the wait."""
    return _lines(["reading"], {"account": account, "new": new})


def verdict(findings: Findings) -> list[str]:
    """The recommendation, how sure it is, and reasons to doubt it."""
    return _lines(["headline", "sureness", "warnings"], _variables(findings))


def page(findings: Findings, new: NewRows | None) -> str:
    """One HTML file that needs nothing else."""
    from matplotlib import style  # Slow to import.

    from trueprob.auditing import figures

    images = {}
    with style.context(["default", figures.STYLE]):  # The caller's own settings are neither used nor changed.
        for draw in (figures.gaps_figure, figures.reliability_figure, figures.experiment_figure):
            draw(findings).savefig(image := io.BytesIO(), format="png", dpi=170)
            images[draw.__name__] = base64.b64encode(image.getvalue()).decode()
    template = _TEMPLATES.get_template("report.html")
    return template.render(_variables(findings), new=new, images=images, FEWEST_IN_BIN=figures.FEWEST_IN_BIN)


def _variables(findings: Findings) -> dict[str, Any]:
    # Brier scores get more than four decimals where events are so rare that all of them are tiny.
    digits = max(4, 2 - math.floor(math.log10(findings.folds("brier")[candidates.BASELINE].mean())))
    chosen = findings.recommended
    return {"findings": findings, "account": findings.account, "chosen": chosen, "digits": digits}


def _lines(blocks: list[str], variables: dict[str, Any]) -> list[str]:
    """The text of these blocks, a paragraph or list item to a line."""
    template = _TEMPLATES.get_template("report.html")
    rendered = ("".join(template.blocks[name](template.new_context(variables))) for name in blocks)
    parts = (part for html in rendered for part in re.split("</p>|</li>", html))
    return [line for part in parts if (line := Markup(part).striptags())]
