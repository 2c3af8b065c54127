"""A report as one HTML file that needs nothing else. Its template extends page.html, which escapes all text."""

import base64
import io
import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import jinja2
from markupsafe import Markup

from trueprob.report.words import counted, listing, number

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_STYLE = {"axes.spines.top": False, "axes.spines.right": False, "axes.titlesize": 10, "font.size": 9}
_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def templates(package: str) -> jinja2.Environment:
    """The templates that lie in a package's folder, with page.html and the filters of `report.words`."""
    loader = jinja2.ChoiceLoader([jinja2.PackageLoader(name, ".") for name in (package, __package__)])
    found = jinja2.Environment(
        loader=loader, autoescape=True, undefined=jinja2.StrictUndefined, extensions=["jinja2.ext.do"]
    )
    found.filters |= {one.__name__: one for one in (counted, listing, number)}
    return found


def image(draw: Callable[..., "Figure"], *arguments: Any) -> str:
    """The figure that `draw` makes, as an image's `src`. The caller's plot settings are neither used nor changed.

    A figure 5.2 inches wide stays legible on a phone. A dollar sign in its text starts no formula.
    """
    from matplotlib import style  # Slow to import.

    with style.context(["default", _STYLE | {"text.parse_math": False}]):
        draw(*arguments).savefig(png := io.BytesIO(), format="png", dpi=170)
    return f"data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"


def plain_lines(html: str) -> list[str]:
    """The text of part of a page, a paragraph or list item to a line."""
    return [line for part in re.split("</p>|</li>", html) if (line := Markup(part).striptags())]


def inert(text: str) -> str:
    """Text for a CSV cell, with an apostrophe before what a spreadsheet would run as a formula."""
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text
