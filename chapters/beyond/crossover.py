# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
#   trueprob: {data: "none as stored; otherwise the chosen data sets"}
# ---

# %% [markdown]
# # What if the two studies swap models?
#
# {cite:t}`zhang2006` have trees that were built to estimate probabilities, but no true probabilities and no
# logistic regression. {cite:t}`radatz2022` has both, and none of their trees. Here each study's models take the
# other's test.

# %% tags=["parameters"]
datasets = None  # for the first experiment: all of the thesis's
curve_datasets = None  # for the second: all of Zhang et al.'s
replicates = None  # as many as are stored
seed = 1

# %%
from trueprob import simulate
from trueprob.book import show
from trueprob.experiments.models import ZHANGS_FIVE
from trueprob.report.beyond import comparisons, logistic_curves, repairs
from trueprob.report.beyond.logistic_curves import mean_curve, record
from trueprob.report.beyond.wording import change, span
from trueprob.report.pets.wording import as_record
from trueprob.report.style import model_label
from trueprob.report.words import counted, listing
from trueprob.studies.beyond.standings import Standings
from trueprob.studies.pets.recommendation import HIGH_SEPARABILITY

five, others = list(ZHANGS_FIVE), ["tree", "rf", "rf_mean_10", "constant"]
results = simulate(
    "beyond", datasets=datasets, models=["lg", *five, *others], replicates=replicates, seed=seed
)
standings = Standings.of(results)
truths = ("lgm", "tm")

# %% [markdown]
# (zhang-against-truth)=
# ## Zhang's trees against a known truth
#
# Aim
# : To see whether trees designed for probabilities come closer to the truth than the thesis's do.
#
# Mechanism
# : The thesis's scenarios, as in {ref}`shared-design`.
#
# Methods
# : {doc}`Zhang's five algorithms </pets/algorithms>`, each as the variant that the paper names for mean squared
#   error. Beside them are the thesis's LG, Tree and RF, {doc}`Mean RF <repairs>` with node size 10, and the constant
#   that gives every row the training share of events.
#
# Measures
# : Overall RMSE as a multiple of LG's, and its split into {ref}`squared bias and variance <bias-and-variance>`.

# %%
show.provenance(results, "The numbers of this experiment")
show.figure(
    comparisons.ratio_figure(standings, [*five, *others], "lg"),
    "fig-crossover-truth",
    """Each model's error as a multiple of logistic regression's. A dot is the ratio of the averages over data
    sets, with two Monte Carlo errors each way, and a tick is one data set. The axes are logarithmic.""",
    alt="Dot plot of the RMSE of Zhang's five algorithms and four others relative to LG's, under each truth.",
)
show.table(
    comparisons.ratio_table(standings, [*five, *others], "lg"),
    "tab-crossover-truth",
    "Overall RMSE times 1,000, its ratio to LG's, and wins, losses and ties against LG over the data sets.",
)
best = {truth: standings.best(truth, five) for truth in truths}
lag = {truth: standings.ratio(truth, best[truth], "lg") for truth in truths}
behind = [standings.ratio(truth, best[truth], "rf_mean_10").value for truth in truths]
show.finding(
    lag["lgm"].is_above(1) and min(behind) > 1,
    f"""
    **The thesis's result does not hang on its choice of trees.** Under the LGM the best of Zhang's five is
    {model_label(best["lgm"])}, with {lag["lgm"].value:.1f} times the error of LG ({{numref}}`tab-crossover-truth`).
    Under the TM it is {model_label(best["tm"])}, whose error is {change(lag["tm"])} than LG's, with a record of
    {as_record(standings.record("tm", best["tm"], "lg"))}. Under each truth the best has {span(behind)} times the
    error of a forest that merely averages leaves with node size 10.
    """,
)
show.figure(
    repairs.split_figure(standings, [*five, "constant"]),
    "fig-crossover-split",
    """Mean squared error as squared bias and variance, averaged over the data sets. Whiskers are two Monte Carlo
    errors of each part.""",
    alt="Stacked bars of squared bias and variance for Zhang's five algorithms and the constant, under each truth.",
)
parts = {model: standings.parts("lgm", model).value for model in five}
noise = {model: 100 * one.iloc[1] / one.sum() for model, one in parts.items()}
flat = [standings.ratio(truth, "cft", "constant").value for truth in truths]
show.finding(
    min(noise["c45"], noise["c44"], noise["bagging"]) > 50 > noise["cft"] and min(flat) > 0.8,
    f"""
    They fail in opposite ways ({{numref}}`fig-crossover-split`). Under the LGM, variance makes up
    {noise["c45"]:.0f}% of C4.5's squared error, {noise["c44"]:.0f}% of C4.4's and {noise["bagging"]:.0f}% of
    BaggingPET's. For CFT it is {noise["cft"]:.0f}%. CFT mixes every leaf into every estimate, and a leaf of
    two rows counts as much as one of a thousand. That draws the estimates together, and not around the share of
    events: their mean misses it by as much as {max(map(abs, standings.mean_errors("lgm", "cft"))):.2f}. On average
    CFT has {span(flat)} times the error of the constant. Its good AUC in Zhang's study is no sign of good
    probabilities, though this rests on {{ref}}`our reading <pets-readings>` of the algorithm.
    """,
)

# %% [markdown]
# (logistic-on-curves)=
# ## Logistic regression on Zhang's learning curves

# %%
trees = simulate("pets", datasets=curve_datasets, replicates=replicates, seed=seed)
regressions = simulate("logistic_curves", datasets=curve_datasets, replicates=replicates, seed=seed)
groups = logistic_curves.by_separability(trees, regressions)
show.text(f"""
    Aim
    : To answer the question with which the paper ends. On noisy data it prefers RDT and CFT, while
      {{cite:t}}`perlich2003` prefer logistic regression. Which is best there?

    Mechanism
    : The real outcomes of {{doc}}`Zhang's data sets </pets/benchmarks>`, with the training and test rows that the
      trees had. No true probability is known. A data set has high separability if the trees' best AUC reaches
      {HIGH_SEPARABILITY}.

    Methods
    : **LG** is plain maximum likelihood on the columns as they are, with gaps filled. Many of these samples are
      tiny, so we add **Ridge LG**, which {{doc}}`learns its penalties </manual/stack>` from the training rows.

    Measures
    : Zhang's: AUC, error rate and a mean squared error (MSE) that is twice the Brier score. At each training size,
      a paired $t$ test at 5% calls a win, a loss or a tie on each data set.
""")
show.provenance([*trees, *regressions], "The numbers of this experiment")
show.figure(
    logistic_curves.curves_figure(groups),
    "fig-crossover-curves",
    """Learning curves averaged over the data sets of each kind, with 95% intervals over runs. Higher is better for
    AUC, and lower for MSE. Each panel has its own vertical scale.""",
    alt="AUC and MSE against training size for two logistic regressions and five trees, by separability.",
)
show.table(
    logistic_curves.records_table(groups, ["RDT", "CFT", "BaggingPET"]),
    "tab-crossover-records",
    "Each regression's wins, losses and ties over the data sets, as a mean over the ten training sizes.",
)

# %%
if "Low" in groups:
    low = groups["Low"]
    mse = {model: mean_curve(low, model, "mse").mean() for model in logistic_curves.CONTENDERS}
    records = {rival: record(low, "ridge", rival, "mse").mean() for rival in ("RDT", "CFT", "BaggingPET")}
    show.finding(
        mse["ridge"] < min(mse["RDT"], mse["CFT"]) and max(mse["RDT"], mse["CFT"]) < mse["lg"],
        f"""
        **On noisy data logistic regression is best, if it is penalised.** Low separability means
        {listing([one.trees.title for one in low])}. Over all training sizes there, the mean MSE is
        {mse["ridge"]:.3f} for Ridge LG, {mse["RDT"]:.3f} for RDT and {mse["CFT"]:.3f} for CFT
        ({{numref}}`fig-crossover-curves`). Ridge LG's record by MSE is {as_record(records["RDT"])} against RDT and
        {as_record(records["CFT"])} against CFT ({{numref}}`tab-crossover-records`). Its nearest rival is one that
        the paper's question leaves out: BaggingPET has {mse["BaggingPET"]:.3f}, and the record is
        {as_record(records["BaggingPET"])}.

        **Without the penalty it can fail badly, above all on the smallest samples.** Plain LG's mean is
        {mse["lg"]:.3f}, though its record against RDT is {as_record(record(low, "lg", "RDT", "mse").mean())}. In
        {logistic_curves.separated_share(low).mean():.0%} of its fits the training rows are wholly or partly
        separated, so that some coefficients run off towards infinity and some estimates to 0 or 1.
        """,
    )
if "High" in groups:
    high = groups["High"]
    ends = {model: mean_curve(high, model, "mse").mean(axis=0)[[0, -1]] for model in ("ridge", "BaggingPET")}
    show.finding(
        ends["BaggingPET"][1] < ends["ridge"][1] and abs(ends["BaggingPET"][0] - ends["ridge"][0]) < 0.01,
        f"""
        **On separable data the ensemble pulls ahead as the sample grows.** Over those
        {counted(len(high), "data set")}, Ridge LG and BaggingPET start level, with MSEs of {ends["ridge"][0]:.3f}
        and {ends["BaggingPET"][0]:.3f}. At full size they have {ends["ridge"][1]:.3f} and
        {ends["BaggingPET"][1]:.3f}. {{cite:t}}`perlich2003` found the same pattern on larger tables. Plain LG is
        separated in {logistic_curves.separated_share(high).mean():.0%} of its fits here.
        """,
    )
show.table(
    logistic_curves.largest_size_table(groups, ["lg", "ridge", "CFT", "RDT", "BaggingPET"], "mse"),
    "tab-crossover-datasets",
    "MSE at the largest training size with its 95% interval, from the least separable data set to the most.",
    folded="Show each data set",
)

# %% [markdown]
# The noisy group is small, and the runs on one data set share its rows, so the tests overstate how sure a win is.
# Separability is measured on the test rows that also decide the contest, as in the paper.
