# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
#   trueprob: {data: "none as stored; otherwise the chosen data set"}
# ---

# %% tags=["parameters"]
dataset = "pima"
replicates = None  # as many runs as are stored
seed = 1

# %%
from trueprob import simulate
from trueprob.book import show
from trueprob.data import CATALOGUE, PETS_DATASETS
from trueprob.errors import require_known
from trueprob.report.pets import reliability, sentences
from trueprob.report.pets.learning import dataset_curves
from trueprob.report.pets.tables import final_scores
from trueprob.studies.pets.curves import by_dataset
from trueprob.studies.pets.variants import ALGORITHMS, METRICS

source = CATALOGUE[require_known("data set", dataset, PETS_DATASETS)]
results = simulate("pets", datasets=dataset, replicates=replicates, seed=seed)
curves = by_dataset(results)[dataset]
show.text(f"# {curves.title}")
show.text(sentences.introduction(curves))
show.text(f"Credit: {source.credit}. {' '.join(source.notes)}")
show.provenance(results)

# %% [markdown]
# ## Learning curves

# %%
show.figure(
    dataset_curves(curves),
    f"fig-pets-curves-{dataset}",
    f"""{curves.title}: means over runs with 95% $t$ intervals, for the paper's representatives on each
    measure. Higher is better for AUC, and lower for the others. Dashed lines are single trees. On the
    right are two paired differences; a bar that misses zero is a significant paired test.""",
    alt=f"AUC, MSE and error rate of five algorithms on {curves.title}, against the number of training rows.",
)
show.text("\n".join(f"- {sentences.standings(curves, metric)}" for metric in METRICS))
show.table(
    final_scores(curves, ALGORITHMS),
    f"tab-pets-final-{dataset}",
    f"{curves.title} at the largest training size: means with the half-widths of their 95% intervals.",
)

# %% [markdown]
# ## Calibration and sharpness
#
# The plots and the split of the MSE are {ref}`explained with the paper's examples <pets-calibration>`.

# %%
show.figure(
    reliability.reliability_figure(curves, ALGORITHMS),
    f"fig-pets-reliability-{dataset}",
    f"{curves.title}. {reliability.how_to_read(curves)}",
    alt=f"Reliability plots and sharpness histograms of five algorithms on {curves.title}.",
)
split = reliability.split_table(curves, ALGORITHMS)
show.table(
    split,
    f"tab-pets-split-{dataset}",
    f"""{curves.title}: the MSE at the largest size and its three parts. A calibration term near the chance
    level may be sampling noise alone.""",
    digits=4,
)
show.text(sentences.split_summary(split))
