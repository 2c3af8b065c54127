# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
#   trueprob: {data: "none"}
# ---

# %% [markdown]
# # Which estimator should I use?
#
# **If you want good probabilities and know little about the truth, use `StackedProbability`.** It has nothing to
# tune, and takes text columns and missing values as they come. Put your own DataFrame and outcome in place of
# these:

# %%
from sklearn.model_selection import train_test_split

from trueprob import load_dataset
from trueprob.estimators import StackedProbability

data = load_dataset("german")
X, X_new, y, y_new = train_test_split(data.X, data.y, random_state=0)

model = StackedProbability(random_state=0).fit(X, y)
model.predict_proba(X_new)[:5, 1].round(2)

# %% [markdown]
# We advise it because it shares first place on {ref}`the leaderboard <the-leaderboard>`, on ten tables that played no
# part in its design, and was seldom far behind the best model. BART and a tuned LightGBM are as good, and far slower.
# The stack is our own, and its rivals' searches were small. With a few hundred rows it only ties with simpler models,
# and it {ref}`can lose badly <stack-loses>` when events are very few.

# %% tags=["setup"]
from trueprob import benchmark
from trueprob.book import show
from trueprob.studies.benchmark.ranking import is_ahead

choices = {
    "stack": "`StackedProbability()`",
    "splines": "`SplineLogistic()`",
    "ridge": "`RidgeLogistic()`",
    "boosting": "`Boosting()`",
    "bart": "BART",
    "lightgbm_tuned": "LightGBM, tuned",
    "xgboost_tuned": "XGBoost, tuned",
    "catboost_tuned": "CatBoost, tuned",
    "catboost_careful": "CatBoost, set with care",
    "catboost": "CatBoost's defaults",
    "xgboost_careful": "XGBoost, set with care",
    "xgboost_shallow": "XGBoost, `max_depth=1`",
    "xgboost": "XGBoost's defaults",
    "lightgbm_shallow": "LightGBM, `num_leaves=4`",
    "lightgbm": "LightGBM's defaults",
    "sklearn_forest": "scikit-learn's default forest",
}
board = benchmark()
ratios = board.ratios().dropna()
spread = ratios[list(choices)].agg(["median", "min", "max"]).T.set_axis(["Median", "Best", "Worst"], axis=1)
spread["CPU seconds"] = board.ranking().seconds
show.table(
    spread.sort_values("Median").rename(choices).reset_index(names="Choice"),
    "tab-guide-choices",
    "RMSE as a multiple of the best entrant's, over the known truths at 250 and 2,500 rows, and a fit's cost.",
    digits=2,
    markdown=["Choice"],
)
show.provenance(board, "The numbers in this table")

# %% tags=["claims"] active="py"
assert spread.Median.idxmin() == board.leaderboard().model[0] == "stack"
assert board.places().best["splines"] == 2 and board.places().best[["bart", "lightgbm_tuned"]].eq(1).all()
assert board.ranking().index[3] == "splines"
searched = ("lightgbm", "xgboost", "catboost")
assert [name for name in searched if is_ahead(ratios, f"{name}_tuned", f"{name}_careful")] == ["lightgbm"]
assert not is_ahead(ratios.query("size == 250"), "stack", "ridge")
assert not any(is_ahead(ratios, name, "boosting") for name in ratios.filter(like="_careful"))

# %% [markdown]
# On ten other tables' real outcomes the stack was {ref}`level with CatBoost's defaults <stack-real-outcomes>`, or a
# little ahead. Before you rely on it, ask three things of your table.
#
# - **Does a subject have several rows?** Then call `fit(X, y, groups=subject)`, or the flexible members may be rewarded
#   for recognising subjects, which is no use on new ones. Without `groups` the stack looks for subjects, keeps the rows
#   of any that it finds together, and warns you. It cannot find all, such as the members of a household. If it links
#   rows that you know to be independent, pass `groups=range(len(y))`.
# - **Were some rows likelier to be sampled than others?** Then pass `sample_weight=`, or the estimates will describe
#   your sample and not the population. Do not weight or resample to *balance* the classes, which
#   {doc}`causes that very fault </leaderboard/rare_events>`. {doc}`The manual </manual/estimators>` says what a weight
#   means.
# - **Is it like our tables?** `trueprob audit FILE --target COLUMN`
#   {doc}`runs the contest on yours </your_data/audit>`.
#
# ## If you keep your library
#
# Do not trust a booster's defaults on 20,000 rows or fewer. Take your library's recipe, which grows small trees, stops
# early and averages five models. One argument {ref}`does much of that work <recipes-held>`, though least on a few
# hundred rows. A search over 25 settings {ref}`beat the recipe <the-leaderboard>` only for LightGBM.
#
# | Library | Whole recipe | Or, at the least |
# |---|---|---|
# | XGBoost | {ref}`Code to paste <recipe-xgboost>` | `max_depth=1` |
# | LightGBM | {ref}`Code to paste <recipe-lightgbm>` | `num_leaves=4` |
# | scikit-learn's booster | {ref}`Code to paste <recipe-sklearn-boosting>` | `max_depth=2` |
# | CatBoost | {ref}`Code to paste <recipe-catboost>` | Its defaults, which are the best of the four |
#
# There is also a recipe for {ref}`scikit-learn's logistic regression <recipe-sklearn-logistic>`. For a random forest,
# see {ref}`below <guide-forest>`.
#
# To see where your own model stands, {ref}`enter it <enter>` with `trueprob benchmark FILE.py:NAME`.
#
# ## When to use something else
#
# All of these are in `trueprob.estimators`, and each links to its evidence.
#
# You want a regression, without interactions
# : Use `SplineLogistic()`. It came next after the leaderboard's three leaders. It was close to plain logistic
#   regression, or ahead of it, {ref}`even where that was the true model <stronger-models>`.
#
# You have a few hundred noisy rows
# : `RidgeLogistic()` is simple and hard to beat. It {ref}`tied with the stack there <board-by-truth>`, while
#   logistic regression without a penalty {ref}`sometimes failed badly <logistic-on-curves>`.
#
# You want one model, and expect curves and interactions
# : Use `Boosting()`, which stops early by itself. It {ref}`kept pace with the libraries' boosters <board-by-truth>` at
#   their careful settings. Like them, it is far behind when the truth is logistic.
#
# You need one tree that people can read
# : Give it large leaves, as with `CartTree(minbucket=80, cp=-1)`, and
#   {ref}`larger ones as the sample grows <consistency-needs>`. Expect
#   {ref}`more error than a forest's <repairs-votes>`.
#
# You must keep a forest that votes
# : `Recalibrated(Forest())` {ref}`helps much where predictors take few values <repairs-one-change>`, and little
#   elsewhere.
#
# You need only a ranking, and it must come from trees
# : Use `BaggedTrees()`. Always bagging did as well in our runs as {doc}`Zhang et al.'s rule </pets/choosing>`,
#   which is `trueprob.recommend_tree`.
#
# (guide-forest)=
# ## If it must be a random forest
#
# {ref}`Average its leaves, and choose their size by the out-of-bag Brier score <repairs-tuning>`. Here is that on
# Pima's real outcomes. If your table has missing values, fill them first.

# %%
from sklearn.metrics import brier_score_loss

from trueprob.estimators import Forest

pima = load_dataset("pima")
forests, brier = {}, {}
for size in (1, 10, 50, 250):
    forests[size] = Forest(leaf="mean", nodesize=size, oob=True, random_state=0).fit(pima.X, pima.y)
    brier[size] = brier_score_loss(pima.y, forests[size].oob_proba_[:, 1])
    print(f"Node size {size:3}: Brier score {brier[size]:.4f}")
forest = forests[min(brier, key=brier.get)]

# %% tags=["claims"] active="py"
show.glue(nodesize=forest.nodesize)
assert 1 < forest.nodesize < 250 and brier[1] < 1.05 * brier[forest.nodesize]

# %% [markdown] tags=["commentary"]
# It chooses {glue:text}`nodesize`, and not the default of 1. The gain looks slight because most of a Brier score is
# noise that no model can remove.

# %% [markdown]
# In R, `randomForest` votes if the outcome is a factor, and averages if it is a number.
#
# (guide-scikit-learn)=
# ### scikit-learn's forest needs this too
#
# `RandomForestClassifier` averages its leaves, so it may seem to be repaired already. But by default its trees are
# fully grown, and a leaf of one row has nothing to average. Here it is on the predictors of the **synthetic**
# census, which need no download:

# %%
from sklearn.ensemble import RandomForestClassifier

from trueprob import experiment

models = {
    "R's default, which votes": Forest(ntree=100),
    "scikit-learn's default": RandomForestClassifier(),
    "scikit-learn's, `min_samples_leaf=25`": RandomForestClassifier(min_samples_leaf=25),
}
results = experiment("census", truths="lgm", models=models, sizes=2000, replicates=3, jobs=1)
rmse = results.summary().query("measure == 'rmse'")

# %% tags=["setup"]
show.table(
    rmse[["model", "value", "mcse"]].rename(columns={"model": "Forest", "value": "RMSE"}),
    "tab-guide-forests",
    "Three forests of 100 trees under the LGM, on 2,000 rows of the synthetic census, with Monte Carlo errors.",
    errors={"RMSE": "mcse"},
    markdown=["Forest"],
)
show.provenance(results, "The numbers in this table")

# %% tags=["claims"] active="py"
votes, default, repaired = rmse.value
assert default > votes > repaired and repaired < 0.7 * default

# %% [markdown] tags=["commentary"]
# At its defaults it is worse than the forest that votes ({numref}`tab-guide-forests`). What repairs it is
# `min_samples_leaf`, which you should tune as above.

# %% [markdown]
# ## What to avoid
#
# - **Reading a share of votes as a probability.** {ref}`Large nodes make it worse <repairs-votes>`.
# - **Waiting for more data to cure a default tree or forest.**
#   {ref}`Their error can stall or grow <consistency-answer>`.
# - **Choosing by AUC alone.** It is blind to the values of the estimates, and
#   {ref}`can choose a worse forest than the default <repairs-tuning>`.
# - **CFT, when the values matter.** It ranks well, but against a known truth it was typically
#   {ref}`no better than a constant <zhang-against-truth>`.
#
# This advice rests on binary outcomes and tables of moderate size. We tried no data that drifts over time.
#
# ## Exercises

# %% [markdown] tags=["exercise"]
# One predictor is uniform on $[-1, 1]$, and the true log odds are twice its value. An unpruned tree has at least 25
# rows in each leaf. From {ref}`the bound on a leaf's error <consistency-needs>`, predict roughly what its RMSE will
# settle at as the sample grows. Check with `experiment`, beside `"tree_growing"`, whose leaves hold $\sqrt n$ rows.

# %% tags=["solution"]
import numpy as np
import pandas as pd
from scipy.special import expit

from trueprob.estimators import CartTree

table = pd.DataFrame({"x": np.linspace(-1, 1, 25_000)})
growth = experiment(
    table,
    truths={"logistic": lambda X: expit(2 * X.x)},
    models={"fixed": CartTree(minbucket=25, cp=-1), "growing": "tree_growing"},
    sizes=[1250, 5000, 20_000],
    replicates=3,
    jobs=1,
)
curves = growth.summary().query("measure == 'rmse'").pivot(index="size", columns="model", values="value")
curves.round(3)

# %% tags=["claims"] active="py"
assert curves.fixed.between(0.1, 0.14).all() and 0.4 < curves.growing.iloc[-1] / curves.growing.iloc[0] < 0.6

# %% [markdown] tags=["solution", "commentary"]
# The leaves become narrow, so the bias vanishes. But each holds only 25 rows or a few more, so the bound suggests
# an RMSE of up to $\sqrt{1/(4 \cdot 25)} = 0.1$ at any size. The error does level off, and a little *above* the
# bound. The bound assumed splits that ignore the outcomes, whereas this tree seeks out runs of lucky ones and makes
# leaves of them. With growing leaves, sixteen times the rows about halve the error, as $n^{-1/4}$ says.

# %% [markdown] tags=["exercise"]
# Draw outcomes from the LGM of the synthetic census, and fit voting forests with node sizes 1, 10, 50 and 250. Which
# would the out-of-bag AUC choose, and which the Brier score? Which is nearest the truth?

# %% tags=["solution"]
from sklearn.metrics import roc_auc_score

from trueprob import true_probabilities

census, p = load_dataset("census"), true_probabilities("census", "lgm")
drawn = np.random.default_rng(1).binomial(1, p)
scores = {}
for size in (1, 10, 50, 250):
    estimate = (
        Forest(ntree=100, nodesize=size, oob=True, random_state=1).fit(census.X, drawn).oob_proba_[:, 1]
    )
    error = np.sqrt(np.mean((estimate - p) ** 2))
    scores[size] = roc_auc_score(drawn, estimate), brier_score_loss(drawn, estimate), error
scores = pd.DataFrame(scores, index=["AUC", "Brier", "RMSE"]).T.rename_axis("nodesize")
scores.round(3)

# %% tags=["claims"] active="py"
assert scores.Brier.idxmin() == scores.RMSE.idxmin() == 10 and scores.AUC.idxmax() > 10
assert scores.RMSE[scores.AUC.idxmax()] > scores.RMSE[1]

# %% [markdown] tags=["solution", "commentary"]
# The Brier score finds the size nearest the truth without seeing the truth, since it differs from the mean squared
# error by nearly the same amount for every model. AUC prefers larger nodes, whose votes are further from the truth
# than the default's.

# %% [markdown] tags=["exercise"]
# Draw outcomes from German credit's TM. Fit `RidgeLogistic` and a forest that averages to 800 rows, and take the
# plain mean of their estimates for the other 200. Show that its mean squared error is the mean of theirs less a
# quarter of their mean squared difference. When does it beat both?

# %% tags=["solution"]
from trueprob.estimators import RidgeLogistic

p = true_probabilities("german", "tm")
drawn = np.random.default_rng(1).binomial(1, p)
members = RidgeLogistic(), Forest(leaf="mean", random_state=1)
a, b = (one.fit(data.X[:800], drawn[:800]).predict_proba(data.X[800:])[:, 1] for one in members)

mse = pd.DataFrame({"ridge": a, "forest": b, "blend": (a + b) / 2}).sub(p[800:], axis="index").pow(2).mean()
mse["by the formula"] = (mse.ridge + mse.forest) / 2 - np.mean((a - b) ** 2) / 4
mse.round(4)

# %% tags=["claims"] active="py"
assert np.isclose(mse.blend, mse["by the formula"])

# %% [markdown] tags=["solution"]
# This is the identity of {doc}`the chapter on stacking <stacking>` with two equal weights, since each member lies
# $|a - b|/2$ from the mean. The blend beats the better member when a quarter of their mean squared difference exceeds
# half the gap between their errors. So it pays to blend models that are about equally good, and unalike.
