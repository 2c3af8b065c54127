# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
#   trueprob: {data: "the chosen data set (german is bundled)"}
# ---

# %% [markdown]
# # What is known about trees as probability estimators
#
# Ask a fitted tree or forest for a probability and it returns a number between 0 and 1. This chapter asks
# what entitles us to read that number as a probability. The theory turns out to say less than one might hope,
# and two small experiments show how programs that were built to classify can go wrong.
#
# ```{note}
# We read {cite:t}`radatz2022` and {cite:t}`zhang2006` in full. A dagger (†) marks a work that we know only at
# second hand, from the account in one of those two. Of every other work we read the abstract or the opening.
# ```

# %% tags=["parameters"]
dataset = "german"
replicates = 20
seed = 1

# %%
from trueprob.book import show
from trueprob.data import CATALOGUE
from trueprob.report.background import literature as report
from trueprob.report.words import counted, listing
from trueprob.studies import demonstrations

# Tests guard what we say of this run, and other runs leave it out.
default_run = (dataset, replicates, seed) == demonstrations.DEFAULT_RUN
fits = demonstrations.rarer_events(dataset, replicates, seed)
title, repeated = CATALOGUE[dataset].title, counted(replicates, "replicate")
show.text(
    f"```{{container}} provenance\nThe numbers on this page were computed now: {repeated}, seed {seed}.\n```"
)

# %% [markdown]
# ## Three things to ask of an estimate
#
# Let $Y$ be 1 if an event occurs and 0 if not, and let $p(x) = P(Y = 1 \mid X = x)$ be the *true probability*
# for predictors $x$. An estimate $\hat p(x)$ can be good in three senses.
#
# Ranking
# : Rows with a higher $p$ get a higher $\hat p$. This is what the area under the ROC curve (AUC) rewards.
#   Halve every estimate and the ranking is as good as before.
#
# Calibration
# : Among the rows that are given $\hat p = q$, a share $q$ have the event: $E[Y \mid \hat p] = \hat p$. Give
#   every row the overall event rate and the calibration is perfect, although nobody is ranked.
#
# Accuracy for each row
# : $\hat p(x)$ is close to $p(x)$. An estimator is *consistent* if the distance, say
#   $E[(\hat p(X) - p(X))^2]$, goes to zero as the training set grows.
#
# The third is the demanding one, and it is the subject of this book. Logistic regression has it when its
# equation is the right one, by the usual theory of maximum likelihood. Trees promise to need no equation.
#
# ## A state or an event
#
# A banknote is forged or it is genuine. The label is an *immutable state*: examine the note again and the
# answer is the same. A loan may or may not be repaid. That label records an *event*, and the same borrower
# with slightly different luck would have had the other one. {cite:t}`radatz2022` builds on this distinction.
#
# For a state, the best conceivable estimate is 0 or 1, and a tree that splits until its leaves are pure is
# chasing something real. For an event, a pure leaf is usually an accident of the sample. The distinction is
# one of degree as far as a model can tell, since predictors that reveal a state only in part also leave $p(x)$
# strictly between 0 and 1.
#
# It also decides what real data can show. For an estimate made without the row in question,
#
# $$
# E\big[(\hat p - Y)^2\big] = E\big[(\hat p - p)^2\big] + E\big[p\,(1 - p)\big].
# $$
#
# The left side, the Brier score, can be measured, and it orders models correctly. But when the last term is
# large and unknown, the score cannot say how far *any* of them is from the truth. Earlier comparisons either
# scored against labels, as {cite:t}`chawla2006`† did, or scored the end product of an analysis, such as a
# causal effect {cite:p}`setoguchi2008`† or a weighted survey estimate {cite:p}`buskirk2015`†. To see the
# error in the probabilities themselves one has to simulate, so that $p$ is known.
#
# ## What has been proved
#
# "Random forests are consistent" can mean two things. A *classifier* is consistent if its error rate tends to
# the lowest possible one, the Bayes rate. That only requires $\hat p$ to end up on the same side of ½ as $p$.
# Good probabilities give a good classifier, because the rule "predict 1 when $\hat p > ½$" exceeds the Bayes
# rate by at most
#
# $$
# 2\,E\,\big|\hat p(X) - p(X)\big|.
# $$
#
# **The converse is false.** An estimator that says 0.4 wherever $p = 0.1$, and 0.2 wherever $p = 0.3$,
# classifies those rows as well as can be done, with the wrong values in the wrong order. The thesis's review
# passes in places from a consistent classifier to consistent probabilities, or to a correct ranking. Neither
# follows, so {numref}`tab-consistency` keeps the two kinds of result apart. A consistent *regression* does
# carry over, if its assumptions allow a 0/1 response, because the mean of $Y$ given $x$ is $p(x)$.
#
# ```{list-table} Consistency results, as the thesis's review describes them. We have not checked the proofs.
# :header-rows: 1
# :name: tab-consistency
#
# * - Result
#   - Algorithm
#   - Changed or assumed
#   - What converges
# * - {cite:t}`devroye1996`†
#   - A partition into cells
#   - The labels play no part in choosing the cells
#   - The cells' shares, and so the classifier
# * - {cite:t}`breiman2004`†
#   - A simplified forest
#   - No bootstrap; predictors are drawn with fixed chances, and cut at the midpoint or at random
#   - The regression, at a rate set by the relevant predictors
# * - {cite:t}`biau2008`†
#   - A purely random forest; votes of consistent classifiers
#   - Leaf, predictor and cut are all drawn at random
#   - The classifier only
# * - {cite:t}`biau2008`†
#   - Breiman's forest, grown to one row a leaf
#   - Nothing
#   - A negative result: it fails for some distributions
# * - {cite:t}`biau2012`†
#   - The simplified forest
#   - Midpoint cuts; few predictors matter
#   - The regression, at a rate set by those few
# * - {cite:t}`denil2013`†
#   - An online forest
#   - Some rows choose the splits and others fill the leaves
#   - The probabilities and the classifier
# * - {cite:t}`scornet2015`†
#   - Breiman's regression forest
#   - Subsamples replace the bootstrap; an additive truth with continuous parts; limited leaves, or small subsamples
#     and further conditions
#   - The regression, in mean square
# * - {cite:t}`klusowski2021`†
#   - A CART regression tree
#   - An additive model, which may have many predictors
#   - The regression
# * - {cite:t}`malley2012`†
#   - A regression forest on a 0/1 response
#   - The conditions of whichever regression result is used
#   - The probabilities, by that result
# ```
#
# Two ideas recur. A leaf must shrink, so that $p$ hardly varies inside it, and yet hold ever more rows, so that
# its share of events settles down. And the labels that fill a leaf should not be the ones that chose it, since a
# greedy search seeks out the very groups whose shares are extreme by chance. The proofs either alter the
# algorithm to secure both, or restrict the truth.
#
# ### Strength and correlation
#
# The best-known guarantee for forests is of the first kind too. Score a tree $+1$ on a row that it classifies
# correctly and $-1$ otherwise, and call the mean score of a row, over all trees, its *margin* $M$. The forest errs
# when $M < 0$. The trees' *strength* is $s = E[M]$, and if it is positive, Chebyshev's inequality bounds the error
# rate by $\operatorname{Var}(M) / s^2$. That variance is the mean covariance between the scores of two trees, which
# is at most $\bar\rho\,(1 - s^2)$ when $\bar\rho$ is their mean correlation. So
#
# $$
# \text{error rate} \le \frac{\bar\rho\,(1 - s^2)}{s^2}.
# $$
#
# This bound of {cite:t}`breiman2001`† is the case for randomising trees: making them less alike can pay for making
# each one worse. {cite:t}`zhang2006` use it to explain the difference between their two ensembles. But it limits
# only how often the wrong class wins the vote. It does not say that the *share* of votes is near $p$.
#
# ### How far this covers the programs people run
#
# `rpart`, classification
# : Not covered. It chooses its splits with the labels, so the partition theorem does not apply, and by default
#   it prunes on misclassification, which none of the regression results does.
#
# `randomForest`, classification
# : Not covered. It splits with the labels, fills the leaves with the same rows, and reports the share of
#   trees that *vote* for the event. The result on votes is about the winning class alone.
#
# Forests that average leaf shares
# : These come nearest: `randomForest` in regression mode, and the probability forest of `ranger`. The gap is in
#   the assumptions. By default they draw bootstrap samples, and a truth that is additive in the log odds is not
#   additive in the probability.
#
# scikit-learn's forest
# : It averages shares too, but by default it splits until its leaves are pure, and a pure leaf's share is a vote.
#   So it does not stand for the averaging forests of this book, whose leaves can stay mixed.
#
# Honest forests
# : `grf` splits on one half of each sample and estimates on the other, which is the device of
#   {cite:t}`denil2013`†, in a different algorithm.
#
# A missing proof does not make a program wrong, and a proof says little about a thousand rows. But two
# features of the classification programs can do harm that more data does not cure. Both are easy to watch.
#
# ## Why the default tree can return one number
#
# `rpart` chooses each split by the fall in Gini impurity, which responds to any difference in probability. It
# then *keeps* a branch only if it removes, per split, more than a share `cp` of the misclassified rows that
# the root had. A split that leaves the same class in the majority on both sides removes none.

# %%
estimates = demonstrations.two_group_estimates()
show.table(
    report.two_group_table(estimates),
    "tab-one-number",
    "Two synthetic groups, told apart by one predictor, and what our `rpart`-like `CartTree` says of each.",
    digits=2,
)
low, high = demonstrations.TWO_GROUPS["events"]
show.text(f"""
    In {{numref}}`tab-one-number` one group has {high / low:g} times the risk of the other. Yet "no event" is the
    better guess in both, so the tree misclassifies the same {low + high} rows with the split as without it. At
    the default `cp = 0.01` it drops the split and tells everybody {estimates[0.01].iloc[0]:.2f}. So it does at
    `cp = 0`, and so it would with a million rows in these proportions. Only a negative `cp` turns pruning off.

    The same can happen with many predictors, once the event is rare enough that few rows have a true probability
    above ½. For {{numref}}`tab-rarer-events` we take the logistic truth of the {title} data
    (see {{doc}}`/thesis/data`), and move its intercept. The odds ratios between rows stay as they were.
""")
show.table(
    report.rarer_events_table(fits),
    "tab-rarer-events",
    f"""The default tree as the event becomes rarer: {title}, {repeated} with fresh outcomes, each fitted to 80%
    of the rows. The Monte Carlo standard error is in brackets. A tree with one leaf gives every row one number.""",
    digits=2,
)
if default_run:
    show.text("""
        The rows differ as much in their odds at the bottom of the table as at the top, yet at the rarest rate most
        trees have nothing to say. Rare events, such as fraud, default or a side effect, are just where a risk
        score is wanted.
    """)

# %% [markdown]
# ## Why counting votes pushes probabilities to 0 and 1
#
# In `randomForest` each tree reports only the majority class of a leaf, and the "probability" is the share of
# trees that say 1. Suppose a leaf holds $m$ rows whose true probability is $p$. Its share of events $\bar y$
# estimates $p$. Its vote estimates something else:
#
# $$
# P\big(\bar y > \tfrac12\big) \approx \Phi\!\left(\frac{(p - \tfrac12)\sqrt{m}}{\sqrt{p\,(1 - p)}}\right),
# $$
#
# where $\Phi$ is the normal distribution function. As $m$ grows this tends to 0 for every $p$ below ½ and to 1
# for every $p$ above. The share of votes measures how *sure* the forest is of the majority class. Resampling
# adds noise to $\bar y$, which softens the step but does not change the limit.

# %%
show.figure(
    report.votes_figure(demonstrations.votes_in_groups(replicates, seed)),
    "fig-votes",
    f"""Two forests of {demonstrations.TREES} trees on {len(demonstrations.GROUP_TRUTHS)} synthetic groups. The
    only predictor is the group, so no split can divide one. Our `Forest` counts votes as `randomForest`
    does, and scikit-learn's averages the leaves' shares. Points are means of {repeated}, and bands are two Monte
    Carlo standard errors each way.""",
    alt="""Three panels of mean estimate against true probability. Averaging follows the diagonal in all of them,
    while voting bends into a step at one half as the groups grow.""",
)

if default_run:
    show.text("""
        More data brings the averaged shares of {numref}`fig-votes` closer to the truth, and takes the mean of the
        votes further from it.
    """)

# %% [markdown]
# On such groups the voting forest is a consistent classifier whose probabilities are not consistent: the
# converse fails in a program that people run.
#
# In a pure leaf the vote and the share are the same number, so a forest that can split down to pure leaves
# escapes this effect. Leaves stay mixed when many rows have the same predictors. They also do when none of the
# few predictors drawn at a node varies within it, since `randomForest` then gives up on the node; that is common
# with categories and a small `mtry`. And they do when `nodesize` is raised, which is the usual remedy for a noisy
# forest.

# %%
rows = demonstrations.votes_by_node_size(dataset, replicates, seed)
show.figure(
    report.node_size_figure(rows),
    "fig-votes-node-size",
    f"""A voting forest on the {title} data under the logistic truth, on held-out rows of {repeated}. In each
    tenth of the probability scale that holds enough rows, the point is the mean estimate and the band holds the
    middle 80%.""",
    alt="Three panels of the share of votes against the true probability, one for each node size.",
)
mean_votes = rows.groupby("nodesize")["estimate"].mean()
show.text(f"""
    The rows of {{numref}}`fig-votes-node-size` have a mean true probability of {rows["truth"].mean():.2f}. The mean
    share of votes is {listing(f"{mean:.2f} at `nodesize = {size}`" for size, mean in mean_votes.items())}.
""")
if default_run:
    show.text("""
        A large leaf mixes rows of unlike risk, so its majority tends to be the commoner class, and the push is
        towards that one end of the scale. The first panel shows the opposite fault. With pure leaves the votes are
        right on average but too timid: too high where the truth is low, and too low where it is high. A forest
        averages over neighbours, and in a small sample with many predictors the neighbours are not much alike.
    """)

# %% [markdown]
# ## Trees built for probabilities
#
# That a pruned tree gives poor probabilities was known to the authors of CART {cite:p}`breiman1984`†, and
# several repairs have been proposed. {cite:t}`zhang2006` compare five algorithms, which they call probability
# estimation trees.
#
# ```{list-table} The five probability estimation trees.
# :header-rows: 1
# :name: tab-five-trees
#
# * - Algorithm
#   - Idea
#   - Aimed at
# * - C4.5 {cite:p}`quinlan1993`†
#   - A pruned tree that reports each leaf's share of events
#   - The baseline
# * - C4.4 {cite:p}`provost2003`†
#   - No pruning; a leaf with $k$ events in $m$ rows says $(k + 1)/(m + 2)$
#   - Lost splits, and small leaves that say 0 or 1
# * - Confusion factor tree {cite:p}`ling2003`
#   - Every leaf contributes, with less weight for each test that the row fails on the way to it
#   - Ties in the ranking, and noisy predictors
# * - Bagged trees {cite:p}`provost2003`†
#   - Average the probabilities, not the votes, of trees on bootstrap samples
#   - The variance of one tree
# * - Random decision trees {cite:p}`fan2003`†
#   - Choose the splits without looking at the labels, and average many such trees
#   - Leaves that fit noise
# ```
#
# Their advice depends on how separable the classes are, which they measure by the best AUC that any of the five
# reaches. Where it is high they recommend bagging if some columns are categories, and random decision trees if
# none is. A single tree should then be the confusion factor tree for ranking, and otherwise C4.5 or C4.4. Where it
# is low, as it tends to be for events, they recommend random decision trees, or the confusion factor tree. They
# score against labels, with no known truth. {doc}`/pets/algorithms` works through all five on twenty rows,
# and {doc}`/replication/zhang` says which of the findings we reproduce.
#
# ## Other and later work
#
# **Trees against logistic regression.** {cite:t}`perlich2003` found that logistic regression tends to win on
# small samples and trees on large ones, and that separability predicts which. {cite:t}`vanderploeg2014` found
# that forests need far more events for each predictor than logistic regression does. {cite:t}`austin2021`
# crossed six truths with six learners on real predictors, much as the thesis does with two truths. No learner won
# everywhere, though logistic regression and boosting tended to lead.
#
# **Tuning and recalibration.** {cite:t}`barrenada2024` show that deep forests learn spikes of probability around
# the events in their training data, and that larger nodes did better. Our second demonstration is a reason to
# check what a forest's leaves report before taking that advice. {cite:t}`niculescu2005` found bagged trees well
# calibrated, and isotonic recalibration prone to overfit on little data. {cite:t}`shaker2025` report that a
# well-tuned forest matches or beats a recalibrated one.
#
# **The thesis in print.** {cite:t}`plante2024` is its journal version. We have not seen that paper's numbers, and
# compare ours with the thesis's.
#
# **How to simulate and replicate.** Following {cite:t}`morris2019`, we state each simulation's design and give
# Monte Carlo standard errors. Following {cite:t}`luijken2024`, we replicate before we extend, and list the
# choices that we had to make.
#
# ## In short
#
# - Classifying well, ranking well and estimating probabilities well are different achievements.
# - None of the results above covers the probabilities of `rpart` or `randomForest` in classification mode.
# - Pruning on errors discards differences in risk that do not cross ½, and counting votes exaggerates those that do.
#
# Whether a wrong probability matters depends on what is done with it. That is the question of
# {doc}`/background/methods`.
