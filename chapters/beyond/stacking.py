# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
#   trueprob: {data: "none as stored; otherwise the chosen data sets"}
# ---

# %% [markdown]
# # Can one estimator serve under any truth?
#
# So far the winner has changed with the truth, and an analyst does not know the truth. But the training rows carry
# some evidence of it. This chapter lets them decide how much to trust each of several models, and measures what that
# costs beside knowing the right one.
#
# ## Stacking
#
# The idea is the *stacked generalization* of {cite:t}`wolpert1992`. Fit several models, the *members*. Get from each
# an estimate $\hat p_{ik}$ for every training row $i$ that was made without that row's outcome, and learn from those
# how to combine them. {cite:t}`breiman1996` found that a weighted sum works well if no weight may be negative. We
# also make the weights sum to 1, so that the blend is a probability, and choose them to minimise the Brier score
#
# $$
# \sum_i \Big(y_i - \sum_k w_k \, \hat p_{ik}\Big)^2 .
# $$
#
# Holding rows out is essential: on the rows that it was fitted to, a deep forest looks perfect and would take all
# the weight. {cite:t}`vanderlaan2007` call such a blend a *super learner*, and show that in large samples it does
# about as well as the best blend that one could choose knowing the truth.
#
# A blend can also beat every one of its members. For any row, with $\bar p = \sum_k w_k \hat p_k$, expanding the
# squares gives
#
# $$
# \begin{aligned}
# (\bar p - p)^2 = {} & \sum_k w_k (\hat p_k - p)^2 \\
# & - \sum_k w_k (\hat p_k - \bar p)^2 .
# \end{aligned}
# $$ (eq-blend)
#
# The blend's error is its members' mean error *less their disagreement*. So members should be good, and unlike each
# other. `StackedProbability` has five. Four come from the last chapters: ridge logistic regression, penalised
# splines, a forest that averages leaves which grow with the sample, and boosting. The fifth is a *kernel* regression,
# which judges a row by its likeness, in all columns at once, to synthetic points scattered among the training rows.
# An average tends to be underconfident, so the blend's log odds are at last stretched by a factor near 1, also learnt
# from the held-out estimates.
# {doc}`The manual </manual/estimators>` has the settings. The method is old, and only these choices are ours.

# %%
import numpy as np
import pandas as pd
from scipy import stats

from trueprob import Results, load_dataset, simulate
from trueprob.estimators import StackedProbability
from trueprob.paths import project_path
from trueprob.studies.beyond import REAL_DATASETS, RIVALS

# %% tags=["parameters"]
datasets = None  # the thesis's eight real ones
replicates = None  # as many as are stored
seed = 1

# %% tags=["setup"]
import seaborn as sns

from trueprob.book import show
from trueprob.data import CATALOGUE
from trueprob.report.labels import TRUTH_TITLES, labelled, short_title
from trueprob.report.style import (
    legend_above,
    model_colour,
    model_label,
    new_figure,
    plain_log_ticks,
    shade_rows,
)
from trueprob.studies.beyond import over_datasets

# %%
german = load_dataset("german")
stack = StackedProbability(random_state=0).fit(german.X, german.y)
stack.weights_.round(2)

# %% [markdown]
# (stack-aims)=
# ## Against the best model for each truth
#
# We run the stack in {ref}`the thesis's scenarios <shared-design>` and under {ref}`the two new truths <new-truths>`.
# Since it is our own, it should get no favours. We shaped it on German credit, HMEQ, marketing and Iowa, though with
# other draws of the outcomes, so the other four data sets are the fairer test. And beating LG would prove little,
# because a penalty alone can do that. The fair rivals are Ridge LG under the LGM, and boosting under the TM.

# %%
models = [*RIVALS, "stack"]
stored = simulate(
    "beyond", datasets=datasets or REAL_DATASETS, models=models, replicates=replicates, seed=seed
)
results = Results(stored)
errors = results.summary().query("measure == 'rmse'")

contests = [("lgm", "lg"), ("lgm", "ridge"), ("tm", "lg_step"), ("tm", "boosting")]
ratios = pd.concat(
    results.compare(rival)
    .query(f"measure == 'rmse' and model == 'stack' and truth == '{truth}'")
    .assign(model=rival)
    for truth, rival in contests
)
shaped = ["german", "hmeq", "marketing", "iowa"]
others = ratios.query("dataset not in @shaped")

# %% tags=["setup"]
show.provenance(stored)
groups = {
    name: over_datasets(group) for name, group in {"All": ratios, "Others": others}.items() if len(group)
}
standing = pd.concat(groups, names=["data sets"]).reset_index(level=0)
show.table(
    labelled(standing).rename(columns={"Model": "Rival"}),
    "tab-stack-aims",
    """The stack's overall RMSE as a multiple of each rival's, over all the data sets and over those that did not
    shape it. The mean's Monte Carlo error is in brackets.""",
    digits={"Median": 2, "Lowest": 2, "Highest": 2},
    errors={"Geometric mean": "MCSE"},
)
errors = errors.sort_values("truth", key=lambda truths: truths.map(list(TRUTH_TITLES).index), kind="stable")
listed = labelled(
    errors[["truth", "dataset", "model"]].assign(rmse=1000 * errors.value, mcse=1000 * errors.mcse)
)
listed.loc[errors.dataset.isin(shaped), "Data set"] += " †"
show.table(
    listed,
    "tab-stack-datasets",
    "Overall RMSE times 1,000 in each scenario, with its Monte Carlo error. † This data set shaped the stack.",
    digits=1,
    errors={"RMSE": "MCSE"},
    columns="Model",
    values="RMSE",
    folded="Show each data set",
)

# %% tags=["claims"] active="py"
over = ratios.pivot(index="dataset", columns="model", values="ratio")
for name, values in over.items():
    show.glue(**{name: values.median(), f"{name}_low": values.min(), f"{name}_high": values.max()})
record = over_datasets(ratios).set_index("model")
show.glue(ridge_others=over.ridge.drop(shaped).median(), boosting_others=over.boosting.drop(shaped).median())
assert set(over.index[over.lg < 1]) == {"german", "bank"} and over.lg_step.idxmin() == "internet"
assert record.loc["ridge", ["wins", "losses", "ties"]].tolist() == [0, 6, 2] and record.wins["boosting"] == 8
tm = errors.query("truth == 'tm'").pivot(index="dataset", columns="model", values="value")
show.glue(tm_best=(tm["stack"] / tm[list(RIVALS)].min(axis="columns")).median())
assert set(tm[list(RIVALS)].idxmin(axis="columns")) == {"boosting", "rf_mean_10", "rf_mean_50"}

# %% [markdown] tags=["commentary"]
# **When the truth is logistic, the stack costs a few per cent.** It has a median of {glue:text}`ridge:.2f` times
# the error of Ridge LG ({glue:text}`ridge_low:.2f` to {glue:text}`ridge_high:.2f`), to which it loses on six data
# sets and ties on two ({numref}`tab-stack-aims`). On the four that did not shape it, the median is
# {glue:text}`ridge_others:.2f`. Against plain LG it looks better, and on German credit and bank has as little as
# {glue:text}`lg_low:.2f` times the true model's error. But those are the two ties with Ridge LG, so all of that gain
# is the penalty's, and none the blend's.
#
# **When the truth is a tree, it gains a few per cent.** It beats boosting on all eight data sets, as equation
# {eq}`eq-blend` allows, with a median of {glue:text}`boosting:.2f` ({glue:text}`boosting_low:.2f` to
# {glue:text}`boosting_high:.2f`), and {glue:text}`boosting_others:.2f` on the fairer four. A forest that averages is
# sometimes the stronger rival, and against the best of all the rivals on each data set the median is
# {glue:text}`tm_best:.2f`. The far larger lead over LG Step mostly shows that LG Step is the wrong model there.

# %% [markdown]
# (stack-regret)=
# ## The price of not knowing the truth
#
# Those differences are small. The point of the stack is that it did not have to be told which rival to be. Suppose
# that an oracle named the best rival in each scenario, and call a model's error as a multiple of that one's its
# *regret*. A good default has a small regret even in its worst scenario.

# %%
rmse = errors.pivot(index=["truth", "dataset"], columns="model", values="value")[models]
regret = rmse.div(rmse.drop(columns="stack").min(axis="columns"), axis="index")

# %% tags=["setup"]
figure, ax = new_figure(height=1.2 + 0.42 * len(models))
marks = regret.melt(ignore_index=False).dropna().reset_index()
for place, ((truth, title), marker) in enumerate(zip(TRUTH_TITLES.items(), "os^D", strict=True)):
    if len(under := marks[marks.truth == truth]):
        heights = under.model.map(models.index) + 0.2 * (place - 1.5)
        ax.plot(
            under.value, heights, marker, markersize=4, fillstyle="none", markeredgewidth=0.9, label=title
        )
shade_rows(ax, [model_label(model) for model in models])
ax.axvline(1, color="black", linewidth=0.8, zorder=1)
ax.set(xscale="log", xlabel="Overall RMSE as a multiple of the best rival's")
plain_log_ticks(ax.xaxis)
show.figure(
    legend_above(figure, 4),
    "fig-stack-regret",
    """Each model's regret. A mark is one data set under one truth. Only the stack can fall below 1, since it is not
    among the rivals. Mean RF with node size 10 was run under the thesis's truths only.""",
    alt="For each model, its error relative to the best rival's in every scenario, marked by truth.",
)

# %% tags=["claims"] active="py"
worst = regret.max()
census = Results(simulate("beyond", datasets="census", models=models)).summary().query("measure == 'rmse'")
census = census.pivot(index="model", columns="truth", values="value")
show.glue(scenarios=len(regret), median=regret["stack"].median())
show.glue(**worst.add_prefix("worst_"), census=(census.loc["stack"] / census.drop("stack").min()).max())
assert list(worst.nsmallest(2).index) == ["stack", "splines"] and regret["stack"].idxmax()[0] == "lgm"
assert regret["stack"].idxmax() == ("lgm", "internet") and census.lgm.idxmin() == "lg_step"
new = over_datasets(results.compare("boosting").query("measure == 'rmse' and model == 'stack'"))
assert new.set_index("truth").loc[["smooth", "immutable"], ["wins", "ties"]].sum().tolist() == [2, 4]
assert set(regret["stack"][["smooth", "immutable"]].nsmallest(2).index.unique("dataset")) == {"marketing"}

# %% [markdown] tags=["commentary"]
# Every rival is badly wrong somewhere ({numref}`fig-stack-regret`). The safest is Splines, with a worst regret of
# {glue:text}`worst_splines:.1f`; boosting's is {glue:text}`worst_boosting:.1f`, Ridge LG's
# {glue:text}`worst_ridge:.1f` and the default forest's {glue:text}`worst_rf:.0f`. Over the same
# {glue:text}`scenarios` scenarios the stack's median is {glue:text}`median:.2f` and **its worst is
# {glue:text}`worst_stack:.2f`**, on internet under the logistic truth. Under the two new truths it ties with boosting,
# and is ahead only on marketing, which shaped it.
#
# That is a record and not a guarantee, and the worst of many noisy ratios is itself noisy. On the synthetic census,
# which we leave out of these figures, the stack's regret reaches {glue:text}`census:.2f`.

# %% [markdown]
# ## Where the weight goes

# %% tags=["setup"]
weights = pd.DataFrame(
    {
        (one.key.truth, one.key.dataset): one["weights"].mean(axis=0)
        for one in stored
        if one.key.model == "stack"
    },
    index=stack.weights_.index,
).T.rename_axis(["truth", "dataset"])
figure, panels = new_figure(1, 2, height=1.3 + 0.27 * len(weights.loc["lgm"]), sharey=True)
for ax, truth in zip(panels, ["lgm", "tm"], strict=True):
    shares = labelled(weights.loc[truth].reset_index()).set_index("Data set")
    colours = sns.color_palette("colorblind", shares.shape[1])
    shares.plot.barh(stacked=True, ax=ax, width=0.7, color=colours, legend=False)
    ax.set(
        title=TRUTH_TITLES[truth],
        xlabel="Mean weight",
        ylabel="",
        xlim=(0, 1),
        ylim=(len(shares) - 0.5, -0.5),
    )
show.figure(
    legend_above(figure, weights.shape[1]),
    "fig-stack-weights",
    "The members' weights, averaged over replicates.",
    alt="Stacked bars of the members' weights for each data set, under each of the two truths.",
)

# %% tags=["claims"] active="py"
linear = weights.ridge + weights.splines
show.glue(lgm_low=linear["lgm"].min(), tm_high=linear["tm"].max(), kernel=weights.kernel.max())
assert linear["lgm"].min() > linear["tm"].max()

# %% [markdown] tags=["commentary"]
# The outcomes alone are enough to tell the truths apart ({numref}`fig-stack-weights`). The two logistic members get
# at least {glue:text}`lgm_low:.0%` of the weight under the LGM, and at most {glue:text}`tm_high:.0%` under the TM.
# The kernel never gets more than {glue:text}`kernel:.0%`, as neither truth is of its kind. These are means
# over replicates. One fit's weights are noisy, and are no test of which model is true.

# %% [markdown]
# (stack-real-outcomes)=
# ## On real outcomes
#
# We or the thesis made every truth so far, and nature need not resemble them. So we also score the stack on the real
# outcomes of {glue:text}`tables` data sets from the two studies, against a rival that is not ours: CatBoost, a widely
# used booster, at its default settings. Both meet the same folds of a three-fold cross-validation, repeated three
# times, on at most 10,000 rows.
#
# With no truth in view, the measure is the Brier score. Much of it is the outcomes' own noise, which no model can
# remove, so its ratios tend to lie nearer to 1 than those of the RMSEs above.
#
# There is a trap here. We tried many designs and kept what scored well, so the stack is fitted to the data sets on
# which we tried them, much as a model is to its training rows. The cure is the same. We named about half of the data
# sets beforehand as *held out*, settled the design on the rest, and only then scored the held-out ones.

# %%
folds = pd.read_csv(project_path("outputs", "tables", "real_outcomes.csv"))
brier = folds.pivot_table("brier", ["half", "dataset"], "model")
relative = brier["stack"] / brier.catboost


def over_tables(ratios: pd.Series) -> pd.Series:
    """The interval treats the data sets as a sample, and so allows for the differences between them."""
    logs = np.log(ratios)
    low, high = np.exp(stats.ttest_1samp(logs, 0).confidence_interval())
    spread = {"Median": ratios.median(), "Lowest": ratios.min(), "Highest": ratios.max()}
    return pd.Series({**spread, "Geometric mean": np.exp(logs.mean()), "95% from": low, "95% to": high})


# %% tags=["setup"]
halves = {"held_out": "Held out", "design": "Used in the design"}
real = pd.DataFrame(
    {f"{title} ({len(relative[half])})": over_tables(relative[half]) for half, title in halves.items()}
).T
show.table(
    real.rename_axis("Data sets").reset_index(),
    "tab-stack-real",
    """The stack's Brier score on real outcomes, as a multiple of CatBoost's, with an interval for the geometric mean.
    These scores were recorded by `benchmarks/real_outcomes.py`, and do not follow the chapter's parameters.""",
)
figure, panels = new_figure(1, 2, height=3.9, sharex=True)
for ax, (half, title) in zip(panels, halves.items(), strict=True):
    each = relative[half].sort_values()
    shade_rows(
        ax, [short_title(name) if name in REAL_DATASETS else CATALOGUE[name].title for name in each.index]
    )
    ax.plot(each, range(len(each)), "o", markersize=6, color=model_colour("stack"))
    ax.axvline(1, color="black", linewidth=0.8, zorder=1)
    ax.set_title(title)
figure.supxlabel("Brier score as a multiple of CatBoost's (lower is better)", fontsize=10)
show.figure(
    figure,
    "fig-stack-real",
    "The same ratios on each data set. Only the left panel is a fair test.",
    alt="Dot plot of the stack's Brier score relative to CatBoost's, on held-out and on design data sets.",
)

# %% tags=["numbers"]
show.glue(tables=len(brier))

# %% tags=["claims"] active="py"
held, design = relative["held_out"], relative["design"]
fair, flattered = over_tables(held), over_tables(design)
show.glue(real=fair["Geometric mean"], real_from=fair["95% from"], real_to=fair["95% to"])
show.glue(real_median=fair.Median, real_low=fair.Lowest, real_high=fair.Highest)
show.glue(flattered=flattered["Geometric mean"])
assert len(held) == 10 and (held < 1).sum() == 8 and 1 < fair["95% to"] < 1.002
assert set(design.nsmallest(2).index) == {"sonar", "bc_wdbc"}
assert flattered["Geometric mean"] < fair["95% from"]

# %% [markdown] tags=["commentary"]
# **The stack is level with CatBoost's defaults, or a little ahead.** On the held-out data sets its Brier score is
# {glue:text}`real:.3f` times CatBoost's by the geometric mean, with a median of {glue:text}`real_median:.2f` and a
# range of {glue:text}`real_low:.2f` to {glue:text}`real_high:.2f`. It is the lower on eight of the ten
# ({numref}`fig-stack-real`). But the 95% interval, {glue:text}`real_from:.3f` to {glue:text}`real_to:.3f`, includes
# a tie. It is also a little too narrow, since Hypothyroid and SickEuthyroid are the same patients. Read this as "no
# worse", and not as a win.
#
# The other half of {numref}`tab-stack-real` shows why the precaution matters. There the ratio is
# {glue:text}`flattered:.3f`, and two small tables, Sonar and BC_wdbc, supply much of that lead. Only the held-out
# figure says what to expect on a new table.

# %% [markdown]
# ## What this does not show
#
# On these tables we did not try a tuned CatBoost, which might well close so small a gap. It enters
# {ref}`the leaderboard <the-leaderboard>`. Nor did we try other stacking software. The held-out
# data sets were not wholly unseen, since we had scored other designs of the stack on them. All are
# public benchmarks of moderate size, and many of HMEQ's rows are near-copies of one another, which flatters any model
# that memorises.
#
# Under known truths, the stack has a member at home under each of the thesis's two, and we made the other two. Rows
# are independent under all of them. It gives no coefficients to interpret and no standard errors, and takes seconds
# where LG takes a fraction of one.
