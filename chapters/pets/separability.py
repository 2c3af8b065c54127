# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
#   trueprob: {data: "none"}
# ---

# %% [markdown]
# # Signal, noise and the choice of a tree
#
# Real data never shows its true probabilities, only outcomes. {cite:t}`zhang2006` ask what can still be
# learnt from outcomes alone: of five kinds of *probability estimation tree*, which should be used on a new
# data set? Their answer is that it depends mostly on one property of the data, how well its classes can be
# told apart at all.
#
# This part runs their study again, on the same data sets and at the same size, with our own implementations
# of the five algorithms.
#
# ```{note}
# We had the paper's text and tables, but not its pictures. Each figure here is rebuilt from the paper's
# caption and discussion, so it shows the same quantities but may be laid out differently. A caption names
# the exhibit that it rebuilds.
# ```
#
# ## Separability
#
# Think of a classifier as giving each row a score. The events (the *signal*) have one distribution of scores
# and the other rows (the *noise*) another. A threshold turns scores into decisions and makes two kinds of
# mistake: it misses the events below it, and raises a false alarm for the other rows above it.

# %%
from trueprob.book import show
from trueprob.report.pets.concepts import normal_auc, separability_figure
from trueprob.studies.pets.recommendation import HIGH_SEPARABILITY

weak, strong = 1, 3
show.figure(
    separability_figure([weak, strong]),
    "fig-zhang-1",
    f"""Zhang et al.'s Figure 1, rebuilt with normal scores whose means are {weak} and {strong} standard
    deviations apart. The dotted threshold gives the shaded mistakes and the dot on each ROC curve. The
    unshaded parts are hits and correct rejections.""",
    alt="Two pairs of bell curves, one overlapping much and one little, and their two ROC curves.",
)
show.text(f"""
    Moving the threshold in {{numref}}`fig-zhang-1` trades one mistake for the other and traces the ROC curve.
    No threshold changes the overlap. The area under the curve, the AUC, measures just that: it is the chance
    that a random event scores above a random non-event, here {normal_auc(weak):.2f} for the weak signal and
    {normal_auc(strong):.2f} for the strong one.

    The paper therefore describes a *data set* by the best AUC that any of its trees reaches there, **MAX
    AUC**, and calls separability **high** from {HIGH_SEPARABILITY} upwards and **low** below that.
""")

# %% [markdown]
# Three cautions come with this index. It is relative to the trees tried and the rows at hand, so a better
# method could reveal more signal. It is the largest of many noisy means, which makes it a little optimistic.
# And it says nothing about whether the probabilities are right, since the AUC does not change when they are
# all pushed towards 0 and 1. That is why the study also measures squared error and calibration.
#
# ## What the paper claims
#
# It ends with four conjectures, which {doc}`/replication/zhang` puts to the test. The algorithms that they
# name are the subject of {doc}`the next chapter <algorithms>`. The wording is ours.
#
# 1. Of the two ensembles, random decision trees (RDT) rank rows better than bagging does.
# 2. Bagging is the better ensemble when separability is high and some columns are categorical. Otherwise RDT
#    is.
# 3. RDT suffers on separable data whose columns are all categories with few values.
# 4. Of the single trees, the confusion factor tree ranks best, and when separability is low it also has the
#    least squared error and the fewest misclassifications.
