"""Results on one data set, put into words."""

import pandas as pd

from trueprob.data import CATALOGUE
from trueprob.measures.calibration import split_mse
from trueprob.measures.comparisons import paired_test
from trueprob.report.pets.wording import CONTEST_WORDS, METRIC_TITLES, with_margin
from trueprob.report.words import counted, listing
from trueprob.studies.pets.curves import Curves
from trueprob.studies.pets.samples import SIZES
from trueprob.studies.pets.scoring import PRINTED_LOSSES, auc_losses, printed_row, printed_winners
from trueprob.studies.pets.variants import CONTESTS


def introduction(curves: Curves) -> str:
    levels, event = curves.result["level_counts"], CATALOGUE[curves.dataset].event.split()[-1]
    kinds = {"numeric column": (levels == 0).sum(), "categorical column": (levels > 0).sum()}
    return (
        f"{curves.title} has {curves.rows:,} rows, with "
        f"{listing(counted(count, kind) for kind, count in kinds.items() if count)}. The event is the class "
        f"`{event}` ({curves.result['events'] / curves.rows:.1%} of the rows). Our MAX AUC is "
        f"{curves.max_auc():.3f}, so separability is {'high' if curves.is_separable() else 'low'}; the paper "
        f"prints {printed_row(curves).max_auc:g}."
    )


def duel(curves: Curves, first: str, second: str, metric: str) -> str:
    """At how many sizes the paired test favours each of two algorithms."""
    signs = paired_test(curves.merit(first, metric), curves.merit(second, metric))
    better, worse = (int((signs == sign).sum()) for sign in (1, -1))
    if not better + worse:
        return f"{first} and {second} differ significantly at no size"
    if worse > better:
        return duel(curves, second, first, metric)
    if better == len(SIZES):
        return f"{first} is significantly better than {second} at every size"
    reverse = f" and worse at {worse}" if worse else ""
    return f"{first} is significantly better than {second} at {better} of {len(SIZES)} sizes{reverse}"


def standings(curves: Curves, metric: str) -> str:
    """Each contest's winners beside the printed ones."""
    parts = []
    for contest, kind in CONTEST_WORDS.items():
        leader, *tied = curves.winners(metric, contest)
        printed = printed_winners(curves, metric, contest)
        paper = "as in the paper" if {leader, *tied} == set(printed) else f"the paper has {listing(printed)}"
        parts.append(
            f"The best {kind} is {leader}{f', tied with {listing(tied)}' if tied else ''} ({paper})."
        )
    return f"**{METRIC_TITLES[metric]}.** {' '.join(parts)}"


def split_summary(split: pd.DataFrame) -> str:
    """What `reliability.split_table` shows."""
    table = split.set_index("Algorithm")
    poor = table.index[table["Calibration"] > 2 * table["Chance level"]]
    best = {part: listing(table.index[table[part] == table[part].min()]) for part in ("MSE", "Refinement")}
    same = best["MSE"] == best["Refinement"]
    refinement = "so is the refinement term" if same else f"the refinement term for {best['Refinement']}"
    return (
        f"The MSE is lowest for {best['MSE']}, and {refinement}. The calibration "
        f"term is more than twice its chance level for {listing(poor) if len(poor) else 'no algorithm'}."
    )


def calibration_duel(curves: Curves, favoured: str, rival: str) -> str:
    """Whether the algorithm that the paper calls better calibrated has the smaller calibration term."""
    ours, theirs = (split_mse(curves.bins(algorithm)).calibration for algorithm in (favoured, rival))
    other = [split_mse(curves.bins(algorithm, "all")).calibration for algorithm in (favoured, rival)]
    sign = paired_test(curves.merit(favoured, "mse"), curves.merit(rival, "mse"))[-1]
    mse = f"{favoured if sign > 0 else rival} has the significantly lower MSE" if sign else ""
    return (
        f"On {curves.title}, our calibration term is {ours:.4f} for {favoured} and {theirs:.4f} for {rival}, "
        f"which is {'the' if ours < theirs else 'the reverse of the'} paper's order. "
        f"Under all the alternative readings they are {other[0]:.4f} and {other[1]:.4f}. "
        f"At this size {mse or 'their MSEs do not differ significantly'}."
    )


def loss_summary(curves: Curves) -> str:
    """The discretisation experiment beside print."""
    rdt, bagging = (auc_losses(curves, algorithm)[:, -1] for algorithm in CONTESTS["ensemble"])
    comparison = {
        1: "RDT loses significantly more, which is the paper's point",
        0: "The two losses do not differ significantly, where the paper has RDT losing more",
        -1: "Bagging loses significantly more, against the paper's point",
    }[int(paired_test(rdt, bagging))]
    signs = paired_test(*(curves.discretised(algorithm)[-1] for algorithm in CONTESTS["ensemble"]))
    return (
        f"With BC_wisc cut into two bins, RDT loses {with_margin(rdt, 1)}% of its AUC and bagging "
        f"{with_margin(bagging, 1)}%, against the printed {PRINTED_LOSSES['RDT']}% and "
        f"{PRINTED_LOSSES['BaggingPET']}%. {comparison}. The paper finds no difference after binning; we find "
        f"bagging significantly ahead at {(signs < 0).sum()} of {len(SIZES)} sizes and RDT at {(signs > 0).sum()}."
    )
