"""Each page's title and labels, read from its source without running it."""

import ast
import re
from functools import cache
from typing import NamedTuple

from trueprob.book.contents import locations, pages, table_of_contents
from trueprob.data import CATALOGUE
from trueprob.paths import project_path
from trueprob.report.exhibits import exhibits

_SECTION = re.compile(r"^\((?P<label>[\w-]+)\)=\s+(?:#+ (?P<heading>.+))?", re.MULTILINE)


class Outline(NamedTuple):
    """`labels` leads from each label to its heading, which is empty for a table or figure."""

    title: str
    labels: dict[str, str]


@cache
def outlines() -> dict[str, Outline]:
    """By location, for every page of the book."""
    toc = table_of_contents()
    executed = {page.location: page for page in pages(toc)}
    rebuilt = exhibits()
    found = {}
    for location in locations(toc):
        page = executed.get(location)
        if page is None:
            path = re.sub("^chapters/manual/", "docs/", f"chapters/{location}.md")
            found[location] = _outline(project_path(path).read_text(encoding="utf-8"), [])
            continue
        source = page.chapter.source.read_text(encoding="utf-8")
        shown = [one.anchor for one in rebuilt if one.page == f"{location}.html"]
        if dataset := page.parameters.get("dataset"):
            found[location] = Outline(CATALOGUE[dataset].title, dict.fromkeys(shown, ""))
        else:
            prose = "\n".join(line[2:] for line in source.splitlines() if line.startswith("#"))
            found[location] = _outline(prose, [*shown, *_shown_names(source)])
    return found


def _shown_names(source: str) -> list[str]:
    """Of the tables and figures whose names are spelt out."""
    calls = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call)]
    names = [call.args[1:2] for call in calls if ast.unparse(call.func) in ("show.table", "show.figure")]
    return [str(name.value) for given in names for name in given if isinstance(name, ast.Constant)]


def _outline(prose: str, shown: list[str]) -> Outline:
    title = next(line[2:] for line in prose.splitlines() if line.startswith("# "))
    sections = {match["label"]: match["heading"] or "" for match in _SECTION.finditer(prose)}
    return Outline(title, dict.fromkeys(shown, "") | sections)
