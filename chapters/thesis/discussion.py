# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
#   trueprob: {data: "none as stored; otherwise the chosen data sets"}
# ---

# %% [markdown]
# # Which model wins?
#
# The result pages take the data sets one at a time. This chapter puts them together as section 3.3 of
# {cite:t}`radatz2022` does, by ranking the six models on their median bias and their median RMSE.
# {doc}`/replication/radatz` compares these rankings with the printed ones and weighs the thesis's claims.
# The median RMSE needs a long run: with few replicates it is too low, and not equally so for all models.

# %% tags=["parameters"]
datasets = None  # all nine, or a list such as ["german", "census"]
replicates = None  # as many as are stored
seed = 1

# %%
from trueprob import simulate
from trueprob.book import show
from trueprob.report.thesis import contest, rankings
from trueprob.report.thesis.summaries import overview

results = simulate("thesis", datasets=datasets, replicates=replicates, seed=seed)
summary = overview(results)
show.provenance(results)

# %% [markdown]
# ## All scenarios at once

# %%
show.figure(
    contest.contest_figure(summary, "median_rmse"),
    "fig-discussion-rmse",
    "The median over rows of each model's RMSE. Circles are logistic models, triangles trees, and squares forests.",
    alt="Dot plot of median RMSE by data set and model, with one panel for each truth.",
)
show.text(f"In {{numref}}`fig-discussion-rmse`, {contest.wins_reading(summary, 'median_rmse')}")

# %% [markdown]
# The synthetic census, whose TM is not a tree, is shown on this page but enters no count, average or place.
#
# The two panels are not mirror images, and there is no reason why they should be. Under the LGM, logistic
# regression has the right form and only a few dozen coefficients to learn. Under the TM, a tree has the right form
# too, but it must find up to hundreds of leaves, many with a handful of rows, from one noisy outcome a row. Being
# correctly specified helps much less when the truth is that hard to learn.
#
# ## Ranks within each data set
#
# The first two tables rank the models from 1 (best) to 6 within each data set and average the ranks. An equals
# sign marks a rank or place that is within two Monte Carlo standard errors of another model's, and so could
# change with the seed. The errors of two models are treated as independent, which overstates the error of a
# paired difference and so marks a few ties too many.

# %%
show.table(
    rankings.BIAS_RANKS.table(summary),
    "tab-discussion-bias-ranks",
    "Ranks by absolute median bias. Rebuilds the thesis's Table 3.10.",
)
show.text(rankings.BIAS_RANKS.reading(summary))
show.table(
    rankings.RMSE_RANKS.table(summary),
    "tab-discussion-rmse-ranks",
    "Ranks by median RMSE. Rebuilds the thesis's Table 3.11.",
)
show.text(rankings.RMSE_RANKS.reading(summary))

# %% [markdown]
# ## Averages over the data sets
#
# A rank hides whether a model lost by a hair or by a mile. The next two tables average the medians themselves.
# They have the opposite weakness, since one data set with large errors can decide the order.

# %%
show.table(
    rankings.BIAS_VALUES.table(summary),
    "tab-discussion-bias-values",
    "Absolute median bias, times 1,000. Rebuilds the thesis's Table 3.12.",
)
show.text(rankings.BIAS_VALUES.reading(summary))
show.table(
    rankings.RMSE_VALUES.table(summary),
    "tab-discussion-rmse-values",
    "Median RMSE, times 1,000. Rebuilds the thesis's Table 3.13.",
)
show.text(rankings.RMSE_VALUES.reading(summary))

# %% [markdown]
# ## What the median leaves out
#
# A misspecified model can be close for most rows and badly wrong for the rest, and the median row will not show
# it. The overall RMSE of {ref}`measures` gives every squared error its full weight.

# %%
show.figure(
    contest.contest_figure(summary, "overall_rmse"),
    "fig-discussion-overall",
    "Each model's overall RMSE. This measure is not in the thesis.",
    alt="Dot plot of overall RMSE by data set and model, with one panel for each truth.",
)
show.text(f"In {{numref}}`fig-discussion-overall`, {contest.wins_reading(summary, 'overall_rmse')}")

# %% [markdown]
# ## What this design cannot say
#
# - **Each data set has one size.** The study measures error at that size. Whether the error would vanish with more
#   rows, which is what consistency means, is the question of {doc}`/beyond/consistency`.
# - **The forests count votes.** A forest that averages the shares in leaves of several rows is a different
#   estimator, which {doc}`/beyond/repairs` tries. That is not scikit-learn's default forest: it averages, but it
#   grows its leaves until they are pure, and the share in a pure leaf is a vote.
# - **The adjusted models were tuned for AUC.** They show what tuning for rank does to probabilities, and not the
#   best that a tree or forest can do.
# - **Both truths are extremes.** One is exactly a logistic regression. The other is an unpruned tree that has
#   memorised part of the noise in the original outcomes. Real probabilities are unlikely to be either, so
#   {doc}`/beyond/contests` adds two other truths.
