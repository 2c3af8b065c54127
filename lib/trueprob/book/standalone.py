"""The audit chapter as one HTML file that needs nothing else."""

import pickle
import tempfile
from collections.abc import Iterator
from contextlib import chdir
from itertools import count
from pathlib import Path
from typing import Any

import jinja2
from markdown_it import MarkdownIt
from nbformat import NotebookNode

from trueprob.book.contents import page_of
from trueprob.book.execution import execute
from trueprob.book.show import METADATA
from trueprob.studies.audit.findings import Findings

BOOK_ONLY = "book-only"
"""The tag of a cell that a report leaves out. The other cells keep to CommonMark and tables."""


def write_report(findings: Findings, path: Path) -> None:
    """Run the chapter on the findings, which reach its kernel through a private folder that is then removed."""
    with tempfile.TemporaryDirectory(prefix="trueprob-") as name:
        handover = Path(name) / "findings"
        handover.write_bytes(pickle.dumps(findings))
        # The kernel would import a user's scripts from the current folder.
        with chdir(name):
            notebook = execute(page_of("audit", {"handover": str(handover)}), strict=False)
    markdown = (
        MarkdownIt("commonmark", {"html": False}).enable("table").disable(["link", "image", "autolink"])
    )
    templates = jinja2.Environment(loader=jinja2.PackageLoader(__package__, "."), autoescape=True)
    templates.filters |= {"markdown": markdown.render, "inline": markdown.renderInline}
    page = templates.get_template("standalone.html").render(account=findings.account, parts=_parts(notebook))
    path.write_text(page, encoding="utf-8")


def _parts(notebook: NotebookNode) -> Iterator[dict[str, Any]]:
    numbers = {"figure": count(1), "table": count(1)}
    for cell in notebook.cells:
        if BOOK_ONLY in cell.metadata.get("tags", ()):
            continue
        if cell.cell_type == "markdown":
            yield {"kind": "text", "text": cell.source}
        for output in cell.get("outputs", ()):
            if about := output.get("metadata", {}).get(METADATA):
                number = next(numbers[about.kind]) if about.kind in numbers else None
                content = {"text": output.data.get("text/markdown"), "png": output.data.get("image/png")}
                yield {**about, **content, "number": number}
