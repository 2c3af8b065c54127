"""The book's chapters, and the pages that `_toc.yml` makes of them."""

import ast
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import jupytext
import yaml
from nbformat import NotebookNode

from trueprob.errors import require_known
from trueprob.paths import project_path


@dataclass(frozen=True)
class Chapter:
    """A jupytext notebook in chapters/."""

    source: Path

    @property
    def name(self) -> str:
        return self.source.stem

    @property
    def location(self) -> str:
        """The path within chapters/, and so within the book, without a suffix."""
        return self.source.relative_to(project_path("chapters")).with_suffix("").as_posix()

    def notebook(self) -> NotebookNode:
        return jupytext.read(self.source, fmt="py:percent")

    @property
    def defaults(self) -> dict[str, Any]:
        """The assignments of the cell tagged `parameters`."""
        cells = [cell for cell in self.notebook().cells if "parameters" in cell.metadata.get("tags", ())]
        lines = [line for cell in cells for line in ast.parse(cell.source).body]
        return {
            ast.unparse(line.targets[0]): ast.literal_eval(line.value)
            for line in lines
            if isinstance(line, ast.Assign)
        }

    @property
    def data_needed(self) -> str:
        """What must be at hand to recompute it, from the notebook's header."""
        return self.notebook().metadata.get("trueprob", {}).get("data", "none")


@dataclass(frozen=True)
class Page:
    """A chapter with the parameters to run it with, and its place in the book."""

    location: str
    chapter: Chapter
    parameters: Mapping[str, Any] = field(default_factory=dict)


def chapters() -> dict[str, Chapter]:
    """Every chapter by name, in the book's order."""
    return {page.chapter.name: page.chapter for page in pages(table_of_contents())}


def table_of_contents() -> dict[str, Any]:
    return yaml.safe_load(project_path("_toc.yml").read_text(encoding="utf-8"))


def pages(toc: dict[str, Any]) -> list[Page]:
    """The pages to execute. The entry `a/b/german` is the template `a/b.py` run on that data set."""
    found = []
    for location in [toc["root"], *(entry["file"] for entry, _ in entries(toc))]:
        place = project_path("chapters", location)
        if place.with_suffix(".py").is_file():
            found.append(Page(location, Chapter(place.with_suffix(".py"))))
        elif place.parent.with_suffix(".py").is_file():
            found.append(Page(location, Chapter(place.parent.with_suffix(".py")), {"dataset": place.name}))
    return found


def entries(parent: dict[str, Any]) -> Iterator[tuple[dict[str, Any], list[dict[str, Any]]]]:
    """Each file entry of a table of contents, with the list that holds it."""
    siblings = parent.get("parts") or parent.get("chapters") or parent.get("sections") or []
    for entry in siblings:
        if "file" in entry:
            yield entry, siblings
        yield from entries(entry)


def page_of(name: str, parameters: Mapping[str, Any]) -> Page:
    """The page that a chapter gives with these parameters, whose names are checked."""
    known = chapters()
    chapter = known[require_known("chapter", name, known)]
    defaults = chapter.defaults
    for parameter in parameters:
        require_known(f"{name} parameter", parameter, defaults)
    is_template = chapter.location not in {page.location for page in pages(table_of_contents())}
    dataset = parameters.get("dataset", defaults.get("dataset"))
    return Page(f"{chapter.location}/{dataset}" if is_template else chapter.location, chapter, parameters)
