# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
#   trueprob: {data: "none as stored; otherwise the chosen data sets"}
# ---

# %% [markdown]
# # Who wins a fairer contest?
#
# Each of the thesis's truths is one of its own contestants, and its models are not the strongest of their kinds.
# Here better models join in, and then all of them meet truths that none was made for.

# %% tags=["parameters"]
datasets = None  # all of the thesis's
replicates = None  # as many as are stored
seed = 1

# %%
from trueprob import simulate
from trueprob.book import show
from trueprob.data import CATALOGUE
from trueprob.experiments.surfaces import LOG_ODDS_SD, MOST_COLUMNS, WAVES
from trueprob.report.beyond import comparisons
from trueprob.report.beyond.wording import change, span
from trueprob.report.pets.wording import as_record
from trueprob.report.thesis.summaries import short_title
from trueprob.report.words import listing
from trueprob.studies.beyond.contests import NEW_TRUTHS, UNDER_NEW_TRUTHS, WITH_NEW_TRUTHS, WITH_THIRD_ORDER
from trueprob.studies.beyond.standings import Standings

models = [*UNDER_NEW_TRUTHS, "lg_step_3"]
results = simulate("beyond", datasets=datasets, models=models, replicates=replicates, seed=seed)
standings = Standings.of(results)
third_order_sets = [short_title(name) for name in WITH_THIRD_ORDER if not CATALOGUE[name].synthetic]
show.provenance(results)
show.text(f"""
    ## Design

    Aim
    : To see which conclusions survive stronger rivals and neutral ground.

    Mechanism
    : First the thesis's scenarios, as in {{ref}}`shared-design`. Then two **synthetic** truths on the real
      predictors of {listing([short_title(name) for name in WITH_NEW_TRUTHS])}, with the same number of replicates.

      The *smooth* truth takes the numeric columns with the most distinct values, up to {MOST_COLUMNS}, as normal
      scores. Its log odds are a sum of {WAVES} random cosine waves over them, scaled to a standard deviation of
      {LOG_ODDS_SD} and shifted to keep the share of events. So it has curves and interactions, but no steps. The
      other columns are noise.

      The *immutable state* is 1 on the highest part of that surface and 0 elsewhere, again with that share of
      events. Nothing is left to chance, and the only doubt is where the boundary runs.

    Methods
    : **Splines** is penalised logistic regression with a smooth curve for each number, and no interactions.
      **Boosting** is scikit-learn's gradient boosting, stopped by cross-validation.
      {{doc}}`The manual </manual/stack>` has their settings, which are the same on every data set. **LG Step 3** is
      the thesis's stepwise search with third-order products too. It is slow, so we ran it on
      {listing(third_order_sets)}, and not under the immutable state. The thesis's models,
      {{doc}}`Mean RF <repairs>` with node size 50, and {{doc}}`the next chapter's stack <stacking>` complete the field.

    Measures
    : Overall RMSE as a multiple of LG's.
""")

# %% [markdown]
# (stronger-models)=
# ## Stronger models under the thesis's truths

# %%
field = ["lg_step", "splines", "tree", "rf", "rf_mean_50", "boosting", "stack"]
show.figure(
    comparisons.ratio_figure(standings, field, "lg"),
    "fig-contests-thesis",
    """Each model's error as a multiple of logistic regression's. A dot is the ratio of the averages over data
    sets, with two Monte Carlo errors each way, and a tick is one data set. The axes are logarithmic.""",
    alt="Dot plot of seven models' RMSE relative to LG's, under the logistic truth and the tree truth.",
)
show.table(
    comparisons.ratio_table(standings, field, "lg"),
    "tab-contests-thesis",
    "Overall RMSE times 1,000, its ratio to LG's, and wins, losses and ties against LG over the data sets.",
)
splines = {truth: standings.ratio(truth, "splines", "lg") for truth in ("lgm", "tm")}
show.finding(
    splines["lgm"].value < 1.05 and splines["tm"].is_below(1),
    f"""
    **Penalised splines give up little when the truth is linear.** Under the LGM they have
    {span(standings.ratio_values("lgm", "splines", "lg").values())} times the error of LG, the true
    model, and on average their error is {change(splines["lgm"])} ({{numref}}`tab-contests-thesis`). The penalty
    flattens the curves that are not needed, and also shrinks the coefficients that LG estimates poorly. Under the
    TM their error is {change(splines["tm"])} than LG's.
    """,
)
boosted = {truth: standings.ratio(truth, "boosting", "lg") for truth in ("lgm", "tm")}
over_step = standings.ratio("tm", "boosting", "lg_step")
show.finding(
    boosted["lgm"].is_above(1)
    and standings.ratio("lgm", "boosting", "rf_mean_50").is_below(1)
    and over_step.is_below(1)
    and standings.record("tm", "boosting", "lg_step")[1] == 0,
    f"""
    **Boosting is the tree method that loses least.** Under the LGM it has {boosted["lgm"].value:.1f} times LG's
    error, where the default forest has {standings.ratio("lgm", "rf", "lg").value:.1f}. Under the TM its error is
    {change(standings.ratio("tm", "boosting", "rf"))} than that forest's, and {change(over_step)} than LG Step's.
    Its record against LG Step there is {as_record(standings.record("tm", "boosting", "lg_step"))}, so by this
    measure logistic regression does not win under a tree truth.
    """,
)

# %% [markdown]
# (new-truths)=
# ## Truths that belong to no model

# %%
if standings.datasets("smooth", "lg"):
    show.figure(
        comparisons.ratio_figure(standings, field, "lg", NEW_TRUTHS),
        "fig-contests-new",
        "The same comparison under the two synthetic truths.",
        alt="Dot plot of seven models' RMSE relative to LG's, under the smooth truth and the immutable state.",
    )
    show.table(
        comparisons.dataset_table(standings, ["lg", *field], NEW_TRUTHS),
        "tab-contests-new",
        "Overall RMSE times 1,000 under the two synthetic truths, with its Monte Carlo error.",
    )
    smooth, state = (
        {model: standings.ratio(truth, model, "lg").value for model in field} for truth in NEW_TRUTHS
    )
    show.finding(
        all(set(sorted(one, key=one.get)[:2]) == {"boosting", "stack"} for one in (smooth, state))
        and max(*smooth.values(), *state.values()) < 1,
        f"""
        **On average, plain logistic regression now comes last, and boosting and the stack first.** Under the
        smooth truth, boosting has {smooth["boosting"]:.2f} times LG's error ({{numref}}`fig-contests-new`). Splines
        have {smooth["splines"]:.2f}, since they can follow a curve but not an interaction. Even the default forest,
        at {smooth["rf"]:.2f}, is ahead of LG on average.
        """,
    )
    repaired = {truth: standings.ratio(truth, "rf_mean_50", "rf") for truth in NEW_TRUTHS}
    show.finding(
        repaired["smooth"].is_below(1) and repaired["immutable"].is_above(1),
        f"""
        **The forest's repair depends on there being noise.** With averaged leaves and node size 50, its error is
        {change(repaired["smooth"])} than the default's under the smooth truth, but {change(repaired["immutable"])}
        under the immutable state. When every probability is 0 or 1, small pure leaves and sure votes are right.
        Maximum likelihood suffers there too: {standings.troubled_share("immutable", "lg_step"):.0%} of LG Step's
        fits are separated or fail to converge.
        """,
    )
else:
    show.text("None of the chosen data sets has these truths.")

# %% [markdown]
# (third-order)=
# ## Third-order terms

# %%
if standings.datasets("lgm", "lg_step_3"):
    searched = [truth for truth in ("lgm", "tm", "smooth") if standings.datasets(truth, "lg_step_3")]
    show.table(
        comparisons.dataset_table(standings, ["lg", "lg_step", "lg_step_3"], searched),
        "tab-contests-third",
        "Overall RMSE times 1,000 as higher-order products are offered, with its Monte Carlo error.",
    )
    third = {truth: standings.ratio_values(truth, "lg_step_3", "lg_step").values() for truth in searched}
    if "smooth" in third:
        show.finding(
            min(third["lgm"]) > 1 > max(third["smooth"]) and min(third["tm"]) > 0.9,
            f"""
            **More products suit a smooth surface, and do little for steps.** LG Step 3 has {span(third["smooth"])}
            times LG Step's error under the smooth truth, and {span(third["tm"])} under the TM
            ({{numref}}`tab-contests-third`). Under the LGM every product that it admits is noise, and it has
            {span(third["lgm"])} times the error.
            """,
        )
else:
    show.text("LG Step 3 was not run on the chosen data sets.")

# %% [markdown]
# No ground is quite neutral. We chose the new truths, drew one surface for each data set, and made it far from
# linear on purpose; a real outcome may well lie nearer the LGM. Most columns are noise under them, which suits
# models that select. No model was tuned beyond its built-in rules, and we did not compare LG Step 3 with R.
