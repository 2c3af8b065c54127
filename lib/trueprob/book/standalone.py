"""The audit chapter as one HTML file that needs nothing else."""

import pickle
import tempfile
from collections.abc import Iterator, Mapping
from itertools import count
from pathlib import Path
from typing import Any

import jinja2
from markdown_it import MarkdownIt
from nbformat import NotebookNode

from ..auditing import audit
from ..errors import InputError
from ..studies.audit.findings import Findings
from ..studies.audit.running import audit_catalogued
from ..studies.audit.tasks import REPLICATES
from .contents import page_of
from .execution import execute
from .show import METADATA

BOOK_ONLY = "book-only"
"""The tag of a cell that a report leaves out. The other cells keep to CommonMark and tables."""


def write_report(findings: Findings, path: Path) -> None:
    """Run the chapter on the findings, which reach its kernel through a private folder that is then removed."""
    with tempfile.TemporaryDirectory(prefix="trueprob-") as name:
        handover = Path(name) / "findings"
        handover.write_bytes(pickle.dumps(findings))
        notebook = execute(page_of("audit", {"handover": str(handover)}), folder=Path(name), strict=False)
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


def findings_for(
    dataset: str,
    file: str | None,
    target: str | None,
    options: Mapping[str, Any] | None,
    replicates: int | None,
    seed: int,
    handover: str | None,
) -> Findings:
    """What the chapter's parameters ask for: findings left by `write_report`, a file's, or a data set's."""
    if handover:
        return pickle.loads(Path(handover).read_bytes())
    if file is None and target is None and options is None:
        return audit_catalogued(dataset, replicates, seed)
    if file is None or target is None or not isinstance(options or {}, Mapping):
        raise InputError("Give the parameters file and target together, and any options as a dictionary.")
    count = REPLICATES if replicates is None else replicates
    return audit(file, target, replicates=count, seed=seed, **(options or {})).findings
