# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
#   trueprob: {data: "German credit, which is bundled; otherwise the chosen data set or your file"}
# ---

# %% [markdown] tags=["book-only"]
# # Audit your own table
#
# The earlier chapters say how the models fare on other people's data. This one asks the question of yours: can
# you trust the probabilities, and from which model?
#
# ```sh
# trueprob audit loans.xlsx --target defaulted --predict applicants.csv
# ```
#
# ```python
# import trueprob
#
# result = trueprob.audit(frame, target="defaulted", out="loans-audit")
# result.recommended, result.summary
# ```
#
# Either one runs this chapter and saves it as `report.html`, with the scores in `summary.csv`. The file may be
# CSV, TSV, xlsx, Parquet or Stata, as it was saved, and nothing leaves your machine. `trueprob audit --help`
# lists the options. The rest of this page is such a report.

# %% tags=["parameters"]
dataset = "german"  # audited unless a file is named
file = None
target = None
options = None  # more arguments of trueprob.audit, such as {"ignore": ["id"]}
replicates = None  # as many as are stored, or else 5
seed = 1
handover = None  # set by `trueprob audit`, which has fitted the models already

# %%
from trueprob.auditing import findings_for
from trueprob.book import show
from trueprob.report.audit import figures, reading_text, sentences, tables, verdict
from trueprob.report.audit.wording import bullets, named, plain
from trueprob.report.words import listing
from trueprob.studies.audit.candidates import AVERAGED_TREES, FEWEST_GAPS, TREE_DEPTHS
from trueprob.studies.audit.tasks import CLIP, FOLDS

findings = findings_for(dataset, file, target, options, replicates, seed, handover)

# %% tags=["book-only"]
show.text(plain(f"{findings.account.title} is audited here."))
show.provenance(findings.results)

# %% [markdown]
# ## Recommendation

# %%
show.text(f"**{verdict.headline(findings)}**")
show.text(verdict.grounds(findings))
show.text(f"**How sure is this?** {verdict.sureness(findings)}")
for warning in verdict.warnings(findings):
    show.text(f"> **Warning.** {plain(warning)}")

# %% [markdown]
# Two cautions always apply. **Rows are taken as independent.** If several belong to one person or place, or if
# you will predict a later period, expect worse scores than these. And **a winner's score is optimistic**: it was
# picked on the same folds that scored it, so part of its lead is luck.
#
# ## How the table was read

# %%
show.text(bullets(reading_text.overview(findings.account)))
show.table(
    tables.columns_table(findings),
    "tab-audit-columns",
    """Every column but the target. If one is misread, name it with `--categorical` or `--ignore`. To choose the
    other class as the positive one, use `--positive`.""",
)
if findings.predicted:
    show.text(f"""
        ### The rows to predict

        `predictions.csv` holds the new rows, {findings.predicted:,} in all. Its last column is the probability of
        the positive class from {named(findings.recommended)}, fitted to the whole table.
    """)
    show.text(bullets(findings.new_row_notes))

# %% [markdown]
# ## Cross-validated scores

# %%
show.text(sentences.design(findings))
show.table(
    tables.scores_table(findings),
    "tab-audit-scores",
    f"""Mean scores on held-out rows, from the simplest model down, with the recommended one in bold. Brier score
    and log loss judge the probabilities, and lower is better. AUC judges only their order, and higher is better.
    For log loss, probabilities are clipped to lie between {CLIP:f} and {1 - CLIP:f}; the last column counts the
    rows clipped in a replicate, on average.""",
)
show.table(
    tables.gaps_table(findings),
    "tab-audit-gaps",
    f"""Each score less the best in its column, with the paired standard error in brackets. The error comes from
    the differences within each fold, and is widened because folds share training rows: their variance is
    multiplied by 1/{FOLDS * findings.replicates} + 1/{FOLDS - 1}. It is an approximation.""",
)
show.figure(
    figures.gaps_figure(findings),
    "fig-audit-gaps",
    """How far each Brier score is behind the best, with one (thick) and two (thin) paired standard errors. The
    recommended model, in orange, is the first whose thick bar reaches zero.""",
    alt="For each model, its distance from the best Brier score, with error bars.",
)

# %% [markdown]
# ### Reliability
#
# Of the rows that a model puts near 0.3, about 30% should be in the positive class. Points on the diagonal mean
# that its probabilities can be taken at face value. A curve flatter than the diagonal means that it is too sure
# of itself, and a steeper one that it is too timid.

# %%
show.figure(
    figures.reliability_figure(findings),
    "fig-audit-reliability",
    f"""Reliability diagrams of held-out estimates, with 95% Wilson intervals. There are five bins on each side of
    the overall share of the positive class. Counts are averaged over replicates, and a bin with fewer than
    {figures.FEWEST_IN_BIN} rows is not drawn.""",
    alt="For each model, the observed share of the positive class against the estimated probability.",
)
show.text(sentences.calibration(findings))

# %% [markdown]
# ## The thesis's experiment on these predictors
#
# Outcomes cannot show how far one row's probability is from its true value, since nobody knows that value. Radatz
# (2022) gets around this by fitting a model to the data and declaring it the truth. The outcomes below are
# therefore simulated, and each truth favours models of its own shape. A model that does well under both is a safe
# choice.

# %%
show.text(sentences.truths(findings))
show.figure(
    figures.experiment_figure(findings),
    "fig-audit-experiment",
    "Error against each truth, with one Monte Carlo error where there are several replicates.",
    alt="Bars of each model's root mean squared error, under the logistic truth and under the tree truth.",
)
show.text(sentences.experiment(findings))
show.table(
    tables.experiment_table(findings),
    "tab-audit-experiment",
    """Root mean squared error (RMSE) over all validation rows, with its Monte Carlo error in brackets, and the
    mean of estimate less truth (bias).""",
)

# %% [markdown]
# ## Separability and Zhang's recommendation
#
# Zhang et al. (2006) choose a probability tree by how well the classes can be told apart, which they measure by
# the best AUC that trees reach.

# %%
show.text(sentences.separability(findings))
show.text(f"""
    ## The models

    - **Logistic regression** has every predictor as a main effect, and no penalty.
    - The **tuned tree** is a CART tree with at least √n rows in a leaf. Its depth is the one of {listing(TREE_DEPTHS)}
      with the best Brier score in a cross-validation of the training rows.
    - **Zhang's tree** is the ensemble of probability trees that their rule picks.
    - The **voting forest** is R's default random forest, whose probability is a share of votes.
    - The **averaging forest** averages the leaf shares of {AVERAGED_TREES} trees, and splits no node of √n rows
      or fewer.
    - **Boosting** is gradient-boosted trees, stopped by cross-validation.
    - The **stack** is `StackedProbability`, a blend of several models with cross-validated weights.
    - The **constant** gives every row the training share of the positive class. It is a yardstick, and is never
      recommended.

    For logistic regression and the forests, a missing number becomes the training median and is marked in a column
    of its own, and a missing label is one more level. A column with fewer than {FEWEST_GAPS} gaps, too few to learn
    from, just gets its median or commonest label. The other models have their own rules for missing values.
""")
