"""The time and memory of one replicate of each study, written to outputs/tables/study_costs.csv.

`make benchmark-studies` starts this. It needs Linux, the data sets, compiled kernels and an idle machine.
"""

from functools import partial
from multiprocessing import get_context

import pandas as pd

from timing import cpu_seconds, peak_megabytes, processor
from trueprob.paths import project_path
from trueprob.runs.blocks import Block
from trueprob.studies.regeneration import book_tasks
from trueprob.studies.registry import STUDIES


def measure(name: str) -> dict[str, object]:
    """Reading the data counts towards the memory, but not the time, since a run does it once."""
    work = [(Block(task, range(1)), task.inputs()) for task in book_tasks(STUDIES[name])]
    seconds = sum(cpu_seconds(partial(block.compute, inputs)) for block, inputs in work)
    return {
        "study": name,
        "cpu_seconds": round(seconds, 1),
        "megabytes": peak_megabytes(),
        "processor": processor(),
    }


def main() -> None:
    # A fresh process for each study, so that one's peak does not hide the next one's.
    with get_context("spawn").Pool(maxtasksperchild=1) as pool:
        costs = pd.DataFrame(pool.map(measure, STUDIES, chunksize=1))
    costs.to_csv(project_path("outputs", "tables", "study_costs.csv"), index=False, lineterminator="\n")
    print(costs)


if __name__ == "__main__":
    main()
