# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
#   trueprob: {data: "none as stored; otherwise the chosen data sets"}
# ---

# %% [markdown]
# # Who wins where
#
# The paper's main result is one table. For each data set it gives the separability and six winners: the
# best single tree and the best ensemble, on each of three measures.

# %% tags=["parameters"]
datasets = None  # all of the paper's
replicates = None  # as many runs as are stored
seed = 1

# %%
from trueprob import simulate
from trueprob.book import show
from trueprob.report.pets import tables
from trueprob.report.pets.findings import separability_changes, winner_counts
from trueprob.report.pets.learning import chosen_curves
from trueprob.report.pets.sentences import duel
from trueprob.report.pets.wording import CONTEST_TITLES
from trueprob.studies.pets.curves import by_dataset, in_totals

results = simulate("pets", datasets=datasets, replicates=replicates, seed=seed)
study = by_dataset(results)
show.provenance(results)

# %% [markdown]
# ## Separability
#
# Our MAX AUC is the best mean over runs, among the five representatives and all training sizes.

# %%
show.table(
    tables.separability_table(list(study.values())),
    "tab-zhang-2-auc",
    """Zhang et al.'s Table 2, first part: MAX AUC as printed and as we find it, with the half-width of that
    mean's 95% interval. Both Spectf files are set against the one printed row.""",
)
show.text(separability_changes(list(study.values())))

# %% [markdown]
# ## The winners
#
# The winner is the algorithm with the best mean at the largest training size. Another ties with it if the
# paired test between them is not significant at more than half of the sizes. That is our reading of the
# paper's rule. It can list all three single trees, where the paper never lists more than two.

# %%
for contest, title in CONTEST_TITLES.items():
    show.table(
        tables.winners_table(list(study.values()), contest),
        f"tab-zhang-2-{contest}",
        f"""Zhang et al.'s Table 2, {title.lower()}: the printed winners beside ours. Our best at the largest
        size comes first. A dagger marks a cell that shares no algorithm with the printed one. The corrected
        Spectf is not scored.
        {"Bag is BaggingPET." if contest == "ensemble" else ""}""",
    )
    show.text(winner_counts(in_totals(study), contest))

# %% [markdown]
# {doc}`/replication/zhang` counts the agreements, and {doc}`by_dataset` has the curves behind every cell.
# The paper picks out five of those curves.
#
# ## When separability is high
#
# Its Figure 2 is meant to show that CFT and RDT pay a price on easy data. One blurs a good tree with
# irrelevant leaves, and the other does not look for the columns that matter.

# %%
bars = "Bars are 95% $t$ intervals over runs, and dashed lines are single trees."
if {"tic", "chess"} <= study.keys():
    show.figure(
        chosen_curves([(study["tic"], "mse"), (study["chess"], "auc")]),
        "fig-zhang-2",
        f"Zhang et al.'s Figure 2, rebuilt: MSE on Tic and AUC on Chess. {bars}",
        alt="Learning curves of five algorithms, for MSE on Tic and for AUC on Chess.",
    )
    show.text(f"""
        On Tic's MSE in {{numref}}`fig-zhang-2`, {duel(study["tic"], "C4.4", "CFT", "mse")}. On Chess's AUC,
        {duel(study["chess"], "BaggingPET", "RDT", "auc")}. The paper says that RDT falls behind even the
        single trees there; we find that {duel(study["chess"], "C4.4", "RDT", "auc")}.
    """)
else:
    show.text("That figure needs Tic and Chess, which were not both part of this run.")

# %% [markdown]
# ## When separability is low
#
# Its Figure 3 is meant to show the opposite: on noisy data, RDT and CFT come out ahead.

# %%
if {"spect", "sonar", "pima"} <= study.keys():
    spect, sonar, pima = study["spect"], study["sonar"], study["pima"]
    show.figure(
        chosen_curves([(spect, "mse"), (sonar, "auc"), (pima, "auc")]),
        "fig-zhang-3",
        f"Zhang et al.'s Figure 3, rebuilt: MSE on Spect, and AUC on Sonar and Pima. {bars}",
        alt="Learning curves of five algorithms, for MSE on Spect and for AUC on Sonar and Pima.",
    )
    show.text(f"""
        The paper reads one claim from each panel of {{numref}}`fig-zhang-3`.

        - *RDT and CFT have the lower MSE on Spect.* We find that {duel(spect, "CFT", "C4.4", "mse")}, and
          that {duel(spect, "RDT", "BaggingPET", "mse")}.
        - *RDT ranks better than bagging on Sonar, at most sizes.* We find that
          {duel(sonar, "RDT", "BaggingPET", "auc")}.
        - *CFT is the best single tree on Pima.* We find that {duel(pima, "CFT", "C4.4", "auc")}, and that
          {duel(pima, "CFT", "C4.5", "auc")}.
    """)
else:
    show.text("That figure needs Spect, Sonar and Pima, which were not all part of this run.")
