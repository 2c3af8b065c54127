# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
#   trueprob: {data: "adult, german and pima, which are bundled"}
# ---

# %% [markdown]
# # Choosing by what can be observed
#
# Most of this book ranks models by their distance from the true probabilities. In practice you have a test set, with
# outcomes of 0 and 1, and no truth. You compute some measure, and keep the model that does best. How often is that the
# model nearest the truth, and what does it cost when it is not? With a planted truth we can choose as a practitioner
# would, and then look at the answer.

# %% tags=["parameters"]
datasets = None  # adult, german and pima, or a list of some of them
replicates = None  # as many as are stored
seed = 1

# %% tags=["setup"]
import seaborn as sns

from trueprob.book import show
from trueprob.report.style import GREY, legend_above, new_figure, plain_log_ticks

show.use_style()

# %% [markdown]
# ## Proper scoring rules
#
# A *scoring rule* gives a loss to an estimate $\hat p$ once the outcome $y$ is known. It is
# {term}`proper <proper scoring rule>` if no estimate has a lower expected loss than the true probability $p$, and
# *strictly* proper if every other has a higher one {cite:p}`gneiting2007`. The {term}`Brier score` is strictly proper,
# because
#
# $$
# \operatorname{E}(\hat p - y)^2 = (\hat p - p)^2 + p(1 - p).
# $$
#
# The last term is the same for every model. So on a large enough test set, the best Brier score belongs to the model
# with the least {term}`RMSE`, although nobody knows $p$. The {term}`log loss` is strictly proper too. It measures the
# distance in another way, which gives more weight to errors near 0 and 1.
#
# Three other popular measures come with no such promise. The {term}`AUC` sees only the order of the estimates. The
# {term}`calibration slope <calibration>` and the *expected calibration error* (ECE) ask less. The slope asks only
# whether the estimates are too extreme or underconfident, and the ECE whether they come true as often as they say.
# Neither asks whether they tell rows apart. The ECE sorts the rows into bins by their estimates, and averages the
# gap between each bin's mean estimate and its share of events.
#
# ## Five measures, and a choice
#
# A measure for `experiment` is a function of one `fit`. Ours look only at what a practitioner has, the held-out
# outcomes and the estimates. We write each so that less is better.

# %%
import numpy as np
import pandas as pd
from scipy.special import logit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from trueprob import Fit, Results, experiment, simulate


def log_loss(fit: Fit) -> float:
    return -np.log(np.where(fit.y, fit.estimate, 1 - fit.estimate).clip(1e-6)).mean()


def slope_from_one(fit: Fit) -> float:
    """A constant has no slope, and so is never chosen by this."""
    log_odds = logit(fit.estimate.clip(1e-6, 1 - 1e-6))[:, None]
    if np.ptp(log_odds) == 0:
        return np.nan
    return abs(LogisticRegression(C=np.inf).fit(log_odds, fit.y).coef_.item() - 1)


def ece(fit: Fit) -> float:
    bins = np.minimum(10 * fit.estimate, 9).round(9).astype(int)
    return np.abs(np.bincount(bins, fit.estimate - fit.y)).sum() / len(fit.y)


measures = {
    "Brier score": lambda fit: np.mean((fit.estimate - fit.y) ** 2),
    "Log loss": log_loss,
    "AUC": lambda fit: 1 - roc_auc_score(fit.y, fit.estimate),
    "Slope": slope_from_one,
    "ECE": ece,
}
models = ["constant", "logistic", "averaging_forest", "boosting"]
trial = experiment("pima", truths="lgm", models=models, measures=measures, replicates=10, seed=seed, jobs=1)

# %% [markdown]
# Each replicate is one practitioner, with 614 rows to train on and 154 to test. Each measure picks a model for them.
# The *cost* of the pick is how much further it is from the truth than the nearest model, as a share of that model's
# RMSE.


# %%
def picks(fits: pd.DataFrame, rules: list[str], choice: list[str]) -> pd.DataFrame:
    """For each choice, the fit with the least value of each rule, and what taking it costs."""
    nearest = fits.groupby(choice).mse.transform("min")
    fits = fits.assign(right=fits.mse == nearest, cost=np.sqrt(fits.mse / nearest) - 1)
    return pd.concat(
        fits.loc[fits.dropna(subset=rule).groupby(choice)[rule].idxmin()].assign(rule=rule) for rule in rules
    )


first = picks(trial.per_replicate(), list(measures), ["replicate"])
first.groupby("rule", sort=False)[["right", "cost"]].mean().round(2)

# %% [markdown]
# ## From 100 test rows to 10,000
#
# Ten practitioners with one truth settle nothing, so we stored a larger run with the same five measures. It has three
# tables and three truths: the {term}`LGM`, a smooth random surface, and the {term}`TM`. Six models learn from 1,000
# rows: the {term}`constant`, {term}`LG`, one tuned tree, a {term}`Mean RF`, {term}`boosting` and
# {term}`the stack <stacking>`. We hold out 10,000 rows. A test set is the first 100, 300 or more of them, and the
# distance from the truth is always measured on all 10,000. Adult's rows are real. German credit and Pima are too
# small, and were made up to 20,000 rows with synthetic ones.

# %%
results = Results(simulate("observable", datasets=datasets, replicates=replicates, seed=seed))
fits = results.per_replicate()
fits["Brier score"], fits["Log loss"], fits["ECE"] = fits.test_brier, fits.test_log_loss, fits.test_ece
fits["AUC"], fits["Slope"] = 1 - fits.test_auc, (fits.test_slope - 1).abs()

choice = ["dataset", "truth", "replicate", "test_rows"]
picked = picks(fits, list(measures), choice)

# %% tags=["setup"]
show.provenance(results, "The numbers of the larger run")


def with_error(values: pd.DataFrame, column: str, by: list[str]) -> pd.DataFrame:
    """The mean over the scenarios, which are fixed, and its Monte Carlo error."""
    rounds = values.groupby([*by, "replicate"], sort=False)[column].mean()
    return rounds.groupby(by, sort=False).agg(value="mean", mcse="sem").reset_index()


figure, panels = new_figure(1, 2, height=3.6, sharex=True)
for ax, column in zip(panels, ("right", "cost"), strict=True):
    lines = with_error(picked, column, ["rule", "test_rows"]).groupby("rule", sort=False)
    for (rule, line), colour, marker in zip(lines, sns.color_palette(), "osD^v", strict=False):
        look = {"color": colour, "marker": marker, "markersize": 4, "elinewidth": 0.7, "label": rule}
        ax.errorbar(line.test_rows, line.value, 2 * line.mcse, **look)
    ax.set(xscale="log", xlabel="Test rows")
    ax.set_xticks(line.test_rows, [f"{rows:,}" for rows in line.test_rows])
    ax.set_xticks([], minor=True)
panels[0].axhline(1 / 6, color=GREY, linestyle="--", linewidth=0.9, label="At random")
panels[0].set(ylim=(0, 1), ylabel="Picks the nearest model")
panels[1].set(yscale="log", ylabel="Mean cost: RMSE above the nearest's")
plain_log_ticks(panels[1].yaxis)
for ax in panels:
    ax.yaxis.set_major_formatter(lambda share, _: f"{100 * share:g}%")
show.figure(
    legend_above(figure, 6),
    "fig-observable",
    """How often each measure picks the model nearest the truth, and what its pick costs on average. Bars are two
    Monte Carlo errors, and the right panel's vertical axis is logarithmic.""",
    alt="Two panels against test rows. The Brier score, log loss and AUC improve; the slope and the ECE stay poor.",
)
wrong = picked[~picked.right].groupby(["rule", "test_rows"], sort=False).cost
costs = wrong.agg(median="median", worst="max").reset_index().sort_values("test_rows", kind="stable")
show.table(
    pd.DataFrame(
        {
            "Measure": costs.rule,
            "Test rows": costs.test_rows.map("{:,} rows".format),
            "Median": costs["median"],
            "Worst": costs.worst,
        }
    ),
    "tab-observable-wrong",
    "The median cost of a wrong pick, and in brackets the worst, by the size of the test set.",
    digits=".0%",
    errors={"Median": "Worst"},
    columns="Test rows",
    values="Median",
)

# %% tags=["claims"] active="py"
right, cost = (picked.groupby(["rule", "test_rows"])[column].mean().unstack() for column in ("right", "cost"))
for name, rule in {"brier": "Brier score", "auc": "AUC", "slope": "Slope", "ece": "ECE"}.items():
    show.glue(**{f"{name}_{rows}": right.loc[rule, rows] for rows in (100, 1000, 10_000)})
    show.glue(**{f"{name}_cost_{rows}": cost.loc[rule, rows] for rows in (100, 1000, 10_000)})
show.glue(choices=len(picked.groupby(["dataset", "truth", "replicate"])))
show.glue(constant=(picked.query("rule == 'ECE'").model == "constant").mean())
paired = picked.pivot_table(index=["test_rows", "replicate"], columns="rule", values="cost")
lead = (paired["Brier score"] - paired["Log loss"]).groupby("replicate").mean()
assert abs(lead.mean()) < 0.01 and (right.loc["Brier score"].diff().dropna() > 0).all()
assert (right.loc["AUC"] < right.loc["Brier score"]).all() and (right.loc["ECE"] < 1 / 6).all()
when_wrong = wrong.median()["Brier score"]
assert when_wrong[100] > 0.1 and when_wrong.drop(100).between(0.01, 0.06).all()
assert cost.loc["Slope", 10_000] > cost.loc["Brier score", 100] and (cost.loc["ECE"] > 1).all()

# %% [markdown] tags=["commentary"]
# **The proper rules find the nearest model, given enough rows.** Each point of {numref}`fig-observable` sums up
# {glue:text}`choices` choices. The Brier score is right in {glue:text}`brier_100:.0%` of them with 100 test rows, in
# {glue:text}`brier_1000:.0%` with 1,000, and in {glue:text}`brier_10000:.0%` with 10,000. Its mean cost falls from
# {glue:text}`brier_cost_100:.0%` to {glue:text}`brier_cost_1000:.1%` and then {glue:text}`brier_cost_10000:.1%`. A
# wrong pick is dear with 100 rows. From a few hundred on it typically costs a few per cent, and more rows mainly
# make it rarer ({numref}`tab-observable-wrong`). There is little to choose between the Brier score and the log
# loss.
#
# **The AUC is not far behind, but more rows do not close the gap.** With 10,000 it is right in
# {glue:text}`auc_10000:.0%`. It does this well because our models are all roughly calibrated, so that the better
# ranking usually has the better probabilities. The first exercise takes that help away.
#
# **A measure of calibration is no way to choose.** With 10,000 test rows the slope's pick costs
# {glue:text}`slope_cost_10000:.0%`, which is more than the Brier score's does with 100. The ECE is right less often
# than a random pick, and its choice has on average over twice the least error. In {glue:text}`constant:.0%` of all
# choices it takes the constant, which is calibrated and says nothing. {cite:t}`fernandesmachado2024` also found, with
# known probabilities, that the best calibrated model need not be the nearest.

# %% [markdown]
# ## The audit's rule
#
# {doc}`The audit </your_data/audit>` does not simply take the best score, because it has more to do than find the
# nearest model. It must hand over risks that can be taken at face value, and a model that people can read is worth
# something. So among the models within two standard errors of the best Brier score, it passes over any that is
# plainly miscalibrated, and offers its {term}`recalibration` instead. That goes only the share $n/(n + 300)$ of the way
# on $n$ test rows, since a few rows can make luck look like a fault. And the audit takes a simpler model than the best
# if the gap is negligible: within one standard error, and under a thousandth of the score.
#
# What do these preferences cost? The audit chooses from LG, unless it is {term}`separated <separation>`, the forest,
# boosting and the stack, so we give its rivals the same field. One of them is the familiar *one-standard-error rule*,
# which takes the simplest model that is within one standard error of the best. Another ignores the test set.

# %%
field = fits.query("eligible == 1").copy()
simplicity = field.model.map({"logistic": 1, "averaging_forest": 2, "boosting": 3, "stack": 4})
behind = field.test_brier - field.groupby(choice).test_brier.transform("min")
field["One standard error"] = simplicity.where(behind <= field.test_brier_error)
field["Always the stack"] = -simplicity
field["The audit"] = field.advised_mse  # Known only for its pick, and after any recalibration.

rules = ["Brier score", "Log loss", "The audit", "One standard error", "Always the stack"]
advised = picks(field, rules, choice).reset_index(drop=True)
mended = np.sqrt(advised.advised_mse / advised.mse).where(advised.rule == "The audit", 1)
advised["cost"] = (1 + advised.cost) * mended - 1

# %% tags=["setup"]
means = with_error(advised, "cost", ["rule", "test_rows"])
show.table(
    pd.DataFrame(
        {
            "Rule": means.rule,
            "Test rows": means.test_rows.map("{:,} rows".format),
            "Cost": 100 * means.value,
            "mcse": 100 * means.mcse,
        }
    ),
    "tab-observable-audit",
    """The mean cost of each rule, in percent of the nearest eligible model's RMSE, with its Monte Carlo error. The
    audit's can be negative, since a recalibrated model may be nearer than any of those that it was given.""",
    digits=1,
    errors={"Cost": "mcse"},
    columns="Test rows",
    values="Cost",
)

# %% tags=["claims"] active="py"
rounds = advised.pivot_table(index=["test_rows", "replicate"], columns="rule", values="cost")
overall = rounds.groupby("replicate").mean()
plain = overall[["Brier score", "Log loss"]].mean().idxmin()
extra, by_size = (
    overall["The audit"] - overall[plain],
    (rounds["The audit"] - rounds[plain]).groupby("test_rows"),
)
show.glue(audit=overall["The audit"].mean(), plain=overall[plain].mean(), extra_error=100 * extra.sem())
show.glue(one_error=overall["One standard error"].mean(), always=overall["Always the stack"].mean())
show.glue(extra_few=100 * by_size.mean()[300], extra_few_error=100 * by_size.sem()[300])
assert plain == "Log loss" and 0 < extra.mean() < extra.sem()
assert by_size.mean()[100] > 0 and by_size.mean()[300] > 2 * by_size.sem()[300]
assert (by_size.mean() < -2 * by_size.sem())[[3000, 10_000]].all()
assert (
    rounds.groupby("test_rows").mean().idxmax(axis="columns")[[100, 300, 1000]] == "One standard error"
).all()
assert rounds.loc[100].mean().idxmin() == "Always the stack"

# %% [markdown] tags=["commentary"]
# **Over all five sizes, the audit's rule ties with the best plain measure.** It costs {glue:text}`audit:.1%`, against
# {glue:text}`plain:.1%` for the log loss, and the difference has a Monte Carlo error of {glue:text}`extra_error:.1f`
# points. That {term}`tie` is a loss and a gain ({numref}`tab-observable-audit`). On small test sets it still pays for
# its preferences: {glue:text}`extra_few:.1f` points with 300 rows, with an error of {glue:text}`extra_few_error:.1f`.
# With 3,000 rows or more it costs less than any plain measure, although that is no fair contest, since it alone may use
# those rows to recalibrate its pick.
#
# This is the rule's second trial on these tables. An earlier rule recalibrated all the way, and lost to the Brier
# score here. We settled the present one on Churn, Loan and Marketing, and then ran it here once.
#
# The one-standard-error rule costs {glue:text}`one_error:.1%`. On a small test set nearly everything is within one
# error, so it takes the simplest model whatever its merit. That is why the audit asks for a negligible gap as well as
# an uncertain one.
#
# With 100 test rows, the best rule of all is not to look. Always taking the stack costs {glue:text}`always:.1%`,
# because a blend is seldom far behind its best member. We built the stack to do well in experiments like this one, so
# do not lean on that figure. The lesson is that a small test set should not overturn a choice that was well founded
# beforehand.

# %% [markdown]
# ## What this does not show
#
# How often a measure is right depends on how close the models are. A field of near twins would lower every rate, and
# every cost with it. We measure nearness by the RMSE, which is the Brier score's own distance. The models all learnt
# from 1,000 rows, events are common in all three tables, and we tried one form of the ECE. Nor did we test what
# calibration measures are meant for, which is to find a fault in one model and say how to mend it.
#
# ## Exercises

# %% [markdown] tags=["exercise"]
# Add a model that ranks well and is miscalibrated: a logistic regression that counts each event four times. Set it
# against the forest alone. Which of the two does each measure prefer, and which is nearer the truth?

# %% tags=["solution"]
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

weighted = make_pipeline(StandardScaler(), LogisticRegression(class_weight={0: 1, 1: 4}))
pair = {"weighted": weighted, "forest": "averaging_forest"}
duel = experiment("pima", truths="lgm", models=pair, measures=measures, replicates=10, seed=seed, jobs=1)
duels = picks(duel.per_replicate(), list(measures), ["replicate"])
pd.crosstab(duels.rule, duels.model).join(duels.groupby("rule").cost.mean().round(2))

# %% tags=["claims"] active="py"
is_right = duels.groupby("rule").right.mean()
assert (duels[duels.right].model == "forest").all() and is_right[["AUC", "Slope"]].max() <= 0.3
assert (is_right[["Brier score", "Log loss", "ECE"]] >= 0.8).all()

# %% [markdown] tags=["solution", "commentary"]
# The forest is nearer, and the AUC mostly prefers the other. Weighting raises every estimate and hardly changes their
# order, so the AUC cannot see it. The proper rules can. So can the ECE: finding such a fault is what it is for. The
# slope mostly misses it, since weighting chiefly moves the intercept.

# %% [markdown] tags=["exercise"]
# The mean absolute error against the *outcomes*, $|\hat p - y|$, looks as reasonable as the Brier score. Is it
# proper? For a true probability of 0.3, find the estimate with the least expected loss under each.

# %% tags=["solution"]
estimates = pd.Series(np.arange(11) / 10, index=np.arange(11) / 10)
expected = {
    "absolute": 0.3 * (1 - estimates) + 0.7 * estimates,
    "squared": 0.3 * (1 - estimates) ** 2 + 0.7 * estimates**2,
}
pd.DataFrame(expected).idxmin()

# %% tags=["claims"] active="py"
assert pd.DataFrame(expected).idxmin().tolist() == [0, 0.3]

# %% [markdown] tags=["solution", "commentary"]
# It is not. Its expectation, $0.3 + 0.4\,\hat p$, is least at 0, so it rewards a model for calling every unlikely
# event impossible. The mean absolute error of {doc}`the last chapter <sample_size>` is another thing: it is taken
# against the true probability, and is least there.
