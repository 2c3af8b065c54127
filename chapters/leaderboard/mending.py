# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
#   trueprob: {data: "none"}
# ---

# %% [markdown]
# # What is the smallest change that mends my library?
#
# You may have good reasons to keep the library that you have. This chapter gives, for each, one argument to change,
# says how much of the distance to {doc}`the best model <board>` that covers, and checks it on the sealed tables.

# %%
import numpy as np
import pandas as pd

from trueprob import benchmark, experiment
from trueprob.studies.benchmark.scenarios import benchmark_table

# %% tags=["parameters"]
datasets = None  # all five
replicates = None  # all that are stored

# %% tags=["setup"]
from trueprob.book import show
from trueprob.report.style import (
    legend_above,
    model_colour,
    new_figure,
    plain_log_ticks,
    probability_axes,
    shade_rows,
)
from trueprob.studies.benchmark.ranking import is_ahead
from trueprob.studies.peers import PEERS

show.use_style()
SETTINGS = {"Default": "#D55E00", "One change": "#E69F00", "Careful": "#0072B2"}

# %% [markdown]
# ## What goes wrong
#
# Watch one booster overfit. We draw outcomes from the `network` truth on German credit, fit scikit-learn's booster to
# 800 rows with its default trees of up to 31 leaves and again with trees of depth 2, and estimate the other 200.

# %%
from sklearn.ensemble import HistGradientBoostingClassifier

X, truths = benchmark_table("german")
p = truths.network.to_numpy()
y = np.random.default_rng(1).binomial(1, p)

estimates = {
    depth: HistGradientBoostingClassifier(max_depth=depth).fit(X[:800], y[:800]).predict_proba(X[800:])[:, 1]
    for depth in (None, 2)
}

# %% tags=["setup"]
figure, panels = new_figure(1, 2, height=3.5, sharey=True)
errors = {depth: np.sqrt(np.mean((estimate - p[800:]) ** 2)) for depth, estimate in estimates.items()}
for ax, (depth, estimate), colour in zip(panels, estimates.items(), SETTINGS.values(), strict=False):
    ax.plot(p[800:], estimate, "o", markersize=3, alpha=0.7, color=colour)
    probability_axes(ax, f"max_depth={depth}: RMSE {errors[depth]:.3f}")
    ax.set_xlabel("True probability")
panels[0].set_ylabel("Estimate")
show.figure(
    figure,
    "fig-mend-draw",
    "One draw: scikit-learn's booster at its defaults, and with shallow trees.",
    alt="Two scatter plots of estimates against the truth. With shallow trees they lie nearer the diagonal.",
)

# %% tags=["claims"] active="py"
extreme = [np.mean(np.abs(values - 0.5) > 0.48) for values in (estimates[None], estimates[2], p[800:])]
show.glue(extreme=extreme[0], truly=extreme[2])
assert errors[2] < 0.8 * errors[None] and extreme[0] > 3 * max(extreme[1:])

# %% [markdown] tags=["commentary"]
# A hundred large trees have room to explain each training outcome, luck included. So the default calls
# {glue:text}`extreme:.0%` of the new rows all but certain, below 0.02 or above 0.98, where {glue:text}`truly:.0%` truly
# are ({numref}`fig-mend-draw`). Neither accuracy nor AUC measures that fault. Small trees lack the room.

# %% [markdown]
# (one-change)=
# ## One change each
#
# We tried these changes on {ref}`the first leaderboard <first-board>`, having fixed them before it was run. To say what
# a change achieves, we divide its RMSE by the default's in each of the scenarios with a known truth. The *gap* is the
# default's typical ratio to the best entrant, less 1.

# %%
changes = {
    "xgboost_shallow": "max_depth=1",
    "xgboost_stopped": "early stopping",
    "lightgbm_shallow": "num_leaves=4",
    "lightgbm_stopped": "early stopping",
    "sklearn_boosting_shallow": "max_depth=2",
    "sklearn_boosting_stopped": "early stopping",
    "sklearn_forest_leaves": "min_samples_leaf=5",
    "sklearn_tree_leaves": "min_samples_leaf=0.05",
    "sklearn_logistic_scaled": "StandardScaler()",
}
board = benchmark(datasets=datasets or ["german", "adult", "spam", "pima", "liver"], replicates=replicates)
ratios, typical = board.ratios(), board.leaderboard().set_index("model").rmse_ratio


def effect(changed: str) -> pd.Series:
    default = changed.rpartition("_")[0]
    relative = ratios[changed] / ratios[default]
    closed = (typical[default] - typical[changed]) / (typical[default] - 1)
    return pd.Series(
        [*relative.agg(["median", "min", "max"]), closed], ["Median", "Lowest", "Highest", "Gap closed"]
    )


# %% tags=["setup"]
show.provenance(board)
families = [name.removesuffix("_careful") for name in PEERS if name.endswith("_careful")]
families = list(typical[families].sort_values(ascending=False).index)
tried = {
    name: changes.get(name, "careful")
    for family in families
    for name in (*changes, f"{family}_careful")
    if name.rpartition("_")[0] == family
}
effects = pd.DataFrame({name: effect(name) for name in tried}).T
brier = board.leaderboard().set_index("model").brier_ratio
effects["Real outcomes"] = [brier[name] / brier[name.rpartition("_")[0]] for name in tried]
named = {
    "Model": [f"`{name.rpartition('_')[0]}`" for name in tried],
    "Change": [f"`{words}`" if words[-1] in "0123456789)" else words for words in tried.values()],
}
figure, ax = new_figure(height=3.4)
for row, family in enumerate(families):
    one = typical[[name for name in changes if name.rpartition("_")[0] == family]].min()
    values = typical[family], one, typical[f"{family}_careful"]
    ax.plot([np.nanmin(values), np.nanmax(values)], [row, row], color="grey", linewidth=0.8)
    for value, (kind, colour), marker in zip(values, SETTINGS.items(), "oDs", strict=True):
        ax.plot(value, row, marker, color=colour, markersize=5.5, label=None if row else kind)
shade_rows(ax, families)
ax.axvline(typical["stack"], color=model_colour("stack"), linestyle="--", linewidth=1, label="The stack")
ax.set(xscale="log", xlim=(1, None), xlabel="Typical RMSE as a multiple of the best entrant's")
plain_log_ticks(ax.xaxis)
show.figure(
    legend_above(figure, 4),
    "fig-mend",
    """Each model at its defaults, with the better single change if we tried one, and
    {ref}`set with care <first-board>`.""",
    alt="For nine models, the typical error ratio at the defaults, with one change, and with careful settings.",
)
show.table(
    effects.assign(**named)[[*named, *effects]],
    "tab-mend",
    """RMSE after each change as a multiple of the default's, over the scenarios, and the share of the gap that it
    closes. The last column is the typical multiple of the default's Brier score on the observed outcomes.""",
    digits={"Median": 2, "Lowest": 2, "Highest": 2, "Gap closed": ".0%", "Real outcomes": 2},
    markdown=list(named),
)

# %% tags=["claims"] active="py"
closed = effects["Gap closed"]
for kind in ("shallow", "stopped", "careful"):
    three = closed[[f"{name}_{kind}" for name in ("xgboost", "lightgbm", "sklearn_boosting")]]
    show.glue(**{f"{kind}_low": three.min(), f"{kind}_high": three.max()})
for name in ("xgboost_shallow", "sklearn_forest_leaves", "sklearn_tree_leaves", "catboost_careful"):
    show.glue(**effects.loc[name, ["Median", "Lowest", "Highest"]].rename(str.lower).add_prefix(f"{name}_"))
show.glue(forest=closed.sklearn_forest_leaves, tree=closed.sklearn_tree_leaves)
show.glue(scaled=closed.sklearn_logistic_scaled, penalised=closed.sklearn_logistic_careful)
boosters = ("xgboost", "lightgbm", "sklearn_boosting")
assert all(is_ahead(ratios, f"{name}_shallow", name) for name in boosters)
assert [is_ahead(ratios, f"{name}_shallow", f"{name}_stopped") for name in boosters] == [True, False, False]
assert not any(is_ahead(ratios, f"{name}_stopped", f"{name}_shallow") for name in boosters)
assert not is_ahead(ratios, "sklearn_logistic_careful", "sklearn_logistic_scaled")
larger = board.ranking(size=2500).ratio
show.glue(**larger[["xgboost_shallow", "xgboost_careful"]].add_prefix("larger_"))
assert all(is_ahead(ratios.query("size == 2500"), f"{name}_careful", f"{name}_shallow") for name in boosters)
assert typical.sklearn_forest_careful > 0.99 * typical.sklearn_forest_leaves
assert effects["Real outcomes"].sklearn_forest_leaves > 1 and closed.filter(like="forest").max() < 0.5
assert effects.Highest.xgboost_shallow > 1 and typical.sklearn_tree_leaves > typical.sklearn_forest

# %% [markdown] tags=["commentary"]
# **For XGBoost, LightGBM and scikit-learn's booster, shrink the trees.** That one argument closes
# {glue:text}`shallow_low:.0%` to {glue:text}`shallow_high:.0%` of the gap ({numref}`fig-mend`, {numref}`tab-mend`).
# XGBoost's error falls to a median of {glue:text}`xgboost_shallow_median:.2f` times what it was
# ({glue:text}`xgboost_shallow_lowest:.2f` to {glue:text}`xgboost_shallow_highest:.2f`), so there are scenarios in
# which it hurts. Early stopping, the more usual advice, closes {glue:text}`stopped_low:.0%` to
# {glue:text}`stopped_high:.0%` by itself: it costs a fifth of the rows, and leaves the trees too large. Over the five
# tables it is behind small trees for XGBoost, and ties with them for the other two. The careful
# recipe does both and averages, and closes {glue:text}`careful_low:.0%` to {glue:text}`careful_high:.0%`.
#
# At 2,500 rows XGBoost with `max_depth=1` has a typical ratio of {glue:text}`larger_xgboost_shallow:.2f`, against
# {glue:text}`larger_xgboost_careful:.2f` for {ref}`the careful recipe <code-to-paste>`. From that we concluded that the
# one change is for small samples, {ref}`which did not hold <recipes-held>`.
#
# **CatBoost needs little on these tables.** The whole careful recipe takes its error to a median of
# {glue:text}`catboost_careful_median:.2f` times the default's, and we tried no single change in full.
#
# **No setting that we tried mends most of a forest's error.** Larger leaves close {glue:text}`forest:.0%` of its gap,
# and the careful recipe, with its recalibration, does no better. A fixed size of five is a compromise, which gives from
# {glue:text}`sklearn_forest_leaves_lowest:.2f` to {glue:text}`sklearn_forest_leaves_highest:.2f` times the default's
# error, and on the real outcomes it hurt. So {ref}`choose it out of bag <guide-forest>`. A single tree gains much
# from large leaves, and still trails the default forest.
#
# **For logistic regression, scale the columns and cross-validate the penalty.** Scaled columns close
# {glue:text}`scaled:.0%` of the gap, and a cross-validated penalty on them {glue:text}`penalised:.0%`. The
# penalty's gain differs so much between tables that five do not establish it.

# %% [markdown]
# (recipes-held)=
# ## Did the recipes hold?
#
# Advice that is found on five tables may fit only those. So several of the recipes entered
# {ref}`the sealed test <sealed-test>` unchanged, each beside the default that it should improve on.

# %%
sealed = benchmark()
defaults = {
    f"{name}_{recipe}": name
    for name in ("xgboost", "lightgbm", "sklearn_boosting")
    for recipe in ("shallow", "careful")
}
defaults["catboost_careful"] = "catboost"
defaults |= {"averaging_forest": "sklearn_forest", "ridge": "sklearn_logistic"}

everywhere = sealed.ratios()
gains = pd.DataFrame(
    {recipe: everywhere[recipe] / everywhere[default] for recipe, default in defaults.items()}
)
by_rows = np.exp(np.log(gains).groupby("size").mean()).T


# %% tags=["setup"]
def standing(some: pd.DataFrame, recipe: str, default: str) -> str:
    if is_ahead(some, recipe, default):
        return "ahead"
    return "behind" if is_ahead(some, default, recipe) else "tie"


verdicts = {
    (recipe, size): standing(some, recipe, default)
    for recipe, default in defaults.items()
    for size, some in everywhere.groupby("size")
}
show.table(
    pd.DataFrame(
        {
            "Recipe": f"`{recipe}`",
            "Rows": f"{size:,} rows",
            "Multiple": by_rows[size][recipe],
            "Verdict": verdict,
        }
        for (recipe, size), verdict in verdicts.items()
    ),
    "tab-mend-sealed",
    """Each recipe's typical RMSE on the sealed tables, as a multiple of its default's, and where it stands by the rule
    for ties. `averaging_forest` and `ridge` are ours, and are set against scikit-learn's forest and regression. The
    size of 20,000 is on four tables only.""",
    digits=2,
    notes={"Multiple": "Verdict"},
    columns="Rows",
    values="Multiple",
    markdown=["Recipe"],
)

# %% tags=["claims"] active="py"
ranked = gains.query("size < 20_000")
for kind in ("shallow", "careful"):
    three = np.exp(np.log(ranked[[f"{name}_{kind}" for name in boosters]]).mean())
    show.glue(**{f"sealed_{kind}_low": 1 - three.max(), f"sealed_{kind}_high": 1 - three.min()})
lead = pd.DataFrame(
    {name: by_rows.loc[f"{name}_careful"] / by_rows.loc[f"{name}_shallow"] for name in boosters}
)
assert (by_rows < 1).all(axis=None) and (lead < 1).all(axis=None) and (lead.idxmin() == 250).all()
assert [verdicts[f"{name}_{kind}", 20_000] for name in boosters for kind in ("shallow", "careful")].count(
    "tie"
) == 1
assert all(verdicts[recipe, 2500] == "ahead" for recipe in defaults)
assert {recipe for recipe in defaults if verdicts[recipe, 250] != "ahead"} == {
    "averaging_forest",
    "catboost_careful",
}
show.glue(sealed_catboost=1 - by_rows[2500]["catboost_careful"])
assert all(
    is_ahead(everywhere.query("size == 250"), f"{name}_careful", f"{name}_shallow") for name in boosters
)

# %% [markdown] tags=["commentary"]
# **The recipes held** ({numref}`tab-mend-sealed`). Over 250 and 2,500 rows, the one change takes
# {glue:text}`sealed_shallow_low:.0%` to {glue:text}`sealed_shallow_high:.0%` off the error of XGBoost, LightGBM and
# scikit-learn's booster, and the careful recipe {glue:text}`sealed_careful_low:.0%` to
# {glue:text}`sealed_careful_high:.0%`. Both still lower it at 20,000, though in one case by no more than its error. A
# penalty helps a regression. Large leaves help a forest from 2,500 rows, and at 250 their gain is within its error.
#
# **Two pieces of our advice did not.** We had offered the one change for small samples, and it is with 250 rows
# that it trails the careful recipe most. A hundred small trees are probably still too many for so few rows, and only
# early stopping finds that out. We had also found that CatBoost needs little, but here its recipe takes
# {glue:text}`sealed_catboost:.0%` off the error at 2,500 rows. So take the whole recipe, for any of the four and at any
# size.

# %% [markdown]
# (code-to-paste)=
# ## Code to paste
#
# Each recipe below is whole: it needs NumPy, pandas and its own library, and nothing of ours. Give it a DataFrame
# `X`, outcomes `y` as 0s and 1s in the same order, and new rows `X_new`; it leaves their probabilities in
# `estimates`. Text columns, missing values and levels that first appear in `X_new` are all allowed for. The rows must
# be independent: if a subject has several, put them all in one `fold`.
#
# For the boosters we give the careful recipe and not the one change. It finds its own number of trees, and trees of
# depth 1 can learn no interaction. The project's tests run each recipe, and check that it gives the numbers of the
# leaderboard's entrant.
#
# (recipe-xgboost)=
# ### XGBoost
#
# ```python
# import numpy as np
# import xgboost
#
# events = np.asarray(y, dtype=int)  # by position, whatever the index of y
# shuffled = np.random.RandomState(0).permutation(len(events))
# fold = np.argsort(shuffled[np.argsort(events[shuffled], kind="stable")]) % 5  # stratified
# text = X.select_dtypes(exclude=["number", "bool"]).columns
# levels = {name: X[name].astype("category").cat.categories for name in text}
#
#
# def prepared(table, label=None):
#     codes = {name: levels[name].get_indexer(table[name]) for name in text}
#     table = table[X.columns].assign(**codes).replace({name: {-1: np.nan} for name in text})
#     kinds = ["c" if name in text else "q" for name in X]
#     return xgboost.DMatrix(table.astype(float).to_numpy(), label, feature_types=kinds, enable_categorical=True)
#
#
# settings = dict(objective="binary:logistic", max_depth=4, eta=0.1, subsample=0.8, colsample_bynode=0.5, seed=0)
# by_fold = []
# for held in (fold == number for number in range(5)):
#     training, stopping = prepared(X[~held], events[~held]), prepared(X[held], events[held])
#     model = xgboost.train(
#         settings, training, 1000, evals=[(stopping, "held")], early_stopping_rounds=20, verbose_eval=False
#     )
#     by_fold.append(model.predict(prepared(X_new), iteration_range=(0, model.best_iteration + 1)))
# estimates = np.mean(by_fold, axis=0)
# ```
#
# (recipe-lightgbm)=
# ### LightGBM
#
# ```python
# import lightgbm
# import numpy as np
#
# events = np.asarray(y, dtype=int)  # by position, whatever the index of y
# shuffled = np.random.RandomState(0).permutation(len(events))
# fold = np.argsort(shuffled[np.argsort(events[shuffled], kind="stable")]) % 5  # stratified
# text = X.select_dtypes(exclude=["number", "bool"]).columns
# levels = {name: X[name].astype("category").cat.categories for name in text}
#
#
# def prepared(table):
#     codes = {name: levels[name].get_indexer(table[name]) for name in text}
#     table = table[X.columns].assign(**codes).replace({name: {-1: np.nan} for name in text})
#     return table.astype(float).to_numpy()
#
#
# settings = dict(objective="binary", num_leaves=8, learning_rate=0.1, early_stopping_round=20, seed=0, verbose=-1)
# settings |= dict(subsample=0.8, subsample_freq=1, feature_fraction_bynode=0.5)
# factors = X.columns.get_indexer(text).tolist()
# by_fold = []
# for held in (fold == number for number in range(5)):
#     training = lightgbm.Dataset(prepared(X[~held]), events[~held], categorical_feature=factors)
#     stopping = training.create_valid(prepared(X[held]), events[held])
#     model = lightgbm.train(settings, training, 1000, valid_sets=[stopping])
#     by_fold.append(model.predict(prepared(X_new)))
# estimates = np.mean(by_fold, axis=0)
# ```
#
# (recipe-catboost)=
# ### CatBoost
#
# ```python
# import numpy as np
# from catboost import CatBoostClassifier
#
# events = np.asarray(y, dtype=int)  # by position, whatever the index of y
# shuffled = np.random.RandomState(0).permutation(len(events))
# fold = np.argsort(shuffled[np.argsort(events[shuffled], kind="stable")]) % 5  # stratified
# text = X.select_dtypes(exclude=["number", "bool"]).columns
# levels = {name: X[name].astype("category").cat.categories for name in text}
#
#
# def prepared(table):
#     codes = {name: levels[name].get_indexer(table[name]) + 1 for name in text}  # 0 is missing or new
#     return table[X.columns].assign(**codes).astype({name: int if name in text else float for name in X})
#
#
# settings = dict(depth=4, learning_rate=0.1, early_stopping_rounds=20, random_seed=0)
# by_fold = []
# for held in (fold == number for number in range(5)):
#     model = CatBoostClassifier(**settings, cat_features=list(text), verbose=False, allow_writing_files=False)
#     model.fit(prepared(X[~held]), events[~held], eval_set=(prepared(X[held]), events[held]))
#     by_fold.append(model.predict_proba(prepared(X_new))[:, 1])
# estimates = np.mean(by_fold, axis=0)
# ```
#
# (recipe-sklearn-boosting)=
# ### scikit-learn's booster
#
# ```python
# from itertools import islice
#
# import numpy as np
# from sklearn.ensemble import HistGradientBoostingClassifier
#
# events = np.asarray(y, dtype=int)  # by position, whatever the index of y
# shuffled = np.random.RandomState(0).permutation(len(events))
# fold = np.argsort(shuffled[np.argsort(events[shuffled], kind="stable")]) % 5  # stratified
# text = X.select_dtypes(exclude=["number", "bool"]).columns
#
#
# def prepared(table):
#     return table[X.columns].astype({name: "category" if name in text else float for name in X})
#
#
# settings = dict(max_depth=4, learning_rate=0.1, max_features=0.5, random_state=0)
# by_fold = []
# for held in (fold == number for number in range(5)):
#     model = HistGradientBoostingClassifier(**settings, max_iter=1000, early_stopping=True, n_iter_no_change=20)
#     model.fit(prepared(X[~held]), events[~held], X_val=prepared(X[held]), y_val=events[held])
#     best = model.validation_score_[1:].argmax()  # predict_proba would use the 20 later rounds too
#     by_fold.append(next(islice(model.staged_predict_proba(prepared(X_new)), best, None))[:, 1])
# estimates = np.mean(by_fold, axis=0)
# ```
#
# (recipe-sklearn-logistic)=
# ### scikit-learn's logistic regression
#
# ```python
# import numpy as np
# from sklearn.compose import make_column_transformer
# from sklearn.impute import SimpleImputer
# from sklearn.linear_model import LogisticRegressionCV
# from sklearn.model_selection import PredefinedSplit
# from sklearn.pipeline import make_pipeline
# from sklearn.preprocessing import OneHotEncoder, StandardScaler
#
# events = np.asarray(y, dtype=int)  # by position, whatever the index of y
# shuffled = np.random.RandomState(0).permutation(len(events))
# fold = np.argsort(shuffled[np.argsort(events[shuffled], kind="stable")]) % 5  # stratified
# text = X.select_dtypes(exclude=["number", "bool"]).columns
#
# columns = make_column_transformer(
#     (OneHotEncoder(handle_unknown="ignore", sparse_output=False), text),
#     remainder=SimpleImputer(strategy="median", add_indicator=True),
# )
# regression = LogisticRegressionCV(
#     Cs=[0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3],
#     l1_ratios=[0],
#     cv=PredefinedSplit(fold),
#     scoring="neg_log_loss",
#     max_iter=1000,
#     use_legacy_attributes=False,
# )
# model = make_pipeline(columns, StandardScaler(), regression).fit(X, events)
# estimates = model.predict_proba(X_new)[:, 1]
# ```
#
# The same `columns` serve scikit-learn's forest and tree, which read no text either.
#
# ## What this does not show
#
# These changes were measured on 250 to 20,000 rows. With a million, larger trees are affordable and the defaults may be
# right. We tried one value of each argument, and chose the better of two changes after seeing both. Early stopping
# alone, and the changes to scikit-learn's forest, tree and regression, did not enter the sealed test.
# Whatever you change, {doc}`do not balance the classes <rare_events>`, and check the result
# {doc}`on your own table </your_data/audit>`.
#
# ## Exercises

# %% [markdown] tags=["exercise"]
# The first leaderboard weighs 250 and 2,500 rows alike. Work out the typical ratios of `ridge` and `xgboost_careful` at
# each size, leaving out the logistic truth. Why should a simple model lose ground as the sample grows?

# %% tags=["solution"]
by_size = np.exp(
    np.log(ratios[["ridge", "xgboost_careful"]]).drop("lgm", level="truth").groupby("size").mean()
)
by_size.round(2)

# %% tags=["claims"] active="py"
behind = by_size.ridge / by_size.xgboost_careful
assert behind[2500] > 1.15 * behind[250]

# %% [markdown] tags=["solution", "commentary"]
# Where the truth is not logistic, the error of `ridge` is part noise and part misfit. More
# rows shrink only the noise, while the booster spends them on the shape. So a leaderboard's order belongs to its sample
# sizes.

# %% [markdown] tags=["exercise"]
# If a booster's estimates are merely too extreme, recalibration should mend it. Under German credit's LGM, compare
# scikit-learn's default booster, the same inside `CalibratedClassifierCV`, and ridge regression. Look at the
# calibration slope and at the RMSE. Is the recalibrated booster as good as the regression?

# %% tags=["solution"]
from sklearn.calibration import CalibratedClassifierCV

default = HistGradientBoostingClassifier()
models = {"default": default, "recalibrated": CalibratedClassifierCV(default, cv=3), "ridge": "ridge"}
results = experiment("german", truths={"logistic": truths.lgm}, models=models, replicates=2, jobs=1)
found = results.summary().pivot(index="model", columns="measure", values="value")[["slope", "rmse"]]
found.round(3)

# %% tags=["claims"] active="py"
assert found.slope.default < 0.6 and found.slope.recalibrated > 1
assert found.rmse.default > found.rmse.recalibrated > 1.2 * found.rmse.ridge

# %% [markdown] tags=["solution", "commentary"]
# No. Recalibration cures the overconfidence, and even overshoots, but ridge regression is still well ahead.
# Calibration says that the rows given 0.3 have a mean probability of 0.3. Each of them can still be far from it, and no
# curve applied afterwards can tell them apart.

# %% [markdown] tags=["exercise"]
# Enter nearest neighbours, with 5 and with 40 neighbours, on Pima's scenarios. Predict first which has the slope
# further below 1, and why.

# %% tags=["solution"]
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

neighbours = {f"knn_{k}": make_pipeline(StandardScaler(), KNeighborsClassifier(k)) for k in (5, 40)}
entered = benchmark(neighbours, datasets="pima", replicates=1, jobs=1)
medians = pd.DataFrame({"ratio": entered.ratios().median(), "slope": entered.medians("slope").median()})
medians.loc[list(neighbours)].round(2)

# %% tags=["claims"] active="py"
assert medians.slope.knn_5 < 0.3 < medians.slope.knn_40 and medians.ratio.knn_5 > medians.ratio.knn_40

# %% [markdown] tags=["solution", "commentary"]
# A neighbourhood is a leaf by another name. The mean of five outcomes has a standard error of up to 0.22, and is often
# exactly 0 or 1, so its log odds are wildly too extreme. Forty neighbours mend it as larger leaves mend a tree.
