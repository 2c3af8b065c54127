# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
#   trueprob: {data: "none as stored; otherwise the chosen data sets"}
# ---

# %% [markdown]
# # The thesis's appendix, number by number
#
# The appendix of {cite:t}`radatz2022` has one table for each data set. Here each of its numbers stands under ours,
# with the difference, all times 1,000. Brackets hold our Monte Carlo errors. Where the thesis prints "≈ 0" we enter 0.
# This page is for looking things up; {doc}`radatz` says what the differences mean.
#
# **Bold** marks the difference of a mean or median that fails {ref}`the rule <scoring-rule>`, with no recovered
# reading applied. Minima and maxima are shown and not scored, since an extreme of so many errors has no useful standard
# error. In a short rerun, expect narrower extremes and row RMSEs that are {ref}`too low <short-runs>`.

# %% tags=["parameters"]
datasets = None  # all nine, or a list such as ["german", "census"]
replicates = None  # as many as are stored
seed = 1

# %% tags=["setup"]
import pandas as pd

from trueprob import simulate
from trueprob.book import show
from trueprob.data import CATALOGUE
from trueprob.report import thesis
from trueprob.report.labels import labelled

results = simulate("thesis", datasets=datasets, replicates=replicates, seed=seed)
show.provenance(results)

cells = thesis.against_print(results).set_index(["dataset", "measure", "truth", "statistic", "model"])
lines = {
    "ours": pd.DataFrame({"value": cells.ours, "mcse": cells.mcse, "fails": False}),
    "printed": pd.DataFrame({"value": cells.printed.astype(int).astype(object), "fails": False}),
    "difference": pd.DataFrame({"value": cells.difference, "fails": cells.scored & ~cells.agrees}),
}
numbers = pd.concat(lines, names=["Line"]).reset_index()
numbers["statistic"] = pd.Categorical(numbers.statistic, ["min", "max", "mean", "median"])
numbers = numbers.sort_values(["measure", "truth", "statistic"], kind="stable")


def compare(*names: str) -> None:
    """The table of each data set that this run includes."""
    for name, rows in numbers[numbers.dataset.isin(names)].groupby("dataset"):
        show.table(
            labelled(rows[["measure", "truth", "statistic", "Line", "model", "value", "mcse", "fails"]]),
            f"tab-appendix-{name}",
            f"{CATALOGUE[name].title}: ours, printed, and the difference.",
            digits=1,
            errors={"Value": "MCSE"},
            bold={"Value": "Fails"},
            columns="Model",
            values="Value",
        )


# %% [markdown]
# ## Census (synthetic)
#
# Our rows are not the thesis's, so nothing here is scored.

# %% tags=["setup"]
compare("census", "census_nhis")

# %% [markdown]
# ## Iowa recidivism
#
# Adj Tree has the printed settings, which {ref}`do not seem to be those that the thesis ran <iowa-tree>`.

# %% tags=["setup"]
compare("iowa")

# %% [markdown]
# ## HMEQ

# %% tags=["setup"]
compare("hmeq")

# %% [markdown]
# ## German credit

# %% tags=["setup"]
compare("german")

# %% [markdown]
# ## Marketing promotion

# %% tags=["setup"]
compare("marketing")

# %% [markdown]
# ## Bank marketing

# %% tags=["setup"]
compare("bank")

# %% [markdown]
# ## Bank churn

# %% tags=["setup"]
compare("churn")

# %% [markdown]
# ## Internet churn

# %% tags=["setup"]
compare("internet")

# %% [markdown]
# ## Loan

# %% tags=["setup"]
compare("loan")
