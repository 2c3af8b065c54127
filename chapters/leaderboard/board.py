# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
#   trueprob: {data: "none"}
# ---

# %% [markdown]
# # Whose probabilities can be trusted?
#
# So far the contestants have been R's trees and forests, and C4.5. A reader today is likelier to call
# `predict_proba` in scikit-learn, XGBoost, LightGBM or CatBoost. This chapter plants known truths in ten tables, runs
# those very packages against our own estimators, and ranks them all by how far they land. Then it lets
# {ref}`your model enter <enter>`.

# %%
import pandas as pd

from trueprob import benchmark

# %% tags=["parameters"]
datasets = None  # the ten sealed tables, or a list of names
replicates = None  # all that are stored

# %% tags=["setup"]
import numpy as np
import seaborn as sns
from matplotlib.colors import LogNorm

from trueprob.book import show
from trueprob.report.benchmark import KINDS, kind_of, ratio_figure, standings, views
from trueprob.report.benchmark.figures import place_texts
from trueprob.report.style import WIDTH, legend_above, new_figure, plain_log_ticks
from trueprob.studies.benchmark.ranking import is_ahead
from trueprob.studies.benchmark.sealed import TABLES, sealed_table
from trueprob.studies.peers import PEERS

show.use_style()


def typical(values: pd.DataFrame) -> pd.Series:
    return np.exp(np.log(values).mean())


def by_model(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.set_axis("`" + frame.index + "`").reset_index(names="Model")


# %% [markdown]
# (sealed-test)=
# ## A test that could prove us wrong
#
# Authors tend to win their own benchmarks. We won {ref}`our first <first-board>`, but four of its five tables had
# shaped {doc}`our estimator, the stack </beyond/stacking>`, and no rival was tuned. So we took ten public tables that
# had shaped nothing of ours. Before any entrant was fitted to them, we committed the scenarios, the entrants with their
# settings and versions, the statistic, the rule for ties and {ref}`what we expected <expectations>`. They are in the
# file `data/board/seal.yml`, and a test fails if the code departs from it. The stack's estimates have not changed
# since.
#
# (entrants)=
# ### The entrants
#
# Defaults
# : scikit-learn's logistic regression, forest and booster, XGBoost, LightGBM and CatBoost as they come, and the
#   thesis's `tree` and `rf`. The `constant` gives every row the share of events, and marks the point at which a model
#   has taught us nothing.
#
# Our recipes
# : What we found on other tables, now put to the test. A *shallow* booster has one argument changed, to make its trees
#   small. A *careful* one has small trees, a learning rate of 0.1 and early stopping, and averages five models that are
#   each stopped on another fifth of the rows. The rest are our own estimators: `ridge`, `splines`, a forest that
#   averages large leaves, `boosting` and the `stack`.
#
# Tuned
# : The three libraries' boosters and a forest, each with 25 random settings from a published search space, chosen by
#   the log loss on held-out training rows. A neural network has 8 settings. BART is a Bayesian sum of trees
#   {cite:p}`chipman2010`. {doc}`The manual </manual/leaderboard>` says how each search was cut to fit our budget.
#
# TabPFN is not entered, since it needs pretrained weights, and this benchmark must run offline from its own files.
#
# ### The scenarios
#
# A benchmark with one kind of truth crowns the model of that kind. So each table has six, fitted to its real outcomes
# by something that is no entrant:
#
# - `logistic`, a regression on the columns as they are;
# - `additive`, a sum of smooth curves;
# - `tree`, one tree of 24 leaves;
# - `boosted`, a sum of many small trees;
# - `network`, a neural network;
# - `rare`, a blend of truths whose mean is 2%.
#
# Each is met with 250 and with 2,500 training rows, which makes 120 scenarios. The four largest tables add a size of
# 20,000, which is ranked apart. A seventh "truth" keeps the `observed` outcomes. No row repeats, and missing values
# stay in. There are two replicates, since more tables tell us more than more replicates would, and in each all entrants
# get the same rows and outcomes.
#
# (the-leaderboard)=
# ## The leaderboard
#
# An RMSE of 0.05 is poor in one scenario and excellent in another. So we divide each by the least that any entrant
# achieved in that scenario. A ratio of 2 means twice the error that you could have had, with hindsight. A model's
# *typical* ratio is the geometric mean over scenarios.
#
# You care about your table, and not about our ten. So the standard error of a typical ratio comes from its spread over
# the tables, and two models tie unless a paired 95% *t* interval over the tables parts them.

# %%
board = benchmark(datasets=datasets, replicates=replicates)
ratios = board.ratios().dropna()  # scenarios that all entrants met, by entrant
board.ranking().head(3).round(2)  # best and worst are places

# %% tags=["setup"]
show.provenance(board)
show.figure(
    ratio_figure(ratios, WIDTH),
    "fig-board",
    "The leaderboard. A tick is one scenario with a known truth, and the dot is the model's typical ratio.",
    alt="For each model, its RMSE in every scenario as a multiple of the best, sorted by the typical ratio.",
)
table = standings(board)
headings = {"place": "Place", "rmse_ratio": "Typical", "rmse_ratio_se": "SE", "median_ratio": "Median"}
headings |= {"worst_ratio": "Worst", "slope": "Slope", "tail_ratio": "Tails", "brier_ratio": "Brier"}
headings |= {"seconds": "Seconds"}
show.table(
    by_model(table[list(headings)].rename(columns=headings)),
    "tab-board",
    """The leaderboard in figures. A range of places is a tie. In brackets is the standard error over the tables,
    which includes the Monte Carlo error. The calibration slope, and the error of the log odds in the tails as a
    multiple of the best, are medians over scenarios. Brier is the typical ratio on observed outcomes. Seconds are CPU
    time for a fit, all measured on one busy machine.""",
    digits=2,
    errors={"Typical": "SE"},
    markdown=["Model"],
)
versions = sorted({version for result in board for version in result.arrays.get("libraries", ())})
settings = pd.DataFrame(
    {
        "Model": f"`{name}`",
        "Encoding": peer.encoding,
        "Settings": ", ".join(
            f"`{key}={value}`" for key, value in peer.settings.items() if key not in ("library", "kind")
        ),
    }
    for name, peer in PEERS.items()
    if name in table.index
)
show.table(
    settings,
    "tab-entrants",
    f"""The outside entrants that were not tuned, run with {", ".join(versions)}. `stopped` is the number of models
    averaged, each stopped after 20 rounds without gain.""",
    markdown=["Model", "Settings"],
    folded="Show each entrant's settings",
)

# %% tags=["claims"] active="py"
mark, boosters = table.rmse_ratio, ["xgboost", "lightgbm", "sklearn_boosting"]
careful = [f"{name}_careful" for name in (*boosters, "catboost")]
show.glue(
    **mark[["stack", "splines", "xgboost", "bart", "lightgbm_tuned", "catboost"]],
    stack_median=ratios["stack"].median(),
)
show.glue(stack_worst=ratios["stack"].max(), scenarios=len(ratios), wins=(ratios["stack"] == 1).sum())
show.glue(careful_low=mark[careful].min(), careful_high=mark[careful].max(), booster_low=mark[boosters].min())
show.glue(slope_low=table.slope[boosters].min(), slope_high=table.slope[boosters].max())
show.glue(no_better=(ratios.xgboost > ratios.constant).mean())
show.glue(forests=mark[["rf", "sklearn_forest"]].mean())
assert table.brier_ratio["constant"] > table.brier_ratio[boosters].max()
show.glue(bart_worst=ratios.bart.max(), tuned_worst=ratios.lightgbm_tuned.max())
assert list(board.places().query("best == 1").index) == ["stack", "bart", "lightgbm_tuned"]
tuned = [f"{name}_tuned" for name in ("lightgbm", "xgboost", "catboost")]
show.glue(entrants=len(table), **mark[[*tuned[1:], "forest_tuned", "network_tuned"]])
show.glue(lightgbm_gain=1 - mark["lightgbm_tuned"] / mark["lightgbm_careful"])
assert all(is_ahead(ratios, "stack", name) for name in table.index[3:])
assert is_ahead(ratios, "lightgbm_tuned", "lightgbm_careful")
for pair in (["xgboost_tuned", "xgboost_careful"], ["catboost_tuned", "catboost_careful"]):
    assert not is_ahead(ratios, *pair) and not is_ahead(ratios, *pair[::-1])
    assert table.seconds[pair[0]] > 15 * table.seconds[pair[1]]
assert all(is_ahead(ratios, "splines", name) for name in ("forest_tuned", "network_tuned"))
assert all(is_ahead(ratios, "catboost", name) for name in boosters)
assert not any(is_ahead(ratios, name, "constant") for name in boosters) and table.slope[boosters].max() < 0.5
assert mark[["rf", "sklearn_forest"]].max() < mark[boosters].min() and table.slope["sklearn_forest"] < 0.5
failed = board.per_replicate().query("failed")
assert len(failed) == 3 and failed.groupby(["dataset", "truth", "size", "replicate"]).ngroups == 1
assert set(failed.model) == {"sklearn_boosting_careful", "catboost_careful", "catboost_tuned"}
assert set(failed.truth) == {"rare"}

# %% [markdown] tags=["commentary"]
# **Three popular boosters, at their defaults, do no better than a constant** ({numref}`fig-board`,
# {numref}`tab-board`). XGBoost, LightGBM and scikit-learn's booster have {glue:text}`booster_low:.1f` to
# {glue:text}`xgboost:.1f` times the best error. In {glue:text}`no_better:.0%` of the {glue:text}`scenarios` scenarios,
# you would be nearer the truth giving every row the share of events than using XGBoost's estimates. They may still
# rank rows well, but they are overconfident: a {term}`calibration slope` of {glue:text}`slope_low:.2f` to
# {glue:text}`slope_high:.2f` means that their log odds spread about three times too far. The default forests are
# little better, at about {glue:text}`forests:.1f`. The constant does best where a table's predictors say little, and on
# the real outcomes it scores worse than these boosters.
#
# **The fault lies in the settings.** CatBoost's defaults are more cautious, and have {glue:text}`catboost:.2f`. Set
# with care, the four libraries' boosters come down to between {glue:text}`careful_low:.2f` and
# {glue:text}`careful_high:.2f`. A regression on splines, which knows no interaction, has {glue:text}`splines:.2f`.
#
# **Three models tie for first place: the stack, BART and a tuned LightGBM.** The stack has the lowest ratio,
# {glue:text}`stack:.2f`, with a median of {glue:text}`stack_median:.2f` and a worst case of
# {glue:text}`stack_worst:.1f`, and it is the very best in {glue:text}`wins` scenarios. BART has {glue:text}`bart:.2f`
# (at worst {glue:text}`bart_worst:.1f`), and LightGBM {glue:text}`lightgbm_tuned:.2f` ({glue:text}`tuned_worst:.1f`).
# So the first leaderboard's clear win may have owed something to its lack of such rivals. The stack is ahead of the
# rest of the {glue:text}`entrants` entrants, among them the tuned XGBoost ({glue:text}`xgboost_tuned:.2f`) and the
# tuned CatBoost ({glue:text}`catboost_tuned:.2f`).
#
# **A search adds little to a careful recipe, except for LightGBM.** There it takes off another
# {glue:text}`lightgbm_gain:.0%` of the error. The tuned XGBoost and CatBoost only tie with their recipes, at over 15
# times the cost. One reason may be that their published search spaces begin at a depth of four, while LightGBM's goes
# down to two leaves. We did not test that.
#
# **A tuned forest and a tuned neural network are further back.** They have {glue:text}`forest_tuned:.2f` and
# {glue:text}`network_tuned:.2f`, and both are behind the regression on splines.
#
# Three fits raised an error. The careful recipes for scikit-learn's booster and CatBoost, and the tuned CatBoost, met a
# sample with a single event, which leaves one of their five folds without any to learn from. As the seal lays down,
# they are scored there as the constant.

# %% [markdown]
# (board-by-truth)=
# ## It depends on the truth, and on the size
#
# One number hides who wins where. {numref}`fig-board-truths` takes the typical ratio under each truth and size. On
# the web page you can first choose your own view, which is ranked as the leaderboard is, with the range over its
# scenarios as a pale band. In Python it is `board.ranking(truth, size)`.

# %% tags=["setup"]
every = board.ratios()
met = {
    *every.index.droplevel("dataset"),
    *(one for one in board.ratios("brier").index.droplevel("dataset") if one[0] == "observed"),
}
known = [truth for truth in board.per_replicate().truth.unique() if truth != "observed"]
sizes = sorted(every.index.unique("size"))
truth_menu = {"all known": None, **{truth: truth for truth in (*known, "observed")}}
size_menu = {"up to 2,500": None, **{f"{size:,}": size for size in sizes}}
menus = pd.concat(
    {
        (truth_name, size_name): pd.concat(views(board, truth, size))
        for truth_name, truth in truth_menu.items()
        for size_name, size in size_menu.items()
        if None in (truth, size) or (truth, size) in met
    },
    names=["Truth", "Rows"],
)
show.explorer(menus.reset_index(["Truth", "Rows"]), KINDS, "Lower is better, except that a slope should be 1")

by_truth = every.groupby(["size", "truth"]).apply(typical).T
by_truth = by_truth.loc[table.index, [(size, truth) for size in sizes for truth in known]]
figure, panels = new_figure(1, len(sizes), height=1.2 + 0.21 * len(table), sharey=True)
look = {"cmap": "rocket_r", "norm": LogNorm(1, 4), "cbar": False, "linewidths": 0.5, "annot_kws": {"size": 7}}
for ax, size in zip(panels, sizes, strict=True):
    sns.heatmap(by_truth[size], annot=True, fmt=".1f", yticklabels=True, ax=ax, **look)
    ax.set(xlabel="", ylabel="", title=f"{size:,} rows")
    ax.tick_params(length=0)
    ax.grid(False)
show.figure(
    figure,
    "fig-board-truths",
    """Typical RMSE as a multiple of the best, over the tables, for each number of training rows and each truth. Darker
    is worse. The size of 20,000 is on four tables only, and a blank is an entrant that skips it.""",
    alt="Heat maps of each model's typical ratio under six truths, one for each training size.",
)
by_size = {size: board.ranking(size=size) for size in sizes}
show.table(
    pd.concat(
        by_model(pd.DataFrame({"Ratio": one.ratio, "Place": place_texts(one), "Rows": f"{size:,} rows"}))
        for size, ranking in by_size.items()
        for one in [ranking.loc[table.index.intersection(ranking.index)]]
    ),
    "tab-board-sizes",
    "The typical ratio at each size, over all known truths, with the range of places that it allows.",
    digits=2,
    notes={"Ratio": "Place"},
    columns="Rows",
    values="Ratio",
    markdown=["Model"],
)

# %% tags=["claims"] active="py"
few, many, large = (by_size[size] for size in (250, 2500, 20_000))
show.glue(few_ties=(few.best == 1).sum(), many_stack=many.ratio["stack"], many_next=many.ratio.iloc[1])
show.glue(large_stack=large.ratio["stack"], large_next=large.ratio["lightgbm_tuned"])
of_trees = typical(every.query("size == 20_000 and truth in ['tree', 'boosted']"))
show.glue(trees_stack=of_trees["stack"], trees_tuned=of_trees["lightgbm_tuned"])
show.glue(trees_xgboost=of_trees["xgboost_tuned"])
assert set((by_truth[20_000].T.lightgbm_tuned / by_truth[20_000].T["stack"]).nlargest(2).index) == {
    "logistic",
    "additive",
}
assert of_trees.idxmin() == "xgboost_tuned" and large.index[1] == "lightgbm_tuned"
assert not is_ahead(every.query("size == 20_000 and truth in ['tree', 'boosted']"), "xgboost_tuned", "stack")
leads = ratios[tuned].div(ratios["stack"], axis="index").groupby("truth").apply(typical)
straight, treelike = leads.loc["logistic"] - 1, typical(leads.loc[["tree", "boosted"]]) - 1
show.glue(straight_low=straight.min(), straight_high=straight.max())
show.glue(treelike_low=treelike.min(), treelike_high=treelike.max())
assert treelike.min() > 0 and leads.idxmax().eq("logistic").all()
for model in ("ridge", "sklearn_forest"):
    show.glue(**{f"{model}_few": few.ratio[model], f"{model}_large": large.ratio[model]})
logistic = board.ranking("logistic")
show.glue(straight_ridge=logistic.ratio["ridge"], straight_stack=logistic.ratio["stack"])
show.glue(straight_careful=logistic.ratio[careful].min())
assert few.best[["stack", "bart", "splines", "boosting"]].eq(1).all() and few.index[0] == "bart"
assert list(many.index[:2]) == list(many.query("best == 1").index) == ["stack", "bart"]
assert large.index[0] == "stack" and logistic.index[0] == "ridge" and logistic.best["stack"] == 1
assert large.ratio[boosters].min() > 1.5 and large.ratio["sklearn_forest"] > 2 * few.ratio["sklearn_forest"]

# %% [markdown] tags=["commentary"]
# **With 250 rows, several well-restrained models do equally well.** BART has the lowest ratio there, and
# {glue:text}`few_ties` entrants could be first ({numref}`tab-board-sizes`). The stack's lead comes at 2,500 rows, where
# it has {glue:text}`many_stack:.2f` and only BART, at {glue:text}`many_next:.2f`, ties with it. At 20,000, which BART
# skips, it has {glue:text}`large_stack:.2f` and the tuned LightGBM {glue:text}`large_next:.2f`. But that gap comes
# mostly from the logistic and additive truths. Under the two that are made of trees, the tuned XGBoost has the lowest
# ratio, {glue:text}`trees_xgboost:.2f`, against LightGBM's {glue:text}`trees_tuned:.2f` and the stack's
# {glue:text}`trees_stack:.2f`. On four tables that is a tie.
#
# **More rows expose a model's form.** From 250 rows to 20,000, `ridge` goes from {glue:text}`ridge_few:.1f` to
# {glue:text}`ridge_large:.1f` times the best error, because it cannot bend. scikit-learn's forest goes from
# {glue:text}`sklearn_forest_few:.1f` to {glue:text}`sklearn_forest_large:.1f`, because
# {doc}`its leaves never grow </beyond/consistency>`. Their errors need not rise for that: it is enough that the best
# model's falls. And the three default boosters are still far behind at that size.
#
# **Trees pay for a straight truth.** Where the truth is logistic, `ridge` has {glue:text}`straight_ridge:.2f` and the
# best of the careful boosters {glue:text}`straight_careful:.2f`. The stack, at {glue:text}`straight_stack:.2f`, ties
# with `ridge`, which is one of its members. That is the case for a blend: you need not know which truth you face.
#
# The three tuned boosters are furthest from the stack there too. Up to 2,500 rows, they have
# {glue:text}`straight_low:.0%` to {glue:text}`straight_high:.0%` more error than the stack under the logistic truth,
# and only {glue:text}`treelike_low:.0%` to {glue:text}`treelike_high:.0%` more under the two that are made of trees.

# %% [markdown]
# (stack-loses)=
# ## Where the stack loses
#
# Here are its worst scenarios at any size, each with the winner there.

# %%
worst = board.ratios().nlargest(8, "stack")
losses = pd.DataFrame({"winner": worst.idxmin(axis="columns"), "ratio": worst["stack"]})

# %% tags=["setup"]
show.table(
    losses.assign(winner="`" + losses.winner + "`")
    .reset_index()
    .set_axis(["Table", "Truth", "Rows", "Best there", "The stack's ratio"], axis="columns"),
    "tab-stack-loses",
    "The stack's worst scenarios. Each rests on few replicates and was picked for being bad, so luck overstates it.",
    digits={"Rows": ",.0f", "The stack's ratio": 2},
    markdown=["Best there"],
)

# %% tags=["claims"] active="py"
poor = every["stack"][every["stack"] > 1.3]
show.glue(poor=len(poor), all_scenarios=len(every))
assert losses.index[0][1:] == ("rare", 250) and losses.winner.iloc[0] == "constant"
assert len(poor.xs(250, level="size")) == len(poor) - 1

# %% [markdown] tags=["commentary"]
# It has over 1.3 times the best error in {glue:text}`poor` of the {glue:text}`all_scenarios` scenarios, all but
# one with 250 rows ({numref}`tab-stack-loses`). In the worst, about five events are all
# there is to learn from, and the winner is the constant, which learns nothing. With so little, the stack cannot tell
# which of its members to trust.

# %% [markdown]
# (board-real)=
# ## What does it cost, and does it hold on real outcomes?
#
# Two doubts remain. The leaders may simply have spent more time. And we made all six truths, so the order may say
# more about us than about nature. The observed outcomes can check that, though less sharply: most of a Brier score
# is noise that no model can remove.

# %%
agreement = board.agreement()
scores = board.leaderboard().set_index("model")
fastest_first = scores.sort_values("seconds").rmse_ratio
frontier = fastest_first[fastest_first == fastest_first.cummin()]

# %% tags=["setup"]
figure, panels = new_figure(1, 2, height=4, sharey=True)
named = {
    "seconds": [
        "stack",
        "splines",
        "ridge",
        "catboost",
        "xgboost",
        "bart",
        "lightgbm_tuned",
        "catboost_tuned",
    ],
    "brier_ratio": ["stack", "splines", "ridge", "xgboost"],
}
across = {"seconds": "CPU seconds a fit", "brier_ratio": "Typical Brier ratio on observed outcomes"}
for ax, (column, title) in zip(panels, across.items(), strict=True):
    for kind, rows in scores.drop("constant").groupby(kind_of):
        bars = rows.rmse_ratio - rows.rmse_ratio_se, rows.rmse_ratio + rows.rmse_ratio_se
        ax.vlines(rows[column], *bars, color=KINDS[kind], linewidth=0.6, alpha=0.4)
        ax.plot(rows[column], rows.rmse_ratio, "o", color=KINDS[kind], markersize=4.5, label=kind)
    for model in scores.index.intersection(named[column]):
        place = scores[column][model], scores.rmse_ratio[model]
        is_below = column == "seconds" and model in (*frontier.index, "lightgbm_tuned")
        offset, side = ((0, -10), "center") if is_below else ((4, 0), "left")
        ax.annotate(model, place, offset, textcoords="offset points", fontsize=7.5, ha=side, va="center")
    ax.set(xscale="log", yscale="log", xlabel=title, xmargin=0.2, ymargin=0.1)
    plain_log_ticks(ax.yaxis)
steps = frontier.drop("constant", errors="ignore")
panels[0].step(scores.seconds[steps.index], steps, where="post", color="grey", linewidth=0.8, zorder=0)
panels[0].set_ylabel("Typical RMSE ratio under known truths")
panels[0].xaxis.set_major_formatter("{x:g}")
plain_log_ticks(panels[1].xaxis)
show.figure(
    legend_above(figure, 4),
    "fig-board-cost",
    """Each model's typical error against its cost (left), and against its score on real outcomes (right), up to 2,500
    rows. Bars are one standard error over the tables. The steps join the models that no other beats in both time and
    error. The constant is left out.""",
    alt="Two scatter plots of the typical RMSE ratio: against CPU seconds, and against the Brier ratio.",
)
show.table(
    agreement.sort_values("correlation", ascending=False)
    .reset_index()
    .set_axis(["Truth", "Agreement", "SE"], axis=1),
    "tab-board-agreement",
    """The rank correlation between the entrants' order under a truth and their order on the observed outcomes of the
    same table, at the same size. It is the mean over the tables, with its standard error in brackets.""",
    digits=2,
    errors={"Agreement": "SE"},
)

# %% tags=["claims"] active="py"
observed, agrees = board.ranking("observed"), agreement.correlation
slower = scores.seconds / scores.seconds["stack"]
show.glue(stack_seconds=scores.seconds["stack"], splines_share=1 / slower["splines"])
show.glue(bart_slower=slower["bart"], tuned_slower=slower["lightgbm_tuned"])
show.glue(real_ties=(observed.best == 1).sum() - 1, real_xgboost=observed.ratio["xgboost"] - 1)
show.glue(agree_high=agrees.max(), agree_low=agrees.drop("rare").min(), agree_rare=agrees["rare"])
assert {"ridge", "splines"} < set(frontier.index) and frontier.index[-1] == "stack"
assert observed.index[0] == "stack" and agrees.idxmin() == "rare"
assert set(agrees.nlargest(3).index) == {"network", "tree", "boosted"}

# %% [markdown] tags=["commentary"]
# **What parts the three leaders is time** ({numref}`fig-board-cost`). A fit of the stack takes
# {glue:text}`stack_seconds:.1f` seconds on average, and nothing slower is better. The tuned LightGBM takes
# {glue:text}`tuned_slower:.0f` times as long, and BART {glue:text}`bart_slower:.0f` times. If the stack is too slow,
# `splines` is {glue:text}`splines_share:.0f` times as quick.
#
# **Real outcomes give much the same order, and separate less.** The stack has the lowest typical Brier score too, but
# there it ties with {glue:text}`real_ties` others. XGBoost's defaults are {glue:text}`real_xgboost:.0%` above the best.
# Five of the truths agree with the real outcomes by a rank correlation of {glue:text}`agree_low:.2f` to
# {glue:text}`agree_high:.2f` ({numref}`tab-board-agreement`), and the three that have interactions agree best, though
# narrowly. The rare truth agrees least, at {glue:text}`agree_rare:.2f`, perhaps because
# most of the real outcomes are not rare.

# %% [markdown]
# (expectations)=
# ## What we expected
#
# The seal holds eleven expectations. "Ahead", "behind" and "ties" are by the rule for ties. Unless a line says
# otherwise, it is about the known truths at 250 and 2,500 rows together.

# %% tags=["claims"] active="py"
assert all(is_ahead(ratios, f"{name}_{way}", name) for name in boosters for way in ("shallow", "careful"))
assert is_ahead(every.query("size == 20_000"), "stack", "lightgbm_tuned") and slower[tuned].min() > 10
assert board.ranking("tree").index[0] == "stack" and board.places("tree").best["lightgbm_tuned"] == 1
assert observed.best["stack"] == 1
pair = every.query("size == 20_000")[["xgboost_careful", "xgboost_shallow"]]
assert not is_ahead(pair, *pair) and not is_ahead(pair, *pair.columns[::-1])
assert is_ahead(ratios, "averaging_forest", "rf") and not is_ahead(
    ratios, "averaging_forest", "sklearn_forest"
)
assert is_ahead(ratios, "stack", "forest_tuned")
assert mark["averaging_forest"] < mark["sklearn_forest"] and agrees.min() > 0.5

# %% [markdown] tags=["commentary"]
# | | We expected that | Outcome |
# |---|---|---|
# | 1 | No entrant is ahead of the stack | **Held** |
# | 2 | At least one tuned booster ties with the stack | **Held** |
# | 3 | Under the tree truth, a tuned booster has a lower typical ratio than the stack | **Failed.** None has |
# | 4 | At 20,000 rows, `lightgbm_tuned` ties with the stack or is ahead | **Failed.** It is behind |
# | 5 | On the observed outcomes, no entrant is ahead of the stack | **Held** |
# | 6 | Somewhere the stack has over 1.3 times the best error | **Held** |
# | 7 | Each tuned booster takes over ten times the stack's time | **Held** |
# | 8 | Each of three default boosters is behind its shallow and its careful recipe | **Held** |
# | 9 | At 20,000 rows, `xgboost_shallow` is behind `xgboost_careful` | **Failed.** They tie |
# | 10 | `averaging_forest` is ahead of both default forests | **Failed.** It only ties with scikit-learn's |
# | | `forest_tuned` is behind the stack | **Held** |
# | 11 | Every truth agrees with the observed outcomes by over 0.5 | **Held** |
#
# Seven held, and four failed in whole or in part. In two of those, we had expected more of the tuned boosters than they
# gave. In the other two, we had misjudged our own recipes.

# %% [markdown]
# (first-board)=
# ## The first leaderboard
#
# Our recipes come from an earlier and smaller contest, on German credit, Adult, Spam, Pima and Liver. It has the
# thesis's two truths, `lgm` and `tm`, {ref}`a random smooth surface <new-truths>`, a booster, a network with random
# weights and a rare blend. It also tries scikit-learn's forests, tree and regressions *set with care*: at least five
# rows a leaf and recalibration for a forest, and a leaf size or a penalty chosen by cross-validation for the others.
# {doc}`A later chapter <mending>` draws on it.

# %%
first = benchmark(datasets=["german", "adult", "spam", "pima", "liver"])
first.leaderboard().set_index("model")[["rmse_ratio", "rmse_ratio_se", "worst_ratio"]].head().round(2)

# %% tags=["claims"] active="py"
before = first.leaderboard().set_index("model")
shared = before.index.intersection(table.index)
show.glue(shared=len(shared), both=before.rmse_ratio[shared].corr(mark[shared], method="spearman"))
show.glue(first_worst=before.worst_ratio["stack"])
assert first.places().loc["stack"].tolist() == [1, 1] and before.worst_ratio["stack"] < 1.3

# %% [markdown] tags=["commentary"]
# The stack came first there, and had at worst {glue:text}`first_worst:.2f` times the best error. That tests nothing:
# it was designed on all of those tables but Liver, and these figures are from a second run, after a change to one of
# its members. In the first run it had narrowly broken our expectation of never passing 1.3. The {glue:text}`shared`
# entrants that are on both leaderboards come in much the same order, with a rank correlation of {glue:text}`both:.2f`.

# %% [markdown]
# (enter)=
# ## Enter your own
#
# Any classifier with `predict_proba` can meet the same draws, without installing the other libraries. Assign it to
# a name in a Python file, and run
#
# ```sh
# trueprob benchmark mine.py:model --replicates 2
# ```
#
# You get its row, and a one-file report of the truths, sizes and tables on which it is weak. Here is the same in
# Python, cut down to one table and one replicate. Ratios from fewer replicates run higher, since the best of many noisy
# errors is too low, so compare models only within one run.

# %%
from sklearn.naive_bayes import GaussianNB

entered = benchmark({"naive_bayes": GaussianNB()}, datasets="computing", replicates=1, jobs=1).leaderboard()
entered.set_index("model").loc[["stack", "naive_bayes"], ["rmse_ratio", "worst_ratio"]].round(2)

# %% tags=["numbers"]
widths = sorted(sealed_table(name)[0].shape[1] for name in TABLES)
show.glue(widest=widths[-1], next_widest=widths[-2])

# %% [markdown]
# ## What this does not show
#
# The tuned rivals had a small share of the search that a competition would give them, and we know our own models better
# than theirs. One table has {glue:text}`widest` columns and the others at most {glue:text}`next_widest`, so wide data
# is hardly tried. The samples stop at 20,000 rows, a size that BART, the tuned CatBoost and the network skip. After
# sealing, we also used these tables to {doc}`test intervals </questions/intervals>`, which changed no entrant.
#
# The typical ratio gives our six truths equal weight, and another mix would give another order. The standard errors
# treat ten public tables as a random sample of tables, which they are not, and the ties make no allowance for the
# number of pairs. Lastly, the best of many noisy errors is a little too good, which raises every ratio, and a worst
# case most of all.
