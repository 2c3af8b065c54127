"""What a chapter calls to put computed prose, tables and figures on its page.

In Jupyter these are ordinary outputs. Their metadata lets the book number, caption and link them.
"""

import base64
import io
import re
import textwrap
from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd
from IPython.display import display
from matplotlib.figure import Figure

from trueprob.report.words import BLANK, counted, listing, number
from trueprob.runs import Result

METADATA = "trueprob"
_WITHHELD = "A passage is left out here: it describes the book's results, and these differ."
_STARTS_AS_NUMBER = re.compile(rf"[*+−<>≤≥ ]*[\d{BLANK}]|$")


def text(markdown: str) -> None:
    """Computed MyST prose, which may hold headings, references, citations and mathematics."""
    _display({"text/markdown": textwrap.dedent(markdown).strip()}, kind="text")


def finding(holds: object, markdown: str) -> None:
    """Prose that interprets the results. If they do not bear it out, a note takes its place."""
    text(markdown if holds else f"```{{container}} provenance withheld\n{_WITHHELD}\n```")


def figure(drawing: Figure, name: str, caption: str, *, alt: str) -> None:
    """A numbered figure. `name` is its book-wide label, and `alt` describes it to those who cannot see it."""
    image = io.BytesIO()
    drawing.savefig(image, format="png", dpi=170)
    bundle = {"image/png": base64.b64encode(image.getvalue()).decode(), "text/plain": alt}
    _display(bundle, kind="figure", name=name, caption=_one_line(caption), alt=_one_line(alt))
    _display({"text/markdown": _one_line(caption)}, kind="caption")


def table(
    frame: pd.DataFrame, name: str, caption: str, *, digits: int | Mapping[str, int] = 3, folded: str = ""
) -> None:
    """A numbered table of the frame's columns, without its index. Text cells are Markdown.

    `digits` is the number of decimals in float columns, for all of them or by column. With `folded`, the
    book hides the table behind a bar with that title.
    """
    decimals = digits if isinstance(digits, Mapping) else dict.fromkeys(frame, digits)
    cells = pd.DataFrame({column: _cells(frame[column], decimals.get(column, 3)) for column in frame})
    sides = ["right" if cells[column].map(_is_figure).all() else "left" for column in cells]
    headers = [_escaped(column) for column in cells]
    markdown = cells.to_markdown(index=False, headers=headers, colalign=sides, disable_numparse=True)
    _display({"text/markdown": _one_line(caption)}, kind="caption")
    about = {"name": name, "caption": _one_line(caption), "csv": frame.to_csv(index=False), "folded": folded}
    _display({"text/markdown": markdown}, kind="table", **about)


def provenance(
    results: Iterable[Result], what: str = "The numbers on this page", *, random: bool = True
) -> None:
    """Say whether the results were stored or computed now, with their seed and replicates."""
    results = list(results)
    fresh = {result.computed_now for result in results}
    origin = {False: "read from stored results", True: "computed now"}
    source = (
        origin[fresh.pop()] if len(fresh) == 1 else "partly read from stored results, partly computed now"
    )
    *fewer, most = sorted({result.replicates for result in results})
    counts = listing([*(f"{count:,}" for count in fewer), counted(most, "replicate")], "or")
    seeds = listing(sorted({result.key.seed for result in results}))
    basis = f": {counts}, seed {seeds}" if random else "; nothing in them is random"
    text(f"```{{container}} provenance\n{what} were {source}{basis}.\n```")


def _cells(values: pd.Series, digits: int) -> list[str]:
    def cell(value: Any) -> str:
        if pd.isna(value):
            return BLANK
        if pd.api.types.is_float(value):
            return number(value, digits)
        return number(value) if pd.api.types.is_integer(value) else _escaped(value)

    return [cell(value) for value in values]


def _is_figure(cell: str) -> bool:
    return len(cell) < 24 and bool(_STARTS_AS_NUMBER.match(cell))


def _escaped(value: object) -> str:
    return str(value).replace("|", r"\|").replace("\n", " ")


def _one_line(words: str) -> str:
    return " ".join(words.split())


def _display(bundle: dict[str, str], **description: str) -> None:
    display(bundle, raw=True, metadata={METADATA: description})
