# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
#   trueprob: {data: "none as stored; otherwise the chosen data sets"}
# ---

# %% [markdown]
# # Choosing a tree
#
# The paper ends with advice that needs no contest: estimate the separability, and read off the algorithm.

# %% tags=["parameters"]
datasets = None  # all of the paper's
replicates = None  # as many runs as are stored
seed = 1

# %%
from trueprob import load_dataset, recommend_tree, simulate
from trueprob.book import show
from trueprob.report.pets.concepts import choice_figure
from trueprob.report.pets.findings import rule_summary
from trueprob.report.pets.scorecard import estimated_separability_figure
from trueprob.report.pets.tables import hits_table
from trueprob.report.words import counted, listing
from trueprob.studies.pets.curves import by_dataset, in_totals
from trueprob.studies.pets.recommendation import FOLDS, HIGH_SEPARABILITY

results = simulate("pets", datasets=datasets, replicates=replicates, seed=seed)
sets = in_totals(by_dataset(results), set_aside=True)
show.provenance(results)
show.figure(
    choice_figure(),
    "fig-zhang-8",
    "Zhang et al.'s Figure 8, rebuilt from the text that describes it.",
    alt="""A flow chart. Below an AUC of 0.9, take RDT or CFT. Above it, take bagging if any column is
    categorical and otherwise RDT; among single trees take CFT for AUC and otherwise C4.5.""",
)

# %% [markdown]
# Two points in {numref}`fig-zhang-8` are readings of ours. We had the diagram's description and not the diagram.
# Separable data with both kinds of column goes to bagging, as the paper's second conjecture states; that reading
# also gives the paper's own count of successes. And where the text offers C4.5 or C4.4, our guess is the first.
#
# ## The rule as a function
#
# ```python
# from trueprob import load_dataset, recommend_tree
#
# data = load_dataset("hepatitis")
# advice = recommend_tree(data.X, data.y, metric="auc", random_state=1)
# model = advice.estimator.fit(data.X, data.y)
# ```

# %%
data = load_dataset("hepatitis")
advice = recommend_tree(data.X, data.y, metric="auc", random_state=1)
show.text(f"""
    This estimates a separability of {advice.separability:.3f} and recommends {advice.algorithm}. With
    `ensemble=False` it chooses among the single trees.

    The paper's MAX AUC comes from the same test rows that decide the winners. A
    user has only training rows, and a tree's AUC on its own training rows is far too high. The function
    therefore cross-validates both ensembles in {FOLDS} folds and takes the better mean AUC. Below, it is given
    each run's largest training set and never sees a test row.
""")
show.figure(
    estimated_separability_figure(sets),
    "fig-pets-separability",
    f"Separability as the function estimates it, beside MAX AUC. The dotted line is {HIGH_SEPARABILITY}.",
    alt="For each data set, a tick for each run's estimated separability and a circle for MAX AUC.",
)
sides = {curves.title: set(curves.estimated_separability >= HIGH_SEPARABILITY) for curves in sets}
undecided = [title for title, found in sides.items() if len(found) > 1]
show.text(f"""
    In {{numref}}`fig-pets-separability`, all runs fall on one side of the line for
    {len(sets) - len(undecided)} of {counted(len(sets), "data set")}.
    {f"For {listing(undecided)}, the side depends on the sample." if undecided else ""}
""")

# %% [markdown]
# ## How often is its pick a winner?
#
# A pick succeeds if it is among {doc}`the winners <winners>` of its cell, ties included. Ties are common, so
# even a poor rule will often succeed. The fair comparison is with always picking the same algorithm.
#
# The paper reports success on 16 of its 17 data sets, a count that we can recover from its table for the
# ensembles. It drew the rule from those same data sets, and we have no others here, so even our count
# flatters the rule. Among single trees, on the other hand, we are stricter than the paper, which would accept
# C4.4 wherever we pick C4.5.

# %%
for contest, kind in {"ensemble": "an ensemble", "single": "a single tree"}.items():
    show.table(
        hits_table(sets, contest),
        f"tab-pets-picks-{contest}",
        f"""Choosing {kind}: on how many of {counted(len(sets), "data set")} the pick is a winner. Against
        our winners, the rule uses training rows and the count is a mean over runs. Against the printed
        winners, it uses the printed MAX AUC.""",
        digits=1,
    )
    show.text(rule_summary(sets, contest))
