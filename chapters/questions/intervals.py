# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
#   trueprob: {data: "Pima and the sealed tables, which are bundled"}
# ---

# %% [markdown]
# # How sure is this risk?
#
# A model says that someone's risk is 30%. Could it as well be 15%, or 50%? Outcomes cannot settle this, since each
# person has one outcome and it is 0 or 1. So an interval for a row's probability is never checked where it is used.
# With a planted truth it can be: we count how often the intervals hold the true probabilities, which is their
# {term}`coverage`.
#
# Two things put an estimate off. One is the luck of the sample. The other is that the model may have the wrong form.
# A regression's usual intervals allow only for the first.

# %% tags=["parameters"]
datasets = None  # the ten sealed tables, or a list of some of them
seed = 1  # of the example and the exercises

# %% tags=["setup"]
from matplotlib.ticker import PercentFormatter

from trueprob.book import show
from trueprob.report.style import (
    GREY,
    INK,
    legend_above,
    model_colour,
    new_figure,
    probability_axes,
    shade_rows,
)

show.use_style()
METHODS = {
    "wald": ("LG, Wald", model_colour("lg"), "o"),
    "bootstrap": ("LG, bootstrap", model_colour("lg_step"), "s"),
    "venn_abers": ("Stack, Venn-Abers", GREY, "X"),
    "bart": ("BART, posterior", model_colour("tree"), "^"),
    "logistic_intervals": ("LG, WithIntervals", model_colour("rf"), "v"),
    "stack_intervals": ("Stack, WithIntervals", model_colour("stack"), "D"),
}
NAMES = {method: name for method, (name, *_) in METHODS.items()}

# %% [markdown]
# ## A stable model that is wrong
#
# We take three predictors of the Pima table, and plant a truth in which the risk rises with glucose and body mass,
# and is highest in middle age. Logistic regression, which can only draw a straight line through age, learns from
# 500 of the rows. We keep the others to look at.

# %%
import numpy as np
import pandas as pd
from scipy.special import expit, logit

from trueprob import Results, experiment, load_dataset, simulate
from trueprob.estimators import Logistic, WithIntervals

X = load_dataset("pima").X.iloc[:, [1, 5, 7]].set_axis(["glucose", "mass", "age"], axis="columns")


def planted(X: pd.DataFrame) -> pd.Series:
    return expit((X.glucose - 120) / 30 + (X.mass - 32) / 10 + 3 * np.exp(-(((X.age - 38) / 9) ** 2)) - 2)


y = np.random.default_rng(seed).binomial(1, planted(X))
model = WithIntervals(Logistic(), refits=100, random_state=seed).fit(X[:500], y[:500])

new, truth = X[500:], planted(X[500:])
estimate, refits = model.predict_proba(new)[:, 1], model.predict_refits(new)

# %% [markdown]
# {cite:t}`riley2023` advise fitting a model again to many resamples of its rows, and plotting each person's new
# estimates against the original one. That is their *instability plot*. They resample with the bootstrap. We draw
# random halves, which move an estimate about as far and hold no copies of a row.

# %%
refit_low, refit_high = np.quantile(refits, [0.05, 0.95], axis=1)
low, high = model.predict_interval(new, level=0.9).T
held_by_refits, held = truth.between(refit_low, refit_high), truth.between(low, high)
print(f"The refits hold {held_by_refits.mean():.0%} of the truths, and the intervals {held.mean():.0%}.")

# %% tags=["setup"]
figure, (left, right) = new_figure(1, 2, height=4.2, sharey=True)
dots = {"s": 2, "color": model_colour("lg"), "alpha": 0.08, "linewidths": 0, "rasterized": True}
left.scatter(estimate.repeat(refits.shape[1]), refits.ravel(), **dots)
right.vlines(estimate, refit_low, refit_high, color=model_colour("lg"), alpha=0.3, linewidth=1)
right.scatter(estimate, truth, s=7, color=INK, linewidths=0)
probability_axes(left, "What can be seen: the refits")
probability_axes(right, "What cannot: the truth")
left.set(xlabel="Original estimate", ylabel="Probability")
right.set(xlabel="Original estimate")
show.figure(
    figure,
    "fig-intervals-instability",
    """Left, the instability plot of logistic regression: 100 refits for each new row. Right, the middle 90% of each
    row's refits as a bar, and its true probability as a dot. The outcomes are simulated.""",
    alt="The refits lie in a narrow band about the diagonal, and the true probabilities scatter far outside it.",
)

# %% tags=["claims"] active="py"
moves, misses = np.abs(refits - estimate[:, None]).mean(), np.abs(estimate - truth).mean()
show.glue(moves=100 * moves, misses=100 * misses, by_refits=held_by_refits.mean(), held=held.mean())
show.glue(refit_width=100 * (refit_high - refit_low).mean(), width=100 * (high - low).mean())
assert misses > 3 * moves and held_by_refits.mean() < 0.4 and held.mean() > 0.9

# %% [markdown] tags=["commentary"]
# The left of {numref}`fig-intervals-instability` is reassuring: a refit moves a risk by {glue:text}`moves:.0f`
# percentage points on average. But the estimates miss the truth by {glue:text}`misses:.0f`, and the middle 90% of
# the refits holds {glue:text}`by_refits:.0%` of the true probabilities. Every refit draws the same straight line
# through age, and so makes the same mistake. An unstable model is not to be trusted, but a stable one may be stably
# wrong.

# %% [markdown]
# ## Asking other models
#
# No model can see its own bias, but a model of another form may. In a study of ovarian cancer, the choice of model
# could move a patient's risk more than the sample's luck did {cite:p}`barrenada2025`. So `WithIntervals` fits
# {doc}`the stack </beyond/stacking>` beside whatever it wraps, and asks how far the stack's five members disagree.
#
# It works on the scale $\theta = \arcsin\sqrt p$, on which a share of events has the same variance at any level of
# risk. For each row,
#
# $$
# s^2 = \underbrace{\operatorname{mean}_b\,(\hat\theta_{\text{half } b} - \hat\theta_\text{all})^2}_\text{luck}
# + 1.5\,\underbrace{c\,\sqrt{\hat p(1 - \hat p)}}_\text{sway}
# + 0.5\,\underbrace{\operatorname{median}_m\,(\hat\theta_{\text{member } m} - \hat\theta_\text{stack})^2}_\text{form}
# + \frac{1}{n}.
# $$
#
# Luck
# : How far the stack's regression on splines moves when its coefficients are fitted again to ten random halves.
#
# Sway
# : The other members' luck, which would be slow to refit. The stack has two estimates for a training row, one made
#   with that row and one without. We set $c$ so that $c\sqrt{\hat p(1 - \hat p)}$ is their squared distance, on
#   average over the rows.
#
# Form
# : How far the members lie from their blend. The median lets the interval narrow although one or two stay wrong.
#
# The last term, for $n$ subjects, keeps an interval open where the fits happen to agree. The 90% interval is
# $\hat\theta_\text{stack} \pm 1.645\,s$, turned back into probabilities, and stretched if need be to hold the wrapped
# model's own estimate. This is a recipe and no theorem: we set its two weights by trial.

# %% tags=["setup"]
ages = pd.DataFrame({"glucose": 120, "mass": 32.0, "age": np.arange(21, 66)})
figure, ax = new_figure(height=3.3)
by_age = np.quantile(model.predict_refits(ages), [0.05, 0.95], axis=1)
band = {"alpha": 0.25, "linewidth": 0}
ax.fill_between(
    ages.age, *model.predict_interval(ages).T, color=model_colour("rf"), label="WithIntervals", **band
)
ax.fill_between(ages.age, *by_age, color=model_colour("lg"), label="90% of the refits", **band)
ax.plot(ages.age, model.predict_proba(ages)[:, 1], color=model_colour("lg"), label="LG")
ax.plot(ages.age, planted(ages), color=INK, linestyle="--", label="Truth")
ax.set(xlabel="Age in years", ylabel="Probability", ylim=(0, 1), xlim=(21, 65))
show.figure(
    legend_above(figure, 4),
    "fig-intervals-age",
    "The same model's risk by age, at a glucose of 120 and a body mass index of 32, with both kinds of interval.",
    alt="The truth has a hump in middle age. The refits follow a straight line, and the interval follows the hump.",
)

# %% [markdown] tags=["commentary"]
# Here the intervals hold {glue:text}`held:.0%` of the truths, which is more than was asked, and at a price: they
# are {glue:text}`width:.0f` points wide on average, against the refits' {glue:text}`refit_width:.0f`. In
# {numref}`fig-intervals-age` they follow the hump that the regression cannot. Where an estimate lies at the very
# edge of its interval, the other models doubt it.

# %% [markdown]
# ## Six intervals on ten tables
#
# One example proves little, and we built it to make the point. So we test on the
# {ref}`ten sealed tables <sealed-test>`, each with six planted truths. **This is our second look at them.** A first
# formula, chosen on five other tables, proved too wide here and did no better than BART. We then chose the present
# one on those five and five more, none of them sealed, and ran it here once. These are its rivals:
#
# - Logistic regression's **Wald** interval, which statistical packages print.
# - The percentile **bootstrap** of logistic regression, from 39 refits.
# - The posterior of **BART**, a Bayesian sum of trees {cite:p}`chipman2010`, with the default priors of the library
#   stochtree.
# - The **Venn-Abers** pair around the stack {cite:p}`vovk2015`. It is often drawn as an interval, though what it
#   promises is that one of its two ends is calibrated.
#
# Coverage alone is easy to get: the interval from 0 to 1 has it. The *interval score* of {cite:t}`gneiting2007` is the
# width plus, at 90%, twenty times the distance by which the truth is missed. Less is better.
#
# Every table meets every truth once with 250 training rows and once with 2,500, and all methods get the same rows. A
# standard error comes from the spread over tables. BART and the plain stack met these draws in the sealed test, so we
# read their fits from there.

# %%
results = Results(simulate("intervals", datasets=datasets))
rivals = Results(simulate("sealed", datasets=datasets, models=["bart", "stack"]))
draw = ["dataset", "truth", "size", "replicate"]
fits = results.per_replicate()
fits = pd.concat([fits, rivals.per_replicate().merge(fits[draw].drop_duplicates())], ignore_index=True)
measures = ["coverage", "width", "interval_score", "seconds"]
tables = fits.groupby(["size", "model", "dataset"])[measures].mean().groupby(["size", "model"])
means, errors = tables.mean(), tables.sem()

# %% tags=["setup"]
show.provenance([*results, *rivals], "The numbers of this comparison")
order = [(size, method) for size in fits["size"].unique() for method in METHODS]
table = (
    means.join(errors.add_suffix(" error")).loc[order].rename(index=NAMES).rename_axis(["Rows", "Interval"])
)
headings = dict(zip(measures, ["Coverage", "Width", "Interval score", "CPU seconds"], strict=True))
show.table(
    table.drop(columns=["width error", "seconds error"]).rename(columns=headings).reset_index(),
    "tab-intervals",
    """Intervals that are meant to hold 90% of the true probabilities: means over tables, with standard errors in
    brackets. A time is that of a fit and its predictions, and BART's are partly from another machine.""",
    digits={"Coverage": 2, "Width": 2, "Interval score": 2, "CPU seconds": 2},
    errors={"Coverage": "coverage error", "Interval score": "interval_score error"},
)
figure, panels = new_figure(1, 2, height=4.4, sharex=True, sharey=True)
truths = list(fits.truth.unique())
for ax, (size, cells) in zip(panels, fits.groupby("size"), strict=True):
    for place, (method, (name, colour, marker)) in enumerate(METHODS.items()):
        found = (
            cells[cells.model == method].groupby("truth").coverage.agg(["mean", "min", "max"]).reindex(truths)
        )
        heights = np.arange(len(truths)) + (place - 2.5) / 7.5
        ax.hlines(heights, found["min"], found["max"], color=colour, linewidth=0.7)
        ax.plot(found["mean"], heights, marker, color=colour, markersize=4, label=name)
    ax.axvline(0.9, color=INK, linewidth=0.8, zorder=0)
    shade_rows(ax, [truth.capitalize() for truth in truths])
    ax.set(title=f"{size:,} training rows", xlabel="Coverage", xlim=(0, 1.02))
    ax.xaxis.set_major_formatter(PercentFormatter(1))
show.figure(
    legend_above(figure, 3),
    "fig-intervals-truths",
    """Coverage under each kind of truth. A mark is the mean over tables, and its line their range. The aim is 90%.""",
    alt="Coverage of six kinds of interval under six truths, at two training sizes.",
)

# %% [markdown]
# Only paired fits can say which interval is better, and how much longer ours takes than the stack alone.

# %%
paired = fits.pivot(index=["dataset", "truth", "size"], columns="model")
over_bart = paired.interval_score.stack_intervals / paired.interval_score.bart
by_table = np.log(over_bart).groupby("dataset").mean()
slower = (paired.seconds.stack_intervals / paired.seconds["stack"]).groupby("size").median()

# %% tags=["claims"] active="py"
cover, by_truth = means.coverage.unstack("model"), paired.coverage.groupby(["size", "truth"]).mean()
ours, score = paired.coverage.stack_intervals, means.interval_score.unstack("model")
show.glue(wald_few=cover.wald[250], wald_many=cover.wald[2500], wald_width=100 * means.width[250, "wald"])
show.glue(wald_right=by_truth.wald[2500, "logistic"], wald_wrong=by_truth.wald[2500, "additive"])
show.glue(separated=fits.query("model == 'wald' and size == 250").separated.mean())
show.glue(venn=paired.coverage.venn_abers.mean(), bart=paired.coverage.bart.mean())
show.glue(ours=ours.mean(), ours_error=100 * ours.groupby("dataset").mean().sem(), ours_median=ours.median())
show.glue(ours_least=ours.min(), ours_truth=ours.groupby("truth").mean().min(), under=int((ours < 0.8).sum()))
show.glue(around_lg=paired.coverage.logistic_intervals.mean(), fits=len(ours), pairs=len(over_bart))
show.glue(lg_truth=by_truth.logistic_intervals.min())
show.glue(ratio=np.exp(by_table.mean()), ratio_error=np.exp(by_table.mean()) * by_table.sem())
show.glue(ratio_median=over_bart.median(), ratio_least=over_bart.min(), ratio_most=over_bart.max())
show.glue(slower_few=slower[250], slower_many=slower[2500])
assert (
    not fits.failed.any()
    and (cover.bootstrap < cover.wald).all()
    and cover.wald[2500] < 0.7 < cover.wald[250]
)
show.glue(of_means=paired.interval_score.stack_intervals.mean() / paired.interval_score.bart.mean())
show.glue(ours_few=cover.stack_intervals[250], ours_many=cover.stack_intervals[2500])
show.glue(bart_slower=(paired.seconds.bart / paired.seconds.stack_intervals).median())
assert 0.87 < ours.mean() < 0.93 and by_truth.stack_intervals.min() > 0.78 and slower.max() < 5
assert np.exp(by_table.mean()) > 0.92 and -2.26 * by_table.sem() < by_table.mean() < 0  # t, for ten tables
assert (cover.bart < 0.85).all()
assert (score.logistic_intervals < score[["wald", "bootstrap"]].min(axis="columns") * 0.55).all()

# %% [markdown] tags=["commentary"]
# **Logistic regression's own intervals hold less with more rows** ({numref}`tab-intervals`). With 250 rows, Wald's
# holds {glue:text}`wald_few:.0%`, but only by being {glue:text}`wald_width:.0f` points wide:
# {glue:text}`separated:.0%` of these fits are {term}`separated <separation>`. With 2,500 it narrows around the
# wrong answer, and holds {glue:text}`wald_many:.0%`. That is {glue:text}`wald_right:.0%` where the truth is
# logistic and {glue:text}`wald_wrong:.0%` where it has curves ({numref}`fig-intervals-truths`). On average the
# bootstrap does no better. `WithIntervals`, which is centred on the stack even when it wraps the regression, holds
# {glue:text}`around_lg:.0%` over both sizes, with at most about half their interval score. Its lowest mean, for one
# truth at one size, is {glue:text}`lg_truth:.0%`.
#
# **The Venn-Abers pair is no interval for the true probability**, and does not claim to be. It holds
# {glue:text}`venn:.0%`.
#
# **Ours holds about what it promises, and BART's holds less.** BART's posterior holds {glue:text}`bart:.0%`. We set
# four aims for the interval around the stack before either run, and met three:
#
# - A mean coverage of 87 to 93%: *met*. It is {glue:text}`ours:.0%`, with a standard error of
#   {glue:text}`ours_error:.1f` points: {glue:text}`ours_few:.0%` with 250 rows, and {glue:text}`ours_many:.0%` with
#   2,500.
# - No kind of truth under 78%: *met*. The least, over both sizes together, is {glue:text}`ours_truth:.0%`.
# - At most five times the stack's CPU time: *met*. The median is {glue:text}`slower_few:.1f` times with 250 rows, and
#   {glue:text}`slower_many:.1f` with 2,500.
# - An interval score of at most 0.92 times BART's: *missed*. The geometric mean of the ratios is
#   {glue:text}`ratio:.2f`, with a standard error of {glue:text}`ratio_error:.2f`, which is a tie with BART. The ratio
#   of the plain means is {glue:text}`of_means:.2f`, but it lets the noisiest tables count most.
#
# Single fits vary. Our median coverage is {glue:text}`ours_median:.0%`, but {glue:text}`under` of the
# {glue:text}`fits` fits held under 80%, and the worst {glue:text}`ours_least:.0%`. The {glue:text}`pairs` ratios to
# BART's score have a median of {glue:text}`ratio_median:.2f`, and run from {glue:text}`ratio_least:.2f` to
# {glue:text}`ratio_most:.2f`. So we cannot say that ours scores better. It is nearer its stated level, and BART
# takes about {glue:text}`bart_slower:.0f` times as long.

# %% [markdown]
# ### By level of risk
#
# An average can hide a failure among the low risks or the high ones. We pool the rows of all fits, and band them in two
# ways: by the estimate, which a user sees, and by the truth, which a user does not.

# %%
counts = fits.groupby("model").sum(numeric_only=True)
by_risk = {
    risk: counts.filter(like=f"held_{risk}") / counts.filter(like=f"rows_{risk}").to_numpy()
    for risk in ("estimate", "truth")
}

# %% tags=["setup"]
figure, panels = new_figure(1, 2, height=3.5, sharey=True)
for ax, (risk, shares) in zip(panels, by_risk.items(), strict=True):
    for method, (name, colour, marker) in METHODS.items():
        bands = ["Under 5%", "5 to 20%", "20 to 50%", "Over 50%"]
        ax.plot(bands, shares.loc[method], marker=marker, color=colour, markersize=4, label=name)
    ax.axhline(0.9, color=INK, linewidth=0.8, zorder=0)
    ax.set(xlabel={"estimate": "Estimated risk", "truth": "True risk"}[risk], ylim=(0, 1.02))
panels[0].set_ylabel("Coverage")
panels[0].yaxis.set_major_formatter(PercentFormatter(1))
show.figure(
    legend_above(figure, 3),
    "fig-intervals-risk",
    "Coverage in four bands of risk, over all tables, truths and sizes.",
    alt="Coverage of six kinds of interval against the estimated risk and against the true risk.",
)

# %% tags=["claims"] active="py"
seen, unseen = (shares.to_numpy()[shares.index.get_indexer(list(METHODS))] for shares in by_risk.values())
wald, bootstrap, _, bart, *both = seen
show.glue(band_least=min(seen[-2:].min(), unseen[-2:].min()), low_bart=bart[0], low_bootstrap=bootstrap[0])
show.glue(band_most=max(seen[-2:].max(), unseen[-2:].max()))
assert np.min(both) > 0.8 and bart.argmin() == bootstrap.argmin() == 0 and wald.argmax() == 0

# %% [markdown] tags=["commentary"]
# `WithIntervals` holds from {glue:text}`band_least:.0%` to {glue:text}`band_most:.0%` in the bands of
# {numref}`fig-intervals-risk`, least at middling risks. BART and the bootstrap do worst where they put the risk under
# 5%, with {glue:text}`low_bart:.0%` and {glue:text}`low_bootstrap:.0%`. That is where a narrow interval would be used
# to reassure someone. For Wald's interval that band is the best of the four.

# %% [markdown]
# ### Under rougher truths
#
# The sealed truths were fitted to large tables, and are fairly smooth. Those of {ref}`the first leaderboard
# <first-board>` include a deep tree and a network with random weights. The interval was designed partly on them, so
# they should flatter it.

# %%
rough = simulate("intervals", datasets=["german", "adult", "spam", "pima", "liver"], models="stack_intervals")
rough = Results(rough).per_replicate().groupby("truth").coverage.mean().sort_values()
rough.round(2)

# %% tags=["claims"] active="py"
show.glue(rough_least=rough.iloc[:2].mean(), rough_others=rough.iloc[2])
assert set(rough.index[:2]) == {"tm", "network"} and rough.iloc[1] < 0.78 < 0.85 < rough.iloc[2]

# %% [markdown] tags=["commentary"]
# **Under those two it holds only about {glue:text}`rough_least:.0%`**, against at least
# {glue:text}`rough_others:.0%` under the other four. They have detail that no member finds in a sample of this size,
# and so none disagrees about it. We found no one width that suits both smooth truths and rough ones.

# %% [markdown]
# ## What an interval does not promise
#
# **Coverage here is measured, it is an average, and it is guaranteed for no single row.** That is no fault of this
# method alone. When predictors are continuous, an interval that is valid for every possible truth cannot shrink to
# a point, however many rows there are {cite:p}`lee2021`. A useful interval must assume something. Ours assumes that
# what the five members all miss is not much more than what they disagree about, and one of the exercises breaks
# that assumption.
#
# Nobody knows how rough real truths are. The "true probability" is that of people with
# these predictors, and a further predictor would change it. New rows are taken to come from the same population as
# the old. We tried one level, two sizes and one sample of each, and did not try Firth's correction or splines in
# the regression, or other priors for BART.
#
# {doc}`The audit </your_data/audit>` gives these intervals with its predictions, and checks them against truths
# that are planted in your own table.
#
# ## Exercises

# %% [markdown] tags=["exercise"]
# `experiment` scores any model that has `predict_interval`. Write a class that gives logistic regression's estimate
# plus and minus 0.25, and compare it with `WithIntervals` under the planted truth. Could a fixed margin do as well?


# %% tags=["solution"]
class PlusOrMinus(Logistic):
    def predict_interval(self, X: pd.DataFrame, level: float) -> np.ndarray:
        return (self.predict_proba(X)[:, 1:] + np.array([-0.25, 0.25])).clip(0, 1)


models = {"fixed": PlusOrMinus(), "ours": WithIntervals(Logistic())}
tried = experiment(X, truths=planted, models=models, replicates=4, jobs=1).summary()
tried = tried.pivot(index="measure", columns="model", values="value").loc[
    ["coverage", "width", "interval_score"]
]
tried.round(2)

# %% tags=["claims"] active="py"
assert tried.fixed["width"] > tried.ours["width"] and tried.fixed["coverage"] < 0.9 < tried.ours["coverage"]

# %% [markdown] tags=["solution", "commentary"]
# No. The fixed band is already the wider, and it still holds too few. It is centred on the regression's mistake,
# and is as wide where the regression is right as where it is wrong.

# %% [markdown] tags=["exercise"]
# Add a pattern that no member can learn: raise the log odds by 1.5 where glucose is an even number, and lower them
# by 1.5 where it is odd. What happens to the width, and to the coverage?

# %% tags=["solution"]
jagged = expit(logit(planted(X)) + np.where(X.glucose % 2, -1.5, 1.5))
outcomes = np.random.default_rng(seed).binomial(1, jagged)
ends = WithIntervals(Logistic(), random_state=seed).fit(X[:500], outcomes[:500]).predict_interval(new)
print(f"Width {np.diff(ends).mean():.2f}, coverage {jagged[500:].between(*ends.T).mean():.0%}")

# %% tags=["claims"] active="py"
assert (
    abs(np.diff(ends).mean() / (high - low).mean() - 1) < 0.25 and jagged[500:].between(*ends.T).mean() < 0.75
)

# %% [markdown] tags=["solution", "commentary"]
# The width hardly changes, and the coverage falls. To every member the pattern looks like the noise of the
# outcomes, so they agree with each other, and nothing in the sample gives warning.

# %% [markdown] tags=["exercise"]
# Suppose that people are treated when their risk is 20% or more. For how many of the new rows does the interval
# settle the decision, and how often is a settled decision wrong? Compare the refits.

# %% tags=["solution"]
decisions = pd.DataFrame(columns=["settled", "wrong"], dtype=float)
for name, (least, most) in {"refits": (refit_low, refit_high), "intervals": (low, high)}.items():
    settled = (least >= 0.2) | (most < 0.2)
    decisions.loc[name] = settled.mean(), ((least >= 0.2) != (truth >= 0.2))[settled].mean()
decisions.round(2)

# %% tags=["claims"] active="py"
show.glue(open=1 - decisions.settled["intervals"], wrong=decisions.wrong["refits"])
assert decisions.settled["refits"] > decisions.settled["intervals"]
assert decisions.wrong["refits"] > 0.05 > 0.01 > decisions.wrong["intervals"]

# %% [markdown] tags=["solution", "commentary"]
# The refits settle more decisions, and {glue:text}`wrong:.0%` of those are wrong. The intervals are almost never
# wrong, and leave {glue:text}`open:.0%` open. Someone must still decide those, and the best estimate is what to go
# by. The interval says for whom more information might change the answer.
