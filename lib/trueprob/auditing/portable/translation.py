"""From a fitted estimator to steps that give the same probabilities. Only this file knows the estimators' insides."""

from functools import singledispatch
from typing import Any

import numpy as np

from trueprob.auditing.portable import steps
from trueprob.auditing.portable.interval import SavedInterval
from trueprob.auditing.portable.steps import Chain, Fill, Floats, Levels, LogOdds, Risk, Step, Sum
from trueprob.auditing.portable.trees import Forest as SavedForest
from trueprob.auditing.portable.trees import Splits, SymmetricTrees
from trueprob.estimators import Boosting, Forest, Imputed, Logistic, RidgeLogistic, StackedProbability, stack
from trueprob.estimators.binning import WIDE
from trueprob.estimators.encoding import Column
from trueprob.estimators.gaussian_kernel import GaussianKernel
from trueprob.estimators.glm import additive
from trueprob.estimators.glm.terms import column_positions
from trueprob.estimators.imputed import Imputation
from trueprob.estimators.kernels.forest.layout import MASK_LEVELS, TreeBatch
from trueprob.estimators.kernels.forest.rules import CERTAIN, NO_COLUMN
from trueprob.estimators.summaries import positions_among
from trueprob.estimators.uncertainty import ADDITIVE, Uncertainty

Rule = float | list[int]


@singledispatch
def translate(fitted: Any) -> Step:
    """The steps from predictors to risks, for a model that an audit can recommend and that saw both classes."""
    raise TypeError(f"A {type(fitted).__name__} cannot be saved.")


@translate.register
def _imputed(fitted: Imputed) -> Step:
    return Chain([_fill(fitted._imputation), translate(fitted.estimator_)])


@translate.register
def _logistic(fitted: Logistic) -> Step:
    coefficients = fitted._coefficients.astype(float)
    terms: list[Step] = []
    weights = []
    for term, positions in zip(fitted._terms, column_positions(fitted._terms), strict=True):
        (column,) = term.sources
        if term.levels is None:
            terms.append(steps.Line(column))
            weights.append(coefficients[positions].item())
        else:
            effects = np.zeros(len(fitted.columns_[column].levels or ()))
            effects[list(term.levels)] = coefficients[positions]
            terms.append(Levels(column, effects.tolist()))
            weights.append(1.0)
    return Chain([Sum(coefficients[0].item(), terms, weights), Risk()])


@translate.register
def _penalised(fitted: RidgeLogistic) -> Step:
    basis, columns = fitted._basis, fitted._imputation._columns
    by_term = iter(np.split(fitted._coefficients[1:], np.flatnonzero(np.diff(basis.terms)) + 1))
    terms: list[tuple[Step, float]] = [
        (Levels(column, next(by_term)[positions_among(levels, _codes(columns[column]))].tolist()), 1.0)
        for column, levels in basis._levels.items()
    ]
    for one, coefficients in zip(basis._numbers, by_term, strict=False):
        if isinstance(one, additive.Line):
            line = steps.Line(one._source, float(one._centre), float(one._scale), additive.FARTHEST)
            terms.append((line, coefficients.item()))
        else:
            ranks = steps.Polyline(
                one._source, one._points.tolist(), np.linspace(0, 1, len(one._points)).tolist()
            )
            curve = steps.Spline(one._waves.t.tolist(), (one._waves.c @ coefficients).tolist())
            terms.append((Chain([ranks, curve]), 1.0))
    log_odds = Sum(
        float(fitted._coefficients[0]), [term for term, _ in terms], [weight for _, weight in terms]
    )
    fences = [steps.Fence(*side) for side in fitted._outliers.sides]
    return Chain([*fences, _fill(fitted._imputation), log_odds, Risk()])


@translate.register
def _forest(fitted: Forest) -> Step:
    if not fitted._batches:
        return Sum(fitted._event_share, [], [])
    roots, links, rules = [], [], list[Rule]()
    for batch in fitted._batches:
        shifted = batch.links.astype(np.int64)
        shifted[:, :2] += len(rules) * (shifted[:, :2] >= 0)
        roots += (batch.roots + len(rules)).tolist()
        links.append(shifted)
        rules += _forest_rules(batch, fitted.columns_)
    children, columns = np.vstack(links)[:, :2], np.vstack(links)[:, 2]
    scores, leaves = np.unique(-1 - children[children < 0], return_inverse=True)
    children[children < 0] = -1 - leaves
    columns[columns == NO_COLUMN] = 0  # Both links of such a split lead to one leaf.
    left, right = children.T.tolist()
    return SavedForest(Splits(columns.tolist(), rules), roots, left, right, (scores / CERTAIN).tolist())


def _forest_rules(batch: TreeBatch, columns: tuple[Column, ...]) -> list[Rule]:
    counts = np.array([0 if one.ordered else len(one.levels or ()) for one in columns] + [0])[
        batch.links[:, 2]
    ]
    rules: list[Rule] = batch.rules.view(np.float64).tolist()
    for split in np.flatnonzero(counts).tolist():
        rule, levels = int(batch.rules[split]), range(counts[split])
        if len(levels) <= MASK_LEVELS:
            rules[split] = [level for level in levels if rule >> level & 1]
        else:
            count, *listed = batch.level_lists[max(rule, ~rule) :][: len(levels) + 1].tolist()
            rules[split] = [level for level in levels if (level in listed[:count]) == (rule < 0)]
    return rules


@translate.register
def _boosting(fitted: Boosting) -> Step:
    if not fitted.rounds_:
        return Sum(float(fitted._share), [], [])
    folds: list[Step] = [_symmetric_trees(fitted, model) for model in fitted._models]
    start = float(np.mean([model.start for model in fitted._models]))
    return Chain([_fill(fitted._imputation), Sum(start, folds, [1 / len(folds)] * len(folds)), Risk()])


def _symmetric_trees(fitted: Boosting, model: Any) -> SymmetricTrees:
    """A cut between bins becomes a rule on the column itself, and so does one between a wide factor's scores."""
    marks, unordered, columns = (
        fitted._binning._marks,
        fitted._binning._unordered,
        fitted._imputation._columns,
    )
    wide = [column for column, levels in enumerate(marks) if unordered[column] and len(levels) > WIDE]

    def split(feature: int, cut: int) -> tuple[int, Rule]:
        if (scored := feature - len(marks)) >= 0:
            return wide[scored], np.flatnonzero(model.scores[scored][1:] > cut).tolist()
        if unordered[feature]:
            return feature, np.flatnonzero(
                positions_among(marks[feature], _codes(columns[feature])) == cut
            ).tolist()
        return feature, float(marks[feature][cut]) if cut < len(marks[feature]) else []

    features, cuts, leaves = (np.concatenate(part) for part in zip(*model.steps, strict=True))
    distinct, trees = np.unique(
        np.column_stack([features.ravel(), cuts.ravel()]), axis=0, return_inverse=True
    )
    sources, rules = zip(*(split(*one) for one in distinct.tolist()), strict=True)
    by_depth: Any = trees.reshape(cuts.shape).tolist()
    return SymmetricTrees(Splits(list(sources), list(rules)), by_depth, leaves.tolist())


@translate.register
def _kernel(fitted: GaussianKernel) -> Step:
    distances, curve = fitted._distances, fitted._curve
    coordinates: list[Step] = [Sum(0.0, [], [])]
    for column, (one, described) in enumerate(
        zip(distances._columns, distances._imputation._columns, strict=True)
    ):
        if described.levels is None or described.ordered:
            coordinates.append(steps.Polyline(column, *(part.tolist() for part in one)))
        else:
            coordinates += [Levels(column, level.tolist()) for level in one.coordinates(_codes(described)).T]
    decay = float(fitted._decay / distances._mean_square)
    values = steps.Gaussians(coordinates, distances._landmarks.tolist(), fitted._coefficients.tolist(), decay)
    platt: list[Step] = [Risk(), LogOdds(float(curve._margin)), Risk(curve.intercept_, curve.slope_)]
    return Chain([_fill(distances._imputation), values, *platt])


@translate.register
def _stack(fitted: StackedProbability) -> Step:
    """A member of no weight is kept, since the interval needs it."""
    blend = Sum(0.0, [translate(member) for member in fitted.members_.values()], fitted.weights_.tolist())
    stretch = Risk(fitted._centre * (1 - fitted.slope_), fitted.slope_, stack.MARGIN)
    return Chain([blend, LogOdds(stack.MARGIN), stretch])


def translate_interval(uncertainty: Uncertainty, *, with_stack: bool) -> SavedInterval:
    return SavedInterval(
        stack=translate(uncertainty.stack) if with_stack else None,
        refitted=list(uncertainty.stack.members_).index(ADDITIVE),
        refits=[translate(refit) for refit in uncertainty.refits],
        shared=list(uncertainty.shared),
    )


def _fill(imputation: Imputation) -> Fill:
    return Fill(imputation._fills.tolist(), list(imputation._indicated))


def _codes(column: Column) -> Floats:
    return np.arange(len(column.levels or ()), dtype=float)


def imputation_of(fitted: Imputed) -> Fill:
    """The step that fills missing values."""
    return _fill(fitted._imputation)
