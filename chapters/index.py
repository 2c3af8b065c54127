# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
#   trueprob: {data: "none"}
# ---

# %% [markdown]
# # Can trees estimate probabilities?
#
# A decision tree, a random forest or a sequence of boosted trees will give you a probability for any case. People
# price loans and advise patients with those numbers. Are they right? Real data cannot say, since nobody observes a
# probability. So we plant known ones in real tables, and measure how far each model lands from them.

# %% [markdown] tags=["commentary"]
# **Often they are not.** At their default settings, a tree, a forest and three of the four popular boosters learn the
# luck of their training rows, and are far too sure of themselves. Smaller trees and early stopping remove much of the
# error, and blending trees with a regression removes more.

# %% tags=["setup"]
import pandas as pd

from trueprob import Results, benchmark, simulate
from trueprob.book import show
from trueprob.report import thesis
from trueprob.report.benchmark import ratio_figure
from trueprob.report.benchmark.words import entrant
from trueprob.report.style import WIDTH
from trueprob.studies import pets
from trueprob.studies.benchmark.ranking import is_ahead
from trueprob.studies.beyond import REAL_DATASETS, convergence_table

board = benchmark()
ratios = board.ratios().dropna()
shown = [
    *("xgboost", "sklearn_forest", "sklearn_logistic", "catboost"),
    *("xgboost_careful", "lightgbm_tuned", "bart", "stack"),
]
show.use_style()
show.figure(
    ratio_figure(ratios[shown], WIDTH, entrant),
    "fig-front-board",
    """How far eight models land from the true probabilities, as a multiple of the best model's error. A tick is one
    scenario of {ref}`the leaderboard <the-leaderboard>`, and the dot is their geometric mean.""",
    alt="For eight models, the error in each scenario as a multiple of the best. The stack, BART and LightGBM lead.",
)

# %% [markdown]
# Read
# : Begin with {doc}`the idea in fifteen lines <start/idea>`. Teachers will find
#   {doc}`routes for a course <start/teaching>`.
#
# Rerun
# : {doc}`Get the software <start/software>`, and run any chapter with your own seed, offline.
#
# Use it on your own table
# : {doc}`Choose an estimator <beyond/guide>`, or {doc}`audit your data <your_data/audit>` with one command.
#
# Cite
# : {ref}`The two studies come first <how-to-cite>`. Each of their {ref}`tables and figures <exhibits>` is rebuilt here.
#
# ## Five findings
#
# We repeat two studies from their raw data: the thesis of {cite:t}`radatz2022`, whose experiment this is, and the
# comparison of five kinds of tree by {cite:t}`zhang2006`. Then we take up what they left open.


# %% tags=["claims"] active="py"
def glue_spread(name: str, values: pd.Series) -> None:
    show.glue(**{name: values.median(), f"{name}_low": values.min(), f"{name}_high": values.max()})


for model in ("xgboost", "xgboost_careful", "stack"):
    glue_spread(model, ratios[model])
show.glue(scenarios=len(ratios), no_better=(ratios.xgboost > ratios.constant).mean())
defaults = ["tree", "rf", "sklearn_forest", "xgboost", "lightgbm", "sklearn_boosting"]
assert board.medians("slope").loc[ratios.index, defaults].median().max() < 0.7
assert list(board.places().query("best == 1").index) == ["stack", "bart", "lightgbm_tuned"]
seconds = board.ranking().seconds
assert seconds[["bart", "lightgbm_tuned"]].min() > 10 * seconds["stack"]
assert all(is_ahead(ratios, "stack", name) for name in ("xgboost_tuned", "catboost_tuned"))

growing = convergence_table(simulate("convergence", datasets="marketing", models="rf_100"))
growing = growing.query("truth == 'lgm'").set_index("rows")
show.glue(few=growing.rmse[500], many=growing.rmse[50_000])
assert growing.rmse[50_000] - growing.rmse[500] > 2 * growing.mcse[[500, 50_000]].sum()

balanced = Results(simulate("rare_events")).per_replicate()
balanced = balanced[balanced.model.str.fullmatch(r"\w+_(weights|undersampling|smote)_raw")]
glue_spread("balanced", balanced.groupby(["model", "dataset", "truth"]).bias.mean())

replication = simulate("thesis", datasets=REAL_DATASETS)
scored = thesis.against_print(replication).query("scored")
show.glue(scored=len(scored), agree=scored.agrees.sum(), long_run=replication[0].replicates)
best_aucs = pets.max_aucs(pets.in_totals(pets.by_dataset(simulate("pets"))))
show.glue(close=best_aucs.close.sum(), sets=len(best_aucs), short_run=growing.replicates.min())
show.glue(board_run=board.leaderboard().replicates.min())

# %% [markdown] tags=["commentary"]
# 1. **Popular boosters are overconfident as they come.** Over {glue:text}`scenarios` scenarios of up to 2,500 rows,
#    XGBoost's defaults have a median of {glue:text}`xgboost:.1f` times the best model's error
#    ({glue:text}`xgboost_low:.1f` to {glue:text}`xgboost_high:.1f`). In {glue:text}`no_better:.0%` of them, a constant
#    is nearer the truth. {doc}`The leaderboard <leaderboard/board>`
# 2. **Most of that can be mended.** With small trees and early stopping, XGBoost comes down to
#    {glue:text}`xgboost_careful:.2f` ({glue:text}`xgboost_careful_low:.2f` to {glue:text}`xgboost_careful_high:.1f`).
#    Our blend of trees and regressions, the stack, has {glue:text}`stack:.2f` ({glue:text}`stack_low:.2f` to
#    {glue:text}`stack_high:.1f`), on ten tables that played no part in its design. It ties for first place with a
#    tuned LightGBM and with Bayesian trees (BART), and is far quicker than either. It is ahead of a tuned XGBoost
#    and a tuned CatBoost. {doc}`What to change <leaderboard/mending>`
# 3. **More data need not help.** On one table, a hundred times the rows raise a default forest's root mean squared
#    error from {glue:text}`few:.2f` to {glue:text}`many:.2f`. {doc}`Why <beyond/consistency>`
# 4. **Balancing rare events ruins the probabilities.** Where the mean risk is 0.02, class weights and resampling
#    overstate it by a median of {glue:text}`balanced:.2f` ({glue:text}`balanced_low:.2f` to
#    {glue:text}`balanced_high:.2f`). {doc}`What undoes it <leaderboard/rare_events>`
# 5. **The two studies' numbers largely replicate, and only some of their conclusions.** We match {glue:text}`agree` of
#    the thesis's {glue:text}`scored` means and medians, and Zhang et al.'s best AUC on {glue:text}`close` of
#    {glue:text}`sets` data sets. {doc}`The thesis <replication/radatz>`, {doc}`Zhang et al. <replication/zhang>`
#
# All were read from stored results: {glue:text}`long_run:,` replicates of the thesis's experiment,
# {glue:text}`board_run` of each of the leaderboard's scenarios, and {glue:text}`short_run` of each other experiment.

# %% [markdown]
# A known truth also answers what no real outcome can: {doc}`how sure a risk is <questions/intervals>`,
# {doc}`how many rows are enough <questions/sample_size>`, and
# {doc}`which measure can be believed <questions/observable>`.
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
