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
# Every stored result has seed 1. A replicate's outcomes and split come from a generator seeded by a hash of that
# seed, the study, the data set, the truth and the replicate's number. So all models see the same data, and
# the numbers do not depend on how many workers ran or in what order.
#
# (exhibits)=
# ## Every table and figure of the two studies
#
# Each command below executes and renders the page that holds our version.

# %%
from trueprob.book import show
from trueprob.report import exhibits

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
