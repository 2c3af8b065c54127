# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
#   trueprob: {data: "none"}
# ---

# %% [markdown]
# # Can trees estimate probabilities?
#
# A decision tree or a random forest will return a probability for any case that it is shown. People price loans,
# weight surveys and target campaigns with those numbers. But the algorithms were built to get the *class* right,
# and a model can rank cases well while its probabilities are far off. **Can they be trusted?**
#
# This book repeats two studies of that question from the raw data. The thesis of {cite:t}`radatz2022` sets trees,
# forests and logistic regression against known true probabilities. {cite:t}`zhang2006` compare five kinds of tree
# on real outcomes, and advise choosing by how separable the classes are. We report where we agree with them and
# where we do not, and then take up what they left open.

# %% tags=["setup"]
from statistics import median

from trueprob import simulate
from trueprob.book import show
from trueprob.report import thesis
from trueprob.report.beyond import stack
from trueprob.report.beyond.wording import span
from trueprob.studies.beyond.standings import Standings

results = simulate("thesis")
summary = thesis.countable(thesis.overview(results))

# %% tags=["claims"] active="py"
lgm, tm = (thesis.by_model(summary, truth, "overall_rmse") for truth in ("lgm", "tm"))
nearest = lgm[["tree", "adj_tree", "rf", "adj_rf"]].min(axis="columns") / lgm.lg
assert nearest.min() > 1 and tm.idxmin(axis="columns").isin(["rf", "adj_rf"]).sum() == 6
assert thesis.by_model(summary, "tm", "median_rmse").idxmin(axis="columns").isin(["lg", "lg_step"]).sum() == 4
scored = thesis.against_print(results).query("scored")
show.glue(nearest=nearest.median(), nearest_low=nearest.min(), nearest_high=nearest.max())
show.glue(scored=len(scored), agree=scored.agrees.sum())

# %% [markdown] tags=["commentary"]
# ## The short answer
#
# Not at their default settings.
#
# - **When the truth is a logistic regression**, the best of four trees and forests has a median of
#   {glue:text}`nearest:.1f` times the error of logistic regression, in a range from {glue:text}`nearest_low:.1f` to
#   {glue:text}`nearest_high:.1f` over eight data sets.
# - **When the truth is itself a tree**, the contest is open. A forest has the lowest overall error on six data sets,
#   and a logistic model has the lowest error for the median row on four.
#
# The experiment is the thesis's. Of its {glue:text}`scored` printed means and medians for these data sets,
# {glue:text}`agree` {ref}`agree with ours <scoring-rule>`.

# %% tags=["setup"]
show.figure(
    thesis.contest_figure(summary, "overall_rmse"),
    "fig-front-contest",
    """How far estimates fall from a known true probability, on the predictors of eight real data sets. LG is
    logistic regression and RF a random forest that counts votes; "Adj" models are tuned for AUC
    ({ref}`six-models`).""",
    alt="Dot plot of the overall RMSE of six models on eight data sets, under a logistic truth and a tree truth.",
)
standings = Standings.of(simulate("beyond"))
regret = stack.regrets(standings).max()
gains = {
    truth: list(standings.ratio_values(truth, "rf_mean_brier", "rf").values()) for truth in ("lgm", "tm")
}
show.finding(
    max(gains["lgm"]) < 1 and regret.idxmin() == "stack",
    f"""
    **Much of the fault can be repaired.** If a forest averages its leaves and tunes their size, its error is a
    median of {median(gains["lgm"]):.2f} times the default's under the logistic truth ({span(gains["lgm"])}), and
    {median(gains["tm"]):.2f} under the tree truth ({span(gains["tm"])}).
    A blend of logistic models, such a forest and boosting was at worst
    {regret["stack"] - 1:.0%} behind the best of six rivals, on the predictors of the eight real data sets. These
    figures rest on 30 replicates.
    """,
)
show.provenance(results)

# %% [markdown]
# ## Three ways in
#
# To choose an estimator
# : {doc}`beyond/guide` is the advice on one page. `trueprob audit FILE --target COLUMN`
#   {doc}`tests it on your own table <your_data/audit>`.
#
# To learn why
# : {doc}`background/literature` shows how a tree or a forest goes wrong, and {doc}`background/methods` what
#   that costs. The thesis's study begins at {doc}`thesis/data`, Zhang et al.'s at {doc}`pets/separability`, and
#   ours at {doc}`beyond/questions`.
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
#   captions and discussion, so they will not look like the originals.
# - The thesis has a journal version {cite:p}`plante2024`, whose numbers we have not seen. Our targets are the
#   thesis's.
# - One of the thesis's nine data sets, the census, was out of our reach. We use a **synthetic** stand-in, label it
#   wherever it appears, and keep it out of the score against print.
# - Our numbers are computed when the book is built, from stored simulation results. Printed numbers appear only
#   as such, beside ours. "Show the code" opens the call behind any table or figure.
