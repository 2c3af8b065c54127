# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
#   trueprob: {data: "none"}
# ---

# %% [markdown]
# # Can trees estimate probabilities?

# %% [markdown] tags=["commentary"]
# **Not at most libraries' default settings.** Against known probabilities, XGBoost's defaults have a median of
# {glue:text}`xgboost:.1f` times the error of the best model, and up to {glue:text}`xgboost_high:.0f` times. LightGBM
# and scikit-learn's booster are nearly as far off, and a default forest is only somewhat nearer.
#
# **But much of that can be mended.** {doc}`One argument <leaderboard/mending>` closes about half of a booster's gap.
# If you do not know what kind of truth you face, {doc}`blend trees with regressions <beyond/guide>`.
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
# {cite:t}`zhang2006`, who compare five kinds of tree on real outcomes. Then we take up what they left open,
# and {doc}`rank the libraries that people use today <leaderboard/board>`.

# %% tags=["setup"]
import pandas as pd

from trueprob import Results, benchmark, simulate
from trueprob.book import show
from trueprob.report import thesis
from trueprob.report.benchmark import ratio_figure
from trueprob.report.style import WIDTH
from trueprob.studies.beyond import REAL_DATASETS, tuned_forests

board = benchmark()
libraries = [
    "xgboost",
    "lightgbm",
    "catboost",
    "sklearn_boosting",
    "sklearn_forest",
    "sklearn_tree",
    "sklearn_logistic",
]
shown = [*libraries, "xgboost_shallow", "xgboost_careful", "sklearn_stacking", "splines", "stack", "constant"]
show.use_style()
show.figure(
    ratio_figure(board.ratios()[shown], WIDTH),
    "fig-front-board",
    """Part of {ref}`the leaderboard <the-leaderboard>`. A tick is one scenario: one of five real tables, six known
    truths and two sample sizes. The dot is their geometric mean.""",
    alt="For thirteen models, the RMSE in each scenario as a multiple of the best. The stack is first.",
)


# %% tags=["claims"] active="py"
def glue_spread(name: str, ratios: pd.Series) -> None:
    show.glue(**{name: ratios.median(), f"{name}_low": ratios.min(), f"{name}_high": ratios.max()})


for model, ratios in board.ratios()[shown].items():
    glue_spread(model, ratios)
medians, standing = board.ratios().median(), board.leaderboard().set_index("model")
show.glue(over=(board.ratios()["stack"] > 1.3).sum(), board_run=standing.replicates.min())
boosters = ["xgboost", "lightgbm", "sklearn_boosting"]
gap = standing.rmse_ratio - 1
assert all(0.4 < gap[f"{name}_shallow"] / gap[name] < 0.6 for name in boosters)
assert standing.worst_ratio["stack"] > 1.3
assert medians[boosters].min() > medians.sklearn_forest > medians.catboost and standing.index[0] == "stack"

replication = simulate("thesis", datasets=REAL_DATASETS)
summary = thesis.overview(replication)
lgm, tm = (thesis.by_model(summary, truth, "overall_rmse") for truth in ("lgm", "tm"))
glue_spread("forest", lgm.rf / lgm.lg)
assert (lgm.idxmin(axis="columns") == "lg").all() and tm.idxmin(axis="columns").isin(
    ["rf", "adj_rf"]
).sum() == 6
scored = thesis.against_print(replication).query("scored")
show.glue(scored=len(scored), agree=scored.agrees.sum(), long_run=replication[0].replicates)

further = simulate(
    "beyond", datasets=REAL_DATASETS, models=["rf", *(f"rf_mean_{n}" for n in (1, 10, 50, 250))]
)
errors = Results(further + tuned_forests(further, "mean", "brier")).summary().query("measure == 'rmse'")
rmse = errors.pivot(index=["truth", "dataset"], columns="model", values="value")
for truth in ("lgm", "tm"):
    glue_spread(truth, (rmse.rf_mean_brier / rmse.rf)[truth])
show.glue(short_run=further[0].replicates)

redone = Results(simulate("redone", models=["lg", "catboost"])).compare("lg")
redone = redone.query("measure == 'rmse' and model == 'catboost'").set_index("truth")
for truth in ("lgm", "tm"):
    glue_spread(f"redone_{truth}", redone.ratio[truth])

dial = Results(simulate("line_to_tree", datasets=["adult", "spam"], models=["ridge", "boosting"])).compare(
    "ridge"
)
ahead = dial.query("measure == 'rmse' and ratio + 2 * ratio_mcse < 1")
ahead = ahead.assign(weight=ahead.truth.replace("line", "line_0").str.split("_").str[1].astype(int))
least = ahead.groupby(["dataset", "size"]).weight.min()
assert 200 not in least["adult"] and least["adult"].min() == 60 and least["spam"].max() == 20

balanced = Results(simulate("rare_events")).per_replicate()
balanced = balanced[balanced.model.str.fullmatch(r"\w+_(weights|undersampling|smote)_raw")]
balanced = balanced.groupby(["model", "dataset", "truth"])[["bias", "net_benefit_0.05"]].mean()
glue_spread("balanced", balanced.bias)
assert len(balanced) == 36 and (balanced["net_benefit_0.05"] < 0).all()

# %% [markdown] tags=["commentary"]
# **On the leaderboard**, each ratio is to the best entrant in a scenario: the median of 60, and the worst.
#
# - **The defaults.** XGBoost has {glue:text}`xgboost:.2f` (at worst {glue:text}`xgboost_high:.1f`), LightGBM
#   {glue:text}`lightgbm:.2f` ({glue:text}`lightgbm_high:.1f`), and scikit-learn's forest
#   {glue:text}`sklearn_forest:.2f` ({glue:text}`sklearn_forest_high:.1f`). CatBoost is the exception, at
#   {glue:text}`catboost:.2f` ({glue:text}`catboost_high:.1f`).
# - **With care**, XGBoost comes down to {glue:text}`xgboost_careful:.2f` ({glue:text}`xgboost_careful_high:.1f`). No
#   setting that we tried saves trees when the truth is logistic.
# - **Our blend, the stack, comes first**, at {glue:text}`stack:.2f` ({glue:text}`stack_high:.2f`). We expected it never
#   to exceed 1.3, and {ref}`it does <stack-loses>`, in {glue:text}`over` of the 60. Four of the five tables shaped its
#   design. On ten others' real outcomes it is {ref}`level with CatBoost's defaults <stack-real-outcomes>`, or a little
#   ahead.
#
# **Three further studies** follow it.
#
# - **{doc}`The thesis, redone with today's libraries <leaderboard/redone>`.** Over its eight data sets, CatBoost has a
#   median of {glue:text}`redone_lgm:.1f` times logistic regression's error under the logistic truth
#   ({glue:text}`redone_lgm_low:.1f` to {glue:text}`redone_lgm_high:.1f`), but {glue:text}`redone_tm:.2f` under the tree
#   truth ({glue:text}`redone_tm_low:.2f` to {glue:text}`redone_tm_high:.2f`).
# - **{doc}`From line to tree <leaderboard/line_to_tree>`.** On Adult, boosting passes ridge regression only once the
#   truth is at least 60% tree, and never with 200 rows. On Spam, 20% is enough.
# - **{doc}`Do not balance rare events <leaderboard/rare_events>`.** Where the mean risk is 0.02, class weights and
#   resampling overstate it by a median of {glue:text}`balanced:.2f` ({glue:text}`balanced_low:.2f` to
#   {glue:text}`balanced_high:.2f`). Acting on those estimates at a threshold of 5% was always worse than treating
#   nobody.
#
# **In the two studies' own designs**, ratios are medians over eight data sets, with their range.
#
# - **When the truth is a logistic regression**, logistic regression wins on every data set, and R's default forest has
#   {glue:text}`forest:.1f` times its error ({glue:text}`forest_low:.1f` to {glue:text}`forest_high:.1f`). **When the
#   truth is itself a tree**, a forest wins on six, and logistic regression still wins on two.
# - **The thesis largely replicates.** Of its {glue:text}`scored` printed means and medians for these data sets,
#   {glue:text}`agree` {ref}`agree with ours <scoring-rule>`. So do
#   {doc}`most of Zhang et al.'s measurements <replication/zhang>`, though only some of their conclusions.
# - **A {ref}`repaired forest <repairs-tuning>`** has {glue:text}`lgm:.2f` times the default's error under the
#   logistic truth ({glue:text}`lgm_low:.2f` to {glue:text}`lgm_high:.2f`). Under the tree truth it has
#   {glue:text}`tm:.2f` ({glue:text}`tm_low:.2f` to {glue:text}`tm_high:.2f`), so there it seldom matters.
#
# The leaderboard rests on {glue:text}`board_run` replicates, the replication of the thesis on
# {glue:text}`long_run:,`, and the repair on {glue:text}`short_run`. All were read from stored results.

# %% [markdown]
# ## Where to go next
#
# To choose an estimator
# : {doc}`beyond/guide` has one recommendation and code to paste. `trueprob audit FILE --target COLUMN`
#   {doc}`tests it on your own table <your_data/audit>`, and `trueprob benchmark FILE.py:NAME`
#   {ref}`enters your model in the leaderboard <enter>`.
#
# To learn why
# : After {doc}`start/idea`, {doc}`background/literature` shows how a tree or a forest goes wrong, and
#   {doc}`background/methods` what that costs. The thesis's study begins at {doc}`thesis/data`, Zhang et al.'s at
#   {doc}`pets/separability`, and ours at {doc}`beyond/questions` and
#   {doc}`leaderboard/board`.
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
