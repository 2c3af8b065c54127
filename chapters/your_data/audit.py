# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
#   trueprob: {data: "German credit and Adult, which are bundled, and the chosen data set or your file"}
# ---

# %% [markdown]
# # Audit your own table
#
# The earlier chapters say how the models fare on other people's data. Yours may differ, and it comes without
# true probabilities. The outcomes alone can still answer the two questions that come up at work: which model
# should I fit, and can I trust the probabilities that I already have? Each is one command.
#
# ```sh
# trueprob audit loans.xlsx --target defaulted
# trueprob audit scored.csv --target defaulted --score vendor_risk --by sex
# ```
#
# Nothing leaves your machine, and you get a report that a colleague can open.
# {doc}`The manual </manual/audit>` has the details. Here we make the same calls from Python, on one real table
# for each question, and read what comes back.
#
# ## A new model

# %%
import textwrap

import numpy as np
import pandas as pd
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression

from trueprob import audit, load_dataset


def say(line: str) -> None:
    print(textwrap.fill(line, 90, subsequent_indent="  "))


# %% tags=["parameters"]
dataset = "german"  # audited unless a file is named
file = None
target = None  # the file's column with the two classes
options = None  # more arguments of audit, such as {"ignore": ["id"], "out": "loans-audit"}
replicates = None  # as many as are stored, or else 3
seed = 1

# %% tags=["setup"]
from matplotlib.figure import Figure

from trueprob.auditing.judgement import Judgement
from trueprob.auditing.labels import LABELS, RECALIBRATED
from trueprob.book import show
from trueprob.errors import InputError
from trueprob.report.style import GREY, new_figure, panel_grid

show.use_style()
labels = LABELS | {name + RECALIBRATED: label + RECALIBRATED for name, label in LABELS.items()}
if not isinstance(options or {}, dict) or (file is None) != (target is None):
    raise InputError("Give the parameters file and target together, and any options as a dictionary.")


def calibration_figure(judgements: dict[str, Judgement]) -> Figure:
    figure, panels = panel_grid(len(judgements), 3, margin=0.3, row_height=2.6, sharex=True, sharey=True)
    for ax, (title, one) in zip(panels, judgements.items(), strict=True):
        curve = one.calibration_curve()
        ax.axline((0, 0), (1, 1), color=GREY, linewidth=0.8, linestyle="--")
        ax.hist(one.estimates[0], 40, range=(0, 1), weights=2 * one.outcomes.shares, color=GREY, linewidth=0)
        ax.fill_between(curve.estimate, curve.low, curve.high, alpha=0.2, linewidth=0)
        ax.plot(curve.estimate, curve.observed)
        ax.set(xlim=(0, 1), ylim=(0, 1), aspect="equal", xlabel="Estimated risk")
        ax.set_title(textwrap.fill(title, 28))
    panels[0].set_ylabel("Observed share of events")
    return figure


# %%
result = audit(file or dataset, target, replicates=replicates, seed=seed, tell=say, **(options or {}))
findings = result.findings

# %% tags=["setup"]
if findings.results:  # A file of scores alone has no fits.
    show.provenance(findings.results)

# %% [markdown]
# Read the first lines before the verdict. No later figure will reveal that the wrong class was taken as the
# event, or that a column of numbers was read as labels. With a DataFrame of your own, the call is
# `audit(frame, target="defaulted")`. The verdict rests on two tests, which we take in turn.
#
# ### Which model is nearest the truth?
#
# The {term}`Brier score` needs no truth, and yet it ranks models as the truth would. On a held-out row the
# outcome $y$ scatters around its probability $p$ independently of the estimate $\hat p$, so
#
# $$
# \operatorname{E}(\hat p - y)^2 = \operatorname{E}(\hat p - p)^2 + \operatorname{E}\,p(1 - p).
# $$
#
# The last term is unknown, but it is the same for every model. A difference between two Brier scores therefore
# estimates the difference between their mean squared errors against the true probabilities.
#
# The audit scores seven models by repeated five-fold cross-validation, all on the same folds. Whatever a model
# imputes or tunes, it does so within the training folds.

# %%
scores = result.summary.set_index("model").join(findings.gaps("brier"))  # to the best, with the paired error

# %% tags=["setup"]
headings = {"brier": "Brier score", "gap": "Behind the best", "auc": "AUC", "slope": "Slope"}
table = scores[[*headings, "error"]].assign(recommended=scores.index == result.recommended)
show.table(
    table.rename(index=labels, columns=headings).reset_index(names="Model"),
    "tab-audit-scores",
    """Scores on held-out rows, from the simplest model to the least simple. Paired standard errors are in
    brackets, and the recommended model is in bold.""",
    digits={"Brier score": 4, "Behind the best": 4, "Slope": 2},
    errors={"Behind the best": "error"},
    bold={"Model": "recommended"},
)

# %% [markdown]
# The best score in {numref}`tab-audit-scores` owes something to luck, so the audit will go as far as two standard
# errors below it for a model whose probabilities are sound.
#
# That standard error needs care. Folds share most of their training rows, and repeating the cross-validation
# reuses the same table, so the $J$ differences between two models are far from independent. Their variance
# $s^2$ is therefore multiplied by $1/J + 1/4$, where $1/4$ is the ratio of held-out rows to training rows. This
# is an approximation, but it has the right limit: no number of repeats can stand in for new data.

# %% tags=["claims"] active="py"
show.glue(best=scores.brier.min(), constant=findings.values("brier")["constant"])
assert findings.best() == "stack"
assert list(scores.index[scores.gap > 2 * scores.error]) == ["logistic", "tuned_tree", "zhang_tree"]

# %% [markdown] tags=["commentary"]
# On German credit, a thousand borrowers settle the large questions and leave the small ones open. The
# predictors matter: the stack scores {glue:text}`best:.3f`, against {glue:text}`constant:.3f` for the constant.
# The tuned tree and Zhang's are clearly worse, and logistic regression narrowly so. The other four models are
# within two standard errors of the best, and another thousand borrowers could put them in another order. The Brier
# score does not decide. The last two rows are repairs, which we come to next.

# %% [markdown]
# ### Can its numbers be taken at face value?
#
# The Brier score rewards both telling rows apart and {term}`calibration`, and a model can do well on the first
# while it is wanting in the second. So we look: of the rows that it puts near 30%, about 30% should be events.
# Two numbers sum up the departures. Regress the outcome on the estimated {term}`log odds`,
#
# $$
# \operatorname{logit} \Pr(y = 1) = a + b \operatorname{logit} \hat p .
# $$
#
# The *calibration slope* is $b$. Below 1 the risks are too extreme, and above 1 underconfident. The
# *calibration intercept* is $a$ when $b$ is held at 1. Below 0 the risks are too high, and above 0 too low. A
# spline in place of the line gives a smooth calibration curve.

# %% tags=["setup"]
shown = [name for name in ("logistic", "voting_forest") if name in findings.models] + findings.featured
show.figure(
    calibration_figure({labels.get(name, name): findings[name] for name in shown}),
    "fig-audit-reliability",
    "Calibration of held-out estimates, with pointwise 95% bands. The grey bars show the spread of the risks.",
    alt="For each of a few models, the observed share of events against the estimated risk.",
)

# %% tags=["claims"] active="py"
for short, name in {"lg": "logistic", "rf": "voting_forest"}.items():
    slope = findings[name].measures.loc["slope"]
    show.glue(**{f"{short}_{part}": slope[part] for part in ("value", "low", "high")})
faults = {name: findings[name].faults for name in scores.index}
assert faults["logistic"] == ["too extreme"]
assert faults["voting_forest"] == faults["averaging_forest"] == ["underconfident"]
assert not faults["boosting"] and not faults["stack"] and result.recommended == "stack"
assert [findings[name].mend_share < 1 for name in scores.index[7:]] == [False, True]
assert list(scores.index[7:]) == ["logistic (recalibrated)", "averaging_forest (recalibrated)"]
assert all(
    not faults[name] and 0 < scores.gap[name] < scores.gap[findings.base(name)] for name in scores.index[7:]
)

# %% [markdown] tags=["commentary"]
# Models with much the same Brier score err in opposite directions ({numref}`fig-audit-reliability`). Logistic
# regression has dozens of coefficients and no penalty, so it fits some noise and is too sure of itself: its
# slope is {glue:text}`lg_value:.2f` (95% interval {glue:text}`lg_low:.2f` to {glue:text}`lg_high:.2f`). The
# voting forest averages trees that each saw part of the signal, and is underconfident, at
# {glue:text}`rf_value:.2f` ({glue:text}`rf_low:.2f` to {glue:text}`rf_high:.2f`). So is the averaging forest.
#
# Such faults can be mended. For each faulty model that it might recommend, the audit learns a
# {term}`recalibration` from the held-out estimates of four folds, and judges it on the fifth. On few rows a fault
# may be luck, so a repair that does not clearly lower the log loss goes only part of the way, as the forest's does.
# Both repairs remove the fault and improve the Brier score. But boosting and the stack need none, and the stack scores
# better.

# %% [markdown]
# The audit never recommends the voting forest or the two kinds of tree, however they score. That is a policy
# drawn from the rest of this book, where {ref}`a share of votes <vote-limit>` proves not to be a probability,
# and one table's luck should not overturn it.
#
# ### How far off is a single row?
#
# A curve on the diagonal does not make a model right. The constant would lie exactly on it. To see the error in
# single rows, the audit repeats {doc}`the thesis's experiment </thesis/design>` on your predictors. It fits a
# stepwise logistic regression (LGM) and a deep tree (TM) to the table, declares each in turn to be the truth,
# draws new outcomes from it, and refits every model to them.

# %% tags=["setup"]
if findings.truths:
    errors = pd.concat({truth: findings.errors(truth) for truth in ("lgm", "tm")}, names=["Truth", "Model"])
    table = errors.rename(index=LABELS | {"lgm": "LGM", "tm": "TM"}, columns={"rmse": "RMSE", "bias": "Bias"})
    show.table(
        table.reset_index(),
        "tab-audit-experiment",
        "Error against each planted truth, on simulated outcomes. Monte Carlo errors are in brackets.",
        errors={"RMSE": "error"},
        columns="Truth",
        values=["RMSE", "Bias"],
    )

# %% tags=["claims"] active="py"
least = errors.rmse.groupby("Truth").min()
show.glue(least_lgm=100 * least["lgm"], least_tm=100 * least["tm"], bias=100 * errors.bias.abs().max())
assert 0.05 < least["lgm"] < least["tm"] and errors.bias.abs().max() < least["lgm"] / 2

# %% [markdown] tags=["commentary"]
# Every model is about right on average, with a bias of at most {glue:text}`bias:.1f` percentage points, and none
# is close row by row ({numref}`tab-audit-experiment`). Even the best has an RMSE of {glue:text}`least_lgm:.0f`
# points under the logistic truth, and {glue:text}`least_tm:.0f` under the tree. From a table of this size, one
# borrower's probability is not worth quoting to the nearest percent, whichever model gave it.

# %% [markdown]
# So each prediction comes with {doc}`a 90% interval </questions/intervals>` for the row's true probability, and the
# same experiment checks it on your table.

# %% tags=["setup"]
if findings.truths:
    held = pd.DataFrame({truth: findings.coverage(truth).loc["stack"] for truth in ("lgm", "tm")}).T
    show.table(
        held.rename(index=str.upper, columns={"held": "Held", "width": "Mean width"}).reset_index(
            names="Truth"
        ),
        "tab-audit-coverage",
        "The share of each planted truth that the stack's intervals held, with its Monte Carlo error in brackets.",
        digits=2,
        errors={"Held": "error"},
    )

# %% tags=["claims"] active="py"
show.glue(held_lgm=held.held["lgm"], held_tm=held.held["tm"])
show.glue(held_width=100 * held.width.min())
assert 0.8 < held.held["lgm"] < 0.9 and held.held["tm"] < 0.75

# %% [markdown] tags=["commentary"]
# They are {glue:text}`held_width:.0f` points wide or more, and even so fall short. They hold
# {glue:text}`held_lgm:.0%` of the logistic truth, and only
# {glue:text}`held_tm:.0%` of the tree's ({numref}`tab-audit-coverage`). That tree has more steps than any model can
# find in 800 rows, and an interval cannot allow for what every model misses. The report says so when it happens.

# %% [markdown]
# ### Next week
#
# `result.model` is the recommended model, and takes rows as they come. From the command line,
# `trueprob predict loans-audit applicants.csv` gives the same numbers, each with its interval's `low` and `high`.
# The audit's folder holds the fitted model as plain numbers, with no pickle and none of your rows, so a colleague
# needs nothing else.

# %%
german = audit("german", replicates=None)
applicants = load_dataset("german").X.head(3)  # stand-ins for new rows
german.model.predict_proba(applicants)[:, 1].round(2)

# %% [markdown]
# ## Scores that you already have
#
# More often the model exists, and all that you hold is its output beside what then happened. To have such a
# file we play the supplier first. The Adult table, from United States census records, says who earned over
# 50,000 dollars. We fit two logistic regressions to some of its people, and score others. The second follows
# the common advice to balance the classes. Neither is told anyone's sex.

# %%
adult = load_dataset("adult")
people = adult.X.assign(high_income=adult.y, age_squared=(adult.X.age / 10) ** 2)
people = people.sample(12_000, random_state=1)
earlier, later = people[:6000], people[6000:]
used = ["age", "age_squared", "education-num", "hours-per-week"]

scored = later[["high_income", "sex"]].copy()
for name, weighting in {"plain": None, "balanced": "balanced"}.items():
    supplied = LogisticRegression(class_weight=weighting, solver="newton-cholesky")
    supplied.fit(earlier[used], earlier.high_income)
    scored[name] = supplied.predict_proba(later[used])[:, 1]

# %% [markdown]
# The audit needs only that file. It fits no model, so it answers at once.

# %%
judged = audit(scored, "high_income", score=["plain", "balanced"], by="sex", tell=say).findings
plain, balanced = judged["plain"], judged["balanced"]

# %% tags=["numbers"]
mended = judged["balanced (recalibrated)"]
show.glue(auc=plain.measures.value["auc"], says=balanced.mean_estimate, share=judged.outcomes.prevalence)
show.glue(mended=mended.measures.value["brier"], plain=plain.measures.value["brier"])

# %% tags=["claims"] active="py"
assert abs(plain.measures.value["auc"] - balanced.measures.value["auc"]) < 0.001
assert not plain.departures and balanced.faults == ["too high"]
assert 0 < judged.difference("constant", "balanced").value < judged.difference("constant", "plain").value / 5
assert mended.is_sound and mended.measures.value["brier"] < plain.measures.value["brier"]

# %% [markdown]
# A supplier who quotes only the AUC can sell either, since both have about {glue:text}`auc:.2f`. Yet the balanced
# model gives a mean risk of {glue:text}`says:.0%` where the share of high earners is {glue:text}`share:.0%`,
# and by the Brier score it is barely better than a constant. Corrections for imbalance are known to inflate risks
# without improving the AUC {cite:p}`goorbergh2022`, as {doc}`we found too </leaderboard/rare_events>`. Here the
# damage can be undone. The audit recalibrates a score as it does a model, again on rows held out.
# That brings the Brier score to {glue:text}`mended:.3f`, which beats the plain model's
# {glue:text}`plain:.3f`, for a reason that we come to below.
#
# ### Would acting on them do any good?
#
# Suppose that we approach everyone whose risk reaches a threshold $t$. To choose $t$ is to say that a false
# alarm costs $t / (1 - t)$ of what a hit earns. The {ref}`net benefit <net-benefit>` of the rule is therefore
#
# $$
# \frac{\text{hits}}{n} - \frac{t}{1 - t} \cdot \frac{\text{false alarms}}{n},
# $$
#
# and risks are useful where it exceeds that of approaching everyone, and of approaching no one. With the AUC
# and a calibration plot, this is what {cite:t}`vancalster2024` advise a validation to report.

# %%
thresholds = np.arange(1, 71) / 100
benefit = {name: judged[name].decision_curve(thresholds) for name in ("plain", "balanced")}

# %% tags=["setup"]
figure, ax = new_figure()
for name, curve in benefit.items():
    ax.plot(thresholds, curve.value, label=name.capitalize())
    ax.fill_between(thresholds, curve.low, curve.high, alpha=0.2, linewidth=0)
ax.plot(thresholds, curve["all"], color=GREY, linestyle="--", label="Approach everyone")
ax.axhline(0, color="black", linewidth=0.8, label="Approach no one")
ax.set(xlabel="Threshold", ylabel="Net benefit", xlim=(0, 0.7), ylim=(-0.08, 0.26))
ax.legend()
show.figure(
    figure,
    "fig-audit-decisions",
    "Decision curves of the two scores on Adult, with pointwise 95% bands.",
    alt="Net benefit falls as the threshold rises. The balanced score's curve is lower, and falls below zero.",
)

# %% tags=["numbers"]
show.glue(harm=benefit["balanced"].query("value < 0").index.min())

# %% tags=["claims"] active="py"
assert benefit["plain"].gain[0.1:0.5].all()
assert (benefit["balanced"].value <= benefit["plain"].value)[0.05:].all()

# %% [markdown]
# The two scores put people in almost the same order, and only their numbers differ. That is enough
# ({numref}`fig-audit-decisions`). Taken at face value the balanced one approaches too many, and from a
# threshold of {glue:text}`harm:.0%` it does worse than doing nothing.
#
# ### Calibrated for whom?
#
# Over all rows the plain score has no fault, and yet the verdict opens by finding one.

# %%
by_sex = {label: part for _, label, part in judged.subgroups("plain")}

# %% tags=["setup"]
show.figure(
    calibration_figure({"Everyone": plain, **by_sex}),
    "fig-audit-subgroups",
    "Calibration of the plain score on Adult, overall and by sex, with pointwise 95% bands.",
    alt="The curve follows the diagonal overall, lies below it for women, and above it for men.",
)

# %% tags=["numbers"]
show.glue(women_say=by_sex["Female"].mean_estimate, women_are=by_sex["Female"].outcomes.prevalence)

# %% tags=["claims"] active="py"
assert (by_sex["Female"].faults, by_sex["Male"].faults) == (["too high"], ["too low"])
assert judged["plain (recalibrated)"].is_sound and list(mended.mend.subgroups) == ["sex"]

# %% [markdown]
# Its calibration is the average of two errors ({numref}`fig-audit-subgroups`). It gives women a mean risk of
# {glue:text}`women_say:.0%`, where {glue:text}`women_are:.0%` were high earners, and it understates the men's.
# So the audit recalibrates each sex on its own, which removes both faults and is why the mended score did so well.
# Whether a risk should depend on sex is not a question for statistics alone. But a score that is calibrated overall
# need not be so for any group that you care about, and the only way to know is to ask.
#
# ## Tell it how the rows arose
#
# The audit keeps a subject's rows together when a column names the subject or the rows plainly belong together,
# and it stops at a column that all but gives the outcome away. Beyond that it takes the rows as a random sample,
# and the future as like the past. No table shows when this is false.
#
# | If | The figures mislead because | Give |
# |---|---|---|
# | Rows share a household or clinic | A flexible model recognises them, and intervals are too narrow | `--group` |
# | You will predict a later period | Folds mix past and future, which hides any drift | `--time` |
# | You will predict elsewhere | Cross-validation holds the intercept near 0 by construction | `--test` |
# | Events were oversampled | Risks that are right for the table are too high outside it | `--prevalence` |
# | A column is recorded after the outcome | Every model looks better than it can be in use | `--ignore` |
#
# Only in plain cases does it notice that a score was built on the very outcomes that judge it. And an interval for
# a model of ours says how precisely these fits were measured, not how another training sample would have fared.
#
# ## Exercises

# %% [markdown] tags=["exercise"]
# Many reports treat the folds as independent, and give $s/\sqrt{J}$ as the standard error. Compute it for the
# difference between the averaging forest and the stack on German credit. Would you have concluded otherwise?

# %% tags=["solution"]
brier = audit("german", replicates=None).findings.folds("brier")
difference = brier["averaging_forest"] - brier["stack"]
corrected = difference.std() * np.sqrt(1 / len(difference) + 1 / 4)
print(f"Difference {difference.mean():.4f}; naive error {difference.sem():.4f}; corrected {corrected:.4f}")

# %% tags=["claims"] active="py"
show.glue(naive=difference.mean() / difference.sem())
assert 2 * difference.sem() < difference.mean() < 2 * corrected
assert np.isclose(corrected, scores.error["averaging_forest"])

# %% [markdown] tags=["solution", "commentary"]
# The stack would seem to lead by {glue:text}`naive:.1f` standard errors, and the matter to be closed. With
# enough repeats, any difference at all would pass that test. It measures how well we know the cross-validated
# score of this one table, and not what another sample would show.

# %% [markdown] tags=["exercise"]
# The balanced model was fitted as if half of all people were high earners. Mend it without looking at any
# later outcome, and let the audit judge the result.

# %% tags=["solution"]
shift = logit(earlier.high_income.mean()) - logit(0.5)
shifted = scored[["high_income"]].assign(risk=expit(logit(scored.balanced) + shift))
verdict = audit(shifted, "high_income", score="risk").findings["risk"]
verdict.measures.loc[["intercept", "slope"]].round(2)

# %% tags=["claims"] active="py"
assert not verdict.faults and verdict.measures.low["intercept"] < 0 < verdict.measures.high["intercept"]

# %% [markdown] tags=["solution"]
# By Bayes's rule, changing the share of events adds a constant to the log odds, and subtracting it restores the
# level. This is what `--prevalence` does to the audit's own models. It works here because the model is logistic.
# A forest that was grown on balanced classes is a different forest, and no shift need mend it.

# %% [markdown] tags=["exercise"]
# Fit the plain model without the square of age. Do the slope and the intercept notice?

# %% tags=["solution"]
fewer = [name for name in used if name != "age_squared"]
straight = LogisticRegression().fit(earlier[fewer], earlier.high_income).predict_proba(later[fewer])[:, 1]
verdict = audit(scored[["high_income"]].assign(risk=straight), "high_income", score="risk").findings["risk"]
print(verdict.measures.loc[["intercept", "slope"]].round(2), verdict.faults, sep="\n")

# %% tags=["claims"] active="py"
assert verdict.departures == {"uneven": True} and verdict.is_within_tolerance

# %% [markdown] tags=["solution"]
# They do not. A logistic regression has a slope of about 1 and an intercept of about 0 on the rows that it was
# fitted to, however wrong its form, and new rows from the same source repeat that. Only the curve shows that the
# risks are too high in some ranges and too low in others, which the audit calls uneven.

# %% [markdown] tags=["exercise"]
# Copy each row of `scored` four times, as if everyone had made four visits. What happens to the standard error
# of the plain score's slope, by default and with `independent=True`?

# %% tags=["solution"]
visits = pd.concat([scored.drop(columns=["sex", "balanced"]).assign(person_id=scored.index)] * 4)
slope_errors = pd.Series({"once": plain.measures.error["slope"]})
for label, independent in {"copied": False, "copied, taken as independent": True}.items():
    again = audit(visits, "high_income", score="plain", independent=independent).findings
    slope_errors[label] = again["plain"].measures.error["slope"]
slope_errors.round(4)

# %% tags=["claims"] active="py"
assert np.allclose(slope_errors / slope_errors["once"], [1, 1, 0.5], atol=0.001)

# %% [markdown] tags=["solution"]
# Taken as independent, the copies halve it, though they add nothing. By default it is what it was: the audit finds
# `person_id`, and sums each person's rows before it takes the variance.
# Real visits differ, so the truth lies between, and the same sum finds it.
