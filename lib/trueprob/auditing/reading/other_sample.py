"""A second table to validate on, read as the first was."""

from dataclasses import dataclass

from trueprob.auditing.reading.cells import label_key
from trueprob.auditing.reading.names import find, quoted
from trueprob.auditing.reading.new_rows import NewRows, prepare_new_rows
from trueprob.auditing.reading.numbers import NumberStyle
from trueprob.auditing.reading.prepared import PreparedTable
from trueprob.auditing.reading.roles import Observed, find_roles, observe
from trueprob.auditing.reading.sheet import Names, Sheet
from trueprob.errors import InputError


@dataclass(frozen=True, eq=False)
class OtherSample:
    observed: Observed
    rows: NewRows
    notes: list[str]


def prepare_other_sample(sheet: Sheet, prepared: PreparedTable, score: Names, by: Names) -> OtherSample:
    """It must have the scores and subgroups, but may lack the first table's subjects, counts or weights."""
    first, notes = prepared.account.target, []
    given: dict[str, Names] = {"score": score, "by": by}
    for option, instead in {"group": "is a subject", "counts": "counts once", "weights": "weighs 1"}.items():
        for name in prepared.account.roles[option]:
            if find(name, sheet.positions):
                given[option] = [name]
            else:
                notes.append(f"It has no column {quoted(name)}, so each row {instead}.")
    target = sheet.column_named(first.name, "--target")
    labels = sheet.column(target).labels.keys()
    is_alike = labels == {label_key(first.positive), label_key(first.negative)}
    style = NumberStyle.of(sheet, sheet.positions.keys() - {target}, prepared.style.chosen)
    try:
        observed = observe(
            sheet, target, find_roles(sheet, target, given), style, first.positive if is_alike else None
        )
    except InputError as error:
        raise InputError(f"In the test rows: {error}") from error
    if not is_alike and {first.reason, observed.target.reason} != {"by convention"}:
        raise InputError(
            f"The test rows have the classes {quoted(observed.target.positive)} and "
            f"{quoted(observed.target.negative)}; recode them as {quoted(first.positive)} and {quoted(first.negative)}."
        )
    rows = prepare_new_rows(observed.sheet, prepared, "test rows")
    return OtherSample(observed, rows, notes + rows.notes)
