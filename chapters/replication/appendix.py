# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
#   trueprob: {data: "none as stored; otherwise the chosen data sets"}
# ---

# %% [markdown]
# # The thesis's appendix, number by number
#
# The appendix of {cite:t}`radatz2022` has one table for each data set. Here each of its numbers stands under
# ours, with the difference, all times 1,000. Where the thesis prints "≈ 0" we enter 0.
#
# A dagger (†) marks a mean or median that fails {ref}`the rule <scoring-rule>`. Minima and maxima are shown and
# not scored, since an extreme of so many errors has no useful standard error. Nor is the synthetic census
# scored: its rows are not the thesis's.

# %% tags=["parameters"]
datasets = None  # all nine, or a list such as ["german", "census"]
replicates = None  # as many as are stored
seed = 1

# %%
from trueprob import simulate
from trueprob.book import show
from trueprob.data import CATALOGUE
from trueprob.report.thesis import comparison

results = simulate("thesis", datasets=datasets, replicates=replicates, seed=seed)
show.provenance(results)

for dataset, cells in comparison.compare(results).groupby("dataset", sort=False):
    title = CATALOGUE[dataset].title
    show.text(f"## {title}")
    show.table(
        comparison.side_by_side(cells),
        f"tab-appendix-{dataset}",
        f"{title}: ours (Monte Carlo error), printed, and the difference.",
    )
