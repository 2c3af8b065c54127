# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
#   trueprob: {data: "none as stored; otherwise the chosen data sets"}
# ---

# %% [markdown]
# # The pilot study
#
# Most of the five algorithms come in several variants. The paper ran a pilot study to choose one
# *representative* of each for each measure, and prints the choices but not the results. Here are the
# results.
#
# The names are the paper's. P and UP mean pruned and unpruned, LC and FE mean Laplace's correction and
# plain frequencies, and RDTH and RDTF are random trees of half and full depth.

# %% tags=["parameters"]
datasets = None  # all of the paper's
replicates = None  # as many runs as are stored
seed = 1

# %%
from trueprob import simulate
from trueprob.book import show
from trueprob.report.pets import tables
from trueprob.report.words import counted, listing
from trueprob.studies.pets.curves import by_dataset, in_totals
from trueprob.studies.pets.samples import SIZES
from trueprob.studies.pets.tables import pilot

results = simulate("pets", datasets=datasets, replicates=replicates, seed=seed)
sets = in_totals(by_dataset(results))
show.provenance(results)
scores = tables.pilot_table(sets)
show.table(
    scores,
    "tab-pets-pilot",
    f"""The pilot study that Zhang et al. omit. Scores are means over {counted(len(sets), "data set")},
    {len(SIZES)} sizes and all runs. A rank is the variant's mean place among the variants of its own
    algorithm, over data sets and sizes; 1 is best.""",
    digits={column: 2 if column.endswith("rank") else 3 for column in scores},
)
means = pilot(sets)
show.text(f"""
    Two rows of {{numref}}`tab-pets-pilot` isolate Laplace's correction, since FullC4.5 and C4.4 are the same
    tree. It takes the mean AUC from {means.auc["FullC4.5"]:.3f} to {means.auc["C4.4"]:.3f}, and the MSE from
    {means.mse["FullC4.5"]:.3f} to {means.mse["C4.4"]:.3f}. Bagging the same trees gives
    {means.auc["baggingC4.4"]:.3f} and {means.mse["baggingC4.4"]:.3f}.
""")

# %% [markdown]
# ## The representatives
#
# The paper does not say how it combined data sets and sizes into one choice. Our guess is the best mean
# rank, which keeps a few hard data sets from deciding the matter. C4.4 has only one variant.

# %%
chosen = tables.representatives(sets)
show.table(
    chosen,
    "tab-zhang-1",
    """Zhang et al.'s Table 1 beside ours. Where they differ, the last column gives the number of data sets
    on which our choice wins, loses and ties against the paper's, by paired tests, averaged over sizes.""",
)
differing = chosen[chosen["Paper"] != chosen["Ours"]]
places = [f"{row.Algorithm} on {row.Measure.replace('Error', 'error')}" for row in differing.itertuples()]
show.text(f"""
    We make the paper's choice in {len(chosen) - len(differing)} of the {len(chosen)} cases of
    {{numref}}`tab-zhang-1`.{f" We differ for {listing(places)}." if places else ""}
""")

# %% [markdown]
# Mean ranks can be close, and the best variant by rank need not win more paired tests.
#
# All later chapters use **the paper's** representatives, so that their results can be set beside its own.
# That also spares them the optimism of variants chosen on the same test rows. One name can thus stand for
# different variants: "CFT" is unpruned when AUC is measured, and pruned otherwise.
