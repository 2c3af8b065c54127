"""Results across the data sets, put into words."""

from collections.abc import Mapping, Sequence

import pandas as pd

from trueprob.report.pets.wording import CONTEST_WORDS, METRIC_WORDS, as_record
from trueprob.report.words import counted, listing
from trueprob.studies.pets import scoring
from trueprob.studies.pets.curves import Curves
from trueprob.studies.pets.recommendation import HIGH_SEPARABILITY
from trueprob.studies.pets.tables import OUTCOMES, table3
from trueprob.studies.pets.variants import CONTESTS, METRICS, VARIANTS
from trueprob.studies.published import published

CONJECTURES = {
    1: "RDT ranks better than bagging",
    2: "Bagging suits separable data with categories, and RDT the rest",
    3: "RDT suffers on separable, purely categorical data",
    4: "CFT is the best single tree for ranking, and on noisy data by every measure",
}


def separability_changes(sets: Sequence[Curves]) -> str:
    """The data sets that fall on the other side of the paper's line, and those too near it to tell."""
    aucs = scoring.max_aucs(sets)
    moved = aucs[(aucs["ours"] >= HIGH_SEPARABILITY) != (aucs["printed"] >= HIGH_SEPARABILITY)]
    near = aucs.index[(aucs["ours"] - HIGH_SEPARABILITY).abs() < aucs["margin"]]
    values = [f"{title} ({ours:.4f})" for title, ours in moved["ours"].items()]
    return (
        f"We put {listing(values) if values else 'no data set'} on the other side of {HIGH_SEPARABILITY} from "
        "the paper. "
    ) + (
        f"For {listing(near)}, the interval includes that line, so the label is uncertain."
        if len(near)
        else ""
    )


def winner_counts(sets: Sequence[Curves], contest: str) -> str:
    """How often each algorithm is among the winners."""
    cells = scoring.winner_cells(sets).query("contest == @contest")

    def count(metric: str, algorithm: str) -> str:
        lists = cells.loc[cells["metric"] == metric, ["ours", "printed"]]
        ours, printed = lists.map(lambda winners: algorithm in winners).sum()
        return f"{algorithm} on {ours} ({printed})"

    lines = [
        f"- for {METRIC_WORDS[metric]}, {listing(count(metric, name) for name in CONTESTS[contest])}"
        for metric in METRICS
    ]
    opening = f"Out of {counted(len(sets), 'data set')}, each is a winner on this many (the paper's count in brackets):"
    return f"{opening}\n\n" + ";\n".join(lines) + "."


def distinct_summary(sets: Sequence[Curves]) -> str:
    """Table 3 beside print, and the data sets on which RDT's estimates are no finer than a vote."""
    ours, printed = table3(sets), published("zhang_table3")
    # As shares, so that a run on fewer data sets can be compared.
    shares = [table[OUTCOMES].div(table[OUTCOMES].sum(axis=1), axis=0) for table in (ours, printed)]
    gaps = 100 * (shares[0] - shares[1]).abs().max(axis=1)
    with_rdt = (ours["row"] == "RDT") | (ours["column"] == "RDT")
    summary = (
        "In the records of distinct estimates, our shares of wins, losses and ties differ from the printed ones "
        f"by up to about {gaps[~with_rdt].max():.0f} percentage points where RDT is not involved, and by up to about "
        f"{gaps[with_rdt].max():.0f} where it is."
    )
    trees = VARIANTS["RDTF"].build().get_params()["ntree"]
    coarse = [each.title for each in sets if each.of("RDT", "distinct")[:, -1].mean() <= trees + 1]
    if coarse:
        summary += (
            f" On {listing(coarse)}, our RDT gives no more values at the largest size than a vote of {trees} trees "
            "could. That is what happens when random trees are deep enough for nearly every leaf to be pure. A "
            "minimum node size, which the paper does not mention, would give more."
        )
    return summary


def rule_summary(sets: Sequence[Curves], contest: str) -> str:
    """Figure 8's rule beside the best fixed choice."""
    chosen = [scoring.picks(sets), scoring.picks(sets, "all"), scoring.picks(sets, printed=True)]
    ours, other, printed = (scoring.hits(picks, contest).loc["all"] for picks in chosen)
    fixed = "best by metric"
    gain = "does better than" if ours["rule"] >= ours[fixed] + 1 else "gains nothing clear over"
    return (
        f"The {CONTEST_WORDS[contest]} that the paper's rule picks from training rows is a winner on all three "
        f"measures for {ours['rule']:.1f} of {counted(len(sets), 'data set')}, against {printed['rule']:.0f} in "
        f"the printed table. One fixed pick for each measure succeeds for {ours[fixed]:.0f}, so here the "
        f"rule {gain} the best fixed choice (known only in hindsight). With the winners under all the alternative "
        f"readings, the two counts are {other['rule']:.1f} and {other[fixed]:.0f}."
    )


def contradictions(cells: pd.DataFrame) -> str:
    """Where the contradicting cells are, and how many agreeing ones could not have contradicted."""
    wrong = cells[cells["agreement"] == "contradicting"]
    sizes = cells["contest"].map(lambda contest: len(CONTESTS[contest]))
    safe = int(((cells["ours"].map(len) == sizes) | (cells["printed"].map(len) == sizes)).sum())
    caution = f"In {safe} of the {len(cells)} cells one side lists every contestant, so a contradiction is impossible."
    if wrong.empty:
        return f"We find no contradiction. {caution}"
    rdt = sum(printed == ("RDT",) for printed in wrong["printed"])
    return (
        f"The contradictions are on {listing(wrong['dataset'].unique())}. In {rdt} of these {len(wrong)}, the "
        f"paper has RDT where we have bagging. {caution}"
    )


def verdict_list(verdicts: Mapping[int, str]) -> str:
    """A line for each conjecture."""
    link = "{ref}`evidence <tab-zhang-conjectures>`"
    return "\n".join(f"{n}. {CONJECTURES[n]}: **{verdict}** ({link})." for n, verdict in verdicts.items())


def judgement(conjecture: int, verdict: str, claims: pd.DataFrame) -> str:
    """One conjecture's verdict, with the claims that fail."""

    def places(rows: pd.DataFrame) -> str:
        return ", and ".join(
            f"on {listing(METRIC_WORDS[metric] for metric in part['metric'].unique())} for the group “{group}”"
            for group, part in rows.groupby("group", sort=False)
        )

    tested = claims[claims["sets"] > 0]
    failed = tested[~tested["holds"]]
    parts = [f"Conjecture {conjecture}, in our words: {CONJECTURES[conjecture]}. **It is {verdict}.**"]
    if len(tested) == 1:
        parts.append(f"The record is {as_record(tested[OUTCOMES].iloc[0])}.")
    elif len(tested):
        parts.append(f"The claim holds in {tested['holds'].sum()} of {len(tested)} comparisons.")
        parts += [f"It fails {places(failed)}."] if len(failed) else []
    return " ".join(parts)


def readings_summary(readings: pd.DataFrame) -> str:
    """What `scorecard.readings_table` shows."""
    counts, changed = readings["Contradicting"], (readings["Verdicts changed"] != "none").sum()
    return (
        f"Across the readings, the number of contradicting cells runs from {counts.min()} to {counts.max()}, and "
        f"that of exact cells from {readings['Exact'].min()} to {readings['Exact'].max()}. "
        f"{f'A verdict changes under {changed} of them' if changed else 'No reading changes a verdict'}."
    )
