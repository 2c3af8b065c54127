# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
#   trueprob: {data: "the chosen data set (german and census are bundled)"}
# ---

# %% [markdown]
# # When a wrong probability does harm
#
# Few people want a probability for its own sake. They want to know whether a drug works, what the people who
# ignored a survey would have said, or which customers are worth a telephone call. The probability is an input to
# some other method, and an error in it matters only as far as that method passes it on.
#
# Chapter 1 of {cite:t}`radatz2022` sorts eight such methods, by argument, into those that need only the *order*
# of the probabilities and those that need their *values*. Here we run them, and two more, on problems whose answers
# we know. First we feed them probabilities that are wrong but in the right order, and see which answers move.
# Then we feed them the estimates of fitted models, and count the damage. As in {doc}`literature`, a dagger (†)
# marks a work that we know only through the thesis.

# %% tags=["parameters"]
dataset = "german"
replicates = None  # as many as are stored
seed = 1

# %%
from functools import partial

from trueprob import simulate
from trueprob.book import show
from trueprob.data import CATALOGUE
from trueprob.errors import require_known
from trueprob.methods.propensity import WEIGHT_BOUND
from trueprob.report.background import methods as report
from trueprob.studies.downstream import problems, summary
from trueprob.studies.downstream.study import DOWNSTREAM, is_default_run
from trueprob.studies.models import THESIS_TRUTHS

require_known("data set", dataset, DOWNSTREAM.all_datasets)
results = simulate("downstream", datasets=dataset, replicates=replicates, seed=seed)
means, movement = summary.means(results), summary.movement(results)
bias = partial(report.quoted, means, measure="bias")
lost = partial(report.quoted, means, measure="profit_lost")
default_run = is_default_run(results)  # Tests guard what we say of this run, and other runs leave it out.
show.provenance(results)

# %% [markdown]
# ## Problems with known answers

# %%
truths = {truth: problems.load_population(dataset, truth).truth for truth in THESIS_TRUTHS}
show.text(f"""
    We keep the predictors of the {len(truths["lgm"]):,} rows of the {CATALOGUE[dataset].title} data and simulate
    everything else. Row $i$ has a true probability $p_i$, from the logistic truth (LGM) or the tree truth (TM); see
    {{ref}}`data-truths`. We rescale both linearly, the first in its log odds, to lie within
    $[{problems.LOWEST}, {problems.HIGHEST}]$, so that no method fails for want of comparable rows. Each replicate draws
    $T_i = 1$ with probability $p_i$, and $T_i = 0$ otherwise. That one draw plays three parts.

    A treatment
    : Rows with $T_i = 1$ are treated, and $p_i$ is their *propensity*. The outcome is
      $Y_i = {problems.BASELINE} + {problems.CONFOUNDING} z_i + {problems.EFFECT} T_i + \\varepsilon_i$, where $z_i$ is
      the log odds of $p_i$, standardised, and $\\varepsilon_i$ is normal with standard deviation {problems.NOISE}.
      The effect is **{problems.EFFECT} points** for everybody. But those likely to be treated would have done
      better anyway, so the plain difference between the groups overstates it, by
      {bias("lgm", "ipw", "naive")} points under the LGM and {bias("tm", "ipw", "naive")} under the TM.

    A reply to a survey
    : Each row's answer is its outcome without treatment, and we see it only if $T_i = 1$. We want the mean of all
      rows. The respondents' mean is too high by {bias("lgm", "nonresponse", "naive")} points under the LGM and
      {bias("tm", "nonresponse", "naive")} under the TM.

    A purchase
    : A customer who is approached buys with probability $p_i$, and we must choose whom to approach.

    Here and below, a figure in brackets is a Monte Carlo standard error.
""")

# %% [markdown]
# ## The methods
#
# Each method is handed a number $\hat p_i$ for each of the $n$ rows, and takes it for $p_i$. There are $n_1$
# rows with $T_i = 1$ and $n_0$ without.
#
# ### Judging a ranking
#
# The ROC curve plots the share of events caught against the share of non-events caught, as a threshold on
# $\hat p$ falls. The area under it, the **AUC**, is the share of pairs of an event and a non-event that are in the
# right order:
#
# $$
# \text{AUC} = \frac{1}{n_1 n_0} \sum_{i:\,T_i = 1} \; \sum_{j:\,T_j = 0}
#   \Big( \mathbf 1[\hat p_i > \hat p_j] + \tfrac12 \mathbf 1[\hat p_i = \hat p_j] \Big).
# $$
#
# **Lift** says how much richer in events the top of the list is than the whole. If $A$ is the tenth of the rows
# with the highest $\hat p$, it is $\bar T_A / \bar T$. Rows that tie at the boundary share the last places.
#
# ### Comparing like with like
#
# If the predictors include everything that drives both treatment and outcome, then among rows of equal propensity
# the treatment is as good as randomised {cite:p}`rosenbaum1983`†. There are four usual ways to use that
# {cite:p}`austin2011`†. Our effect is the same for all rows, so all four aim at the same number.
#
# **Matching** compares each treated row with the untreated row $j(i)$ whose $\hat p$ is nearest. We match with
# replacement and without a caliper, and average the rows that are equally near:
#
# $$
# \hat\tau = \frac{1}{n_1} \sum_{i:\,T_i = 1} \big( Y_i - Y_{j(i)} \big).
# $$
#
# **Stratification** cuts the rows into five strata, and averages the differences between treated and untreated
# means within them:
#
# $$
# \hat\tau = \sum_{s} \frac{n_s}{n} \big( \bar Y_{1s} - \bar Y_{0s} \big).
# $$
#
# We cut in two ways. *Quantile strata* are fifths of the rows, with ties kept together. *Fixed strata* meet at
# $\hat p$ = 0.2, 0.4, 0.6 and 0.8. A stratum that lacks either group is dropped, and its rows leave $n$.
#
# **Covariate adjustment** fits $Y_i = \alpha + \tau T_i + \beta \hat p_i$ by least squares, and reports $\hat\tau$.
#
# **Inverse-probability weighting (IPW)** lets each row stand for those like it that fell in the other group. With
# weights $w_i = T_i / \hat p_i$ and $v_i = (1 - T_i) / (1 - \hat p_i)$,
#
# $$
# \hat\tau = \frac{\sum_i w_i Y_i}{\sum_i w_i} - \frac{\sum_i v_i Y_i}{\sum_i v_i}.
# $$
#
# These weights are *normalised* (Hájek's form), and that is what we mean by IPW unless we say otherwise. The
# *unnormalised* form of Horvitz and Thompson divides both sums by $n$, which is what the weights should add up to.
#
# **Survey weighting** corrects for nonresponse with the first half of the same formula,
# $\hat\mu = \sum_i w_i Y_i / \sum_i w_i$. {cite:t}`buskirk2015`† and {cite:t}`gelein2018`† estimate the
# weights by machine learning.

# %%
show.text(f"""
    A tree can estimate exactly 0 or 1, and then a weight can be infinite. **Our rule** is that, for weighting only, an
    estimate below {WEIGHT_BOUND} or above {1 - WEIGHT_BOUND} is moved to that bound. No weight then exceeds
    {1 / WEIGHT_BOUND:g}, and no row is discarded. {{numref}}`tab-downstream-counts` counts the cases.

    ### Deciding whom to approach

    All three methods here work out a profit $\\hat g_i$ that they expect from approaching a customer, and
    approach those for whom it is positive.

    A **cost-based decision** weighs a known gain against a known cost {{cite:p}}`zadrozny2001`†. A sale earns
    {problems.GAIN} dollars and an approach costs {problems.CONTACT_COST}, so the rule is to approach when $\\hat p_i$
    exceeds {problems.CONTACT_COST / problems.GAIN:g}:

    $$
    \\hat g_i = {problems.GAIN}\\, \\hat p_i - {problems.CONTACT_COST}.
    $$

    In **two-stage revenue modelling** the gain is unknown too, and a second model, fitted to buyers alone, predicts
    it as $\\hat m_i$ {{cite:p}}`gubela2020`†. Let $u_i$ be the row's rank, from 0 to 1, on the predictor with the most
    distinct values. We draw a buyer's spending from a gamma distribution with mean
    ${problems.GAIN}\\,(u_i + \\tfrac12)$, and fit a straight line in $u_i$, out of fold. This second stage has
    the right form, so that the blame falls on the first:

    $$
    \\hat g_i = \\hat p_i\\, \\hat m_i - {problems.CONTACT_COST}.
    $$

    **Two-model uplift** allows that some customers would buy anyway, with a probability $q_i$, and credits an offer
    only with the sales that it causes {{cite:p}}`gutierrez2017`†. We set
    $q_i = p_i - u_i (p_i - {problems.LOWEST}) / 2$, and draw a control arm with the same predictors.
    One model is fitted to each arm, and an offer costs {problems.OFFER_COST} dollars:

    $$
    \\hat g_i = {problems.GAIN}\\, (\\hat p_i - \\hat q_i) - {problems.OFFER_COST}.
    $$
""")

# %% [markdown]
# Uplift has two other approaches {cite:p}`gutierrez2017`†, which we do not run. The **class transformation** fits
# one classifier to a new label $Z$, which is 1 for those who bought with the offer and for those who did not buy
# without it. If the offer goes to a random half, then $P(Z = 1) = \tfrac12 p_i + \tfrac12 (1 - q_i)$, and the uplift
# $p_i - q_i$ is $2 P(Z = 1) - 1$. So the right order of one probability is enough to rank the customers, although
# setting uplift against a cost still needs its value. **Direct** methods change the tree itself, so that it chooses
# the splits that most separate the outcomes of the two arms {cite:p}`rzepakowski2012`†.
#
# We know each customer's true expected profit $g_i$. A wrong decision either forgoes a gain or incurs a loss, so
# against a firm that knows the truth, the **profit lost** for each 1,000 customers is
#
# $$
# \frac{1000}{n} \sum_i |g_i| \; \mathbf 1\big[ (\hat g_i > 0) \ne (g_i > 0) \big].
# $$
#
# ## The right order, the wrong values
#
# To separate order from value, we bend the true probabilities without letting any two change places:
#
# $$
# \operatorname{logit} \hat p_i = a + b \operatorname{logit} p_i, \qquad b > 0.
# $$
#
# A slope of $b = 0.5$ is too timid, like a model that is smoothed too much. A slope of 2 is too confident, like the
# votes of large leaves. A shift of $a = 1$ is too high throughout, like a model trained on a sample enriched with
# events. For uplift we bend both arms alike. As a yardstick we add the *naive* input, which gives every row the
# sample's event rate and so adjusts for nothing.

# %%
show.figure(
    report.distortion_figure(truths),
    "fig-distortions",
    "The true probabilities of the rows, and the three distortions. Every curve rises, so each keeps the order.",
    alt="Histograms of the two truths, and three increasing curves of distorted against true probability.",
)
units = """The last three rows give profit lost, in dollars for each 1,000 customers. Those from matching to survey
weighting give bias, in points."""
show.table(
    report.distortion_table(means, "lgm"),
    "tab-distorted-lgm",
    f"""Each method with true, distorted and naive probabilities, under the LGM: means over the replicates. {units}
    A figure without brackets is the same in every replicate, or comes from only one.""",
)
show.table(
    report.distortion_table(means, "tm"),
    "tab-distorted-tm",
    f"The same under the TM. {units}",
    folded="The same table under the TM",
)
if default_run:
    show.text(f"""
        Read {{numref}}`tab-distorted-lgm` across. With the truth, matching and weighting have no bias that we can
        detect. Five strata are too coarse to remove it all: quantile strata leave
        {bias("lgm", "quantile_strata", "truth")} points of the naive {bias("lgm", "quantile_strata", "naive")}.

        Weighting is the most fragile. Timid probabilities correct too little, and leave a bias of
        {bias("lgm", "ipw", "distorted_flat")}. Confident ones correct too much. At slope 2 the bias is
        {bias("lgm", "ipw", "distorted")}, which is worse than not adjusting at all, and **a treatment that helps
        appears to harm**. Yet the AUC of those probabilities is exactly that of the truth.

        The decisions suffer most from the shift, or in the case of uplift from the timid slope. What counts there is
        how many customers a distortion carries across the break-even point. Errors far from that point are free.
    """)

# %% [markdown]
# One entry deserves a second look: in a large sample a shift cannot bias normalised IPW here, unless it reaches
# the bound on the weights.
# After weighting, a kind of row with propensity $p$ is represented among the treated in proportion to
# $p / \hat p = p + e^{-a}(1 - p)$, and among the untreated in proportion to $(1 - p)/(1 - \hat p)$, which is
# $e^{a}$ times that. Normalising cancels the factor, so the two groups are still alike. They resemble the wrong
# population, which does no harm only because our effect is the same for everybody. Survey weighting has no second
# group to cancel against. Unnormalised IPW keeps the factor, and multiplies it by the outcome's whole level.
#
# ## The thesis's table, derived

# %%
show.text(f"""
    We now let the results classify the methods. A method is *invariant* if no distortion changes its answer in any
    replicate, under either truth. For the others we take the change in the mean answer, as a share of the distance
    between the answers with true and with naive probabilities. A method is *nearly invariant* if that share is
    below {summary.NEARLY:.0%} for every distortion, and *affected* if it is above for any. Where a 95% interval cannot
    tell, the verdict is *undecided*. The line is our own convention, so {{numref}}`tab-invariance` gives the
    figures too.
""")
show.table(
    report.verdict_table(movement),
    "tab-invariance",
    """The thesis's Table 1.1, derived from what moves, beside the printed one. The largest change in a replicate
    is in the method's own units. The printed table has one entry for both kinds of strata and one for both kinds
    of IPW.""",
)
show.text(report.verdict_reading(movement))
if default_run:
    show.text(f"""
        - **Matching is only nearly invariant.** A distortion keeps the order but not the distances, so a treated
          row can switch from its neighbour below to its neighbour above. That moved one replicate's estimate by
          {movement.loc["matching", "largest_change"]:.2f} points. Either neighbour is a good match, so the bias hardly
          changes. (Where every treated row has a control of exactly its propensity, nothing changes at all.)
        - **Stratification depends on how the strata are cut.** The thesis speaks both of predefined thresholds and of
          equal groups, and calls the method invariant. That holds for equal groups alone. Timid probabilities crowd
          the rows into the middle fixed strata, and the bias grows from {bias("lgm", "fixed_strata", "truth")} to
          {bias("lgm", "fixed_strata", "distorted_flat")}.
        - **Both additions are affected**, as the thesis's text expects, although covariate adjustment moves far less
          than survey weighting does.
    """)

# %% [markdown]
# ## What fitted models cost
#
# Invariance protects against one kind of error only. A fitted model also puts rows in the wrong order, and no method
# is invariant to that.

# %%
show.text(f"""
    We now estimate the probabilities with {{ref}}`the thesis's six models <six-models>`: logistic regression (LG), the
    same with a stepwise search among products (LG Step), a tree and a voting forest with R's defaults (Tree, RF), and
    both with the settings that the thesis chose by AUC (Adj Tree, Adj RF). Every estimate is **out of fold**: we
    split the rows into {problems.FOLDS} folds, and predict each from a model fitted to the others. All models meet the
    same samples and folds.

    ### The effect of a treatment
""")
bars = "Bars are two Monte Carlo standard errors each way, and a point may hide its bar."
show.figure(
    report.damage_figure(
        means, report.EFFECTS, f"Bias of the estimated effect, in points (the effect is {problems.EFFECT})"
    ),
    "fig-downstream-effects",
    f"What is left of the confounding after adjusting with each model's propensities. {bars}",
    alt="Dot plots of the bias of a treatment effect for six models, five methods and two truths.",
)
show.table(
    report.damage_table(means, report.EFFECTS | report.by_method(["ipw_unnormalised"], "bias")),
    "tab-downstream-effects",
    "Bias of the estimated treatment effect, in points.",
    folded="The figures, with unnormalised IPW",
)
show.text(f"""
    In {{numref}}`fig-downstream-effects` the bias of matching runs, in size, {report.span(means, "matching", "bias")}.
""")
if default_run:
    show.text(f"""
        So the method that shrugged off every distortion is biased with every model. Rows of equal $\\hat p$
        still differ in $p$, and among them the treated are still those who would have done better. Under the LGM
        the two single trees leave more than half of the naive bias. Under the TM all six models do:
        {len(truths["tm"]):,} rows are too few to learn that truth, even for a tree.

        Weighting sometimes looks better, but take care. Under the LGM, LG's bias is
        {bias("lgm", "matching", "lg")} with matching and {bias("lgm", "ipw", "lg")} with IPW.
        A poor order corrects too little and overconfident values
        correct too much, so a small bias can be two errors that happen to offset. Adj Tree has the least biased IPW
        under the TM, at {bias("tm", "ipw", "adj_tree")}, yet the same weights give
        {bias("tm", "ipw_unnormalised", "adj_tree")} when they are not normalised.
    """)

# %% [markdown]
# ### The mean of a survey

# %%
show.table(
    report.damage_table(means, report.RANKING_AND_SURVEY),
    "tab-downstream-survey",
    """How well each input ranks the respondents, and the error of the survey mean that is weighted by it, in points.
    The root mean squared error (RMSE) counts the spread between replicates as well as the bias.""",
)
show.text(f"""
    The bias of the weighted mean in {{numref}}`tab-downstream-survey` runs, in size,
    {report.span(means, "nonresponse", "bias")}.
""")
if default_run:
    show.text(f"""
        The AUC would not have told us which way it errs. Under the LGM, LG Step and RF rank almost equally well, and
        their biases are {bias("lgm", "nonresponse", "lg_step")} and {bias("lgm", "nonresponse", "rf")}.
    """)

# %% [markdown]
# ### Profit

# %%
show.figure(
    report.damage_figure(means, report.LOSSES, "Profit lost, in dollars for each 1,000 customers"),
    "fig-downstream-profit",
    f"The price of deciding with each model's probabilities. {bars}",
    alt="Dot plots of profit lost for six models, three methods and two truths.",
)
show.table(
    report.damage_table(means, report.LOSSES | {"Revenue forecast, bias": ("two_stage", "revenue_bias")}),
    "tab-downstream-profit",
    """Profit lost, and the bias of the two-stage forecast of revenue if everybody is approached, in dollars for each
    1,000 customers. Two-stage modelling loses a little even with the truth, since it estimates the spending.""",
    folded="The figures, with the revenue forecast",
)
show.text(f"""
    In {{numref}}`fig-downstream-profit` the loss from a cost-based decision runs
    {report.span(means, "cost_based", "profit_lost")}.
""")
if default_run:
    forecast = partial(report.quoted, means, "lgm", "two_stage", measure="revenue_bias")
    show.text(f"""
        Under the LGM the default tree is no better than having no model, which loses
        {lost("lgm", "cost_based", "naive")} dollars. Uplift is hard for everybody, because it is a small difference of
        two noisy estimates: no model saves even half of the naive loss, under either truth.

        A model can also decide well and forecast badly. Under the LGM, Adj RF loses the least in two-stage modelling,
        but overstates the revenue from 1,000 customers by {forecast("adj_rf")} dollars, where LG's bias is
        {forecast("lg")}. A decision needs $\\hat p$ on the right side of a threshold. A forecast adds up the values.
    """)

# %% [markdown]
# ### Estimates of 0 and 1

# %%
show.table(
    report.counts_table(means),
    "tab-downstream-counts",
    f"""Mean counts in a replicate. The first three columns count rows, of {len(truths["lgm"]):,}; those moved for
    weighting include those at 0 or 1. The last counts logistic fits that separated or did not converge, of
    {2 * problems.FOLDS} for the two arms. We kept them all. A dash means that it never happened.""",
)

# %% [markdown]
# Where {numref}`tab-downstream-counts` shows many rows moved, the weighted results describe the model *and* our
# bound together. Another bound would give other numbers.
#
# ### Should a propensity be out of fold?
#
# Held-out estimates put the six models on one footing, since a forest all but memorises its training rows. But
# analysts usually fit a logistic propensity to the very rows that they then adjust, so we tried that too.

# %%
show.table(
    report.damage_table(means, report.EFFECTS, ("truth", "lg", "lg_in_sample")),
    "tab-downstream-in-sample",
    "Bias of the estimated treatment effect, in points, with LG fitted out of fold and in sample.",
)
if default_run:
    show.text(f"""
        Under the LGM, where LG has the right form, fitting in sample takes the bias of matching from
        {bias("lgm", "matching", "lg")} to {bias("lgm", "matching", "lg_in_sample")}
        ({{numref}}`tab-downstream-in-sample`). The likelihood equations make $T_i - \\hat p_i$ uncorrelated with every
        predictor *in the fitted sample*, and that balance is what adjustment needs. Out of fold, the error in the
        coefficients is only noise. So {{numref}}`fig-downstream-effects` is harsher on logistic regression than usual
        practice is. Under the TM the form is wrong, and most of the bias stays.
    """)

# %% [markdown]
# ## What this design cannot say
#
# - **The sizes are ours.** We chose the strength of the confounding, the prices and the bounds, and ran one data
#   set at one size. The outcome follows the propensity closely, so that every error in $\hat p$ counts.
# - **The methods are the plain ones.** We did not try calipers, doubly robust estimators, recalibration or direct
#   models of uplift, nor an effect that differs between rows.
# - **The adjusted models were not tuned again.** Their settings were chosen for the truths before rescaling.
#
# ## In short
#
# - The AUC, lift and quantile strata use only the order of the probabilities. Weights, fixed thresholds and expected
#   profits use the values, so the AUC cannot certify a model for them.
# - A method that needs only the order still needs the *right* order, which a fitted model may not supply.
# - To judge a model for these uses, we need to know how far each $\hat p_i$ is from $p_i$. That is what the
#   experiment of {doc}`/thesis/design` measures.
