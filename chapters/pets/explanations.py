# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
#   trueprob: {data: "none as stored; otherwise the chosen data sets"}
# ---

# %% [markdown]
# # The paper's explanations
#
# Having found who wins, the paper asks why, and offers three pieces of evidence: counts of distinct
# estimates, reliability plots, and an experiment that turns numbers into categories.

# %% tags=["parameters"]
datasets = None  # all of the paper's
replicates = None  # as many runs as are stored
seed = 1

# %%
from trueprob import simulate
from trueprob.book import show
from trueprob.report.pets import reliability, tables
from trueprob.report.pets.findings import distinct_summary
from trueprob.report.pets.learning import discretisation_curves
from trueprob.report.pets.sentences import calibration_duel, loss_summary
from trueprob.report.pets.wording import as_record
from trueprob.report.words import counted
from trueprob.studies.pets.curves import by_dataset, in_totals
from trueprob.studies.pets.scoring import PRINTED_RECORD
from trueprob.studies.pets.tables import record

results = simulate("pets", datasets=datasets, replicates=replicates, seed=seed)
study = by_dataset(results)
sets = in_totals(study)
show.provenance(results)

# %% [markdown]
# ## Does RDT rank better than bagging?
#
# The first conjecture rests on a record of wins, losses and ties across the data sets, averaged over the
# training sizes. The paper defines a significant difference in two ways, by the paired test and by whether
# each mean lies outside the other's error bars, and does not say which gave this record. We show both.

# %%
show.table(
    tables.auc_record_table(sets),
    "tab-pets-record",
    f"""The record behind Zhang et al.'s conjecture 1: wins–losses–ties of RDT against bagging on AUC, over
    {counted(len(sets), "data set")}. The printed mean is {as_record(PRINTED_RECORD)}.""",
)
ours = record(sets, "RDT", "BaggingPET", "auc").mean()
show.text(f"""
    By the paired test, our mean record in {{numref}}`tab-pets-record` is {as_record(ours)}. In the paper RDT
    wins more often than it loses, and here it {"does too" if ours.wins > ours.losses else "does not"}.
""")

# %% [markdown]
# ## Distinct estimates
#
# Tied estimates cannot be ranked, so the paper credits the AUC of RDT and CFT to their giving more distinct
# values. We count them on the test rows, for the variants that represent each algorithm on AUC (our guess).
# More values are no merit in themselves: adding random noise would break every tie and leave the expected
# AUC as it was.

# %%
show.table(
    tables.distinct_table(sets),
    "tab-zhang-3",
    """Zhang et al.'s Table 3 beside ours: on how many data sets the first algorithm gives significantly
    more distinct estimates than the second, fewer, or neither. Records are means over the sizes, and SD
    their standard deviations. Alternatives is our record under all the {ref}`other readings <pets-readings>`,
    and Bag is BaggingPET.""",
)
show.text(distinct_summary(sets))

# %% [markdown]
# (pets-calibration)=
# ## Calibration and sharpness
#
# A *reliability plot* sorts the test rows into bins by their estimate, and plots each bin's observed share
# of events $o_b$ against its mean estimate $e_b$. Trustworthy estimates lie on the diagonal. A *sharpness
# histogram* shows how bold the estimates are. With a share $w_b$ of the rows in bin $b$, the MSE splits
# accordingly:
#
# $$
# \text{MSE} = \underbrace{2 \sum_b w_b (e_b - o_b)^2}_{\text{calibration}}
# + \underbrace{2 \sum_b w_b\, o_b (1 - o_b)}_{\text{refinement}} + \text{within bins}.
# $$
#
# Smaller is better for the first two terms, and the last comes from differences within the bins.
# The calibration term is positive even for perfect estimates, because $o_b$ is
# noisy. The tables give a *chance level*: roughly the most that this noise contributes on average. We use
# the variants that represent each algorithm on MSE, and ten equal bins; both are our guesses.
#
# The paper shows three cases, and in each it names the algorithm with the smaller calibration term.

# %%
cases = [
    (4, "pima", ("RDT", "BaggingPET"), "RDT"),
    (5, "spam", ("RDT", "BaggingPET"), "BaggingPET"),
    (7, "liver", ("CFT", "C4.4"), "CFT"),
]
for exhibit, dataset, pair, favoured in cases:
    if curves := study.get(dataset):
        show.figure(
            reliability.reliability_figure(curves, pair),
            f"fig-zhang-{exhibit}",
            f"""Zhang et al.'s Figure {exhibit}, rebuilt: {pair[0]} and {pair[1]} on {curves.title}.
            {reliability.how_to_read(curves)} Numbers count the predictions in each bin.""",
            alt=f"Reliability plots and sharpness histograms of {pair[0]} and {pair[1]} on {curves.title}.",
        )
        show.table(
            reliability.split_table(curves, pair),
            f"tab-pets-split-figure-{exhibit}",
            f"The parts of the MSE for {{numref}}`fig-zhang-{exhibit}`.",
            digits=4,
        )
        show.text(calibration_duel(curves, favoured, *set(pair) - {favoured}))

# %% [markdown]
# ## Turning numbers into categories
#
# RDT can cut a number again and again in new places, but can use a category only once. With few categories
# its trees should therefore resemble each other, and averaging them should gain little. The paper tests this
# by binning every column of BC_wisc. It does not say how; our guess is bins of equal width, treated as
# unordered. The samples are those of the main study. No other binning was tried, and RDT's alternative
# reading does not apply, since no thresholds are left to draw.

# %%
if curves := study.get("bc_wisc"):
    show.figure(
        discretisation_curves(curves),
        "fig-zhang-6",
        """Zhang et al.'s Figure 6, rebuilt: the ensembles' AUC on BC_wisc as its columns are binned more and
        more coarsely. Bars are 95% $t$ intervals over runs.""",
        alt="Four panels of AUC learning curves for RDT and bagging: original numbers, then 10, 5 and 2 bins.",
    )
    show.table(
        tables.losses_table(curves),
        "tab-pets-losses",
        "Percentage of the AUC lost to binning, averaged over sizes, with 95% $t$ intervals over runs.",
        digits=2,
    )
    show.text(loss_summary(curves))
else:
    show.text("That experiment needs BC_wisc, which was not part of this run.")
