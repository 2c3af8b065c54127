# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
#   trueprob: {data: "none as stored; otherwise the chosen data set (german and census are bundled)"}
# ---

# %% tags=["parameters"]
dataset = "german"
replicates = None  # as many as are stored
draws = None  # of each grid search; the page shows the first
seed = 1

# %%
from trueprob import simulate
from trueprob.book import show
from trueprob.data import CATALOGUE, THESIS_DATASETS
from trueprob.errors import require_known
from trueprob.report.thesis import boxes, readings, settings, tables
from trueprob.report.thesis.summaries import select
from trueprob.studies.models import THESIS_MODELS, WITH_BASELINE
from trueprob.studies.published import printed_as
from trueprob.studies.study import DEFAULT_SEED
from trueprob.studies.thesis import THESIS

require_known("data set", dataset, THESIS.all_datasets)
results = simulate("thesis", datasets=dataset, models=WITH_BASELINE, replicates=replicates, seed=seed)
if draws is None and seed != DEFAULT_SEED:
    draws = 1
searches = simulate("tuning", datasets=dataset, replicates=draws, seed=seed)

title = CATALOGUE[dataset].title
place = THESIS_DATASETS.index(printed_as(dataset)) + 1  # The thesis numbers its exhibits in this order.
show.text(f"# {title}\n\n**Event.** {CATALOGUE[dataset].event.rstrip('.')}.")
show.text(readings.headline(results))
show.provenance(results)

# %% [markdown]
# ## Estimates against the truth
#
# Each panel sorts a model's estimates, from all replicates, into bins of the true probability 0.05 wide. A box
# spans the middle half of the estimates in its bin, and its width grows with the square root of their number.
# Whiskers reach 1.5 box lengths, and the dotted line goes on to the extremes. A good model has short boxes on the
# diagonal. A box off the diagonal shows a systematic error, and a tall one an unstable estimate.

# %%
for truth, printed in (("lgm", 2 * place - 1), ("tm", 2 * place)):
    name = f"fig-{dataset}-estimates-{truth}"
    show.figure(
        boxes.estimate_boxes(select(results, truth=truth, model=THESIS_MODELS)),
        name,
        f"{title}, {truth.upper()}: estimates by true probability. Rebuilds the thesis's appendix Figure {printed}.",
        alt=f"Box plots of estimated against true probability under the {truth.upper()}, a panel for each model.",
    )
    show.text(f"**{truth.upper()}** ({{numref}}`{name}`). {readings.estimates_reading(results, truth)}")

# %%
if printed := {"census": "3.1", "iowa": "3.3"}.get(printed_as(dataset)):
    show.text(f"""
    {{numref}}`fig-{dataset}-logistic` sets plain logistic regression under the two truths side by side. The model
    is the same in both panels, so what differs is the cost of its being misspecified.
    """)
    show.figure(
        boxes.estimate_boxes(select(results, model="lg")),
        f"fig-{dataset}-logistic",
        f"{title}: LG under each truth. Rebuilds the thesis's Figure {printed}.",
        alt="Two panels of box plots of logistic regression's estimates against the true probability.",
    )

# %% [markdown]
# ## Bias and RMSE
#
# "Bias" is the error of a single estimate, pooled over rows and replicates. RMSE is taken row by row
# ({ref}`measures`). In a run of a few dozen replicates or fewer, most rows are validated only a few times, and the
# mean and median of their RMSEs are too low, by more than their standard errors. Use the overall RMSE there.

# %%
show.figure(
    boxes.error_boxes(results),
    f"fig-{dataset}-errors",
    f"""{title}: the distribution of errors (top) and of the rows' RMSE (bottom). Dotted lines reach the extremes.
    Rebuilds the thesis's Figure 3.{2 if place == 1 else place + 2}.""",
    alt="Box plots of bias and of RMSE for the six models, under the logistic truth and under the tree truth.",
)
show.text(readings.errors_reading(results))

# %%
show.text(f"""
{{numref}}`tab-{dataset}-errors` has the figures behind {{numref}}`fig-{dataset}-errors`.
{readings.agreement_reading(results)} {{doc}}`/replication/appendix` sets the stored figures beside the printed ones.
""")
show.table(
    tables.appendix_table(results),
    f"tab-{dataset}-errors",
    f"""{title}: bias and RMSE times 1,000, with Monte Carlo standard errors. Rebuilds the thesis's appendix
    Table {place}; the constant and the overall RMSE are our additions.""",
)

# %% [markdown]
# ## The adjusted settings
#
# The results above use the settings that the thesis prints. We also ran {ref}`its grid searches <grid-searches>`.
# Adj Tree's settings are (`minsplit`, `maxdepth`, `cp`), and Adj RF's are (`ntree`, `nodesize`, `mtry`).

# %%
chosen = settings.settings_table(searches)
show.table(
    chosen,
    f"tab-{dataset}-settings",
    f"""{title}: the printed settings and the winners of our searches, with the validation AUC of both on our
    first draw. Rebuilds the thesis's Table 3.{place}.""",
    digits=4,
)
show.text(f"""
Our search picks the printed setting in {(chosen.Printed == chosen.Ours).sum()} of the {len(chosen)} cases, and the
printed setting's AUC is never more than {chosen.Difference.max():.4f} below our winner's. A search rests on one
draw, so its winner is partly luck; {{ref}}`search-stability` shows how much.
""")
show.provenance(searches, "The searches")

# %% [markdown]
# ## What went wrong along the way
#
# Every fit counted here was kept. Separation means that some fitted probability is numerically 0 or 1, or was
# heading there; one rare category without events is enough.

# %%
show.table(
    tables.incidents_table(results), f"tab-{dataset}-incidents", f"{title}: incidents in the replicates."
)
