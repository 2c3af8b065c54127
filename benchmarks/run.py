"""Measure the tables of docs/performance.md, or those that are named, and write each in its place there.

`make benchmark` starts this with one thread. That page says what it needs.
"""

import os
import re
import sys
import time
from importlib.metadata import version

import pandas as pd

import audit
import engine
import peers
import planning
import scaling
import starting
import workers
from timing import processor
from trueprob.paths import project_path

TABLES = {
    "forest": peers.forest,
    "forest-rows": scaling.forest,
    "stepwise": peers.stepwise,
    "c45": peers.tree,
    "stack": peers.stack,
    "stack-rows": scaling.stack,
    "imports": starting.imports,
    "compiling": starting.compiling,
    "engine": engine.costs,
    "planning": planning.cost,
    "memory": workers.memory,
    "workers": workers.speed_ups,
    "audit": audit.commands,
}


def cell(value: object) -> object:
    """Three digits, or all of a whole number."""
    if not isinstance(value, int | float):
        return value
    return "" if pd.isna(value) else f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def conditions() -> str:
    packages = ", ".join(f"{name} {version(name)}" for name in ("numba", "scikit-learn"))
    return f"*{processor()}, {os.cpu_count()} cores at a load of {os.getloadavg()[0]:.0f}; {packages}.*"


def write(name: str) -> None:
    start = time.perf_counter()
    table = TABLES[name]().astype(object).map(cell).to_markdown(index=False, disable_numparse=True)
    text = f"\n{table}\n\n{conditions()}\n"
    print(f"{name} took {time.perf_counter() - start:.0f} s{text}", flush=True)
    page, place = project_path("docs", "performance.md"), rf"(?s)(?<=<!-- {name} -->).*?(?=<!-- end -->)"
    page.write_text(re.sub(place, lambda _: text, page.read_text(encoding="utf-8")), encoding="utf-8")


if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(TABLES):
        sys.exit(f"There is no table {min(unknown)!r}; choose from {', '.join(TABLES)}.")
    for name in sys.argv[1:] or TABLES:
        write(name)
