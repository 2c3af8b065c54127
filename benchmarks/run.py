"""Run every benchmark, and write its figures to benchmarks/timings.csv and docs/performance.md.

`make benchmark` starts this with one thread. It needs Linux, R, Weka, the data sets and an idle machine.
"""

import re
from collections.abc import Iterator
from pathlib import Path

import pandas as pd
from scipy.stats import gmean

import c45
import engine
import estimators
import workers
from timing import machine
from trueprob.paths import project_path
from trueprob.report.words import listing

SPEED_TARGETS = {"scikit-learn": 15, "ranger": 10, "randomForest": 20, "R's step": 300}
C45_TARGET = 2
COST_LIMITS = {"One replicate of everything": 4, "Forest at ten times the rows": 15}
SPEED_UP_TARGET, MEGABYTE_LIMIT = 1.8, 1000
_GENERATED = re.compile(r"(?<=<!-- written by make benchmark -->\n).*(?=<!-- end -->)", re.DOTALL)


def main() -> None:
    measured = [
        *estimators.forests(),
        *estimators.stepwise(),
        *estimators.whole_replicate(),
        *estimators.tenfold_rows(),
    ]
    timings = pd.DataFrame(measured, columns=["work", "dataset", "peer", "peer_seconds", "our_seconds"])
    timings = pd.concat([timings, c45.measure()])
    timings.round(4).to_csv(Path(__file__).with_name("timings.csv"), index=False)
    table = pd.DataFrame(
        [*_timing_rows(timings), *_worker_rows(), *engine.rows()],
        columns=["Work", "Measured", "Target", "Met"],
    )
    table["Met"] = table.Met.map({True: "yes", False: "**no**"})
    page = project_path("docs", "performance.md")
    figures = f"{machine()}\n\n{table.to_markdown(index=False)}\n"
    page.write_text(_GENERATED.sub(lambda _: figures, page.read_text(encoding="utf-8")), encoding="utf-8")
    print(figures)


def _timing_rows(timings: pd.DataFrame) -> Iterator[tuple[str, str, str, bool]]:
    for (work, peer), rows in timings.groupby(["work", "peer"], sort=False):
        speed = rows.peer_seconds / rows.our_seconds
        if work in COST_LIMITS:
            cost, limit = gmean(1 / speed), COST_LIMITS[work]
            seconds = listing(f"{value:.2f} s" for value in rows.our_seconds)
            yield work, f"{cost:.1f}× the time of {peer} ({seconds})", f"at most {limit}×", cost <= limit
        else:
            target = SPEED_TARGETS.get(peer, C45_TARGET)
            text = f"{gmean(speed):.1f}× as fast as {peer} (range {speed.min():.1f} to {speed.max():.1f})"
            yield work, text, f"{target}×", gmean(speed) >= target


def _worker_rows() -> Iterator[tuple[str, str, str, bool]]:
    gains = workers.speed_ups()
    text = listing(f"{gain:.2f}× for {name}" for name, gain in gains.items())
    yield "Two workers against one", text, f"{SPEED_UP_TARGET}×", gains["two workers"] >= SPEED_UP_TARGET
    memory = workers.peak_megabytes()
    text = "; ".join(f"{megabytes:.0f} MB for {name}" for name, megabytes in memory.items())
    yield "Peak memory on Iowa", text, "under 1 GB", max(memory.values()) < MEGABYTE_LIMIT


if __name__ == "__main__":
    main()
