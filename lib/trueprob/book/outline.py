"""Each page's title and labels, read from its source without running it."""

import re
from functools import cache
from typing import NamedTuple

from trueprob.book.contents import locations, pages
from trueprob.data import CATALOGUE
from trueprob.paths import project_path
from trueprob.report.exhibits import exhibits

_SECTION = re.compile(r"^\((?P<label>[\w-]+)\)=\s+(?:#+ (?P<heading>.+))?", re.MULTILINE)
_SPELT_OUT = re.compile(r'"((?:tab|fig)-[\w-]+)",')


class Outline(NamedTuple):
    """`labels` leads from each label to its heading, which is empty for a table or figure."""

    title: str
    labels: dict[str, str]


@cache
def outlines() -> dict[str, Outline]:
    """By location, for every page of the book."""
    executed = {page.location: page for page in pages()}
    rebuilt = exhibits()
    found = {}
    for location in locations():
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
            found[location] = _outline(prose, [*shown, *_SPELT_OUT.findall(source)])
    return found


def _outline(prose: str, shown: list[str]) -> Outline:
    title = next(line[2:] for line in prose.splitlines() if line.startswith("# "))
    sections = {match["label"]: match["heading"] or "" for match in _SECTION.finditer(prose)}
    return Outline(title, dict.fromkeys(shown, "") | sections)
