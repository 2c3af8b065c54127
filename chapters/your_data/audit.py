# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
#   trueprob: {data: "German credit, which is bundled; otherwise the chosen data set or your file"}
# ---

# %% [markdown]
# # Audit your own table
#
# The earlier chapters say how the models fare on other people's data. Yours may differ, and it comes without
# true probabilities. What can be learnt from the outcomes alone? They can tell us which of two models is nearer
# the truth, and whether a model is right on average. They cannot tell us how far it is from the truth in any
# one row, and for that we must plant a truth again. The audit does all three in one command:
#
# ```sh
# trueprob audit loans.xlsx --target defaulted --predict applicants.csv
# ```
#
# It reads CSV, xlsx, Parquet or Stata, and nothing leaves your machine. It writes a report, a table of scores,
# and a probability for each new row. {doc}`The manual </manual/audit>` has the options. Here we make the same
# call from Python, and read what comes back.

# %% tags=["parameters"]
dataset = "german"  # audited unless a file is named
file = None
target = None  # the file's column with the two classes
options = None  # more arguments of audit, such as {"ignore": ["id"], "out": "loans-audit"}
replicates = None  # as many as are stored, or else 5
seed = 1
handover = None  # accepted from earlier commands, and not used

# %% tags=["setup"]
import textwrap

import numpy as np
import pandas as pd

from trueprob import audit, experiment
from trueprob.auditing import figures
from trueprob.auditing.candidates import LABELS
from trueprob.book import show
from trueprob.errors import InputError

show.use_style()
options = options or {}
if not isinstance(options, dict) or (file is None) != (target is None):
    raise InputError("Give the parameters file and target together, and any options as a dictionary.")


def say(line: str) -> None:
    print(textwrap.fill(line, 90, subsequent_indent="  "))


# %%
result = audit(file or dataset, target, replicates=replicates, seed=seed, tell=say, **options)
findings = result.findings

# %% tags=["setup"]
show.provenance(findings.results)

# %% [markdown]
# Read the first lines before the verdict. No later figure will reveal that the wrong class was taken as the
# event, or that a column of numbers was read as labels. With a DataFrame of your own, the call is
# `audit(frame, target="defaulted")`.
#
# ## Which model is nearest the truth?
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
# imputes or tunes, it does so within the training folds. {doc}`The manual </manual/audit>` defines each of them.

# %%
scores = pd.DataFrame({measure: findings.folds(measure).mean() for measure in ("brier", "log_loss", "auc")})
scores = scores.join(findings.gaps("brier"))  # to the best model, with the paired standard error

# %% tags=["setup"]
headings = {"brier": "Brier score", "gap": "Behind the best", "log_loss": "Log loss", "auc": "AUC"}
table = scores[[*headings, "error"]].assign(recommended=scores.index == result.recommended)
show.table(
    table.rename(index=LABELS, columns=headings).reset_index(names="Model"),
    "tab-audit-scores",
    """Mean scores on held-out rows, from the simplest model to the least simple, and then the constant. Paired
    standard errors are in brackets, and the recommended model is in bold.""",
    digits={"Brier score": 4, "Behind the best": 4},
    errors={"Behind the best": "error"},
    bold={"Model": "recommended"},
)

# %% [markdown]
# The best score owes something to luck, so the audit does not simply take it. It goes down
# {numref}`tab-audit-scores` and recommends the first model that is within one standard error of the best.
#
# That standard error needs care. Folds share most of their training rows, and repeating the cross-validation
# reuses the same table, so the $J$ differences between two models are far from independent. Their variance
# $s^2$ is therefore multiplied by $1/J + 1/4$, where $1/4$ is the ratio of held-out rows to training rows. This
# is an approximation, but it has the right limit: no number of repeats can stand in for new data.

# %% tags=["claims"] active="py"
behind = findings.gaps(against="voting_forest")
show.glue(forest=scores.brier["voting_forest"], constant=scores.brier["constant"])
show.glue(lead=behind.gap["logistic"], lead_error=behind.error["logistic"])
assert (behind.gap > 2 * behind.error)[["tuned_tree", "zhang_tree", "constant"]].all()
assert 0 < behind.gap["logistic"] < 2 * behind.error["logistic"]

# %% [markdown] tags=["commentary"]
# On German credit, a thousand borrowers settle the large questions and leave the small ones open. The
# predictors matter: the voting forest scores {glue:text}`forest:.3f`, against {glue:text}`constant:.3f` for the
# constant. The tuned tree and Zhang's are clearly worse than that forest. But its lead over logistic regression
# is {glue:text}`lead:.4f` with a standard error of {glue:text}`lead_error:.4f`, and another thousand borrowers
# could reverse it. Between those two, the outcomes do not decide.

# %% [markdown]
# ## Can its numbers be taken at face value?
#
# The recommendation rests on the Brier score alone, which rewards both telling rows apart and
# {term}`calibration`. A model can win on the first while it is wanting in the second. So we look: of the rows
# that it puts near 0.3, about 30% should be events.

# %% tags=["setup"]
show.figure(
    figures.reliability_figure(findings),
    "fig-audit-reliability",
    f"""Reliability of held-out estimates, with 95% Wilson intervals and the recommended model in orange. There
    are five bins on each side of the overall share of events. Counts are averaged over replicates, and a bin
    with fewer than {figures.FEWEST_IN_BIN} rows is not drawn.""",
    alt="For each model, the observed share of events against the estimated probability.",
)

# %% tags=["claims"] active="py"
ends = {}
for model in ("logistic", "voting_forest", "averaging_forest"):
    bins = findings.bins(model)
    rows, events, estimates, _ = bins[:, bins[0] >= figures.FEWEST_IN_BIN]
    ends[model] = estimates[-1] / rows[-1], events[-1] / rows[-1]
show.glue(lg_says=ends["logistic"][0], lg_is=ends["logistic"][1])
show.glue(rf_says=ends["voting_forest"][0], rf_is=ends["voting_forest"][1])
assert np.diff(ends["logistic"]) < -0.05
assert np.diff(ends["averaging_forest"]) > np.diff(ends["voting_forest"]) > 0.05

# %% [markdown] tags=["commentary"]
# The two models that we could not tell apart err in opposite directions ({numref}`fig-audit-reliability`).
# Logistic regression is too sure of itself. In its highest bin it says {glue:text}`lg_says:.0%`, and
# {glue:text}`lg_is:.0%` of those borrowers are bad risks. The voting forest is too timid: it says
# {glue:text}`rf_says:.0%` where the share is {glue:text}`rf_is:.0%`, and the averaging forest is more timid
# still. These bins are small and their intervals wide, so trust the direction more than the size. If the
# probabilities will set prices, and not merely order a queue, this matters more than a place in the table.

# %% [markdown]
# ## How far off is a single row?
#
# Points on the diagonal do not make a model right. The constant would lie exactly on it. To see the error in
# single rows, the audit repeats {doc}`the thesis's experiment </thesis/design>` on your predictors. It fits a
# stepwise logistic regression (LGM) and a deep tree (TM) to the table, declares each in turn to be the truth,
# draws new outcomes from it, and refits every model to them.

# %%
errors = pd.concat({truth: findings.errors(truth) for truth in ("lgm", "tm")}, names=["Truth", "Model"])

# %% tags=["setup"]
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
assert errors.rmse["lgm", "logistic"] < errors.rmse["lgm", "voting_forest"]
assert errors.rmse["tm", "logistic"] > errors.rmse["tm", "voting_forest"]

# %% [markdown] tags=["commentary"]
# Every model is about right on average, with a bias of at most {glue:text}`bias:.1f` percentage points, and none
# is close row by row ({numref}`tab-audit-experiment`). Even the best has an RMSE of {glue:text}`least_lgm:.0f`
# points under the logistic truth, and {glue:text}`least_tm:.0f` under the tree. From a table of this size, one
# borrower's probability is not worth quoting to the nearest percent, whichever model gave it.
#
# Nor does the experiment break our tie. Logistic regression comes out ahead of the voting forest under the
# logistic truth, and behind it under the tree, though so few replicates fix neither gap closely. Each truth
# favours models of its own shape, and the real one need not resemble either.

# %% [markdown]
# ## What the audit does not show
#
# It takes the rows as independent, and the future as like the past. If several rows belong to one person, a
# flexible model can learn to recognise people, and will score far better here than on strangers. If a column
# was recorded after the outcome, every model will. The audit warns of the plainest cases of both, but only
# someone who knows how the table was made can rule them out.
#
# Its probabilities are also those of the table. If events were oversampled, as they often are in credit data,
# even a perfectly calibrated model overstates the risk in the population.
#
# ## Exercises

# %% [markdown] tags=["exercise"]
# Many reports treat the folds as independent, and give $s/\sqrt{J}$ as the standard error. Compute it for the
# difference between logistic regression and the voting forest. Would you have drawn another conclusion?

# %% tags=["solution"]
brier = findings.folds("brier")
difference = brier["logistic"] - brier["voting_forest"]
corrected = difference.std() * np.sqrt(1 / len(difference) + 1 / 4)
print(f"Difference {difference.mean():.4f}; naive error {difference.sem():.4f}; corrected {corrected:.4f}")

# %% tags=["claims"] active="py"
show.glue(naive=difference.mean() / difference.sem())
assert 3 * difference.sem() < difference.mean() < 2 * corrected
assert np.isclose(corrected, behind.error["logistic"])

# %% [markdown] tags=["solution", "commentary"]
# The forest would seem to lead by {glue:text}`naive:.1f` standard errors, and the matter to be closed. With
# enough repeats, any difference at all would pass that test. It measures how well we know the cross-validated
# score of this one table, and not what another sample would show.

# %% [markdown] tags=["exercise"]
# A calibration slope puts a number on the tilt of a reliability plot: below 1 the estimates are too extreme,
# and above 1 too timid. The audit's models go by the same names in `experiment`. Use the truth `"observed"` to
# find the slopes of logistic regression and the voting forest on German credit.

# %% tags=["solution"]
observed = experiment("german", truths="observed", models=["logistic", "voting_forest"], replicates=2, jobs=1)
slopes = observed.summary().query("measure == 'slope'").set_index("model").value
slopes.round(2)

# %% tags=["claims"] active="py"
assert slopes["logistic"] < 0.9 and slopes["voting_forest"] > 1.1

# %% [markdown] tags=["solution", "commentary"]
# They fall on either side of 1, as the plots suggested. The regression has dozens of coefficients and no
# penalty, so it fits some noise. The forest averages many trees that each saw only part of the signal.
