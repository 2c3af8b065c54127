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
# This book repeats two studies of that question from the raw data, and reports where it agrees with them and
# where it does not.

# %%
from trueprob import simulate
from trueprob.book import show
from trueprob.report.thesis import comparison, contest
from trueprob.report.thesis.summaries import overview, real

results = simulate("thesis")
summary = overview(real(results))
show.text(f"## The short answer\n\n{contest.short_answer(summary)}")
show.figure(
    contest.contest_figure(summary, "overall_rmse"),
    "fig-front-contest",
    """How far estimates fall from a known true probability, on the predictors of eight real data sets. LG is
    logistic regression and RF a random forest that counts votes; "Adj" models are tuned for AUC
    ({ref}`six-models`).""",
    alt="Dot plot of the overall RMSE of six models on eight data sets, under a logistic truth and a tree truth.",
)
cells = comparison.compare(results)
show.text(f"The experiment is that of {{cite:t}}`radatz2022`. {comparison.score_reading(cells)}")
show.text(comparison.run_length_reading(cells))
show.provenance(results)

# %% [markdown]
# ## Ways in
#
# To learn what is at stake
# : {doc}`background/literature` shows how a tree or a forest goes wrong, and {doc}`background/methods` what
#   that costs.
#
# To follow the experiments
# : {doc}`thesis/data` and {doc}`thesis/design` set up the thesis's study. A page for each data set follows, and
#   {doc}`thesis/discussion` draws them together. Zhang et al.'s study begins at {doc}`pets/separability`.
#
# To judge the replication
# : {doc}`replication/radatz` and {doc}`replication/zhang` score the printed numbers and give a verdict on each
#   claim. {doc}`replication/package` maps every exhibit to ours, and says how to cite.
#
# To run it yourself
# : Every chapter is a notebook with parameters. This recomputes one page with your own seed, offline:
#
#   ```sh
#   trueprob chapter results -p dataset german -p replicates 50 -p seed 7
#   ```
#
# To try your own data
# : `trueprob audit FILE --target COLUMN` says which model's probabilities to trust there
#   ({doc}`your_data/audit`).
#
# ## What to know before relying on it
#
# - We are independent of the studies' authors, and worked from their texts alone. The figures are rebuilt from
#   captions and discussion, so they will not look like the originals.
# - The thesis has a journal version {cite:p}`plante2024`, whose numbers we have not seen. Our targets are the
#   thesis's.
# - One of the thesis's nine data sets, the census, was out of our reach. We use a **synthetic** stand-in, label it
#   wherever it appears, and keep it out of every score and verdict.
# - Our numbers are computed when the book is built, from stored simulation results. Printed numbers appear only
#   as such, beside ours. "Show the code" opens the call behind any table or figure.
