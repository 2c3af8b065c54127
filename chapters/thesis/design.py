# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
#   trueprob: {data: "German credit is bundled; any other chosen data set must be at hand"}
# ---

# %% [markdown]
# # The design
#
# With a true probability for every row, we can draw outcomes as often as we like, fit a model to them, and see
# how far its estimates fall from the truth. That is the experiment of {cite:t}`radatz2022`. This chapter states
# its aim, mechanism, methods and measures, as {cite:t}`morris2019` ask of any simulation, and then runs one
# replicate in the open.

# %% tags=["parameters"]
dataset = "german"
truth = "lgm"
replicates = None  # as many as are stored
seed = 1

# %%
from trueprob import simulate
from trueprob.book import show
from trueprob.data import CATALOGUE
from trueprob.report.style import model_label
from trueprob.report.thesis import worked
from trueprob.report.thesis.summaries import overview, select
from trueprob.report.words import counted, number
from trueprob.studies.models import WITH_BASELINE
from trueprob.studies.thesis import one_replicate

results = simulate("thesis", datasets=[dataset], models=WITH_BASELINE, replicates=replicates, seed=seed)
replicate = one_replicate(dataset, truth, seed)
results = select(results, truth=truth)
show.provenance(results, "The worked replicate was computed now. The summaries over replicates")

# %% [markdown]
# ## Aim and mechanism
#
# The aim is to measure how far the probabilities given by trees and forests lie from the true ones, with
# logistic regression as the yardstick.
#
# A *scenario* is one of nine data sets with one of two truths, which {doc}`data` describes. Under the **LGM**
# the truth is a logistic regression, so that logistic regression is correctly specified. Under the **TM** it is
# a deep tree, which should favour trees and forests. Row $i$ of a scenario has fixed predictors $x_i$ and a fixed
# true probability $p_i$, the quantity to be estimated. Replicate $r$ does three things.
#
# 1. It draws a new outcome for every row, $Y_{ir} \sim \mathrm{Bernoulli}(p_i)$, independently.
# 2. It splits the rows at random: 80% for training, and the other 20% as the validation set $V_r$.
# 3. It fits each model to the training rows and records its estimate $\hat p_{ir}$ for each $i \in V_r$.
#
# All models see the same outcomes and the same split, so differences between them are paired. The random
# numbers depend only on the seed and on the names of the scenario and the replicate.
#
# (six-models)=
# ## The six models
#
# The thesis uses R. We use our own implementations, which are tested against R's `glm`, `step`, `rpart` and
# `randomForest`. The trees and forests of scikit-learn would not do: they prune by another rule, cannot split
# on a subset of categories, and go on splitting where `randomForest` stops.
#
# LG
# : Logistic regression on all predictors, without a penalty.
#
# LG Step
# : Logistic regression that starts from all predictors and all products of two numeric ones, and then drops and
#   restores terms for as long as that lowers the AIC. We include squares among the products. The thesis does
#   not say so outright; we *recovered* this reading by matching its print.
#
# Tree
# : A classification tree {cite:p}`breiman1984` with `rpart`'s defaults. A branch is kept only if it removes
#   enough misclassifications: 1% of the root's for each split (`cp = 0.01`). The estimate is the share of events
#   in the leaf.
#
# Adj Tree
# : The same, with the smallest node to split (`minsplit`), the depth (`maxdepth`) and `cp` chosen by a grid
#   search. With `cp = -1` nothing is pruned.
#
# RF
# : A random forest {cite:p}`breiman2001` with `randomForest`'s defaults: 500 unpruned trees, each split
#   chosen among $\lfloor\sqrt{k}\rfloor$ of the $k$ predictors. A node is split until it is pure, or until none of
#   the predictors drawn for it varies there, which happens early when most are categories. The estimate is the
#   *share of trees that vote* for the event.
#
# Adj RF
# : The same, with the number of trees (`ntree`), the size at which a node is left unsplit (`nodesize`) and the
#   predictors tried at a split (`mtry`) chosen by a grid search.
#
# We add one baseline that the thesis lacks. The **constant** ignores the predictors and gives every row the share
# of events in training. A model that does worse than this has made its user's probabilities worse.
#
# (grid-searches)=
# ### The grid searches
#
# Each search tries every combination below and keeps the one with the highest area under the ROC curve (AUC)
# on the validation rows. That is what an analyst who does not know the truth might do, but note that AUC rewards
# the order of the estimates and is blind to their values.
#
# - Adj Tree: `minsplit` 1, 2, 5, 10 or 20; `maxdepth` 3, 5, 10 or 20; `cp` −1 or 0.01.
# - Adj RF: `ntree` 300, 500 or 1,000; `nodesize` 1, 50, 100 or 500; `mtry` 3, 6 or 9, where the data has that many
#   predictors.
#
# The thesis prints one winning setting for each scenario, and our main results use those. We also run the
# searches ourselves, each on one draw of outcomes and one split, seeded apart from the replicates. Of settings
# with equal AUC the first wins. Each result page shows our winner beside the printed one.
#
# (measures)=
# ## The measures
#
# The *error* of an estimate is $e_{ir} = \hat p_{ir} - p_i$. The thesis calls each such error a **bias**, pools
# them over all rows and replicates, and reports their minimum, maximum, mean and median. We keep its word.
#
# Its second measure is the **RMSE** of a row, over the $m_i$ replicates that had the row in validation:
#
# $$
# \mathrm{RMSE}_i = \sqrt{\frac{1}{m_i} \sum_{r \,:\, i \in V_r} e_{ir}^2}.
# $$ (eq-row-rmse)
#
# The same four statistics are then taken over rows, and the thesis ranks models by the median. A median says
# nothing about the worse half of the rows, so we also report the **overall RMSE**, the root of the mean of all
# the squared errors:
#
# $$
# \mathrm{RMSE}_{\text{overall}} = \sqrt{\frac{\sum_r \sum_{i \in V_r} e_{ir}^2}{\sum_r |V_r|}}.
# $$ (eq-overall-rmse)
#
# Tables give all of these times 1,000, as the thesis does, so that 25 means 2.5 percentage points.
#
# ### Monte Carlo error
#
# Another seed would give slightly different figures. The number in brackets after a mean or median is its
# Monte Carlo standard error. It comes from a bootstrap that resamples whole replicates, in at most 50 groups,
# because errors within a replicate share a fitted model and are far from independent. We give none for minima and
# maxima, whose very size depends on the number of replicates.
#
# A row is in validation in about one replicate in five. With few replicates, {eq}`eq-row-rmse` is therefore the
# root of a mean of very few squares, which is too low on average; the standard error does not cover that. Each
# result page says how many errors stand behind a row. The overall RMSE does not have this weakness.
#
# ### When a fit goes wrong
#
# No replicate is ever redrawn. A logistic fit that does not converge, or whose data is separated (for instance
# by a category without any event), is used as it stands and counted. A category that no training row has is
# scored as the first category by the logistic models, where R would stop; trees and forests route it by R's
# rules. These rows are counted too.
#
# ## One replicate, step by step

# %%
training = replicate[~replicate.validation]
show.text(f"""
Take the {CATALOGUE[dataset].title} data under the {truth.upper()}. The first replicate begins by drawing an
outcome and a part for each of its {len(replicate):,} rows ({{numref}}`tab-design-draw`). The true probabilities
average {replicate.truth.mean():.3f}, and this time {replicate.outcome.sum():,} rows have the event.
""")
show.table(
    worked.first_rows(replicate), "tab-design-draw", "Steps 1 and 2: the first rows of the first replicate."
)

# %%
show.text(f"""
The models are fitted to the {len(training):,} training rows. They see the predictors and the drawn outcomes,
never the true probabilities. {{numref}}`tab-design-estimates` has their estimates for the first validation rows,
and {{numref}}`fig-design-replicate` for all {replicate.validation.sum():,}.
""")
show.table(
    worked.first_estimates(replicate), "tab-design-estimates", "Step 3: the truth and each model's estimate."
)
show.figure(
    worked.replicate_scatter(replicate),
    "fig-design-replicate",
    """One replicate's estimates against the truth. A perfect model would lie on the diagonal. The dashed line is
    the constant, and each title gives the root mean squared error of the points.""",
    alt="Six scatter plots of estimated against true probability, one for each model.",
)

# %%
row = replicate[replicate.validation].iloc[0]
show.text(f"""
A tree's estimates lie on horizontal lines, one for each leaf: the default tree gives
{counted(replicate.tree.nunique(), "distinct value")} here, and the adjusted tree {replicate.adj_tree.nunique()}.
An error is a point's height above the diagonal. For row {row.name + 1}, LG's is
{row.lg:.3f} − {row.truth:.3f} ≈ {number(row.lg - row.truth, 3)}, and RF's is {number(row.rf - row.truth, 3)}.
""")

# %% [markdown]
# ## From one replicate to many
#
# The study repeats those three steps and summarises the errors.

# %%
show.table(
    worked.measures_table(results),
    "tab-design-measures",
    f"""{CATALOGUE[dataset].title}, {truth.upper()}: the measures over {counted(results[0].replicates, "replicate")},
    times 1,000, with Monte Carlo standard errors.""",
)
summary = overview(results).set_index("model")
best = summary.overall_rmse.idxmin()
show.text(f"""
Read the last row of {{numref}}`tab-design-measures` first. The constant knows nothing about any row, and yet its
mean bias is {number(summary.mean_bias.constant, 1)}: its errors above and below the truth cancel. A mean bias near
zero is therefore necessary for good probabilities and far from sufficient. RMSE does not let errors cancel. The
constant's overall RMSE is {number(summary.overall_rmse.constant)}, against {number(summary.overall_rmse[best])} for
the best model, {model_label(best)}. Our conclusions rest mainly on RMSE for this reason.
""")
