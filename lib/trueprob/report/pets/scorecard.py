"""How much of the paper replicates: tables and figures for the replication chapter."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure

from trueprob.report.pets.tables import short
from trueprob.report.pets.wording import CONTEST_TITLES, METRIC_TITLES, abbreviated, as_record
from trueprob.report.style import GREY, INK, new_figure
from trueprob.studies.pets.conjectures import evidence, verdicts
from trueprob.studies.pets.curves import Curves
from trueprob.studies.pets.recommendation import HIGH_SEPARABILITY
from trueprob.studies.pets.scoring import AGREEMENTS, AUC_TOLERANCE, max_aucs, winner_cells
from trueprob.studies.pets.tables import CELLS, OUTCOMES, record
from trueprob.studies.pets.variants import READINGS

_SHADES = ("#9ecae1", "#eff3f6", "#f0a060")


def max_auc_figure(sets: Sequence[Curves]) -> Figure:
    """Our MAX AUC less the printed one, with the band that counts as agreement."""
    aucs = max_aucs(sets)
    figure, axes = new_figure(height=1.2 + 0.19 * len(aucs))
    axes.axvspan(-AUC_TOLERANCE, AUC_TOLERANCE, color=_SHADES[0], alpha=0.35, linewidth=0)
    axes.axvline(0, color=GREY, linewidth=0.7)
    axes.errorbar(aucs["difference"], aucs.index, xerr=aucs["margin"], fmt="o", color=INK, markersize=4)
    axes.set(xlabel="Our MAX AUC minus the printed one", ylim=(len(aucs) - 0.4, -0.6))
    return figure


def cells_figure(sets: Sequence[Curves]) -> Figure:
    """Each winner cell, shaded and labelled by its agreement with print."""
    words = winner_cells(sets)["agreement"].to_numpy().reshape(len(sets), len(CELLS))
    figure, axes = new_figure(height=1 + 0.22 * len(sets))
    codes = np.vectorize(AGREEMENTS.index)(words)
    axes.pcolormesh(codes, cmap=ListedColormap(_SHADES), vmin=0, vmax=2, edgecolors="white", linewidth=1)
    for (row, column), word in np.ndenumerate(words):
        axes.text(column + 0.5, row + 0.55, word, ha="center", va="center", fontsize=7.5, color=INK)
    titles = [
        f"{METRIC_TITLES[metric]}\n{CONTEST_TITLES[contest].lower()}" for metric, contest in CELLS.values()
    ]
    axes.set_xticks(np.arange(len(CELLS)) + 0.5, titles)
    axes.set_yticks(np.arange(len(sets)) + 0.5, [curves.title for curves in sets])
    axes.tick_params(length=0, labeltop=True, labelbottom=False)
    axes.spines[:].set_visible(False)
    axes.invert_yaxis()
    return figure


def estimated_separability_figure(sets: Sequence[Curves]) -> Figure:
    """Each run's estimate from training rows, beside MAX AUC from test rows."""
    figure, axes = new_figure(height=1.4 + 0.19 * len(sets))
    titles, estimates = (
        [each.title for each in sets],
        np.array([each.estimated_separability for each in sets]),
    )
    axes.axvline(HIGH_SEPARABILITY, color=GREY, linewidth=0.8, linestyle=":")
    label = "Estimate from one run's training rows"
    axes.plot(
        estimates.ravel(), np.repeat(titles, estimates.shape[1]), "|", color="#0072B2", mew=1, label=label
    )
    axes.plot([each.max_auc() for each in sets], titles, "o", color=INK, mfc="none", mew=0.9, label="MAX AUC")
    axes.set(xlabel="AUC", ylim=(len(sets) - 0.4, -0.6))
    figure.legend(loc="outside upper center", ncols=2)
    return figure


def evidence_table(sets: Sequence[Curves]) -> pd.DataFrame:
    default, other = evidence(sets), evidence(sets, "all")
    return pd.DataFrame(
        {
            "No.": default["conjecture"],
            "Data sets": default["group"] + " (" + default["sets"].astype(str) + ")",
            "Claim": (default["favoured"] + " > " + default["rival"]).map(abbreviated),
            "Measure": default["metric"].map(METRIC_TITLES),
            "Record": default[OUTCOMES].apply(as_record, axis=1),
            "Holds": np.select([default["sets"] == 0, default["holds"]], ["untested", "yes"], "no"),
            "Paper's groups": evidence(sets, printed=True)[OUTCOMES].apply(as_record, axis=1),
            "Alternatives": other[OUTCOMES].apply(as_record, axis=1),
        }
    )


def readings_table(sets: Sequence[Curves]) -> pd.DataFrame:
    """The scores under each reading of the algorithms."""
    default = verdicts(evidence(sets))

    def row(reading: str) -> dict[str, object]:
        agreements = winner_cells(sets, reading)["agreement"]
        changed = [f"{n}: {now}" for n, now in verdicts(evidence(sets, reading)).items() if now != default[n]]
        return {
            "Reading": READINGS[reading],
            "MAX AUC close": int(max_aucs(sets, reading)["close"].sum()),
            **{kind.capitalize(): int((agreements == kind).sum()) for kind in AGREEMENTS},
            "RDT against Bag, AUC": as_record(record(sets, "RDT", "BaggingPET", "auc", reading).mean()),
            "Verdicts changed": "; ".join(changed) or "none",
        }

    return pd.DataFrame(map(row, READINGS))


def contradictions_table(sets: Sequence[Curves]) -> pd.DataFrame:
    """The cells that contradict print under the default readings or under all the alternatives."""
    default, other = winner_cells(sets), winner_cells(sets, "all")
    table = pd.DataFrame(
        {
            "Data set": default["dataset"],
            "Measure": default["metric"].map(METRIC_TITLES),
            "Among": default["contest"].map(CONTEST_TITLES),
            "Paper": default["printed"].map(short),
            "Default readings": default["ours"].map(short),
            "All alternatives": other["ours"].map(short),
        }
    )
    return table[(default["agreement"] == "contradicting") | (other["agreement"] == "contradicting")]
