"""The learning-curve study's tables, laid out for the page, with the printed numbers beside ours."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from trueprob.data import CATALOGUE
from trueprob.measures.comparisons import error_bar_test, paired_test
from trueprob.report.pets.wording import METRIC_TITLES, abbreviated, as_record, with_margin
from trueprob.studies.pets import scoring
from trueprob.studies.pets.curves import Curves
from trueprob.studies.pets.tables import OUTCOMES, pilot, record, table1, table3, tally
from trueprob.studies.pets.tasks import BIN_COUNTS
from trueprob.studies.pets.variants import CONTESTS, METRICS, PAPER_VARIANTS, representative
from trueprob.studies.published import published


def short(algorithms: Sequence[str]) -> str:
    """A cell of Table 2."""
    return abbreviated("/".join(algorithms))


def profiles(sets: Sequence[Curves]) -> pd.DataFrame:
    def row(curves: Curves) -> dict[str, object]:
        result, levels = curves.result, curves.result["level_counts"]
        return {
            "Data set": curves.title,
            "Rows": curves.rows,
            "Numeric": int((levels == 0).sum()),
            "Categorical": int((levels > 0).sum()),
            "Missing, %": float(100 * result["missing_cells"] / (curves.rows * len(levels))),
            "Events, %": float(100 * result["events"] / curves.rows),
            "Training rows": f"{result['training_rows'][0]:,} to {result['training_rows'][-1]:,}",
            "Test rows": int(result["test_rows"]),
        }

    return pd.DataFrame(map(row, sets))


def credits_table(datasets: Sequence[str]) -> pd.DataFrame:
    sources = [CATALOGUE[name] for name in datasets]
    return pd.DataFrame(
        {
            "Data set": f"[{source.title}](https://doi.org/{source.doi})" if source.doi else source.title,
            "Credit": source.credit,
            "Event": source.event.removeprefix("The class is "),
            "File": "bundled" if source.bundled else "downloaded",
        }
        for source in sources
    )


def pilot_table(sets: Sequence[Curves]) -> pd.DataFrame:
    titles = METRIC_TITLES | {f"{metric}_rank": f"{title} rank" for metric, title in METRIC_TITLES.items()}
    return pilot(sets).drop(columns="algorithm").rename(columns=titles).reset_index(names="Variant")


def representatives(sets: Sequence[Curves]) -> pd.DataFrame:
    """Table 1, for the algorithms that have variants. Where our choice differs, its record against theirs."""
    rows = []
    for (algorithm, metric), ours in table1(sets).stack().items():
        theirs = representative(algorithm, metric)
        if sum(variant.algorithm == algorithm for variant in PAPER_VARIANTS.values()) > 1:
            signs = [
                paired_test(*(each.variant_merit(name, metric) for name in (ours, theirs))) for each in sets
            ]
            duel = None if ours == theirs else as_record(tally(signs).mean())
            rows.append((algorithm, METRIC_TITLES[metric], theirs, ours, duel))
    return pd.DataFrame(rows, columns=["Algorithm", "Measure", "Paper", "Ours", "Ours against the paper's"])


def separability_table(sets: Sequence[Curves]) -> pd.DataFrame:
    aucs = scoring.max_aucs(sets)
    columns = {"printed": "Paper", "ours": "Ours", "margin": "±", "difference": "Difference"}
    table = aucs[list(columns)].rename(columns=columns).reset_index(names="Data set")
    table.insert(1, "Columns", [curves.feature_types.lower() for curves in sets])
    return table.assign(
        **{"Our separability": ["high" if curves.is_separable() else "low" for curves in sets]}
    )


def winners_table(sets: Sequence[Curves], contest: str) -> pd.DataFrame:
    """Half of Table 2. A dagger marks a cell that shares no algorithm with the printed one."""
    rows: dict[str, dict[str, str]] = {}
    for cell in scoring.winner_cells(sets).itertuples():
        if cell.contest == contest:
            row, title = rows.setdefault(cell.dataset, {"Data set": cell.dataset}), METRIC_TITLES[cell.metric]
            row[f"{title}, paper"] = short(cell.printed)
            row[f"{title}, ours"] = short(cell.ours) + "\N{NO-BREAK SPACE}†" * (
                cell.agreement == "contradicting"
            )
    return pd.DataFrame(rows.values())


def auc_record_table(sets: Sequence[Curves]) -> pd.DataFrame:
    """RDT against bagging at each size, under the paper's two definitions of a difference."""
    tests = {"Paired test": paired_test, "Error bars": error_bar_test}
    records = {name: record(sets, "RDT", "BaggingPET", "auc", test=test) for name, test in tests.items()}
    table = pd.DataFrame({name: counts.apply(as_record, axis=1) for name, counts in records.items()})
    table = table.rename(index="{}%".format)
    table.loc["Mean"] = [as_record(counts.mean()) for counts in records.values()]
    return table.reset_index(names="Training size")


def distinct_table(sets: Sequence[Curves]) -> pd.DataFrame:
    """Table 3."""
    printed, ours = published("zhang_table3"), table3(sets)
    deviations = [f"{kind}_sd" for kind in OUTCOMES]
    return pd.DataFrame(
        {
            "Comparison": (printed["row"] + " v. " + printed["column"]).map(abbreviated),
            "Paper": printed[OUTCOMES].apply(as_record, axis=1),
            "Ours": ours[OUTCOMES].apply(as_record, axis=1),
            "Alternatives": table3(sets, "all")[OUTCOMES].apply(as_record, axis=1),
            "SD, paper": printed[deviations].apply(as_record, axis=1),
            "SD, ours": ours[deviations].apply(as_record, axis=1),
        }
    )


def losses_table(curves: Curves) -> pd.DataFrame:
    losses = {algorithm: scoring.auc_losses(curves, algorithm) for algorithm in CONTESTS["ensemble"]}
    printed = dict(scoring.PRINTED_LOSSES)
    losses["Difference"] = losses["RDT"] - losses["BaggingPET"]
    printed["Difference"] = printed["RDT"] - printed["BaggingPET"]
    return pd.DataFrame(
        {"Algorithm": name}
        | {f"{bins} bins": with_margin(runs[:, place], 2) for place, bins in enumerate(BIN_COUNTS)}
        | {f"{BIN_COUNTS[-1]} bins, paper": printed[name]}
        for name, runs in losses.items()
    )


def final_scores(curves: Curves, algorithms: Sequence[str]) -> pd.DataFrame:
    """Each score at the largest size."""
    return pd.DataFrame(
        {"Algorithm": name}
        | {METRIC_TITLES[metric]: with_margin(curves.of(name, metric)[:, -1]) for metric in METRICS}
        | {"Distinct estimates": with_margin(curves.of(name, "distinct")[:, -1], 0)}
        for name in algorithms
    )


def hits_table(sets: Sequence[Curves], contest: str) -> pd.DataFrame:
    """How often Figure 8's rule, and always picking the same algorithm, names a winner."""
    ours, printed = (scoring.hits(scoring.picks(sets, printed=flag), contest) for flag in (False, True))
    titles = METRIC_TITLES | {"all": "All three"}
    table = pd.concat({"Ours": ours.T, "Printed": printed.T}).rename(columns=titles)
    table = table.reset_index(names=["Winners", "Choice"])
    return table.assign(Choice=np.where(table["Choice"] == "rule", "The rule", "Always " + table["Choice"]))
