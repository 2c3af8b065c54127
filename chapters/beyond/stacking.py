# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
#   trueprob: {data: "none as stored; otherwise the chosen data sets"}
# ---

# %% [markdown]
# # Can one estimator serve under any truth?
#
# So far the winner has changed with the truth, and an analyst does not know the truth. `StackedProbability` lets
# the training rows decide. It takes text columns and missing values as they come:
#
# ```python
# from trueprob import load_dataset
# from trueprob.estimators import StackedProbability
#
# german = load_dataset("german")
# stack = StackedProbability(random_state=0).fit(german.X, german.y)
# stack.predict_proba(german.X)[:, 1]
# ```

# %% tags=["parameters"]
datasets = None  # all of the thesis's
replicates = None  # as many as are stored
seed = 1

# %%
from statistics import median

from trueprob import simulate
from trueprob.book import show
from trueprob.report.beyond import comparisons, stack
from trueprob.report.beyond.wording import span
from trueprob.report.style import model_label
from trueprob.report.thesis.summaries import short_title
from trueprob.report.words import counted, listing
from trueprob.studies.beyond.standings import Standings

rivals = list(stack.RIVALS)
results = simulate("beyond", datasets=datasets, models=[*rivals, "stack"], replicates=replicates, seed=seed)
standings = Standings.of(results)
show.provenance(results)
show.text(f"""
    ## Design

    Aim
    : To come close to the best model under each truth without knowing which holds. We set two aims beforehand, for
      the average over the eight real data sets. Under the LGM the error should be at most
      {stack.AIMS["lgm"][1]:.2f} times LG's. Under the TM it should be at most {stack.AIMS["tm"][1]:.2f} times LG
      Step's.

    Mechanism
    : The thesis's scenarios, as in {{ref}}`shared-design`, and {{ref}}`the two new truths <new-truths>`.

    Methods
    : The stack is a weighted mean of four models' probabilities: ridge logistic regression, penalised splines, a
      forest that averages leaves which grow with the sample, and boosting. Each member gives a held-out estimate
      for every training row. The weights are not negative, sum to 1, and minimise the Brier score of those
      estimates.

      {{doc}}`We settled the design </manual/stack>` on {listing([short_title(name) for name in stack.DESIGNED_ON])},
      with other seeds than these. The other four data sets had no part in it, and are the fairer test.

    Measures
    : The ratios of overall RMSE that the aims name; the stack's error beside the best rival's in each scenario; and
      the weights.
""")

# %% [markdown]
# (stack-aims)=
# ## Against its aims

# %%
show.table(
    stack.aims_table(standings),
    "tab-stack-aims",
    "The stack's average error as a multiple of the baseline's, with its Monte Carlo error.",
)
show.text(f"""
    {{numref}}`tab-stack-aims` covers {counted(len(standings.datasets("lgm", "stack")), "data set")}.
    {stack.verdict(standings, "lgm")} {stack.verdict(standings, "tm")}
""")
groups = stack.groups(standings)
if len(groups) == 3:
    _, seen, unseen = groups.values()
    show.text(f"""
        Now take only the data sets that did not shape it. {stack.verdict(unseen, "lgm")}
        {stack.verdict(unseen, "tm")}

        Last, take those that did. {stack.verdict(seen, "tm")}
    """)
show.table(
    comparisons.dataset_table(standings, [*rivals, "stack"], list(stack.AIMS)),
    "tab-stack-datasets",
    "Overall RMSE times 1,000 in each scenario, with its Monte Carlo error.",
)
each = standings.ratio_values("lgm", "stack", "lg")
dearest, cheapest = max(each, key=each.get), min(each, key=each.get)
show.finding(
    each[cheapest] < 1 < each[dearest],
    f"""
    The average under the LGM hides a spread ({{numref}}`tab-stack-datasets`). On {short_title(cheapest)} the stack
    has {each[cheapest]:.2f} times the error of LG, because a penalty pays where coefficients are many and rows
    few. On {short_title(dearest)} it has {each[dearest]:.2f} times the error, which is the price of not knowing
    that LG is right. The median is {median(each.values()):.2f}, and penalised splines alone gain as much as the stack.
    """,
)
each = standings.ratio_values("tm", "stack", "lg_step")
aim = stack.AIMS["tm"][1]
short = sum(value > aim for value in each.values())
show.finding(
    0 < short < len(each) and max(each.values()) < 1,
    f"""
    Under the TM it is ahead of LG Step everywhere, by ratios of {span(each.values())}. Taken one at a time,
    {short} of the {len(each)} data sets fall short of {aim:.2f}, and the average owes most to
    {short_title(min(each, key=each.get))}. Another choice of data sets could well reverse the verdict.
    LG Step is also a weak rival: against boosting the ratios are
    {span(standings.ratio_values("tm", "stack", "boosting").values())}.
    """,
)

# %% [markdown]
# (stack-regret)=
# ## The price of not knowing the truth
#
# Suppose that an oracle named the best of six rivals in each scenario: LG, LG Step, splines, RF, Mean RF with
# node size 50, and boosting. A model's *regret* is its error as a multiple of that one's. A good default
# has a small regret even in its worst scenario.

# %%
regrets = stack.regrets(standings)
show.figure(
    stack.regret_figure(regrets),
    "fig-stack-regret",
    """Each model's regret. A mark is one data set under one truth. Only the stack can fall below 1, since it is not
    among the rivals. The axis is logarithmic.""",
    alt="For each of seven models, its error relative to the best rival's in every scenario, marked by truth.",
)
worst = regrets.max()
runner_up = worst[rivals].idxmin()
show.finding(
    worst.idxmin() == "stack",
    f"""
    Over the {counted(len(regrets), "scenario")} of {{numref}}`fig-stack-regret`, the stack's regret is
    {span(regrets["stack"])}, and it is ahead of every rival in {(regrets["stack"] < 1).sum()}. The safest single
    model is {model_label(runner_up)}, whose worst is {worst[runner_up]:.1f}. LG's worst is {worst["lg"]:.1f}, and
    the default forest's is {worst["rf"]:.1f}.
    """,
)

# %% [markdown]
# ## Where the weight goes

# %%
show.figure(
    stack.weights_figure(standings),
    "fig-stack-weights",
    "The members' weights, averaged over replicates. The stack's Mean RF has its own settings.",
    alt="Stacked bars of the four members' weights for each data set, under each of the two truths.",
)
linear = {
    truth: 100 * stack.mean_weights(standings, truth)[["ridge", "splines"]].sum(axis="columns")
    for truth in stack.AIMS
}
show.finding(
    linear["lgm"].min() > 50 > linear["tm"].mean(),
    f"""
    The outcomes alone are enough to tell the truths apart ({{numref}}`fig-stack-weights`). The two logistic members
    get {span(linear["lgm"], 0)}% of the weight under the LGM, and {span(linear["tm"], 0)}% under the TM. These are
    means: one fit's weights are noisy, and are no test of which model is true.
    """,
)

# %% [markdown]
# Every truth here is one that we or the thesis made, and rows are independent under all of them. The stack gives
# no coefficients to interpret and no standard errors, and takes seconds where LG takes a fraction of one. We did
# not compare it with other stacking software.
