# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
#   trueprob: {data: "none as stored; census_nhis needs its file"}
# ---

# %% [markdown]
# # Data and true probabilities
#
# Real data never shows a probability. It shows that one borrower repaid and another did not, and no single
# outcome can tell us whether an estimate of 0.7 was right. {cite:t}`radatz2022` gets round this by keeping
# the real predictors and replacing the outcomes. A model is fitted to each data set once, its fitted values
# are declared to be the **true probabilities**, and new outcomes are drawn from them. Every estimate can then
# be set against a number that is known.
#
# This chapter rebuilds the thesis's data sets and truths, and checks them against the figures it prints. It
# also looks at what kind of truth the method makes, since every later result is a result about these truths.

# %% tags=["parameters"]
datasets = None  # the thesis's nine; or some of them, such as "german,hmeq"

# %%
from trueprob import simulate
from trueprob.book import show
from trueprob.report import data_figures, data_tables, data_text

profiles = simulate("profiles", datasets=datasets)
show.provenance(profiles, random=False)

# %% [markdown]
# ## The data sets
#
# Most of the sets are about credit and customers, and all are of the size that an analyst fits on a laptop.
# We use public copies of the files that the thesis names, with one exception. We could not obtain the health
# survey that it calls the census data, so **our census set is synthetic**: it has the survey's columns and
# codes, and its rows are random draws. Its results can resemble the thesis's, but they cannot confirm them.

# %%
show.table(
    data_tables.sizes(profiles),
    "tab-data-sizes",
    """The data sets before and after preparation (the thesis's Table 2.1). Where the thesis prints another
    count, it follows ours in brackets. Variables include the outcome.""",
)

# %% [markdown]
# Three of the printed counts look like slips. Iowa's rows are given as if none had been removed, though the
# text removes some. HMEQ's file has one column fewer than printed, as the thesis's own count after
# preparation implies. The census count leaves out the outcome, which the other counts include.
#
# The thesis describes its preparation in a paragraph a set, and leaves out details that change the numbers:
# which rows were sampled, which rare levels were merged. {ref}`data-preparation` lists every step, with one
# of three marks.
#
# Stated
# : The thesis says so.
#
# Recovered
# : We tried readings until one gave the printed figures.
#
# Our guess
# : Nothing in print decides it.
#
# (data-truths)=
# ## Two truths for each data set
#
# A simulation favours whichever estimator resembles its truth, so each data set gets two truths, one for each
# side of the contest.
#
# The **logistic truth (LGM)** is a logistic regression on the predictors, without products or squares, after
# a stepwise search by AIC in both directions (stated). It is smooth, and a logistic regression fitted to
# outcomes drawn from it is correctly specified.
#
# The **tree truth (TM)** is an unpruned classification tree, and a row's true probability is the share of
# events in its leaf. It is a step function full of interactions, which no logistic regression on the same
# columns can match. Leaves hold at least 7 rows, and a data set of $n$ rows gets the depth
# $\lfloor \log_2 (n/7) \rfloor$, the greatest at which a full tree could still fill them (stated, by an
# example). Two details are recovered. "Unpruned" means `cp = -1` in R's `rpart`, because `cp = 0` still
# removes the splits that leave the predicted class unchanged. And internet churn has depth 10, where the rule
# gives 11.
#
# We fit both with this book's own `StepwiseLogistic` and `CartTree`, on all rows. The census set has no
# outcome to fit, and takes its truths from {ref}`two equations <data-census-equations>`.

# %%
show.figure(
    data_figures.truth_histograms(profiles),
    "fig-data-truths",
    """The true probabilities under the logistic truth (LGM, filled) and the tree truth (TM, outline), in bins
    of 0.025. Each panel has its own vertical scale.""",
    alt="For each data set, two overlaid histograms of the true probabilities between 0 and 1.",
)

# %% [markdown]
# Two truths fitted to one data set have the same mean, which is the share of events in the real outcome. They
# differ in spread ({numref}`fig-data-truths`), and spread matters when we come to read errors. Where the
# truths crowd together, a model that gives every row the same estimate is already close; where they pile up
# at both 0 and 1, it is hopeless. An error that is small on one data set may be poor on another.
#
# ### Are these the thesis's truths?
#
# The thesis prints five figures for each truth, to four decimals.

# %%
show.text(data_text.agreement(profiles))
show.table(
    data_tables.truth_figures(profiles),
    "tab-data-truths",
    "Our true probabilities beside the figures printed in section 3.2 of the thesis.",
    digits=4,
)

# %% [markdown]
# We chose the recovered steps *because* they give these figures, so the match is no independent check of the
# thesis. It does make it very likely that, wherever it is this close, we simulate from the same truths as the
# thesis. A later disagreement about those data sets should be looked for in the estimators, or put down to
# chance.
#
# The thesis's prose also counts rows by true probability. We did not use these counts to recover anything.

# %%
show.table(
    data_tables.bin_counts(profiles),
    "tab-data-counts",
    "Rows in a bin of the true probability: ours, and those in the text of the thesis's section 3.2.",
    digits={"From": 2, "Ours": 0, "Printed": 0},
)

# %% [markdown]
# German credit's and bank's are reproduced. Marketing's are not, though its five printed figures are.
#
# ### What the tree truths are made of
#
# An unpruned tree keeps splitting for as long as it may, and it follows the noise in the real outcomes as
# readily as the signal. Declaring it true turns that noise into structure.

# %%
trees = data_tables.trees(profiles)
if trees.empty:
    show.text("None of the chosen data sets has a fitted tree truth.")
else:
    show.table(
        trees,
        "tab-data-trees",
        """The fitted tree truths. Leaf sizes are in rows. The last two columns count the rows whose true
        probability is exactly 0 or exactly 1.""",
        digits=1,
    )
    show.text(data_text.tree_lessons(profiles))
    show.figure(
        data_figures.leaf_sizes(profiles),
        "fig-data-leaves",
        """Every leaf of each tree truth, by its true probability and its size. A pure leaf has a true
        probability of exactly 0 or 1.""",
        alt="For each data set, a scatter plot of the leaves' sizes against their true probabilities.",
    )

# %% [markdown]
# Both features bear on the results. A small leaf gives a learner only a handful of new outcomes, too few to
# find the leaf again, let alone to estimate its probability. So a tree is the right *kind* of model for this
# truth and may still be unable to learn it. And a row in a pure leaf has the same outcome in every replicate.
# That rewards a method that pushes its estimates out to 0 and 1, which would be a fault under the logistic
# truth.
#
# (data-census-equations)=
# ### The census equations
#
# For the census set the thesis adapts two models of survey response from {cite:t}`buskirk2015`. Write $a$ for
# age, and let each word stand for 1 if it applies to the person and 0 if not. The logistic truth is
#
# $$
# \log \frac{p}{1-p} = -1.63 + 0.028\,a + 0.48\,\text{female} - 0.57\,\text{black} + 0.32\,\text{white},
# $$ (eq-census-lgm)
#
# and the one that the thesis calls tree-based is
#
# $$
# \begin{aligned}
# p ={} & 0.01 \left( a - 2 (a/50)^5 \right) + 0.04\,\text{female} + 0.06\,\text{male} \\
# & - 0.07\,\text{low income} - 0.06\,\text{high income} \times \text{no diploma} \\
# & + 0.1\,\text{diploma to bachelor's} + 0.2\,\text{higher degree} \\
# & + 0.02\,\text{mobile} \times \left( -0.04 + (0.04\,\text{female} + 0.02\,\text{male})(51 - a) \right) \\
# & + 0.08\,\text{landline} \times (0.06\,\text{female} + 0.01\,\text{male}) \left( \sqrt{a} - 5.5 \right).
# \end{aligned}
# $$ (eq-census-tm)
#
# Low income is under \$35,000 and high income is \$100,000 or more. Three things about these equations are
# worth knowing.

# %%
show.text(
    """
    1. **The thesis prints equation {{eq}}`eq-census-lgm` with the opposite sign.** On our synthetic rows that
       form averages {flipped_mean:.2f} and the form above {synthetic_mean:.2f}, against the reported
       {printed_mean:.2f}. The form above also gives {black_man_18:.4f} for a black man of 18, and the
       reported minimum is {printed_min:.4f}. So the slip is in the typesetting and not in the simulation
       (recovered).
    2. **A code seems to have been read as an age.** The reported maximum is {printed_max:.4f}, and the
       equation gives {white_woman_97:.4f} for a white woman of 97. But the survey records no age above 85,
       where the equation stops at {white_woman_85:.4f}, and it uses 97 for a refusal to answer (we know its
       codes only at second hand). Our census sets have no such rows.
    3. **Equation {{eq}}`eq-census-tm` is not a tree.** It is printed correctly: a woman of 18 with a low
       income, no diploma and both telephones gets {woman_18:.4f}, and the reported minimum is
       {printed_tm_min:.4f}. But it is a smooth curve in age plus a few shifts, with no small leaves and no
       certain rows. We keep the thesis's label, but any average over the tree truths mixes this one with
       truths of quite another kind.
    """.format(**data_text.census_checks())
)

# %% [markdown]
# (data-preparation)=
# ## Each data set in turn
#
# The tables of predictors stand for the thesis's Tables 2.2 to 2.10. A binary predictor is coded 0 and 1 and
# treated as a number. Where the thesis prints another number of levels, it follows ours in brackets. For
# German credit it counts a purpose that the code list has and no borrower does. For the census set we cannot
# reconcile its counts with the codes that we know.
#
# Each fitted logistic truth has its coefficients in a folded table, refitted with statsmodels. A level's
# coefficient compares it with the first level in alphabetical order. For the simulation the coefficients are
# true by definition. The standard errors and p-values describe the fit to the real outcomes, and they are too
# optimistic, because the same outcomes chose the terms.

# %%
for profile in data_tables.of_truth(profiles, "lgm"):
    name, title = profile.key.dataset, data_tables.title(profile)
    show.text(data_text.account(name))
    show.table(data_tables.variables(profile), f"tab-variables-{name}", f"{title}: the predictors.")
    if "coefficients" in profile.arrays:
        show.text(data_text.selection(profile))
        caption = f"{title}: the logistic truth, in log odds of the event."
        show.table(data_tables.coefficients(profile), f"tab-lgm-{name}", caption, folded="Coefficients")
