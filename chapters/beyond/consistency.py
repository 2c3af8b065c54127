# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
#   trueprob: {data: "none as stored; otherwise marketing and internet, if they are chosen"}
# ---

# %% [markdown]
# # Does the error go to zero?
#
# {cite:t}`radatz2022` finds large errors in trees and forests, and concludes that they do not seem to be
# consistent. But consistency is a claim about growing samples, and each of the thesis's data sets has one size.
# Here the sample grows.

# %% tags=["parameters"]
datasets = None  # all of marketing, internet, circle and normal; the last two need no file
replicates = None  # as many as are stored
seed = 1

# %%
from trueprob import simulate
from trueprob.book import show
from trueprob.report.beyond import convergence
from trueprob.report.beyond.convergence import slopes
from trueprob.report.beyond.wording import span
from trueprob.report.words import number
from trueprob.studies.beyond.convergence import NTREE
from trueprob.studies.beyond.populations import REAL_SIZES, SYNTHETIC, SYNTHETIC_SIZES, TEST_ROWS

results = simulate("convergence", datasets=datasets, replicates=replicates, seed=seed)
problems = convergence.problems(results)
show.provenance(results)
show.text(f"""
    ## Design

    Aim
    : To see whether each model's error keeps falling as the training sample grows, and if not, whether bias or
      variance holds it up.

    Mechanism
    : A *problem* has a fixed truth and {TEST_ROWS:,} fixed test rows. A replicate draws a training sample and its
      outcomes, and fits every model to larger and larger parts of it.

      Four problems have real predictors. The thesis samples from the marketing and internet files, and we apply
      its LGM and TM to all their rows. Training samples of {REAL_SIZES[0]:,} to {REAL_SIZES[-1]:,} are drawn
      without replacement, so no row is used twice.

      Three are **synthetic**, with {SYNTHETIC_SIZES[0]:,} to {SYNTHETIC_SIZES[-1]:,} training rows. On the
      {{ref}}`circle <circle>` of {{cite:t}}`mease2007`, the probability falls evenly with the distance from a
      centre. The *smooth* truth has five normal predictors, and its log odds are a
      {{ref}}`random wavy surface <new-truths>` over three of them. The *immutable* truth is 1 where that surface
      is above its mean and 0 elsewhere, so its outcomes have no noise.

    Methods
    : The thesis's LG, LG Step, Tree and RF. A leaf can estimate a probability exactly only if it holds ever more
      rows while covering ever less ground, which no fixed setting arranges. So three more models grow with the
      sample size $n$: an unpruned tree with at least $\\sqrt n$ rows in a leaf, and two forests that stop splitting
      at $\\sqrt n$ rows. One counts votes, and the other averages its leaves' shares. In this chapter **Mean RF**
      always has that node size. Forests have {NTREE} trees here.

    Measures
    : RMSE against the truth on the test rows, and the slope of log RMSE on $\\log n$. A slope of $-0.5$ is that of
      a correct parametric model, which halves its error with four times the rows. At $-0.25$ that takes sixteen
      times the rows, and at 0 it never happens. We also split the mean squared error into
      {{ref}}`squared bias and variance <bias-and-variance>`.
""")

# %% [markdown]
# ## Error against sample size

# %%
real = [one for one in problems.values() if one.dataset not in SYNTHETIC]
synthetic = [one for one in problems.values() if one.dataset in SYNTHETIC]
for kind, shown in {"real": real, "synthetic": synthetic}.items():
    if shown:
        show.figure(
            convergence.curves_figure(shown),
            f"fig-convergence-{kind}",
            f"""Error against sample size on {kind} predictors. Both axes are logarithmic, and each panel has its
            own vertical scale. Dashed lines have settings that grow with the sample. Bars are two Monte Carlo
            standard errors each way.""",
            alt=f"RMSE of seven models against the number of training rows, in a panel for each {kind} problem.",
        )
show.table(
    convergence.rates_table([*real, *synthetic]),
    "tab-convergence-rates",
    """The slope of log RMSE on log size over the last tenfold rise in size, with its Monte Carlo error. A negative
    slope means that the error is still falling.""",
)

# %%
complete = len(problems) == 7  # The passages below compare all the problems.
if complete:
    marketing, circle = problems["marketing", "lgm"], problems["circle", "circle"]
    state, internet_tree = problems["normal", "immutable"], problems["internet", "tm"]
    logistic = [one for one in real if one.truth == "lgm"]
    others = [one for one in problems.values() if one.truth != "lgm"]
    smooth = [*logistic, circle, problems["normal", "smooth"]]
    everywhere = list(problems.values())
    show.finding(
        max(slopes("lg", logistic)) < -0.35 and min(slopes("lg", others)) > -0.02,
        f"""
        **Logistic regression converges when it is right, and only then.** Under the LGM its slopes in
        {{numref}}`tab-convergence-rates` are {span(slopes("lg", logistic))}, close to the theoretical $-0.5$, which
        is also a check on the experiment. On the other five problems it has stopped improving.
        """,
    )
    show.finding(
        min(slopes("tree", everywhere)) > -0.1
        and sum(abs(one) < 0.03 for one in slopes("tree", everywhere)) == 6,
        f"""
        **The default tree stalls.** A split must remove 1% of the root's misclassifications to survive, and more
        rows do not lower that bar. The tree's error is flat on six of the seven problems. On the circle it is
        {circle.rmse("tree", 2).value:.3f} with {circle.sizes[2]:,} rows and {circle.rmse("tree").value:.3f} with
        {circle.sizes[-1]:,}.
        """,
    )
    show.finding(
        marketing.rate("rf").is_above(0)
        and min(slopes("rf", smooth) + slopes("rf", [problems["marketing", "tm"]])) > -0.1
        and max(slopes("rf", [state, internet_tree])) < -0.1,
        f"""
        **The default forest can get worse with more data.** On marketing under the LGM its error rises from
        {marketing.rmse("rf", 0).value:.3f} to {marketing.rmse("rf").value:.3f} while the sample grows a
        hundredfold. On the four problems whose probability changes gradually, its slopes are
        {span(slopes("rf", smooth))}. It makes good use of more rows on two problems: the immutable state, and
        internet under the TM.
        """,
    )
    growing = slopes("tree_growing", everywhere) + slopes("rf_mean_growing", everywhere)
    show.finding(
        max(growing) < 0 and min(slopes("rf_vote_growing", smooth)) > 0,
        f"""
        **Leaves that grow, and report their shares, improve on every problem.** That goes for the single tree and
        for Mean RF. Where the probability changes gradually, Mean RF's slopes are
        {span(slopes("rf_mean_growing", smooth))}. Under the TM, with its many small leaves, they are only
        {span(slopes("rf_mean_growing", [one for one in real if one.truth == "tm"]))}. Let the same kind of
        forest vote, and its error is *rising* on all four gradual problems.
        """,
    )

# %% [markdown]
# ## What holds the error up

# %%
if complete:
    show.figure(
        convergence.parts_figure(
            [marketing, circle, state], ["tree", "tree_growing", "rf", "rf_vote_growing", "rf_mean_growing"]
        ),
        "fig-convergence-parts",
        """The two parts of the mean squared error on three of the problems, on one scale. A point is left out where
        it is within two Monte Carlo errors of zero, or below the axis.""",
        alt="Squared bias in the upper row and variance in the lower, against training rows, for five models.",
    )
    show.finding(
        marketing.variance_share("rf") < 0.1 and circle.variance_share("rf") > 0.9,
        f"""
        {{numref}}`fig-convergence-parts` shows that the default forest has two different ways to fail.

        On **marketing**, {number(100 * (1 - marketing.variance_share("rf")))}% of its squared error at the largest
        size is bias. Most of the predictors take only a few values, so a node often cannot be split on the two
        that are drawn for it. It stays a mixed leaf, which fills up as the sample grows, and
        {{doc}}`votes ever more surely </background/literature>` for the commoner class.

        On the **circle** nearly all of it is variance. Both predictors are continuous, so every tree goes on to
        pure leaves. The estimate at a point then rests on the outcomes of its few nearest neighbours, however many
        rows there are. That is right on average and always noisy. The small number of trees is not the cause: it
        adds at most {0.25 / NTREE:.4f} to a variance of {circle.results["rf"]["parts"][-1, 1]:.4f}.
        """,
    )
    show.finding(
        min(state.results, key=lambda model: state.rmse(model).value) == "rf",
        """
        Under the **immutable state** neither fault applies, since a neighbour's outcome is no accident and a sure
        vote is the right answer. There the default forest is the best of the seven.
        """,
    )
show.table(
    convergence.details_table([*real, *synthetic]),
    "tab-convergence-details",
    """RMSE at the smallest and largest size, and squared bias and variance at the largest, all times 1,000. Brackets
    hold Monte Carlo errors.""",
    folded="Show every model on every problem",
)

# %% [markdown]
# (consistency-answer)=
# ## The answer

# %%
if complete:
    lag = marketing.rmse("rf_mean_growing").value / marketing.rmse("lg").value
    show.finding(
        max(growing) < 0 and marketing.rate("rf").is_above(0) and lag > 1,
        f"""
        The thesis's suspicion is borne out for the programs that it ran, at their defaults. It is not borne out for
        trees and forests as such: with leaves that grow and are averaged, the error kept falling on every problem.
        They do pay for assuming so little. With {marketing.sizes[-1]:,} rows of marketing under the LGM, Mean RF
        still has {lag:.1f} times the error of logistic regression, and the ratio is widening.
        """,
    )
else:
    show.text("The book's answer compares all seven problems, and is left out when only some are chosen.")

# %% [markdown]
# No simulation proves a limit. A curve that is falling at the last size may level off later, and a slope near zero
# may hide a very slow descent. We tried one rule for growing leaves, $\sqrt n$, and did not tune it. The largest
# real samples take most of their file, so replicates there share many rows, and their variance comes mainly from
# the outcomes. Boosting and the stack of the later chapters were not run here.
