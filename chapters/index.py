# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
#   trueprob: {data: "none"}
# ---

# %% [markdown]
# # Can trees estimate probabilities?

# %% [markdown] tags=["commentary"]
# **Not at their default settings.** When the truth is a logistic regression, a default random forest has typically
# {glue:text}`forest:.0f` times the error of logistic regression, and more data can make it worse.
#
# **But they can be repaired.** Average a forest's leaves, where it would count votes, and let them grow. If you do
# not know what kind of truth you face, {doc}`blend trees with regressions <beyond/guide>`.
#
# Start with {doc}`the idea in fifteen lines <start/idea>`, and then try {doc}`your own model and table <start/own>`.

# %% [markdown]
# ## How we know
#
# A tree or a forest will return a probability for any case that it is shown, and people price loans, weight surveys
# and target campaigns with those numbers. But the algorithms were built to get the *class* right, and real data
# never reveals a true probability to check them against. So we plant one in real predictors, draw outcomes from it,
# fit the models, and measure how far they land from it.
#
# That experiment is from the thesis of {cite:t}`radatz2022`. We repeat it from the raw data, and also the study of
# {cite:t}`zhang2006`, who compare five kinds of tree on real outcomes. Then we take up what they left open.

# %% tags=["setup"]
import pandas as pd

from trueprob import Results, simulate
from trueprob.book import show
from trueprob.report import thesis
from trueprob.studies.beyond import REAL_DATASETS, RIVALS, tuned_forests

replication = simulate("thesis", datasets=REAL_DATASETS)
summary = thesis.overview(replication)
show.figure(
    thesis.contest_figure(summary, "overall_rmse"),
    "fig-front-contest",
    """How far estimates fall from a known true probability, on the predictors of eight real data sets. LG is
    logistic regression and RF a random forest that counts votes; "Adj" models are tuned for AUC
    ({ref}`six-models`).""",
    alt="Dot plot of the overall RMSE of six models on eight data sets, under a logistic truth and a tree truth.",
)


# %% tags=["claims"] active="py"
def glue_spread(name: str, ratios: pd.Series) -> None:
    show.glue(**{name: ratios.median(), f"{name}_low": ratios.min(), f"{name}_high": ratios.max()})


lgm, tm = (thesis.by_model(summary, truth, "overall_rmse") for truth in ("lgm", "tm"))
glue_spread("forest", lgm.rf / lgm.lg)
glue_spread("nearest", lgm[["tree", "adj_tree", "rf", "adj_rf"]].min(axis="columns") / lgm.lg)
assert (lgm.idxmin(axis="columns") == "lg").all() and tm.idxmin(axis="columns").isin(
    ["rf", "adj_rf"]
).sum() == 6
scored = thesis.against_print(replication).query("scored")
show.glue(scored=len(scored), agree=scored.agrees.sum(), long_run=replication[0].replicates)

further = simulate("beyond", datasets=REAL_DATASETS, models=[*RIVALS, "rf_mean_1", "rf_mean_250", "stack"])
errors = Results(further + tuned_forests(further, "mean", "brier")).summary().query("measure == 'rmse'")
rmse = errors.pivot(index=["truth", "dataset"], columns="model", values="value")
for truth in ("lgm", "tm"):
    glue_spread(truth, (rmse.rf_mean_brier / rmse.rf)[truth])
regret = rmse.div(rmse[list(RIVALS)].min(axis="columns"), axis="index").max()
show.glue(regret=regret["stack"] - 1, scenarios=len(rmse), short_run=further[0].replicates)
assert regret[list(RIVALS)].min() > 1.5

# %% [markdown] tags=["commentary"]
# Ratios below are medians over the eight data sets, with their range.
#
# - **When the truth is a logistic regression**, logistic regression wins on every data set. The default forest has
#   {glue:text}`forest:.1f` times its error ({glue:text}`forest_low:.1f` to {glue:text}`forest_high:.1f`), and the
#   best of four trees and forests has {glue:text}`nearest:.1f` times ({glue:text}`nearest_low:.1f` to
#   {glue:text}`nearest_high:.1f`).
# - **When the truth is itself a tree**, a forest wins on six, and logistic regression still wins on two.
# - **The thesis largely replicates.** Of its {glue:text}`scored` printed means and medians for these data sets,
#   {glue:text}`agree` {ref}`agree with ours <scoring-rule>`. So do
#   {doc}`most of Zhang et al.'s measurements <replication/zhang>`, though only some of their conclusions.
# - **A {ref}`repaired forest <repairs-tuning>`** has {glue:text}`lgm:.2f` times the default's error under the
#   logistic truth ({glue:text}`lgm_low:.2f` to {glue:text}`lgm_high:.2f`). Under the tree truth it has
#   {glue:text}`tm:.2f` ({glue:text}`tm_low:.2f` to {glue:text}`tm_high:.2f`), so there it seldom matters.
# - **Our {ref}`blend <stack-regret>`** was at worst {glue:text}`regret:.0%` behind the best of its rivals, over
#   {glue:text}`scenarios` pairings of these data sets with four kinds of truth. Half of the data sets shaped its
#   design. On real outcomes it is {ref}`level with CatBoost's defaults <stack-real-outcomes>`, or a little ahead.
#
# The replication of the thesis rests on {glue:text}`long_run:,` replicates, and the repair and the blend on
# {glue:text}`short_run`. All were read from stored results.

# %% [markdown]
# ## Where to go next
#
# To choose an estimator
# : {doc}`beyond/guide` has one recommendation and code to paste. `trueprob audit FILE --target COLUMN`
#   {doc}`tests it on your own table <your_data/audit>`.
#
# To learn why
# : After {doc}`start/idea`, {doc}`background/literature` shows how a tree or a forest goes wrong, and
#   {doc}`background/methods` what that costs. The thesis's study begins at {doc}`thesis/data`, Zhang et al.'s at
#   {doc}`pets/separability`, and ours at {doc}`beyond/questions`.
#
# To check the work
# : {doc}`replication/radatz` and {doc}`replication/zhang` score the printed numbers and give a verdict on each
#   claim. {doc}`replication/package` maps every exhibit to ours, and says how to cite. Every chapter is a notebook,
#   and this recomputes one with your own seed, offline:
#
#   ```sh
#   trueprob chapter results -p dataset german -p replicates 50 -p seed 7
#   ```
#
# ## What to know before relying on it
#
# - We are independent of the studies' authors, and worked from their texts alone. The figures are rebuilt from
#   captions and discussion, so they will not look like the originals. Two of Zhang et al.'s algorithms are
#   {ref}`our readings of their prose <pets-readings>`.
# - The thesis has a journal version {cite:p}`plante2024`, whose numbers we have not seen. Our targets are the
#   thesis's.
# - One of the thesis's nine data sets, the census, was out of our reach. We use a **synthetic** stand-in, label it
#   wherever it appears, and keep it out of every figure on this page and of the score against print.
# - Our numbers are computed when the book is built, and the build fails if they contradict the text. Printed numbers
#   appear only as such, beside ours.
