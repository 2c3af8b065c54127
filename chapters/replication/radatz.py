# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
#   trueprob: {data: "none as stored; otherwise all nine data sets of the thesis"}
# ---

# %% [markdown]
# # Radatz (2022): what holds
#
# We rebuilt the study from the thesis's text alone, in another language, with our own estimators and our own
# random numbers. We had neither its code nor its seeds. This chapter asks two questions that are easily
# confused: do we get the thesis's *numbers*, and do those numbers support its *claims*?

# %% tags=["parameters"]
replicates = None  # as many as are stored
draws = None  # of each grid search, likewise
seed = 1

# %%
from trueprob import simulate
from trueprob.book import show
from trueprob.report.thesis import claims, comparison, contest, differences, mechanisms, rankings, settings
from trueprob.report.thesis.summaries import overview
from trueprob.studies import circle

results = simulate("thesis", replicates=replicates, seed=seed)
deeper = simulate("thesis", datasets="iowa", models="adj_tree_depth_10", replicates=replicates, seed=seed)
recovered = simulate("thesis", datasets="iowa", models="adj_tree_recovered", replicates=replicates, seed=seed)
searches = simulate("tuning", replicates=draws, seed=seed)
evidence = claims.Evidence(results, searches, simulate("circle", seed=seed))
cells, summary = comparison.compare(results), overview(results)

show.text(f"**In short.** {comparison.score_reading(cells)} {claims.tally(evidence)}")
show.text(comparison.run_length_reading(cells))
show.provenance(results)

# %% [markdown]
# (scoring-rule)=
# ## The rule
#
# The appendix prints a minimum, maximum, mean and median of bias and of RMSE, for six models in 18 scenarios.
# We score the means and medians of the eight real data sets, by a rule that we fixed before comparing any of
# our replicates with print. A number **agrees** if
#
# $$
# \lvert \text{ours} - \text{printed} \rvert \;\le\; 0.0005 + 3\,s\,\sqrt{1 + R/1000},
# $$ (eq-scoring-rule)
#
# where $s$ is our Monte Carlo standard error and $R$ our number of replicates. The first term is the print's
# rounding. The second is three standard errors of the difference between our run and an independent one of 1,000
# replicates. If the two studies were the same experiment, run as long, hardly any number would fail.
#
# That is a severe test: with a thousand replicates it detects differences that would matter to nobody. So we
# also say whether a number is **near**, that is, within 0.003 or 5% of print. This is a description and not a
# test.
#
# ## The numbers

# %%
show.figure(
    comparison.difference_map(cells),
    "fig-radatz-differences",
    f"""All {len(cells)} numbers of the appendix, a square each. Pale squares are close to print. A cross marks a
    scored number that fails the rule; the extremes and the synthetic census are not scored.""",
    alt="Heat maps of our figures minus the printed ones, by scenario and model, for each of eight statistics.",
)
show.table(
    comparison.score_table(cells),
    "tab-radatz-score",
    "Scored numbers that agree with print, and that are near it. The last column is times 1,000.",
    digits=1,
)

# %% [markdown]
# {numref}`fig-radatz-differences` shows where the differences lie, and {numref}`tab-radatz-score` counts them.
# {doc}`appendix` lists every number.
#
# ## Where we differ, and why
#
# ### Is the fault ours?
#
# The first suspect is our code. So we handed R the very outcomes and splits of our first replicates, in scenarios
# where we differ from print, and let it fit the same model. Pairing removes nearly all Monte Carlo noise, and a
# few replicates are enough. Forests have randomness of their own, so theirs can agree only in the summaries.

# %%
show.table(
    differences.paired_table(),
    "tab-radatz-paired",
    """Our estimators (and in brackets R 4.2.2) on the same replicates, times 1,000. This table is a stored record
    at seed 1, because making it needs R.""",
    digits=1,
)
show.text(differences.paired_reading())

# %% [markdown]
# So the estimators are not the cause, in these cases at least. The check says nothing about our preparation of
# the data, which R was handed too, or about our reading of the thesis.
#
# We tried two other readings. We found both *by looking for a match*, so they are conjectures, and we have not
# used them to raise the score.
#
# ### The median bias seems to be a median of medians
#
# We read the thesis's bias tables as summaries of the individual errors, and take their pooled median. But one
# could also take each row's median error first, and then the median over rows. For a model whose errors are
# symmetric the two hardly differ. For a tree, whose estimate for a row jumps between a few values, they do.

# %%
show.table(
    differences.medians_table(results),
    "tab-radatz-medians",
    """Two readings of the median bias against print, over the 16 real scenarios. Distances are root mean squares,
    times 1,000. Both readings are allowed the pooled median's margin.""",
    digits=1,
)

# %% [markdown]
# ### Iowa's adjusted tree seems to be deeper than printed
#
# The thesis's Table 3.2 gives this tree a depth of 5. The next depth in the grid is 10.

# %%
show.table(
    differences.depth_table(results, deeper),
    "tab-radatz-depth",
    "Iowa's Adj Tree at the printed depth and at depth 10, times 1,000.",
    digits=1,
)
show.text(differences.depth_reading(results, deeper))
show.text(f"""
The rest is `minsplit`. With 20 under the LGM and 1 under the TM, at depth 10, and with the median of medians,
{differences.recovered_score(results, recovered)} numbers pass the rule. Both readings are recovered, so this score
was found after the fact, and the strict one stands.
""")

# %% [markdown]
# ### Every number that fails the rule

# %%
show.text(differences.groups_reading(results))
show.table(
    differences.disagreements_table(results),
    "tab-radatz-disagreements",
    "The scored numbers that fail the rule, times 1,000.",
    digits=1,
    folded="Show the numbers",
)

# %% [markdown]
# ## The rankings
#
# In these tables the printed figure follows ours in brackets. An equals sign marks a rank or place that is within
# two Monte Carlo standard errors of another model's. Averages and places, ours and the printed, leave out the census.

# %%
for ranking in rankings.RANKINGS:
    show.table(
        ranking.table(summary, beside_print=True),
        f"tab-radatz-table-{ranking.number.replace('.', '-')}",
        f"The thesis's Table {ranking.number}: {ranking.title}, ours (printed).",
    )

# %% [markdown]
# Our census is synthetic, and even the thesis's is unlike the other eight: its "tree" truth is a mostly smooth
# equation, which suits logistic regression. {numref}`tab-radatz-real-places` gathers the four rankings
# without it. The figures in brackets are those that the printed cells imply.

# %%
show.table(
    rankings.places_table(summary),
    "tab-radatz-real-places",
    """The four rankings on the eight real data sets: each model's place, and its average rank (3.10, 3.11) or
    average median times 1,000 (3.12, 3.13). Ours (printed).""",
)

# %% [markdown]
# (tree-truth)=
# ## Does logistic regression win even under a tree truth?
#
# This is the thesis's most striking conclusion. It rests on the median row RMSE, averaged over nine data sets.
# We ask, for each of the two logistic models, whether it survives without the census, and with a measure that
# also counts the rows on which a model does badly.

# %%
show.table(
    contest.averages_table({"all nine": summary, "eight real": evidence.summary}, "tm"),
    "tab-radatz-tree-truth",
    """RMSE under the TM, averaged over data sets, times 1,000, with Monte Carlo standard errors. The last two
    columns count the trees and forests that each logistic model beats.""",
)
show.text(contest.tree_truth_reading(summary, evidence.summary))
as_conjectured = differences.with_deeper_tree(summary, recovered)
without_census = as_conjectured.query("dataset != 'census'")
show.text(f"""
These figures give Iowa's Adj Tree its printed depth. Suppose that it had the recovered settings.
 By the median, LG then {contest.standing(as_conjectured, "lg", "median_rmse")} on all nine data sets, and
{contest.standing(without_census, "lg", "median_rmse")} without the census. LG Step
{contest.standing(without_census, "lg_step", "median_rmse")} without the census, and by overall RMSE it
{contest.standing(without_census, "lg_step", "overall_rmse")}.
""")

# %% [markdown]
# ## The claims, one by one
#
# We put each claim of the thesis's discussion and conclusion in our own words, and split it into conditions
# that the eight real data sets can meet or fail. It *holds* if all are met, and holds *in part* if some are. A
# claim that one model beats another on average is tried on the thesis's median RMSE, and also on mean and
# overall RMSE. Where the question is who leads, a tie within Monte Carlo error counts for the thesis. Unlike
# the scoring rule, these conditions are our judgement, made with the printed results and ours in view. The
# evidence is there for readers who would draw the lines elsewhere.

# %%
show.table(
    claims.verdicts_table(evidence), "tab-radatz-verdicts", "A verdict on each claim. RMSEs are times 1,000."
)

# %% [markdown]
# One claim is beyond this design. The thesis concludes that trees and forests do not seem to be *consistent*.
# Consistency is about what happens as the sample grows, and every scenario here has a single sample size. Large
# errors at that size are what an inconsistent estimator would give, and also what a consistent one would give
# if it converged slowly. {numref}`tab-radatz-verdicts` judges the part about the errors. The part about
# consistency gets no verdict here; {doc}`/beyond/consistency` tests it with an experiment of our own.
#
# ### Instability and systematic error
#
# A model's squared error is the variance of its estimate from one replicate to the next, plus the square of the
# error that remains on average. {numref}`tab-radatz-spread` separates the two.

# %%
show.table(
    mechanisms.spread_table(evidence.summary),
    "tab-radatz-spread",
    """Overall RMSE and its two parts, times 1,000, each averaged over the eight real data sets. The last column is
    the range over data sets of the number of different estimates in a typical replicate.""",
    digits=1,
)

# %% [markdown]
# ### Node size
#
# Our grid searches record each setting's RMSE against the truth as well as its AUC, so they show what node size
# does when the other settings are held fixed.

# %%
show.figure(
    mechanisms.node_size_figure(evidence.tried),
    "fig-radatz-node-sizes",
    "RMSE against node size, a line for each real scenario, averaged over the draws of the grid searches.",
    alt="Two line charts of relative RMSE against node size, one for forests and one for unpruned trees.",
)

# %% [markdown]
# (circle)=
# ### The circle

# %%
show.text(f"""
The thesis mentions an experiment on the circle of {{cite:t}}`mease2007` without giving its details, so the sizes
here are our guess. We spread {circle.ROWS:,} synthetic points at random over a square of side {circle.SIDE}. The true
probability is 1 within {circle.INNER_RADIUS} of the centre and falls evenly to 0 at {circle.OUTER_RADIUS}. Distance
from the centre depends on $x_1^2$ and $x_2^2$ and not on $x_1 x_2$, so it is the squares that a logistic
regression needs. Since the thesis's "interaction terms" appear to include squares, it may have meant just that.
""")

# %% [markdown]
# (search-stability)=
# ## How stable are the grid searches?
#
# The thesis fixes each adjusted model by one search. We repeated every search on fresh outcomes and splits.

# %%
show.text(settings.stability_reading(searches))
show.table(
    settings.stability_table(searches),
    "tab-radatz-stability",
    """The repeated searches: how many different settings won, how often the printed one did, the winner's mean gain
    in AUC over it, the range of the winners' RMSE, and the mean of the lowest RMSE on offer (both times 1,000).""",
    digits={"AUC above printed": 4, "Best RMSE in grid": 0},
    folded="Show every search",
)

# %% [markdown]
# ## Choices that we had to make
#
# No description of a simulation is complete. These are the gaps that we filled, beyond those in
# {ref}`the preparation of the data <data-preparation>`. A *recovered* reading was chosen because it matches print,
# so that match is not independent confirmation.
#
# | Question | Our reading | Basis |
# |---|---|---|
# | Do LG Step's products include squares? | Yes, of columns with more than two values | Recovered |
# | Which products go for rank deficiency? | Those aliased with earlier columns in training | Our guess |
# | Does a product protect its parts from removal? | No: products are ordinary columns | Our guess |
# | Are the settings searched in each replicate? | No: one printed setting for each scenario | Stated |
# | On which data is a search run? | One draw of outcomes and one 80/20 split | Our guess |
# | How does LG score a category unseen in training? | As the first category | Our guess |
# | What becomes of a fit that does not converge? | It is kept | Our guess |
# | Do the forests see text columns as categories? | Yes, as R factors | Our guess |
# | What is the median bias a median of? | All errors pooled; but see {numref}`tab-radatz-medians` | Our guess |
#
# ## Slips that we noticed
#
# Any long document has a few. The numbers of chapters and tables below are the thesis's. We list
# them for the next replicator.
#
# Literature review
# : A consistent classifier is said to imply consistent probabilities. Only the converse is true: a forest's votes
#   can be on the right side of one half and still far from the probability.
#
# Chapter 2 and Table 2.1
# : The rule for the tree truth's depth gives 11 for the internet data, but the printed figures come from depth 10.
#   Three counts in the table differ from the files' ({doc}`/thesis/data`).
#
# Section 2.1.1
# : The exponent of equation 2.1 has the wrong sign, and the reported maximum needs an age of 97, which is the
#   survey's code for a refusal ({ref}`data-census-equations`).
#
# Sections 2.1.3 and 2.1.5
# : The event modelled in HMEQ is repayment, where Table 2.4 says default. The marketing file is Hillstrom's e-mail
#   experiment with renamed columns, and its "conversion" is a visit to the site.
#
# Table 3.2
# : Iowa's adjusted trees behave as if deeper than printed ({numref}`tab-radatz-depth`).
#
# Tables 3.12 and 3.13
# : The captions say mean. The cells are medians, and only the last column is their mean.
