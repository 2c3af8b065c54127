"""Where a page's numbers come from: the store or this run, with the replicates and seed behind each."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import combinations

from trueprob.data import CATALOGUE
from trueprob.report.style import model_label
from trueprob.report.words import counted, listing
from trueprob.runs import Result

_SOURCES = {False: "read from stored results", True: "computed now"}
# How each field of a result's key reads. The first that tells the results apart is used.
_FIELDS: dict[str, Callable[[str], str]] = {
    "model": model_label,
    "truth": lambda truth: f"under the {truth.upper() if truth in ('lgm', 'tm') else f'{truth} truth'}",
    "dataset": lambda name: f"on {CATALOGUE[name].title if name in CATALOGUE else name}",
    "study": lambda study: f"in the study `{study}`",
}


def origins(results: Sequence[Result], what: str, *, random: bool) -> str:
    """One sentence if all results came about alike, and otherwise a list that says which are which."""
    groups: dict[str, list[Result]] = {}
    for result in results:
        basis = f": {counted(result.replicates, 'replicate')}, seed {result.key.seed}"
        source = _SOURCES[result.computed_now] + (basis if random else "; nothing in them is random")
        groups.setdefault(source, []).append(result)
    if len(groups) == 1:
        return f"{what} were {next(iter(groups))}."
    choices = [fields for size in range(len(_FIELDS)) for fields in combinations(_FIELDS, size + 1)]
    fields = min(choices, key=lambda fields: _shared(list(groups.values()), fields))
    names = {source: _names(group, fields) for source, group in groups.items()}
    *listed, longest = sorted(names, key=lambda source: len(names[source]))
    if len(names[longest]) > 3 and not _shared(list(groups.values()), fields):
        names[longest] = ["all others"]
    lines = [f"- For {listing(names[source])}, {source}." for source in (*listed, longest)]
    return "\n".join([f"{what} come from runs that differ.", "", *lines])


def _names(group: Sequence[Result], fields: Sequence[str]) -> list[str]:
    def name(result: Result) -> str:
        values = {field: value for field in fields if (value := getattr(result.key, field))}
        subject = [] if "model" in values else ["results"]
        return " ".join(subject + [_FIELDS[field](value) for field, value in values.items()])

    return list(dict.fromkeys(map(name, group)))


def _shared(groups: Sequence[Sequence[Result]], fields: Sequence[str]) -> int:
    """How many results these fields cannot place in one group."""
    homes = Counter(name for group in groups for name in _names(group, fields))
    return sum(homes[_names([result], fields)[0]] > 1 for group in groups for result in group)
