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
# other. Those of `StackedProbability` come from the last chapters: ridge logistic regression, penalised splines, a
# forest that averages leaves which grow with the sample, and boosting. {doc}`The manual </manual/stack>` has their
# settings. The method is old, and only this choice of members is ours.

# %% tags=["parameters"]
datasets = None  # the thesis's eight real ones
replicates = None  # as many as are stored
seed = 1

# %% tags=["setup"]
import pandas as pd
import seaborn as sns

from trueprob import Results, load_dataset, simulate
from trueprob.book import show
from trueprob.estimators import StackedProbability
from trueprob.report.beyond import TRUTH_TITLES, labelled
from trueprob.report.style import legend_above, model_label, new_figure, plain_log_ticks, shade_rows
from trueprob.studies.beyond import REAL_DATASETS, RIVALS, over_datasets

# %%
german = load_dataset("german")
stack = StackedProbability(random_state=0).fit(german.X, german.y)
stack.weights_.round(2)

# %% [markdown]
# (stack-aims)=
# ## Against the best model for each truth
#
# We run the stack in {ref}`the thesis's scenarios <shared-design>` and under {ref}`the two new truths <new-truths>`.
# Since it is our own, it should get no favours. Its design was settled on German credit, HMEQ, marketing and Iowa, so
# the other four data sets are the fairer test. And beating LG would prove little, because a penalty alone can do
# that. The fair rivals are a penalised regression under the LGM and boosting under the TM.

# %%
models = [*RIVALS, "stack"]
stored = simulate(
    "beyond", datasets=datasets or REAL_DATASETS, models=models, replicates=replicates, seed=seed
)
results = Results(stored)

contests = [("lgm", "lg"), ("lgm", "splines"), ("tm", "lg_step"), ("tm", "boosting")]
ratios = pd.concat(
    results.compare(rival)
    .query(f"measure == 'rmse' and model == 'stack' and truth == '{truth}'")
    .assign(model=rival)
    for truth, rival in contests
)
unseen = ratios.query("dataset not in ['german', 'hmeq', 'marketing', 'iowa']")

# %% tags=["setup"]
show.provenance(stored)
groups = {
    name: over_datasets(group) for name, group in {"All": ratios, "Unseen": unseen}.items() if len(group)
}
standing = pd.concat(groups, names=["data sets"]).reset_index(level=0)
show.table(
    labelled(standing).rename(columns={"Model": "Rival"}),
    "tab-stack-aims",
    """The stack's overall RMSE as a multiple of each rival's, over all the data sets and over those that had no part
    in its design. The mean's Monte Carlo error is in brackets.""",
    digits={"Median": 2, "Lowest": 2, "Highest": 2},
    errors={"Geometric mean": "MCSE"},
)
errors = results.summary().query("measure == 'rmse'")
errors = errors.sort_values("truth", key=lambda truths: truths.map(list(TRUTH_TITLES).index), kind="stable")
show.table(
    labelled(errors[["truth", "dataset", "model"]].assign(rmse=1000 * errors.value, mcse=1000 * errors.mcse)),
    "tab-stack-datasets",
    "Overall RMSE times 1,000 in each scenario, with its Monte Carlo error.",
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
assert set(over.index[over.lg < 1]) == {"german", "bank"} and over.splines.min() > 0.98
assert over_datasets(ratios).set_index("model").wins["boosting"] == 8 and over.lg_step.idxmin() == "internet"

# %% [markdown] tags=["commentary"]
# **When the truth is logistic, the stack costs a few per cent.** Its median in {numref}`tab-stack-aims` is
# {glue:text}`lg:.2f` times the error of LG, the true model. It is well ahead on German credit and bank, where the
# ratio falls as low as {glue:text}`lg_low:.2f`, but that is the penalty's doing and not the blend's: against
# penalised splines alone it has {glue:text}`splines_low:.2f` to {glue:text}`splines_high:.2f`.
#
# **When the truth is a tree, it gains a few per cent.** It beats boosting on all eight data sets, with a median of
# {glue:text}`boosting:.2f` ({glue:text}`boosting_low:.2f` to {glue:text}`boosting_high:.2f`), as equation
# {eq}`eq-blend` allows. The far larger lead over LG Step mostly shows that LG Step is the wrong model there.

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
show.glue(scenarios=len(regret), median=regret["stack"].median(), ahead=(regret["stack"] < 1).sum())
show.glue(**worst.add_prefix("worst_"), census=(census.loc["stack"] / census.drop("stack").min()).max())
assert list(worst.nsmallest(2).index) == ["stack", "splines"] and regret["stack"].idxmax()[0] == "lgm"
assert census.lgm.idxmin() == "lg_step"

# %% [markdown] tags=["commentary"]
# Every rival is badly wrong somewhere ({numref}`fig-stack-regret`). The safest is Splines, with a worst regret of
# {glue:text}`worst_splines:.1f`; boosting's is {glue:text}`worst_boosting:.1f`, LG's {glue:text}`worst_lg:.1f` and
# the default forest's {glue:text}`worst_rf:.0f`. Over the same {glue:text}`scenarios` scenarios the stack's median
# is {glue:text}`median:.2f` and **its worst is {glue:text}`worst_stack:.2f`**, under a logistic truth. That is a
# record and not a guarantee. On the synthetic census, which we leave out of these figures, its regret reaches
# {glue:text}`census:.2f`.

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
show.glue(lgm_low=linear["lgm"].min(), tm_high=linear["tm"].max())
assert linear["lgm"].min() > linear["tm"].max()

# %% [markdown] tags=["commentary"]
# The outcomes alone are enough to tell the truths apart ({numref}`fig-stack-weights`). The two logistic members get
# at least {glue:text}`lgm_low:.0%` of the weight under the LGM, and at most {glue:text}`tm_high:.0%` under the TM.
# These are means, though. One fit's weights are noisy, and are no test of which model is true.

# %% [markdown]
# ## What this does not show
#
# The stack has a member at home under each of the thesis's truths, and we made the other two. Rows are independent
# under all of them. It gives no coefficients to interpret and no standard errors, and takes seconds where LG takes a
# fraction of one. We did not compare it with other stacking software.
