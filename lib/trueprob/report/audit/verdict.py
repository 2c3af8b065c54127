"""The recommendation, how sure it is, and reasons to doubt it, as plain text."""

from trueprob.data.own.names import quoted, some
from trueprob.report.audit.wording import brier_digits, named
from trueprob.report.words import counted, number
from trueprob.studies.audit.candidates import BASELINE
from trueprob.studies.audit.findings import Findings

FEW_EVENTS = 100
_MANY_REPEATS = 0.02


def has_skill(findings: Findings) -> bool:
    """Whether the recommended model beats the constant by more than two paired standard errors."""
    gap, error = findings.gaps(against=findings.recommended).loc[BASELINE]
    return bool(gap > 2 * error)


def headline(findings: Findings) -> str:
    model = named(findings.recommended)
    if findings.leaks:
        return f"Check for leakage first; if there is none, use {model}."
    if not has_skill(findings):
        return f"Use {model} if you need a model, but it is not clearly better than none."
    return f"Use {model}."


def grounds(findings: Findings) -> str:
    brier, digits = findings.folds("brier").mean(), brier_digits(findings)
    return (
        "It is the simplest model within one paired standard error of the best Brier score, which is the mean "
        "squared error of the probabilities on held-out rows. It scores "
        f"{number(brier[findings.recommended], digits)}, against {number(brier[BASELINE], digits)} for giving "
        "every row the same probability; lower is better."
    )


def sureness(findings: Findings) -> str:
    chosen, best, digits = findings.recommended, findings.best(), brier_digits(findings)
    gaps = findings.gaps().drop(BASELINE)
    other = chosen if chosen != best else gaps.gap.drop(best).idxmin()
    gap, error = (number(value, digits) for value in gaps.loc[other])
    standing = (
        f"It has the best score, ahead of {named(other)} by {gap}"
        if chosen == best
        else f"The best score is that of {named(best)}, ahead of it by {gap}"
    )
    rivals = [model for model in findings.within(2) if model != chosen]
    judgement = (
        f"The choice is not clear-cut: {named(*rivals)} {'is' if len(rivals) == 1 else 'are'} also within two "
        "standard errors of the best score, and another sample could favour "
        f"{'it' if len(rivals) == 1 else 'any of them'}."
        if rivals
        else "The choice is clear: every other model is more than two standard errors behind."
    )
    return f"{standing} (paired standard error {error}). {judgement}"


def warnings(findings: Findings) -> list[str]:
    account, found = findings.account, []
    if findings.leaks:
        columns = some(f"{quoted(name)} (AUC {auc:.3f})" for name, auc in findings.leaks.items())
        found.append(
            f"Possible leakage: the target is predicted almost perfectly by a single column, {columns}. If a "
            "column is not known before the outcome is, every score here is too good; run again with --ignore "
            "and its name."
        )
    if not has_skill(findings):
        found.append(
            f"Giving every row the probability {account.events / account.rows:.3g} scores about as well as the "
            "recommended model, or better. These predictors say little about the target, or the rows are too few "
            "to show it."
        )
    if (fewer := min(account.events, account.rows - account.events)) < FEW_EVENTS:
        found.append(
            f"The smaller class has only {fewer} rows, so the scores and their standard errors are rough."
        )
    if findings.repeated_rows > _MANY_REPEATS * account.rows:
        found.append(
            f"The predictors of {counted(findings.repeated_rows, 'row')} repeat those of an earlier row. Copies "
            "on both sides of a fold flatter the flexible models; remove them if they are the same case."
        )
    if findings.recommended == "voting_forest":
        found.append(
            "A share of votes can be a poor probability even when it scores well. Check its reliability plot before "
            "you rely on the values."
        )
    if findings.recommended == "logistic" and (separated := findings.folds("separated")["logistic"]).any():
        found.append(
            f"In {separated.sum():.0f} of {len(separated)} folds, logistic regression gave some rows a "
            "probability of all but 0 or 1, as it does for a level with only one class. Do not take those literally."
        )
    return found
