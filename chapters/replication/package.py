# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
#   trueprob: {data: "none"}
# ---

# %% [markdown]
# # The replication package
#
# This page is for the reader who wants to check a number, compute it again, or {ref}`cite the work <how-to-cite>`.
#
# ## Three depths of checking
#
# Rebuild the book
# : `make book` runs every chapter on the stored results, without a download. The numbers in the prose are filled
#   in from them, and the build fails if they contradict an assertion that we attached to a claim. This shows that
#   the book follows from the results. It does not show that the results are right.
#
# Check the stored results
# : `trueprob verify` recomputes one replicate of every stored result from its seeds, and checks its summaries
#   against the figures stored with them. It fails if a number has changed. This shows that the results came from
#   this code. It skips, by name, the data sets whose files you have not downloaded.
#
# Compute afresh
# : Give a chapter another seed, as in `trueprob chapter results -p dataset german -p replicates 50 -p seed 7`.
#   This shows whether a finding was the luck of our draws. The page then has your tables and figures, and leaves
#   out our commentary, which was written about ours.
#
# None of the three would catch an estimator that is wrong in the same way every time. Against that, the project's
# tests compare the trees, forests and regressions with R and Weka, wherever those have the same algorithm.
#
# Under each chapter's title are the command that reruns it, its source with the assertions, and its notebook, with or
# without the solutions. The notebook
# runs wherever trueprob is installed, in Jupyter or as `papermill german.ipynb out.ipynb -p replicates 20`.
# Every numbered table has a CSV link, with its numbers unrounded.
#
# ## Seeds
#
# A replicate's outcomes and split come from a generator seeded by a hash of the seed, the study, the data set, the
# truth and the replicate's number. So all models see the same data, and the numbers do not depend on how many
# workers ran or in what order. Where we add models to one of the two studies, we borrow that study's draws, so that
# the comparisons are paired.
#
# (regenerating)=
# ## Regenerating everything
#
# The first command computes every result into an empty folder, and needs the data sets and the extra `peers`. The
# second builds the book from that folder alone, and the third compares it with our results. Add `--replicates 2` to
# the first for a shorter run. It still takes hours, because two replicates are the whole sealed test.
#
# ```sh
# trueprob simulate all --store fresh
# trueprob book --store fresh --out fresh-book
# trueprob verify --store fresh --against outputs/results
# ```

# %% tags=["setup"]
import pandas as pd

from trueprob import Results, simulate
from trueprob.book import show
from trueprob.book.edition import bibtex, bibtex_of
from trueprob.data import CATALOGUE
from trueprob.paths import project_path
from trueprob.report.exhibits import THESIS, ZHANG, Exhibit, exhibits
from trueprob.studies.registry import STUDIES

measured = pd.read_csv(project_path("outputs", "tables", "study_costs.csv"))
replicates_in_full = measured.study.map(lambda name: STUDIES[name].replicates)
costs = pd.DataFrame(
    {
        "Study": "`" + measured.study + "`",
        "Replicates in full": replicates_in_full,
        "CPU seconds a replicate": measured.cpu_seconds,
        "CPU minutes in full": measured.cpu_seconds * replicates_in_full / 60,
        "Peak memory (MB)": measured.megabytes,
    }
)
show.table(
    costs,
    "tab-costs",
    f"What each study costs in one process of an {measured.processor[0]}.",
    digits=1,
    markdown=["Study"],
)

# %% tags=["numbers"]
show.glue(hours=costs["CPU minutes in full"].sum() / 60, megabytes=measured.megabytes.max())
on_sealed = [Results(simulate(name)).per_replicate().seconds.sum() for name in ("sealed", "intervals")]
show.glue(sealed_hours=sum(on_sealed) / 3600)

# %% [markdown]
# The studies in {numref}`tab-costs` take about {glue:text}`hours:.0f` CPU hours, which divide among the cores, and a
# worker needs up to {glue:text}`megabytes:,` MB. The times in full are extrapolated from the first replicate of every
# result, which also pays for set-up that later ones share. The two studies on the sealed tables, `sealed` and
# `intervals`, come on top: their stored fits took {glue:text}`sealed_hours:.1f` CPU hours. A run can be interrupted and
# resumed, or {doc}`sent to a cluster </manual/commands>`.
#
# (exhibits)=
# ## Every table and figure of the two studies
#
# Look up an exhibit here by the number that its authors gave it. Our version has that number at the head of its
# caption. This book's own numbers always have a hyphen, so that Table 3-1 is ours and Table 3.1 is the thesis's.


# %% tags=["setup"]
def links(one: Exhibit) -> str:
    ours = f"{{ref}}`{one.shows} <{one.anchor}>`"
    is_compared = one.exhibit.startswith("Appendix Table")
    return (
        f"{ours}, and {{ref}}`beside the printed numbers <appendix-{one.dataset}>`" if is_compared else ours
    )


for study, author in {THESIS: "radatz", ZHANG: "zhang"}.items():
    rows = [(one.exhibit, links(one), f"`{one.command}`") for one in exhibits() if one.study == study]
    index = pd.DataFrame(rows, columns=["Theirs", "Ours", "Command that rebuilds it"])
    show.table(
        index,
        f"tab-exhibits-{author}",
        f"The {len(index)} exhibits of {{cite:t}}`{study}`, and ours.",
        markdown=["Ours", "Command that rebuilds it"],
    )

# %% [markdown]
# ## Data availability
#
# All the data is public, apart from our synthetic census, which comes with the script that drew it. We bundle a
# file when its terms are known to allow that. `trueprob data NAME` downloads any other and checks it against a
# checksum; those addresses are third-party copies, which we could not test. We could not confirm any licence at
# its source. {doc}`/thesis/data` and {doc}`/pets/benchmarks` credit the people who made each set.

# %% tags=["setup"]
availability = pd.DataFrame(
    {
        "Data set": f"[{source.title}]({source.url})" if source.url else source.title,
        "Name": f"`{name}`",
        "File": "Bundled" if source.bundled else "Download",
        "Licence": source.licence,
    }
    for name, source in CATALOGUE.items()
)
show.table(
    availability,
    "tab-availability",
    "The data sets, their names in commands, and their terms.",
    markdown=["Data set", "Name"],
    folded="Show the data sets",
)

# %% [markdown]
# (how-to-cite)=
# ## How to cite
#
# The questions and the designs belong to the two studies, so cite them first: {cite:t}`radatz2022`, whose journal
# version is {cite:t}`plante2024`, and {cite:t}`zhang2006`. We are independent of their authors. In BibTeX:

# %% tags=["setup"]
print(bibtex_of("radatz2022", "plante2024", "zhang2006"))

# %% [markdown]
# If you use our numbers or code, add this entry. The project has no DOI, so the entry names the version and the commit
# from which these pages were built. {download}`CITATION.cff </CITATION.cff>` serves reference managers.

# %% tags=["setup"]
print(bibtex())
