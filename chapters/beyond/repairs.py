# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
#   trueprob: {data: "none as stored; otherwise the chosen data sets"}
# ---

# %% [markdown]
# # Why do forests fail, and what repairs them?
#
# The thesis's forest was built to classify. Each tree votes for a class, and the share of votes is read as a
# probability. Here we change one thing in it at a time.

# %% tags=["parameters"]
datasets = None  # all of the thesis's
replicates = None  # as many as are stored
seed = 1

# %%
from statistics import median

from trueprob import simulate
from trueprob.book import show
from trueprob.experiments.models import LEAF_SIZES, NODE_SIZES
from trueprob.report.beyond import comparisons, repairs
from trueprob.report.beyond.wording import change, span
from trueprob.report.pets.wording import as_record
from trueprob.report.thesis.summaries import short_title
from trueprob.report.words import listing
from trueprob.studies.beyond.standings import Standings

changes = ["rf_mean_1", "rf_regression", "rf_laplace", "rf_honest", "rf_platt", "rf_isotonic"]
models = list(dict.fromkeys(["lg", "adj_rf", *changes, *repairs.RUNGS]))
results = simulate("beyond", datasets=datasets, models=models, replicates=replicates, seed=seed)
standings = Standings.of(results)
truths = ("lgm", "tm")
show.provenance(results)
show.text(f"""
    ## Design

    Aim
    : To find which part of a forest's recipe spoils its probabilities, and which remedies work.

    Mechanism
    : The thesis's scenarios, as in {{ref}}`shared-design`.

    Methods
    : The baseline is the thesis's **RF**. The others differ from it as follows.

      - **Mean RF** averages the leaves' shares of events where RF counts votes.
      - **Laplace RF** first adds one event and one non-event to each leaf {{cite:p}}`provost2003`.
      - **Honest RF** is Mean RF with each leaf's share taken from the tree's out-of-bag rows, which had no say in
        the splits.
      - **Regression RF** acts as R's `randomForest` does on a numeric outcome, the *probability machine* of
        {{cite:t}}`malley2012`. It averages, and has its own defaults: a third of the columns at each split, and
        node size 5. {{doc}}`We check it against R </manual/forest>`.
      - **Platt** and **isotonic** recalibration pass RF's estimates through a rising curve, fitted out of bag.
        Platt's is a logistic regression on the estimate's logit.
      - The **node size**, up to which a node is left unsplit, runs through {listing(NODE_SIZES)}. For comparison,
        one unpruned tree has at least {listing(LEAF_SIZES, "or")} rows in a leaf.
      - **Tuned** forests pick one of those node sizes in each replicate, by out-of-bag AUC or Brier score.

    Measures
    : Overall RMSE as a multiple of RF's, and its split into {{ref}}`squared bias and variance <bias-and-variance>`.
""")

# %% [markdown]
# (repairs-one-change)=
# ## One change at a time

# %%
shown = [*changes, "rf_mean_10", "rf_mean_50", "rf_mean_brier", "rf_vote_50", "adj_rf"]
show.figure(
    comparisons.ratio_figure(standings, shown, "rf"),
    "fig-repairs",
    """Each forest's error as a multiple of the default's. A dot is the ratio of the averages over data sets, with
    two Monte Carlo errors each way, and a tick is one data set. The axis is logarithmic.""",
    alt="Dot plot of eleven forests' RMSE relative to the default forest's, under each of the two truths.",
)
show.table(
    comparisons.ratio_table(standings, [*shown, "lg"], "rf"),
    "tab-repairs",
    "Overall RMSE times 1,000, its ratio to RF's, and wins, losses and ties against RF over the data sets.",
)
mean = {truth: standings.ratio(truth, "rf_mean_1", "rf") for truth in truths}
gains = standings.ratios("lgm", "rf_mean_1", "rf")
helped = [name for name, ratio in gains.items() if ratio.value < 0.9]
unmoved = [name for name, ratio in gains.items() if abs(ratio.value - 1) < 0.03]
show.finding(
    helped and unmoved and mean["tm"].is_below(1),
    f"""
    **Averaging helps where leaves are mixed.** With nothing else changed, Mean RF's error is {change(mean["lgm"])}
    than RF's under the LGM and {change(mean["tm"])} under the TM ({{numref}}`tab-repairs`). But the ticks in
    {{numref}}`fig-repairs` fall into two groups. Under the LGM it gains over 10% on
    {listing([short_title(name) for name in helped])}, and is within 3% of RF on
    {listing([short_title(name) for name in unmoved])}. In a pure leaf the share of events *is* the vote, so
    averaging can matter only where trees run out of splits first, as they do on predictors with few values.
    """,
)
ratios = {truth: [standings.ratio(truth, model, "rf").value for model in changes] for truth in truths}
show.finding(
    max(ratios["lgm"] + ratios["tm"]) < 1,
    f"""
    **All six remedies beat the default on average**, with {span(ratios["lgm"])} times its error under the LGM, and
    {span(ratios["tm"])} under the TM.
    """,
)
if helped and unmoved:
    rest = standings.among(unmoved)
    left = {truth: {model: rest.ratio(truth, model, "rf").value for model in changes} for truth in truths}
    honest = left["lgm"].pop("rf_honest")
    show.finding(
        honest < 0.9 < min(left["lgm"].values()) and min(left["tm"].values()) > 0.97,
        f"""
        But the first group earns most of that. In the second, only honest leaves do much under the LGM: their ratio
        is {honest:.2f}, and the other five have {span(left["lgm"].values())}. Under the TM all six have
        {span(left["tm"].values())} there.
        """,
    )
forests = [model for model in shown if model.startswith("rf")]
lag = standings.ratio("lgm", standings.best("lgm", forests), "lg")
show.finding(
    lag.is_above(1),
    f"""
    **No repair makes a forest a logistic regression.** Under the LGM the best forest here still has
    {lag.value:.1f} times the error of LG.
    """,
)

# %% [markdown]
# (repairs-votes)=
# ## What a vote does
#
# Take a large leaf in which 30% of rows are events. Nearly every tree will vote "no" there, so the share of votes
# is near 0, while the mean of the leaves' shares is near 0.3. The larger the leaf, the surer the vote.

# %%
show.figure(
    repairs.drift_figure(standings, ["rf", "rf_vote_250", "rf_mean_1", "rf_mean_250"]),
    "fig-repairs-drift",
    """The mean estimate against the true probability under the LGM, with a line for each data set. An unbiased
    estimator follows the diagonal.""",
    alt="Four panels of mean estimate against truth: voting and averaging forests, with small and large nodes.",
)
show.figure(
    repairs.ladder_figure(standings),
    "fig-repairs-ladder",
    "Error against the size of the leaves, averaged over the data sets. Bars are two Monte Carlo errors each way.",
    alt="RMSE against node size for a voting forest, an averaging forest and one tree, under each truth.",
)
large = {truth: standings.ratio(truth, "rf_vote_250", "rf") for truth in truths}
best = {
    label: {truth: standings.best(truth, ladder.values()) for truth in truths}
    for label, ladder in repairs.LADDERS.items()
}
size = {model: rows for ladder in repairs.LADDERS.values() for rows, model in ladder.items()}
averaging, single = best["Forest that averages"], best["One unpruned tree"]
show.finding(
    all(ratio.is_above(1) for ratio in large.values()) and size[averaging["lgm"]] > 1,
    f"""
    **Large nodes harm a forest that votes, and can help one that averages.** In {{numref}}`fig-repairs-drift`,
    large leaves that vote push small probabilities towards 0. Averaged, they err the other way, and pull every
    estimate towards the share of events. At node size 250 the voting forest's error is {change(large["lgm"])} than the
    default's under the LGM, and {change(large["tm"])} under the TM ({{numref}}`fig-repairs-ladder`). The averaging
    forest is best at node size {size[averaging["lgm"]]} under the LGM and {size[averaging["tm"]]} under the TM.
    """,
)
behind = [standings.ratio(truth, single[truth], averaging[truth]).value for truth in truths]
show.finding(
    min(behind) > 1,
    f"""
    One tree needs larger leaves, since nothing else averages its noise away. It is best with leaves of
    {span([size[model] for model in single.values()], 0)} rows, and even then has {span(behind)} times the error of
    the best averaging forest.
    """,
)

# %% [markdown]
# ## Bias or variance?

# %%
split = ["rf", "rf_vote_250", "rf_mean_1", "rf_mean_50", "rf_honest", "rf_platt", "tree_leaf_20", "lg"]
show.figure(
    repairs.split_figure(standings, split),
    "fig-repairs-split",
    """Mean squared error as squared bias and variance, averaged over the data sets. Whiskers are two Monte Carlo
    errors of each part. The panels have their own scales.""",
    alt="Stacked bars of squared bias and variance for eight models, under each truth.",
)
part = {model: 1000 * standings.parts("lgm", model).value for model in split}
bias, variance = ({model: one.iloc[place] for model, one in part.items()} for place in (0, 1))
show.finding(
    bias["rf_mean_1"] < bias["rf"] and variance["rf_mean_50"] < variance["rf_mean_1"],
    f"""
    **Both.** Under the LGM, and times 1,000, RF has a squared bias of {bias["rf"]:.1f} and a variance of
    {variance["rf"]:.1f} ({{numref}}`fig-repairs-split`). Averaging treats the first, which falls to
    {bias["rf_mean_1"]:.1f}. Node size 50 then cuts the variance to {variance["rf_mean_50"]:.1f}, while the squared
    bias becomes {bias["rf_mean_50"]:.1f}. Honest leaves make a like trade, to {variance["rf_honest"]:.1f} and
    {bias["rf_honest"]:.1f}. These are the two failures of {{doc}}`the last chapter <consistency>`, and a forest
    needs a remedy for each.
    """,
)

# %% [markdown]
# (repairs-tuning)=
# ## Tuning on AUC or on the Brier score
#
# The thesis tunes for AUC, which depends only on the order of the estimates. It cannot see a forest whose
# probabilities are all too small. The Brier score can.

# %%
show.table(
    repairs.tuning_table(standings),
    "tab-repairs-tuning",
    """Overall RMSE times 1,000 when the node size is chosen out of bag, and the Brier score's wins, losses and ties
    against AUC.""",
)
vote, average = (standings.ratio("lgm", f"rf_{leaf}_brier", f"rf_{leaf}_auc") for leaf in ("vote", "mean"))
rule = standings.ratio("lgm", "rf_mean_auc", "rf_vote_brier")
tuned = {truth: standings.ratio(truth, "rf_mean_brier", "rf") for truth in truths}
show.finding(
    vote.is_below(1) and rule.value < vote.value,
    f"""
    **The Brier score is the safer target, but the leaf rule matters more.** Under the LGM, a voting forest's error
    is {change(vote)} when it is tuned on the Brier score, and an averaging forest's is {change(average)}
    ({{numref}}`tab-repairs-tuning`). Yet the averaging forest tuned on the wrong measure has an error
    {change(rule)} than the voting forest tuned on the right one.
    """,
)
each = {truth: list(standings.ratio_values(truth, "rf_mean_brier", "rf").values()) for truth in truths}
show.finding(
    all(ratio.is_below(1) for ratio in tuned.values()),
    f"""
    With both changes, the error is a median of {median(each["lgm"]):.2f} times RF's under the LGM
    ({span(each["lgm"])}), with a record of
    {as_record(standings.record("lgm", "rf_mean_brier", "rf"))}. Under the TM it is {median(each["tm"]):.2f}
    ({span(each["tm"])}), with
    {as_record(standings.record("tm", "rf_mean_brier", "rf"))}. An analyst can do this, since it uses the training
    rows alone.
    """,
)
platt = {truth: standings.ratio(truth, "rf_platt", "rf_mean_brier") for truth in truths}
isotonic = standings.ratio("lgm", "rf_isotonic", "rf_platt")
show.finding(
    all(ratio.is_above(1) for ratio in platt.values()),
    f"""
    **Recalibration repairs less.** RF with Platt's curve has an error {change(platt["lgm"])} than that
    tuned forest's under the LGM, and {change(platt["tm"])} under the TM. One rising curve can straighten the
    estimates on average, but it cannot take the noise out of each, or part rows that all got no votes. The
    isotonic curve is freer, and under the LGM its error is {change(isotonic)} than Platt's.
    """,
)
show.table(
    comparisons.dataset_table(standings, ["rf", *changes, "rf_mean_brier"], truths),
    "tab-repairs-datasets",
    "Overall RMSE times 1,000 in each scenario, with its Monte Carlo error.",
    folded="Show each data set",
)

# %% [markdown]
# We did not vary the number of columns tried at a split, except as Regression RF does, nor combine recalibration
# with the other remedies. The best node size is picked with the truth in view; only the tuned forests pick
# theirs as an analyst must.
