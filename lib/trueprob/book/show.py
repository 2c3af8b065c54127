"""What a chapter calls to put numbers, tables and figures on its page.

In Jupyter these are ordinary outputs. Their metadata lets the book number, caption and link them.
"""

import base64
import io
import json
import textwrap
from collections.abc import Iterable, Mapping
from typing import Any

import matplotlib as mpl
import matplotlib.pyplot as plt
import myst_nb
import numpy as np
import pandas as pd
from IPython.display import display
from jinja2.utils import htmlsafe_json_dumps

from trueprob.book import tables
from trueprob.book.origins import origins
from trueprob.book.plain import plain
from trueprob.errors import InputError
from trueprob.report.exhibits import attribution
from trueprob.report.style import use_style
from trueprob.runs import Result

__all__ = ["explorer", "figure", "finding", "glue", "provenance", "table", "text", "use_style"]

METADATA = "trueprob"
DOTS_PER_INCH = 170
_WITHHELD = "A passage is left out here: it describes the book's results, and these differ."
_numbers: dict[str, str] = {}
"""What a notebook calls each table and figure so far, such as "Table 2". The book has its own numbers."""


def glue(**values: object) -> None:
    """Keep numbers or plain text for the Markdown cells, which paste them with {glue:text}`name:format`."""
    for name, value in values.items():
        myst_nb.glue(name, value.item() if isinstance(value, np.generic) else value, display=False)


def figure(drawing: Any, name: str, caption: str, *, alt: str) -> None:
    """A numbered figure, from a Figure, an Axes or a seaborn grid.

    `name` is its book-wide label, and `alt` describes it to those who cannot see it.
    """
    whole, image = drawing.figure, io.BytesIO()
    margins = None if whole.get_constrained_layout() else "tight"
    whole.savefig(image, format="png", dpi=DOTS_PER_INCH, bbox_inches=margins)
    plt.close(whole)
    png, alt = base64.b64encode(image.getvalue()).decode(), _one_line(alt)
    width = round(100 * whole.get_figwidth())
    about = {"kind": "figure", "name": name, "caption": _caption(name, caption), "alt": alt, "width": width}
    display(
        {"image/png": png, "text/plain": alt},
        raw=True,
        metadata={METADATA: about, "image/png": {"width": width}},
    )
    _show_caption("Figure", name, caption)


def explorer(frame: pd.DataFrame, colours: Mapping[str, str], axis: str) -> None:
    """An interactive dot plot on a logarithmic axis, which only the book's web page shows.

    A row has a `label`, a `group` among `colours`, a `value`, and its `low` and `high`. Each other column is a menu.
    """
    rows = json.loads(frame.to_json(orient="split", index=False, double_precision=4))
    described = htmlsafe_json_dumps(rows | {"colours": colours, "axis": axis}, separators=(",", ":"))
    about = {"kind": "explorer", "html": f"<div class=\"explorer\" data-figure='{described}'></div>"}
    display(
        {"text/markdown": "*The book's page has an interactive figure here.*"},
        raw=True,
        metadata={METADATA: about},
    )


def table(
    frame: pd.DataFrame,
    name: str,
    caption: str,
    *,
    digits: tables.Digits = 3,
    errors: Mapping[str, str] | None = None,
    bold: Mapping[str, str] | None = None,
    columns: tables.Names = (),
    values: tables.Names = (),
    folded: str = "",
) -> None:
    """A numbered table of the frame's columns, without its index. The frame itself is the CSV download.

    `digits` gives decimals or a format such as ".0%", for all floats or by column. `errors` leads from a
    column to that of its standard errors, and `bold` to a column of flags. `columns` and `values` spread a
    long frame as `pivot` does. With `folded`, the book hides the table behind a bar with that title. Text
    cells are Markdown.
    """
    cells = tables.formatted(frame, digits, errors or {}, bold or {})
    if columns or values:
        if not (columns and values):
            raise InputError("A wide table needs both `columns` and `values`.")
        cells = tables.spread(cells, columns, values)
    _show_caption("Table", name, caption)
    about = {"name": name, "caption": _caption(name, caption), "csv": tables.as_csv(frame), "folded": folded}
    _display(tables.as_markdown(cells), kind="table", **about)


def provenance(
    results: Iterable[Result], what: str = "The numbers on this page", *, random: bool = True
) -> None:
    """Say whether the results were stored or computed now, with the replicates and seed behind each."""
    if not (results := list(results)):
        raise InputError("There are no results to give the provenance of.")
    text(f"```{{container}} provenance\n{origins(results, what, random=random)}\n```")


def text(markdown: str) -> None:
    """Computed MyST prose, for a report on data that its author has not seen."""
    _display(textwrap.dedent(markdown).strip(), kind="text")


def finding(holds: object, markdown: str) -> None:
    """Computed prose that interprets results. If they do not bear it out, a note takes its place."""
    text(markdown if holds else f"```{{container}} provenance withheld\n{_WITHHELD}\n```")


def end_page() -> None:
    """Leave nothing for the next page in the same kernel to lean on."""
    _numbers.clear()
    plt.close("all")
    mpl.rcdefaults()


def _caption(name: str, caption: str) -> str:
    rebuilt = attribution(name)
    return _one_line(f"**{rebuilt}, rebuilt.** {caption}" if rebuilt else caption)


def _show_caption(kind: str, name: str, caption: str) -> None:
    earlier = sum(number.startswith(kind) for number in _numbers.values())
    number = _numbers.setdefault(name, f"{kind} {_letters(earlier)}")
    _display(f"**{number}.** {_caption(name, caption)}", kind="caption", name=name, number=number)


def _letters(index: int) -> str:
    """A to Z, then AA: the two studies have taken the numbers."""
    return (_letters(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def _one_line(words: str) -> str:
    return " ".join(words.split())


def _display(myst: str, **about: str) -> None:
    display({"text/markdown": plain(myst, _numbers)}, raw=True, metadata={METADATA: {**about, "myst": myst}})
