"""The numbers that the two studies print."""

import pandas as pd

from trueprob.paths import project_path


def published(name: str) -> pd.DataFrame:
    """A table of data/published/, such as `thesis_bias_rmse`."""
    return pd.read_csv(project_path("data", "published", f"{name}.csv"))


def printed_as(dataset: str) -> str:
    """The name under which the thesis reports a data set: both census sets stand for its one."""
    return dataset.removesuffix("_nhis")
