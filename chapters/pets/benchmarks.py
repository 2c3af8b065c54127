# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
#   trueprob: {data: "none"}
# ---

# %% [markdown]
# # The data sets and the design
#
# The paper uses two-class data sets from the UCI Machine Learning Repository, and takes the rarer class of
# each as the event.

# %%
from trueprob import load_dataset, simulate
from trueprob.book import show
from trueprob.data import CATALOGUE
from trueprob.report.pets import tables
from trueprob.report.words import listing
from trueprob.studies.pets.curves import by_dataset, in_totals
from trueprob.studies.pets.samples import SIZES, TEST_SHARE

results = simulate("pets")
study = by_dataset(results)
show.provenance(results)
show.table(
    tables.profiles(list(study.values())),
    "tab-pets-data",
    f"""The paper's {len(in_totals(study))} data sets in the order of its Table 2, with Spectf in two
    versions. Numeric and categorical count the columns; missing is a share of all cells.""",
    digits=1,
)

# %% [markdown]
# ## Caveats
#
# These are benchmarks of long standing, and several have known faults. We keep them as the paper must have
# met them. Nothing here should be read as a finding about medicine, credit or politics.

# %%
faulty, corrected = study["spectf_349"], study["spectf_267"]
repeats = load_dataset("spectf_349").X.duplicated().sum()
smallest = min(study.values(), key=lambda curves: curves.rows)
show.text(f"""
    Spectf exists twice
    : UCI withdrew a faulty file in September 2006. That version has {faulty.rows} rows, of which {repeats}
      repeat another, so a random split puts copies of test rows into training. Our MAX AUC is
      {faulty.max_auc():.2f} on it and {corrected.max_auc():.2f} on the corrected {corrected.rows} rows. The
      paper's value fits the faulty file, a choice that we recovered by matching its print. We run both, and
      count only the faulty one in totals.

    Liver's class is not a diagnosis
    : The column used as the class marks a division into training and test rows. It can be predicted to
      some extent, but it does not record who is ill.

    The thyroid sets are not independent
    : Hypothyroid and SickEuthyroid hold the same {study["hypothyroid"].rows:,} patients, labelled for
      different conditions. UCI also passes on a warning that the files may be corrupted. Spect and Spectf
      likewise come from one study.

    Tic's columns have {study["tic"].result["level_counts"].max()} values
    : The paper says two, where it explains why RDT does badly there.

    Seventeen or eighteen
    : The paper gives both counts. Its tables include Mushroom, and its discussion sets Mushroom aside as too
      easy. We do the same.

    Missing values take several forms
    : Pima writes them as zeros, which we leave. In HouseVote they stand for a known position, neither for
      nor against. In Australian they were filled in before publication.

    Some test sets are tiny
    : {smallest.title} has {smallest.result["test_rows"]} test rows, so one row moves its error rate by
      {1 / smallest.result["test_rows"]:.3f}.

    ## The design

    Each run sets aside {TEST_SHARE:.0%} of the rows for testing. From the rest it draws {len(SIZES)} training
    sets, of {SIZES[0]}%, {SIZES[1]}%, …, {SIZES[-1]}%. All samples keep the data set's share of events, and
    all algorithms get the same samples. There are {faulty.result.replicates} runs. So much is stated in the
    paper. That each run has a new test set, and that each training set contains the one before, are our
    guesses.
""")

# %% [markdown]
# Four things are measured on the test rows:
#
# - the **AUC**, with tied estimates counting one half;
# - the **MSE** as the paper defines it, summed over both classes: $\frac{2}{n}\sum_i (y_i - \hat p_i)^2$,
#   which is twice the usual Brier score;
# - the **error rate**, predicting the event when $\hat p > 1/2$;
# - the number of **distinct estimates**.
#
# A learning curve joins the means over runs, with a 95% $t$ interval at each size. Two algorithms are
# compared at each size by a two-sided paired $t$ test at the 5% level.
#
# ```{warning}
# The runs are overlapping samples of one finite data set, but the intervals and tests treat them as
# independent. They describe how results vary from split to split, and are optimistic as statements about
# new data. No test is corrected for the number of comparisons. We keep these methods because they are the
# paper's.
# ```
#
# ## Credit

# %%
licences: dict[str, list[str]] = {}
for name in study:
    licences.setdefault(CATALOGUE[name].licence, []).append(CATALOGUE[name].title)
usual, *others = sorted(licences, key=lambda licence: -len(licences[licence]))
show.table(
    tables.credits_table(list(study)),
    "tab-pets-credit",
    "Who made each data set, and which of its labels is the event. Names link to UCI's records.",
)
exceptions = " ".join(f"The exception is {listing(licences[other])}: “{other}”." for other in others)
show.text(f"The data sets are under {usual}. {exceptions}")
