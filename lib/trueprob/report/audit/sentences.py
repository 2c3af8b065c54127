"""What the audit's tables and figures show, in words. No text of the user's is in these."""

import numpy as np

from trueprob.experiments.scenarios import TRAINING_SHARE
from trueprob.experiments.truths import MINBUCKET
from trueprob.measures.calibration import calibration_by_chance, split_mse
from trueprob.report.audit.wording import brier_digits, named
from trueprob.report.words import counted, number
from trueprob.studies.audit.candidates import BASELINE, SEPARABILITY_ROWS
from trueprob.studies.audit.findings import Findings
from trueprob.studies.audit.tasks import EXPERIMENT_ROWS, FOLDS
from trueprob.studies.pets.recommendation import HIGH_SEPARABILITY, choose_algorithm

_ALGORITHMS = {
    "RDT": "random decision trees (RDT)",
    "BaggingPET": "bagged probability trees (BaggingPET)",
    "CFT": "the confusion factor tree (CFT)",
    "C4.5": "C4.5",
}


def design(findings: Findings) -> str:
    return (
        f"The rows were dealt into {FOLDS} folds with the classes in proportion, in "
        f"{counted(findings.replicates, 'replicate')} (seed {findings.seed}). Each model was fitted to all folds "
        "but one and scored on that one. Imputation, tuning and Zhang's choice of tree used the training folds alone."
    )


def calibration(findings: Findings) -> str:
    totals = findings.bins(findings.recommended)
    found, chance = np.sqrt(np.array([split_mse(totals).calibration, calibration_by_chance(totals)]) / 2)
    digits = brier_digits(findings) - 3
    return (
        f"For {named(findings.recommended)}, a bin's share of events is {100 * found:.{digits}f} "
        "percentage points from its mean estimate (root mean square over rows). Chance alone would give about "
        f"{100 * chance:.{digits}f}, even if the estimates were exactly right."
    )


def truths(findings: Findings) -> str:
    rows, terms, offered = findings.truths["lgm"]["truth"].tolist()
    depth, predictors = findings.truths["tm"]["truth"][1], len(findings.account.predictors)
    among = f", searching among the {offered} predictors that do best alone" if offered < predictors else ""
    used = (
        f"all {rows:,}"
        if rows == findings.account.rows
        else f"a random {rows:,} of the {findings.account.rows:,}"
    )
    return (
        f"The **logistic truth** (LGM) is a stepwise logistic regression, which kept {counted(terms, 'term')}{among}. "
        f"The **tree truth** (TM) is an unpruned tree of depth at most {depth}, which is "
        f"floor(log2(n/{MINBUCKET})). The experiment is capped at {EXPERIMENT_ROWS:,} rows, and here uses {used}. "
        f"It has {counted(findings.replicates, 'replicate')}. In a replicate, outcomes are drawn afresh from a truth, "
        f"the models are fitted to {TRAINING_SHARE:.0%} of the rows, and their estimates for the rest are compared "
        "with the truth."
    )


def experiment(findings: Findings) -> str:
    rmse = {truth: findings.errors(truth).rmse.drop(BASELINE) for truth in findings.truths}
    chosen = findings.recommended
    lgm, tm = (f"{named(errors.idxmin())} ({number(errors.min(), 3)})" for errors in rmse.values())
    return (
        f"The least error is that of {lgm} under the logistic truth, and of {tm} under the tree truth. The "
        f"recommended model, {named(chosen)}, typically misses a row's true probability by "
        f"{number(rmse['lgm'][chosen], 3)} under the first and {number(rmse['tm'][chosen], 3)} under the second."
    )


def separability(findings: Findings) -> str:
    estimates = findings.folds("separability")["zhang_tree"]
    mean, categorical = estimates.mean(), any(column.levels for column in findings.account.predictors)
    ensemble, single = (choose_algorithm(mean, categorical, "mse", together) for together in (True, False))
    agreeing = sum(choose_algorithm(estimate, categorical, "mse", True) == ensemble for estimate in estimates)
    return (
        f"Here the separability is **{mean:.3f}**, which is {'high' if mean >= HIGH_SEPARABILITY else 'low'} by "
        f"their line of {HIGH_SEPARABILITY}. That is the mean of estimates from {estimates.min():.3f} to "
        f"{estimates.max():.3f}, each cross-validated within a training fold, on at most {SEPARABILITY_ROWS:,} of "
        f"its rows. With {'some' if categorical else 'no'} categorical predictors, their rule for squared error "
        f"recommends **{_ALGORITHMS[ensemble]}**, or {_ALGORITHMS[single]} if it must be a single tree. The rule "
        f'chose that ensemble in {agreeing} of {len(estimates)} folds, and "Zhang\'s tree" above is whichever '
        "it chose. The rule compares trees only with each other."
    )
