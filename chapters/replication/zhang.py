# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
#   trueprob: {data: "none as stored; otherwise the chosen data sets"}
# ---

# %% [markdown]
# # Does Zhang et al. replicate?
#
# We had the paper's text and the public data, but neither its code nor its random samples. Agreement can
# therefore only be statistical. We score three things: the
# separability of each data set, the winners, and the conjectures.

# %% tags=["parameters"]
datasets = None  # all of the paper's
replicates = None  # as many runs as are stored
seed = 1

# %%
from trueprob import simulate
from trueprob.book import show
from trueprob.report.pets import findings, scorecard
from trueprob.report.pets.sentences import loss_summary
from trueprob.report.pets.wording import as_record
from trueprob.report.words import counted, listing
from trueprob.studies.pets import scoring
from trueprob.studies.pets.conjectures import evidence, verdicts
from trueprob.studies.pets.curves import by_dataset, in_totals

results = simulate("pets", datasets=datasets, models="minsplit", replicates=replicates, seed=seed)
study = by_dataset(results)
sets = in_totals(study)
aucs, cells, comparisons = scoring.max_aucs(sets), scoring.winner_cells(sets), evidence(sets)
exact, overlapping, contradicting = (int((cells["agreement"] == kind).sum()) for kind in scoring.AGREEMENTS)
verdict = verdicts(comparisons)
show.provenance(results)
show.text(f"""
    **In short:** MAX AUC is within {scoring.AUC_TOLERANCE} of print on {aucs["close"].sum()} of
    {counted(len(sets), "data set")}. Of the {len(cells)} winner cells, {exact} are exact, {overlapping}
    overlap and {contradicting} contradict the paper. Its four conjectures fare as follows.
""")
show.text(findings.verdict_list(verdict))

# %% [markdown]
# ## Separability
#
# Our MAX AUC is the best mean over runs, among the paper's representatives and the training sizes.

# %%
show.figure(
    scorecard.max_auc_figure(sets),
    "fig-zhang-score-auc",
    f"""Our MAX AUC against Zhang et al.'s Table 2. The band is ±{scoring.AUC_TOLERANCE}. Bars are 95% $t$
    intervals for our mean alone; the printed value has an error of its own, and is rounded.""",
    alt="For each data set, the difference between our MAX AUC and the printed one, with an interval.",
)
far = aucs[~aucs["close"]]
misses = [
    f"{name} ({row.ours:.4f} ± {row.margin:.3f} against {row.printed:g})" for name, row in far.iterrows()
]
covered = (far["difference"].abs() <= far["margin"]).sum()
show.text(f"""
    Outside the band of {{numref}}`fig-zhang-score-auc`: {listing(misses)}.
    {f"Our interval includes the printed value for {covered} of them." if misses else ""}
""")
if "spectf_349" in study:
    show.text("Spectf is no independent check, since we chose between its two files by the printed value.")

# %% [markdown]
# ## The winners
#
# A cell is *exact* when we list the same algorithms as the paper, *overlapping* when the lists differ but
# share one, and *contradicting* when they share none. Overlap is weak agreement: a cell that lists every
# contestant cannot contradict. {doc}`/pets/winners` gives the rule for winners and ties, and every cell.
#
# The runs are overlapping samples of one data set, which makes the paired tests optimistic, in the paper as
# here. A lone winner is less certain than its test suggests, and another seed would change some cells.

# %%
show.figure(
    scorecard.cells_figure(sets),
    "fig-zhang-score-cells",
    f"The {len(cells)} winner cells of Zhang et al.'s Table 2, by their agreement with ours.",
    alt="A grid of data sets by contests, with each cell marked exact, overlapping or contradicting.",
)
show.text(findings.contradictions(cells))

# %% [markdown]
# ## The conjectures
#
# Each conjecture says that one algorithm beats another on some group of data sets. We form the groups by our
# own MAX AUC, count significant wins, losses and ties at each size, and average over the sizes. A claim
# *holds* if its wins exceed its losses by at least one data set.
# A conjecture is *supported* if all its claims hold, and *partly
# supported* if some do. This rule describes these data sets; it is not a test about data sets in general.

# %%
show.table(
    scorecard.evidence_table(sets),
    "tab-zhang-conjectures",
    """The claims of Zhang et al.'s four conjectures, with our records of wins–losses–ties. High and low refer
    to separability, and brackets count the data sets. Mushroom counts only under "all". Bag is BaggingPET,
    and > means “is better than”. The last column uses
    all the {ref}`alternative readings <pets-readings>`, which can move a data set to another group.""",
)
for number, outcome in verdict.items():
    show.text(findings.judgement(number, outcome, comparisons[comparisons["conjecture"] == number]))
by_print = [f"{number} is {outcome}" for number, outcome in verdicts(evidence(sets, printed=True)).items()]
show.text(f"With the data sets grouped by the paper's MAX AUC, conjecture {listing(by_print)}.")

# %% [markdown]
# ## The other printed results

# %%
show.text(findings.distinct_summary(sets))
if "bc_wisc" in study:
    show.text(loss_summary(study["bc_wisc"]))
show.text(findings.rule_summary(in_totals(study, set_aside=True), "ensemble"))

# %% [markdown]
# {doc}`/pets/explanations` and {doc}`/pets/choosing` have the details.
#
# ## Is it our reading of the algorithms?
#
# A disagreement may be our fault. Our C4.5 is checked against another program, but CFT and RDT rest on
# {ref}`readings <pets-readings>` of short descriptions. So the study was also run, on the same samples,
# under each alternative that we had listed beforehand, and under all of them together.

# %%
readings = scorecard.readings_table(sets)
show.table(
    readings,
    "tab-zhang-readings",
    f"""The scores under each reading. The paper's record for RDT against bagging is
    {as_record(scoring.PRINTED_RECORD)}.""",
)
show.text(findings.readings_summary(readings))
disputed = scorecard.contradictions_table(sets)
if len(disputed):
    show.table(
        disputed,
        "tab-zhang-contradictions",
        "The winner cells that contradict the paper, under the default readings or under all the alternatives.",
    )

# %% [markdown]
# We keep the default readings for all main results. An alternative that comes closer to print would only be
# recovered by matching it, which is no confirmation.
#
# These readings do not exhaust the possibilities. The authors' RDT may have had a minimum node size, drawn
# its thresholds in yet another way, or meant something else by full depth; the stored study includes none of
# these. Where we disagree about RDT, the finding is that the paper's description was not enough to reproduce
# its result. We cannot tell what its own program would give.
