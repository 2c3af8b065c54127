# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
#   trueprob: {data: "none"}
# ---

# %% [markdown]
# # Five algorithms on twenty rows
#
# Each of the five algorithms is a way to answer four questions: how a tree grows, whether it is cut back,
# what a leaf says, and what is averaged.
#
# | Algorithm | Growth | Cut back | Estimate in a leaf | Average over |
# |---|---|---|---|---|
# | C4.5 | gain ratio | yes | share of events | nothing |
# | C4.4 | gain ratio | no | Laplace | nothing |
# | CFT | gain ratio | either | either | all leaves of one tree |
# | BaggingPET | gain ratio | no | either | trees on bootstrap samples |
# | RDT | at random | no | share of events | random trees |
#
# We follow them on a synthetic table, made up so that their differences show: borrowers of various ages who
# own or rent their home, some of whom defaulted. We know the works cited here through
# {cite:t}`zhang2006`, apart from the opening of {cite:t}`ling2003`.

# %% tags=["parameters"]
seed = 1

# %%
from trueprob.book import show
from trueprob.errors import require_whole
from trueprob.report.pets.concepts import example_figure, trees_figure
from trueprob.studies.pets import example

models = example.fit_example(require_whole("seed", seed, minimum=0))
drawn = {
    "C4.5: collapsed and pruned": models["C4.5"],
    "C4.4: as grown": models["C4.4"],
    "The tree under CFT: collapsed only": models["CFT"],
    "One of RDT's trees": models["RDT"],
}
show.figure(
    trees_figure(drawn),
    "fig-pets-trees",
    f"Four trees on the same {len(example.ROWS)} synthetic rows. Each node shows defaults / borrowers.",
    alt="Four small tree diagrams that split on home and age, the pruned one being the smallest.",
)

# %% [markdown]
# ## C4.5 and C4.4
#
# C4.5 {cite:p}`quinlan1993` splits a node by the test with the best *gain ratio*: the information gained
# about the class, divided by the information in the split itself. A category gets a branch for each level.
# A row whose tested value is missing goes down all branches in fractions.
#
# The tree is then cut back twice. *Collapsing* removes subtrees that do not lower the number of
# misclassified training rows. *Pruning* removes those that do not lower a pessimistic estimate of it. Both
# look at labels only, so they will discard a split that changes the probability but not the majority.
# Pruning may also *raise* a branch into its parent's place. That is why the pruned tree of
# {numref}`fig-pets-trees` tests age at its root, although it was grown from a test of the home.
#
# C4.4 {cite:p}`provost2003` skips both steps. Its leaves are then small, so a leaf with $m$ events in $n$
# rows says $(m + 1) / (n + 2)$ in place of $m / n$. This is Laplace's correction. The same uncut tree with
# plain shares is called FullC4.5.
#
# ## The confusion factor tree
#
# The confusion factor tree (CFT) of {cite:t}`ling2003` allows that any recorded value may be wrong, so that
# a row might belong in any leaf. If the row fails $q_i$ of the tests on the way to leaf $i$, whose estimate
# is $P_i$, then
#
# $$
# \hat p = \frac{\sum_i s^{q_i} P_i}{\sum_i s^{q_i}},
# $$
#
# where $s$ is the *confusion factor*. At $s = 0$ this is the ordinary tree, and at $s = 1$ every row gets the
# same answer.

# %%
cft, home, age = models["CFT"], "rents", 30
terms = example.confusion_sum(cft, home, age)
show.table(
    terms.set_axis(["Leaf", "Estimate", "Tests failed", "Weight"], axis=1),
    "tab-pets-confusion",
    f"The terms of CFT's estimate for a borrower of {age} who {home}, with the paper's $s = {cft.confusion}$.",
)
show.text(f"""
    In {{numref}}`tab-pets-confusion` the borrower's own leaf says
    {terms.loc[terms["failed"] == 0, "estimate"].item():.3f}, and the weighted mean of all leaves is
    {terms["estimate"] @ terms["weight"] / terms["weight"].sum():.3f}.
""")

# %% [markdown]
# ## The two ensembles
#
# *BaggingPET* grows an uncut tree on each of many bootstrap samples and averages their probabilities. In
# that it differs from the random forest of the thesis, which counts votes.
#
# *Random decision trees* (RDT) {cite:p}`fan2003` use all rows in every tree, but draw each column and
# threshold without looking at the class. The outcomes only fill the leaves. At full depth a path holds as
# many tests as there are columns, and at half depth half as many.

# %%
estimates = example.estimates_by_age(models)
show.figure(
    example_figure(example.ROWS, estimates),
    "fig-pets-example",
    f"""The five estimates of the probability of default. Grey dots are the synthetic rows. Each ensemble has
    {models["RDT"].ntree} trees, drawn with seed {seed}.""",
    alt="Ten step functions of age: a step or two for the single trees, many for the ensembles.",
)
distinct = estimates.round(12).nunique()
show.text(f"""
    Over both rows of {{numref}}`fig-pets-example`, C4.5 gives {distinct["C4.5"]} distinct estimates, C4.4
    gives {distinct["C4.4"]} and CFT {distinct["CFT"]}, while bagging gives {distinct["BaggingPET"]} and RDT
    {distinct["RDT"]}. Rows with equal estimates cannot be ranked, which is how the paper explains the
    differences in AUC.
""")

# %% [markdown]
# (pets-readings)=
# ## What we had to decide
#
# Our C4.5 is tested against Weka's J48, an independent program. We had no program to compare CFT or RDT
# with, and the paper leaves several points open. For four of them, a second reading is plausible enough that
# the study runs both. The defaults were fixed before the study was run.
#
# | Open point | Default (our guess) | Alternative |
# |---|---|---|
# | A leaf without training rows | As in C4.5; 1/2 under Laplace | Its parent's estimate |
# | CFT at a missing value | Each branch is passed in proportion to its training rows | No test is failed |
# | CFT's "unpruned" tree | Collapsed, as C4.5's is | Not collapsed |
# | RDT's threshold | Uniform between the node's extremes | The value of a random row in the node |
#
# The paper states the confusion factor, the number of trees, and that RDT uses a category once on a path.
# Our other guesses have no alternative here. CFT counts failed tests and not columns, and ignores the size of
# a leaf. RDT has no minimum node size, never removes a split, and answers with the parent's share where no
# training row arrived. Its full depth is the number of columns.
