"""Turn an executed notebook into a page, or stand in for a page that was not executed."""

import base64
import html
import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from trueprob.book.contents import Page
from trueprob.book.show import METADATA
from trueprob.data import CATALOGUE

_TITLE = re.compile(r"(\(.+\)=\s+)?# (?P<title>.+)")
_LABEL = re.compile(r"^\([\w-]+\)=$", re.MULTILINE)


def write_page(notebook: NotebookNode, path: Path) -> None:
    """Outputs of `show` become Markdown cells, so that computed headings and labels are real ones."""
    path.parent.mkdir(parents=True, exist_ok=True)
    cells = []
    for cell in notebook.cells:
        cells.append(cell)
        if cell.cell_type == "code":
            shown = [output for output in cell.outputs if METADATA in output.get("metadata", {})]
            cell.outputs = [output for output in cell.outputs if output not in shown]
            cell.metadata = {"tags": ["hide-input"]}
            cells += [new_markdown_cell(myst) for output in shown if (myst := _as_myst(output, path.parent))]
    # A template computes its title, after the cells that set it up.
    title = next(cell for cell in cells if cell.cell_type == "markdown" and _TITLE.match(cell.source))
    notebook.cells = [title, *_joined(cell for cell in cells if cell is not title)]
    notebook.metadata = {name: notebook.metadata[name] for name in ("kernelspec", "language_info")}
    nbformat.write(notebook, path.with_suffix(".ipynb"))


def write_stand_in(page: Page, path: Path, built: str | None) -> None:
    """A page with this one's title and labels, so that links to it work. It leads on to `built`, if given."""
    prose = [cell.source for cell in page.chapter.notebook().cells if cell.cell_type == "markdown"]
    labels = "\n".join(_LABEL.findall("\n".join(prose)))
    if "dataset" in page.parameters:
        title = CATALOGUE[page.parameters["dataset"]].title
    else:
        title = next(match["title"] for source in prose if (match := _TITLE.match(source)))
    body = "This page was not part of this run. `trueprob book` builds every page."
    if built:
        address = html.escape(built)
        body = (
            f'<meta http-equiv="refresh" content="0; url={address}">\n\n'
            f'<p>This page is in <a href="{address}">the full book</a>.</p>'
        )
    path.parent.mkdir(parents=True, exist_ok=True)
    path.with_suffix(".md").write_text(f"{labels}\n# {title}\n\n{body}\n", encoding="utf-8")


def _joined(cells: Iterable[NotebookNode]) -> Iterator[NotebookNode]:
    """Neighbouring code cells as one, so that they fold into one line."""
    for kind, neighbours in groupby(cells, lambda cell: cell.cell_type):
        first, *rest = neighbours
        if kind == "code":
            first.source = "\n\n".join(cell.source.strip() for cell in [first, *rest])
            first.outputs += [output for cell in rest for output in cell.outputs]
        yield from [first] if kind == "code" else [first, *rest]


def _as_myst(output: NotebookNode, folder: Path) -> str:
    about = output.metadata[METADATA]
    if about.kind == "figure":
        (folder / f"{about.name}.png").write_bytes(base64.b64decode(output.data["image/png"]))
        options = f":name: {about.name}\n:alt: {about.alt}\n:width: 100%"
        return f"````{{figure}} {about.name}.png\n{options}\n\n{about.caption}\n````"
    if about.kind == "table":
        (folder / f"{about.name}.csv").write_text(about.csv, encoding="utf-8", newline="")
        caption = f"{about.caption} {{download}}`CSV <{about.name}.csv>`"
        # Tildes, because a fence of backticks may not have backticks in its first line.
        table = f"~~~~{{table}} {caption}\n:name: {about.name}\n\n{output.data['text/markdown']}\n~~~~"
        return f"~~~~~{{dropdown}} {about.folded}\n{table}\n~~~~~" if about.folded else table
    return output.data["text/markdown"] if about.kind == "text" else ""
