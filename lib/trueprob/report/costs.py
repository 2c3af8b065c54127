"""What each study costs to compute again, from the figures that `make benchmark-studies` measured."""

import pandas as pd

from trueprob.paths import project_path
from trueprob.studies.registry import STUDIES


def measured() -> pd.DataFrame:
    return pd.read_csv(project_path("outputs", "tables", "study_costs.csv"))


def costs_table(costs: pd.DataFrame) -> pd.DataFrame:
    """The last time is extrapolated from the first."""
    replicates = costs.study.map(lambda name: STUDIES[name].replicates)
    return pd.DataFrame(
        {
            "Study": "`" + costs.study + "`",
            "Replicates in full": replicates,
            "CPU seconds a replicate": costs.cpu_seconds,
            "CPU minutes in full": costs.cpu_seconds * replicates / 60,
            "Peak memory (MB)": costs.megabytes,
        }
    )
