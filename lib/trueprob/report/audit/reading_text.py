"""How the table was read, as plain text."""

from trueprob.data.own.delimited import DELIMITERS
from trueprob.data.own.names import quoted, some
from trueprob.data.own.reading import Account
from trueprob.report.words import counted, listing


def overview(account: Account) -> list[str]:
    target, kinds = account.target, [column.kind for column in account.predictors]
    separated = f" (cells separated by {DELIMITERS[account.delimiter]})" if account.delimiter else ""
    nouns = {"number": "numeric", "category": "categorical"}
    types = listing(f"{kinds.count(kind)} {noun}" for kind, noun in nouns.items() if kind in kinds)
    return [
        f"{account.title}{separated} gave {counted(account.rows, 'row')} and "
        f"{counted(len(kinds), 'predictor')}: {types}.",
        f"The positive class of {quoted(target.name)} is {quoted(target.positive)} ({target.reason}), in "
        f"{counted(account.events, 'row')}, or {account.events / account.rows:.1%}. Every probability is of that "
        f"class, and not of {quoted(target.negative)}.",
        *account.notes,
    ]


def briefing(account: Account, new_row_notes: list[str]) -> list[str]:
    """For the terminal, so that a misreading shows before the wait."""
    unused = [f"{quoted(c.name)} ({c.notes[0]})" for c in account.columns if c.kind == "left out"]
    remarks = [f"{quoted(c.name)}: {'; '.join(c.notes)}" for c in account.predictors if c.notes]
    return [
        *overview(account),
        *([f"Left out: {some(unused, 10)}."] if unused else []),
        *([f"Read with a note: {some(remarks, 10)}."] if remarks else []),
        *(f"Rows to predict: {note}" for note in new_row_notes),
    ]
