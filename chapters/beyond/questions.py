# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
#   trueprob: {data: "none"}
# ---

# %% [markdown]
# # What the studies leave open
#
# The replication ends here. What follows is our own work, which neither study's authors have seen, and no
# result in this part enters a score or a verdict of the last one.
#
# {cite:t}`radatz2022` shows that trees and forests can be far from the true probabilities, and advises logistic
# regression. {cite:t}`zhang2006` rank five kinds of tree, and end by asking how logistic regression would have
# fared. That leaves five questions.
#
# 1. {doc}`consistency` Or is the error still there with a hundred times the rows?
# 2. {doc}`repairs` We change one thing in the forest at a time.
# 3. {doc}`crossover` Zhang's trees meet a known truth, and logistic regression meets Zhang's data.
# 4. {doc}`contests` We add stronger models, and truths that belong to no model.
# 5. {doc}`stacking` No analyst knows which truth is the real one, so we blend models and let the data set the
#    weights.
#
# A reader who wants only the advice can go to {doc}`guide`.
#
# (shared-design)=
# ## The shared design
#
# Each experiment states its aim, mechanism, methods and measures before its results, as
# {cite:t}`morris2019` recommend. Most of them share what follows.

# %%
from trueprob.book import show
from trueprob.studies.beyond.contests import BEYOND

show.text(f"""
    **The scenarios are the thesis's**: nine data sets with a logistic truth (LGM) and a tree truth (TM), as in
    {{doc}}`/thesis/design`. Each has {BEYOND.replicates} replicates here, and they are the replication's first
    {BEYOND.replicates}, with the same outcomes and the same splits. So every model, old or new, sees the same
    data. Averages are over the eight real data sets. The synthetic census was run too, and is in
    `outputs/tables/beyond_rmse.csv` with all the other scenarios.
""")

# %% [markdown]
# **The measure is overall RMSE**, equation {eq}`eq-overall-rmse`. We prefer it to the thesis's median, which
# cannot see a model that is badly wrong on a minority of rows. Its square is the amount by which a model's
# expected Brier score exceeds that of the truth.
#
# **Models are compared by a ratio**: one model's RMSE, averaged over the data sets, divided by another's. Since
# data sets with large errors weigh most in that average, we also give a *record* of wins, losses and ties. A
# model wins on a data set if its ratio there is more than two standard errors below 1.
#
# **Monte Carlo errors** are in brackets. They come from the delta method over replicates, and those of ratios
# allow for the pairing. They say how much another seed would change a figure. They do not say how much another
# eight data sets would, which is far more; the record and the ticks in the figures are the better guide to that.
#
# (bias-and-variance)=
# ## Bias and variance
#
# In this part *bias* has its textbook meaning, and not the thesis's. Over replicates, the estimate for row $i$
# has a mean and a variance, and
#
# $$
# E\big[(\hat p_i - p_i)^2\big] = \underbrace{\big(E[\hat p_i] - p_i\big)^2}_{\text{squared bias}}
# + \operatorname{Var}(\hat p_i).
# $$
#
# Squaring a row's mean error over $m$ replicates would overstate the first term by $\operatorname{Var}(\hat p_i)/m$,
# which is large when $m$ is small. We therefore estimate the variance, pooled over rows, and take the squared bias
# as the rest of the mean squared error. That is free of the overstatement, and can come out slightly below zero.
# The Monte Carlo errors of both parts come from a jackknife over replicates.
#
# ## How far to trust this part
#
# The designs were fixed before the runs reported here, though not before we had seen the replication's results or
# made small trials. The prose was written afterwards. Each passage that interprets a result is tied to a condition
# on the numbers, and if you execute a chapter with other parameters and the condition fails, a note takes the
# passage's place. We make many comparisons and adjust for none, so read a narrow win as a tie.
