# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
#   trueprob: {data: "none"}
# ---

# %% [markdown]
# # The replication package
#
# This page is for the reader who wants to check a number, compute it again, or cite the work.
#
# ## Three depths of checking
#
# Rebuild the book
# : `make book` executes every chapter against the stored results. It needs no download, and confirms that each
#   table, figure and computed sentence follows from them.
#
# Check the stored results
# : `trueprob verify` recomputes one replicate of every stored result from its seeds, and fails if a number has
#   changed. It skips, by name, the data sets whose files you have not downloaded.
#
# Compute afresh
# : Give a chapter another seed, as in `trueprob chapter results -p dataset german -p replicates 50 -p seed 7`,
#   or give it an empty store with `--store`. The page then says that its numbers were computed now.
#
# ## Seeds
#
# Every stored result has seed 1. A replicate's outcomes and split come from a generator seeded by a hash of that
# seed, the study, the data set, the truth and the replicate's number. So all models see the same data, and
# the numbers do not depend on how many workers ran or in what order. Two of our own studies borrow their draws,
# so that comparisons are paired: `beyond` has those of `thesis`, and `logistic_curves` those of `pets`.
#
# (regenerating)=
# ## Regenerating everything
#
# The first command computes every result into an empty folder, and needs the data sets. The second builds the
# book from that folder alone, and the third compares it with our results. Add `--replicates 2` to the first for
# a trial.
#
# ```sh
# trueprob simulate all --store fresh
# trueprob book --store fresh --out fresh-book
# trueprob verify --store fresh --against outputs/results
# ```

# %%
from trueprob.book import show
from trueprob.report import costs, exhibits

measured = costs.measured()
table = costs.costs_table(measured)
show.table(
    table,
    "tab-costs",
    f"""What each study costs in one process of an {measured.processor[0]}. We timed the first replicate of
    every result, and multiplied to get the time in full. That errs on the high side, since a first replicate pays
    for set-up that later ones share.""",
    digits=1,
)
cpu_hours = table["CPU minutes in full"].sum() / 60
show.text(f"""
    By {{numref}}`tab-costs`, everything takes at most about {cpu_hours:.0f} CPU hours, which
    divide among the cores. Each worker needs up to {measured.megabytes.max():,} MB. A run can be interrupted and
    resumed, or {{doc}}`sent to a cluster </manual/clusters>`.
""")

# %% [markdown]
# (exhibits)=
# ## Every table and figure of the two studies
#
# Each command below executes and renders the page that holds our version.

# %%
for study, author in {exhibits.THESIS: "radatz", exhibits.ZHANG: "zhang"}.items():
    index = exhibits.index_table(study)
    show.table(
        index, f"tab-exhibits-{author}", f"The {len(index)} exhibits of {{cite:t}}`{study}`, and ours."
    )

# %% [markdown]
# ## Data availability
#
# All the data is public, apart from our synthetic census, which comes with the script that drew it. We bundle a
# file when its terms are known to allow that. `trueprob data NAME` downloads any other and checks it against a
# checksum; those addresses are third-party copies, which we could not test. We could not confirm any licence at
# its source. {doc}`/thesis/data` and {doc}`/pets/benchmarks` credit the people who made each set.

# %%
show.table(
    exhibits.availability_table(),
    "tab-availability",
    "The data sets, their names in commands, and their terms.",
    folded="Show the data sets",
)

# %% [markdown]
# (how-to-cite)=
# ## How to cite
#
# The questions and the designs belong to the two studies, so cite them first: {cite:t}`radatz2022`, whose journal
# version is {cite:t}`plante2024`, and {cite:t}`zhang2006`. We are independent of their authors. If you
# use our numbers or code, add:
#
# > The trueprob authors (2026). *Can trees estimate probabilities? A replication of Radatz (2022) and Zhang et
# > al. (2006).* Software and book.
#
# Name the commit that you used, since the project has no DOI. `CITATION.cff` has the same entries for reference
# managers.
