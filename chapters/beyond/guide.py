# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
#   trueprob: {data: "none"}
# ---

# %% [markdown]
# # Which estimator should I use?
#
# Trees can estimate probabilities, but not at the settings that classify. Each line of this guide links to its
# evidence. The estimators are in `trueprob.estimators`.

# %%
from statistics import median

from trueprob import simulate
from trueprob.book import show
from trueprob.report.beyond import stack
from trueprob.report.beyond.wording import change, span
from trueprob.studies.beyond.standings import Standings

results = simulate("beyond")
standings = Standings.of(results)
ratio, regret = standings.ratio, stack.regrets(standings).max()
each = {
    model: standings.ratio_values("lgm", model, baseline).values()
    for model, baseline in {"splines": "lg", "rf_platt": "rf"}.items()
}
tuned = {
    truth: list(standings.ratio_values(truth, "rf_mean_brier", "rf").values()) for truth in ("lgm", "tm")
}
show.finding(
    regret.idxmin() == "stack"
    and ratio("tm", "splines", "lg").is_below(1)
    and ratio("smooth", "boosting", "splines").is_below(1)
    and ratio("lgm", "rf_mean_brier", "rf_platt").is_below(1)
    and ratio("lgm", "rf_platt", "rf").is_below(1)
    and ratio("immutable", "rf_mean_50", "rf").is_above(1),
    f"""
    You want good probabilities, and know little about the truth
    : Use `StackedProbability()`. Its error was never more than {regret["stack"]:.2f} times
      {{ref}}`that of the best of six rivals <stack-regret>`, on real predictors.

    You want a regression, without interactions
    : Use `SplineLogistic()`. It had {span(each["splines"])} times the error of plain logistic regression
      {{ref}}`even where that was the true model <stronger-models>`.

    You have a few hundred noisy rows
    : Use `RidgeLogistic()`. It {{ref}}`beat RDT and CFT there <logistic-on-curves>`, which unpenalised logistic
      regression did not.

    You expect curves and interactions
    : Use `Boosting()`. Under {{ref}}`a smooth non-linear truth <new-truths>` its error was
      {change(ratio("smooth", "boosting", "lg"))} than logistic regression's.

    You want a random forest
    : Use `Forest(leaf="mean", oob=True)`, and choose `nodesize` by the out-of-bag Brier score. That left a median of
      {median(tuned["lgm"]):.2f} times the error under the logistic truth and {median(tuned["tm"]):.2f} under the
      tree truth, {{ref}}`against the default
      <repairs-tuning>`. In R, giving `randomForest` the outcome as a number {{ref}}`makes it average
      <repairs-one-change>`.

    You must keep a forest that votes
    : Use `Recalibrated(Forest())`. Under the logistic truth, {{ref}}`Platt's curve <repairs-one-change>` left
      {span(each["rf_platt"])} times the error, and helped most where predictors take few values.

    You need one tree that people can read
    : Give it large leaves, as with `CartTree(minbucket=80, cp=-1)`, and {{ref}}`larger ones as the sample grows
      <consistency-answer>`. Expect {{ref}}`more error than a repaired forest's <repairs-votes>`.

    The label is a fixed fact, with no chance in it
    : Use boosting or the stack, and keep any forest's leaves small. Under {{ref}}`an immutable state <new-truths>`,
      averaged leaves of node size 50 made the forest's error {change(ratio("immutable", "rf_mean_50", "rf"))}.

    You need only a ranking, and it must come from trees
    : Use `trueprob.recommend_tree`, which is {{doc}}`Zhang et al.'s rule </pets/choosing>`. Always bagging
      did about as well in our runs.
    """,
)

# %% [markdown]
# ## What to avoid
#
# - **Reading a share of votes as a probability.** It is what R's `randomForest` returns for a factor, and
#   {ref}`large nodes make it worse <repairs-votes>`. scikit-learn's forest averages, but at its defaults its
#   trees are fully grown, which leaves little to average.
# - **Waiting for more data to cure a default tree or forest.** {ref}`Their error can stall or grow
#   <consistency-answer>`.
# - **Choosing by AUC alone.** It is blind to the values of the estimates, so {ref}`tune on the Brier score
#   <repairs-tuning>`.
# - **CFT, when the values matter.** It ranks well, but on the thesis's data sets it was on average {ref}`no
#   better than a constant <zhang-against-truth>`.
#
# ## Where this guide stops
#
# It rests on binary outcomes, independent rows, tables of moderate size and truths that were simulated. We tried
# no neural network and no data that drifts. Your table is not one of ours, so test the advice on it:
# `trueprob audit FILE --target COLUMN` {doc}`runs the contest there </your_data/audit>`.

# %%
show.provenance(results)
