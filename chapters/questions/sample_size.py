# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
#   trueprob: {data: "adult, which is bundled"}
# ---

# %% [markdown]
# # How many rows are enough?
#
# A study that will build a risk model must say beforehand how many people it needs. For logistic regression there are
# formulas {cite:p}`riley2020`. For a forest or a booster we know of none, and {cite:t}`vanderploeg2014` found that
# forests can need over ten times as many events. A planted truth answers the question for any model: simulate the
# study at several sizes, and see when the risks come near enough to the true ones. {cite:t}`riley2025framework` set
# out this approach.
#
# We first have to say what is near enough. A fitted model's *mean absolute error* is the distance between its risk and
# the true one, averaged over the population. It varies with the luck of the sample, so an aim has two parts: an
# error, and the share of studies that must stay within it, which is called the *assurance*.

# %% tags=["parameters"]
within = 0.03  # three percentage points
assurance = 0.8
replicates = None  # for the comparison of models: as many as are stored
seed = 1

# %% tags=["setup"]
import numpy as np

from trueprob.book import show
from trueprob.paths import project_path

show.use_style()
NAMES = {"lg": "LG", "averaging_forest": "Forest", "boosting": "Boosting", "stack": "Stack"}

# %% [markdown]
# ## A plan from a pilot
#
# Suppose that we have the predictors of 300 people, here drawn from Adult, and no outcomes. From earlier work we guess
# that one in five will have the event, that the best possible model has an {term}`AUC` of 0.75, and that four of our
# seven predictors matter, about equally. `logistic_truth` turns these guesses into a true probability for any row.

# %%
import pandas as pd

from trueprob import Plan, Results, load_dataset, logistic_truth, sample_size, simulate

predictors = ["age", "education-num", "hours-per-week", "sex", "race", "capital-gain", "capital-loss"]
adult = load_dataset("adult").X[predictors]
pilot = adult.sample(300, random_state=seed)

effects = {"age": 1, "education-num": 1, "hours-per-week": 1, "sex": 1}
guess = logistic_truth(pilot, prevalence=0.2, auc=0.75, effects=effects)

aim = {"within": within, "assurance": assurance}
plan = sample_size(pilot, truths={"guess": guess}, models="lg", **aim, replicates=100, seed=seed, jobs=1)
plan  # noqa: B018

# %% [markdown]
# The pilot is smaller than the study, so `sample_size` first grows it into a population of 25,000 rows. Each synthetic
# row takes its values from a few pilot rows that resemble each other. A simulated study draws its training rows and
# their outcomes from that population, fits the model, and is scored on 5,000 other rows. The search tries a few studies
# at a size, jumps to where the error should meet the aim, and spends most of its fits at the sizes on either side.
#
# The interval is the simulation's own error, and more `replicates` narrow it. It does not allow for the guesses being
# wrong, which matters far more.
#
# ## Other models, and another truth
#
# Our guess has exactly the form that {term}`LG` assumes, so it flatters LG. The remedy is to plan under more than one
# truth. In a second one, risk peaks at the age of 50, schooling counts only beyond high school, and hours of work count
# only for men. It has the same prevalence and the same AUC, so a formula could not tell the two apart.


# %%
def bends(X: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "middle age": -(X.age - 50).abs(),
            "later schooling": X["education-num"].clip(lower=9),
            "men's hours": X["hours-per-week"] * (X.sex == "Male"),
        }
    )


of_bends = logistic_truth(bends(adult), prevalence=0.2, auc=0.75)
truths = {
    "straight": logistic_truth(adult, prevalence=0.2, auc=0.75, effects=effects),
    "bent": lambda X: of_bends(bends(X)),
}

# %% [markdown]
# We compare LG with a {term}`Mean RF` of node size $\sqrt n$, {term}`boosting` and {term}`the stack <stacking>`. The
# call `sample_size(adult, truths=truths, models=["lg", "averaging_forest", "boosting", "stack"])` would take many
# minutes, so we read the plan off stored learning curves for the same two truths. They use the whole of Adult, and no
# row in them is synthetic.

# %%
curves = Results(simulate("sample_size", replicates=replicates, seed=seed))
compared = Plan(curves, **aim, prevalence=0.2)
needed = compared.table()

# %% tags=["setup"]
show.provenance(curves, "The learning curves")
figure = compared.plot()
for text in figure.legends[0].texts:
    text.set_text(NAMES.get(text.get_text(), text.get_text()))
show.figure(
    figure,
    "fig-size-curves",
    """Learning curves under two truths with the same prevalence and AUC, on logarithmic axes. A ring marks the size
    that meets the aim. The stack was not run at the largest sizes.""",
    alt="Two panels of error against training rows for four models. Under the bent truth, LG's curve levels off.",
)
headings = {
    "truth": "Truth",
    "model": "Model",
    "rows": "Rows",
    "low": "From",
    "high": "To",
    "events": "Events",
}
of_lg = needed.query("truth == 'straight' and model == 'lg'").rows.item()
show.table(
    needed.replace({"model": NAMES}).rename(columns=headings).assign(Multiple=needed.rows / of_lg),
    "tab-size-needed",
    """The rows that each model needs, with their 95% Monte Carlo interval. The last column divides them by what LG
    needs under the straight truth. A dash means that no size tried was enough.""",
    digits=dict.fromkeys(["Rows", "From", "To", "Events"], ",.0f") | {"Multiple": 1},
)

# %% tags=["claims"] active="py"
from trueprob.workflows.planning.study import SAMPLE_SIZE

for task in SAMPLE_SIZE.tasks("adult", ["lg"], seed):
    assert np.allclose(task.inputs().truth, truths[task.key.truth](adult))
by_name, errors = (
    needed.set_index(["truth", "model"]),
    compared.curves().set_index(["truth", "model", "size"]).error,
)
straight, bent = by_name.loc["straight"], by_name.loc["bent"]
show.glue(forest=straight.rows["averaging_forest"] / of_lg, boosting=straight.rows["boosting"] / of_lg)
show.glue(floor=errors["bent", "lg", 25600], stack_bent=round(bent.rows["stack"], -2))
show.glue(
    forest_fall=1
    - errors["straight", "averaging_forest", 25600] / errors["straight", "averaging_forest", 12800]
)
assert straight.low["lg"] < straight.rows["stack"] < straight.high["lg"] < straight.low["boosting"]
assert np.isnan(bent.low["lg"]) and "levels off" in compared.protocol() and bent.rows.idxmin() == "stack"
assert (bent.rows / straight.rows)[["averaging_forest", "boosting"]].between(0.9, 1.1).all()
assert errors["bent", "lg", 800] < errors["bent", "averaging_forest", 800]
assert plan.table().rows.item() < of_lg < 1.5 * plan.table().rows.item()

# %% [markdown] tags=["commentary"]
# **Flexibility is paid for in rows.** Under the straight truth, boosting needs about {glue:text}`boosting:.0f` times
# as many as LG, and the forest about {glue:text}`forest:.0f` times ({numref}`tab-size-needed`). Take these multiples
# as rough. Twenty studies place LG's own number only loosely. The larger runs below put it about a quarter lower,
# which would raise the multiples. The steepness of the curves in {numref}`fig-size-curves` explains the gaps. A
# correct regression loses 29% of its error whenever the rows double, since that error falls as $1/\sqrt n$. The
# forest's last doubling takes off {glue:text}`forest_fall:.0%`, so the stricter the aim, the further it falls
# behind. Here the stack cannot be told from LG. A penalised LG is one of its members.
#
# **Under the bent truth, no number is enough for LG.** Its error levels off at {glue:text}`floor:.3f`, because more
# rows remove noise and leave a wrong form as it is. The plan gives no number, and says so. The forest and boosting
# hardly notice the change of truth. The stack needs the fewest, about {glue:text}`stack_bent:,.0f`.
#
# A protocol should therefore name the model as well as the size. If you cannot vouch for straight lines, plan for a
# model that can bend, and take the largest size among the truths that you find plausible.

# %% [markdown]
# ## Can a plan be believed?
#
# We checked the planner in three ways.
#
# **Against theory.** In a large sample, the coefficients of a correct logistic regression are normal about the true
# ones, with the inverse of the information as their variance. That gives the distribution of the error at any size with
# no fitting at all. One of the project's tests requires the plan's interval to hold the size found in this way.
#
# **Against real rows.** The weak link is the growing of a pilot. So we planned from 300 rows of a large table, and then
# drew studies of the planned size from the whole table, under the same truth. If the pilot stands for the table, 80% of
# them should meet the aim. We asked beforehand for 70 to 90%.

# %% tags=["setup"]
checks = pd.read_csv(project_path("outputs", "tables", "plan_checks.csv"))
TABLES = {"adult": "Adult", "spam": "Spam", "census": "Census", "churn": "Churn"}
show.table(
    pd.DataFrame(
        {
            "Model": checks.model.map(NAMES) + checks.within.map(", within {:g}".format),
            "Table": checks.dataset.map(TABLES),
            "Pilot": "Pilot " + checks.pilot.astype(str),
            "Met": checks.met,
            "Rows": checks.rows.map("{:,} rows".format),
        }
    ),
    "tab-size-checks",
    """The share of studies, drawn from the whole table, that met an aim set at 80%, and the planned size. Each
    share is of 200 studies for LG, 50 for the forest and boosting, and 25 for the stack, and each plan rests on as
    many. The pilots have 6 to 10 predictors, and Census is itself synthetic. From `benchmarks/planning.py`; this
    page's parameters do not change it.""",
    digits=".0%",
    notes={"Met": "Rows"},
    columns="Pilot",
    values="Met",
)

# %% tags=["claims"] active="py"
met = checks.groupby("model").met
for model, shares in met:
    show.glue(**shares.agg(["mean", "median", "min", "max"]).add_prefix(f"{model}_"))
short = (checks.met < 0.7).groupby(checks.model).sum()
show.glue(**short.drop("lg").add_suffix("_short"), excess=(checks.error / checks.within).max() - 1)
assert (met.size() == 12).all() and met.get_group("lg").between(0.7, 0.9).all()
assert met.mean()["averaging_forest"] < 0.7 < met.mean()["boosting"] < 0.8 < met.mean()["stack"] < 0.9
assert len(checks) == 48 and (0.9 * checks.error <= checks.within).all()

# %% [markdown] tags=["commentary"]
# **For LG all twelve plans pass**, with {glue:text}`lg_min:.0%` to {glue:text}`lg_max:.0%` of studies meeting the
# aim ({numref}`tab-size-checks`). The other models' plans rest on fewer studies, and scatter more:
#
# - **The stack passes on average**, with a mean of {glue:text}`stack_mean:.0%` (median {glue:text}`stack_median:.0%`,
#   from {glue:text}`stack_min:.0%` to {glue:text}`stack_max:.0%`). Of its twelve plans, {glue:text}`stack_short` fall
#   under 70%.
# - **Boosting barely does**, with {glue:text}`boosting_mean:.0%` ({glue:text}`boosting_median:.0%`, from
#   {glue:text}`boosting_min:.0%` to {glue:text}`boosting_max:.0%`), and {glue:text}`boosting_short` plans under 70%.
# - **The forest falls short**, with {glue:text}`averaging_forest_mean:.0%`
#   ({glue:text}`averaging_forest_median:.0%`, from {glue:text}`averaging_forest_min:.0%` to
#   {glue:text}`averaging_forest_max:.0%`), and {glue:text}`averaging_forest_short` plans under 70%.
#
# The misses are narrow. In the worst of all 48 plans, the error that 80% of real studies stay within is
# {glue:text}`excess:.0%` above the aim. But a forest's error varies little between studies and falls slowly with their
# size, so a small excess makes many misses. For a forest or a booster, expect a plan from a small pilot to be on the
# low side, and aim a tenth lower than you need. That is more than the worst excess here, but we chose it
# afterwards and have not tested it.
#
# This is the second run of the check. In the first, about half of the forest's studies met the aim, because the
# synthetic rows lacked the tails of each column, where a forest errs most. We found and mended that on other
# tables, and then also widened the neighbourhoods from which a row's values come. Adult, Spam and Churn had helped to
# choose our way of growing rows, which may flatter it here.

# %% [markdown]
# **Against the formulas.** The package `pmsampsize` computes the three criteria of {cite:t}`riley2019`: an expected
# shrinkage of the coefficients by at most 10%, little optimism in $R^2$, and a precise overall risk. We gave it the ten
# parameters of our seven predictors, and simulated studies of the size that it returned.

# %% tags=["setup"]
formulas = pd.read_csv(project_path("outputs", "tables", "plan_formulas.csv"))
headings = {"prevalence": "Prevalence", "auc": "AUC", "pmsampsize": "Formulas' rows", "slope": "Slope there"}
headings |= {"error": "Error there", "rows": "Our rows", "low": "From", "high": "To"}
show.table(
    formulas[list(headings)].rename(columns=headings),
    "tab-size-formulas",
    """LG on Adult under straight truths. At the formulas' size we give the median calibration slope, and the error
    that 80% of studies stay within. Our rows are for an error of 0.03. Each figure is from 100 studies, by
    `benchmarks/planning.py`.""",
    digits={"Prevalence": 1, "AUC": 2, "Slope there": 2, "Error there": 3}
    | dict.fromkeys(["Formulas' rows", "Our rows", "From", "To"], ",.0f"),
)

# %% tags=["claims"] active="py"
weak, strong = (formulas.set_index(["prevalence", "auc"]).loc[0.2, auc] for auc in (0.65, 0.85))
show.glue(least_slope=formulas.slope.min(), most_slope=formulas.slope.max())
show.glue(weak_error=weak.error, strong_error=strong.error)
assert (
    weak.pmsampsize > weak.high and strong.pmsampsize < strong.low / 2 and 0.6 < strong.rows / weak.rows < 1.1
)
by_formula = np.exp((-0.508 + 0.259 * np.log(0.2) + 0.504 * np.log(10) - np.log(0.03)) / 0.544)
show.glue(by_formula=round(by_formula, -1))
assert strong.rows < by_formula < weak.rows
show.glue(least_normal=formulas.normal_slope.min(), most_normal=formulas.normal_slope.max())
assert (formulas.normal_slope - formulas.slope).median() > 0.05

# %% [markdown] tags=["commentary"]
# The two differ because they ask different things ({numref}`tab-size-formulas`). In all five cases the formulas' size
# is set by shrinkage, which compares the noise with the signal. So it falls sixfold as the AUC rises from 0.65 to
# 0.85. Our aim is on the noise alone, and our size moves far less. With a weak signal the formulas ask for more than
# we do, and give an error of {glue:text}`weak_error:.3f`. With a strong one they ask for far less, and the risks may
# be off by {glue:text}`strong_error:.3f`. Neither aim implies the other, so for a regression take the larger size.
# {cite:t}`riley2020` also give an approximate formula for the mean absolute error of an average study, which the
# package does not compute. At a prevalence of 0.2 it asks for {glue:text}`by_formula:,.0f` rows whatever the AUC,
# which lies within the range of our three sizes.
#
# On the formulas' own ground the simulation finds median slopes of {glue:text}`least_slope:.2f` to
# {glue:text}`most_slope:.2f`, where they aim at 0.9. On ten independent normal predictors the same sizes give
# {glue:text}`least_normal:.2f` to {glue:text}`most_normal:.2f`. The formulas count parameters, and cannot know that
# some of ours belong to rare levels and very skewed columns.

# %% [markdown]
# ## What a plan does not show
#
# A plan is as good as its truths, and ours are guesses. It knows only the kinds of people that the pilot holds, and
# takes rows to be independent and outcomes to be recorded without error. The mean absolute error averages over
# everyone, so a small group can be served badly by a model that meets the aim. And our multiples belong to these
# seven predictors, these two truths and these settings of each model: a tuned forest might need fewer rows. For a
# plan of your own, see {doc}`/manual/experiment` and `help(sample_size)`.
#
# ## Exercises

# %% [markdown] tags=["exercise"]
# Suppose that an error of 0.05 will do. Before you compute anything, predict LG's rows under the straight truth from
# those for 0.03. Then read the new aim off the stored curves. What changes under the bent truth?

# %% tags=["solution"]
looser = Plan(curves, within=0.05, assurance=assurance, prevalence=0.2).table()
looser.assign(share_of_before=(looser.rows / needed.rows).round(2))

# %% tags=["claims"] active="py"
loose = looser.set_index(["truth", "model"])
share = loose.rows / by_name.rows
show.glue(lg_share=share["straight", "lg"], forest_share=share["straight", "averaging_forest"])
assert abs(share["straight", "lg"] - 0.36) < 0.05 and share["straight", "averaging_forest"] < 0.2
assert loose.low["bent", "lg"] > loose.high["bent", "stack"]

# %% [markdown] tags=["solution", "commentary"]
# An error that falls as $1/\sqrt n$ needs $(0.03/0.05)^2 = 0.36$ times the rows, and we find
# {glue:text}`lg_share:.2f`. The forest, whose curve is flatter, needs only {glue:text}`forest_share:.2f` times as
# many as before. Under the bent truth the aim now lies above LG's floor, so LG gets a number, although a larger one
# than the stack's.

# %% [markdown] tags=["exercise"]
# The event turns out to be rarer, at 10%. Plan again from the pilot. Why does the study seem to get *smaller*, and
# what aim would be fairer?

# %% tags=["solution"]
rare = {"rare": logistic_truth(pilot, prevalence=0.1, auc=0.75, effects=effects)}
plans = {
    error: sample_size(pilot, truths=rare, within=error, replicates=20, seed=seed, jobs=1).table()
    for error in (0.03, 0.03 / 2)
}
pd.concat(plans, names=["within"]).droplevel(1)

# %% tags=["claims"] active="py"
same, scaled = (one.iloc[0] for one in plans.values())
assert same.rows < plan.table().low.item() and scaled.low > plan.table().high.item()

# %% [markdown] tags=["solution", "commentary"]
# Small risks make small errors. But an error of 0.03 matters more beside a typical risk of 10% than beside 20%. If
# the aim shrinks with the prevalence, to 0.015, the study needs more rows than before. With a very rare event, giving
# everyone the prevalence would meet an aim of 0.03, and `sample_size` warns of that.
