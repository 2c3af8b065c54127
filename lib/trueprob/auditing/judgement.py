"""Whether one set of probabilities can be trusted, be it a reader's score or a model's held-out estimates."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import expit, logit, stdtrit

from trueprob.auditing import mending
from trueprob.auditing.recalibration import Recalibration
from trueprob.estimators.sampling import stratified_folds
from trueprob.measures import intervals
from trueprob.measures.accuracy import Floats, clipped, has_slope, logistic_fit
from trueprob.measures.intervals import MEASURES, Estimate, Interval, Outcomes, average
from trueprob.measures.smooth import CalibrationCurve

FOLDS = 5
TOLERANCE = 1.25
"""The factor by which the odds, or the slope, may be off in either direction before it matters."""
BEND_SHARE, BEND_LEVEL = 0.05, 0.01
"""A bend matters when it is this share of the smaller class's prevalence, and is significant at this level."""
FEWEST_SUBJECTS = 20
"""A smaller subgroup is measured, but no fault is found with it."""
BEARING_OUT = 300
"""A doubtful recalibration of a model is held back, as if so many more subjects had borne its risks out."""
BY_FOLD = ("brier", "log_loss", "auc")
_RANGES = {"intercept": (-np.log(TOLERANCE), 0, np.log(TOLERANCE)), "slope": (1 / TOLERANCE, 1, TOLERANCE)}
_WORDS = {"intercept": ("too high", "too low"), "slope": ("too extreme", "underconfident")}


@dataclass(frozen=True, eq=False)
class Judgement:
    """`estimates` has a row for each replicate. So has `folds`, which numbers each estimate's fold, if it has one."""

    outcomes: Outcomes
    estimates: Floats
    folds: NDArray[np.intp] | None = None
    labels: mending.Labels = field(default_factory=dict)
    among: int = 1
    """The subgroups of which this is one. The more they are, the surer a departure must be."""
    mend: Recalibration | None = None
    """If the estimates were recalibrated fold by fold, the same recalibration as learnt from all rows."""
    mend_share: float = 1.0
    """The share of the way that the recalibration goes."""

    @cached_property
    def subgroups(self) -> list[tuple[str, str, "Judgement"]]:
        """Each column and each of its labels, with the judgement of those rows."""
        found = []
        for column, labels in self.labels.items():
            codes, distinct = pd.factorize(labels)
            for code in np.lexsort([distinct.astype(str), pd.to_numeric(distinct, errors="coerce")]):
                rows = codes == code
                folds = None if self.folds is None else self.folds[:, rows]
                part = Judgement(
                    self.outcomes.take(rows), self.estimates[:, rows], folds, among=len(distinct)
                )
                found.append((column, distinct[code], part))
        return found

    def estimate(self, measure: Callable[[Outcomes, Floats], Estimate]) -> Estimate:
        return average(measure(self.outcomes, one) for one in self.estimates)

    def less(self, other: "Judgement", measure: str = "brier") -> Interval:
        """The difference, paired by row. It takes the fitted models as given."""
        return self.outcomes.interval(self._measured[measure].less(other._measured[measure]))

    def by_fold(self, measure: str, folds: NDArray[np.intp]) -> pd.DataFrame:
        """The measure's `value` in each fold of each replicate, and the fold's `share` of the weight."""
        found = [
            (MEASURES[measure](self.outcomes.take(held), one[held]).value, self.outcomes.shares[held].sum())
            for one, held in self._held_out(folds if self.folds is None else self.folds)
        ]
        return pd.DataFrame(found, columns=["value", "share"])

    def _held_out(self, folds: NDArray[np.intp]) -> Iterator[tuple[Floats, NDArray[np.bool_]]]:
        """Each replicate's estimates, with the rows of each of its folds."""
        for estimate, dealt in zip(np.broadcast_to(self.estimates, folds.shape), folds, strict=True):
            yield from ((estimate, dealt == fold) for fold in np.unique(dealt))

    @cached_property
    def _measured(self) -> dict[str, Estimate]:
        outcomes, found = self.outcomes, {name: self.estimate(one) for name, one in MEASURES.items()}
        is_plain = outcomes.subject_count == len(outcomes.y) and not np.ptp(outcomes.shares)
        # Each fold's model has a level of its own, which must not pass for a ranking.
        for name in BY_FOLD if self.among == 1 else ():
            if self.folds is not None and len(folds := self.by_fold(name, self.folds).dropna()):
                mean = np.average(folds.value, weights=None if is_plain else folds.share)
                found[name] = found[name]._replace(value=mean)
        return found | ({"slope": outcomes.undefined()} if self._is_constant else {})

    @cached_property
    def measures(self) -> pd.DataFrame:
        """By measure, its `value`, standard `error`, and 95% interval from `low` to `high`."""
        found = {name: self.outcomes.interval(one) for name, one in self._measured.items()}
        for name in BY_FOLD:
            most = np.inf if name == "log_loss" else 1
            found[name] = found[name]._replace(low=max(found[name].low, 0), high=min(found[name].high, most))
        return pd.DataFrame(found.values(), pd.Index(found, name="measure"), dtype=float)

    @property
    def _is_constant(self) -> bool:
        """Whether the estimates differ only from fold to fold."""
        folds = self.folds
        return folds is not None and not any(np.ptp(one[held]) for one, held in self._held_out(folds))

    @property
    def mean_estimate(self) -> float:
        return float((self.estimates @ self.outcomes.shares).mean())

    @cached_property
    def middle_risks(self) -> tuple[float, float]:
        """Their 1st and 99th percentiles."""
        weights = np.broadcast_to(self.outcomes.shares, self.estimates.shape)
        low, high = np.quantile(self.estimates, [0.01, 0.99], weights=weights, method="inverted_cdf")
        return low, high

    @property
    def clipped_rows(self) -> tuple[float, float]:
        """In a replicate, the rows whose estimate was clipped, and those of them that proved wrong."""
        moved = clipped(self.estimates) != self.estimates
        wrong = moved & (self.estimates.round() != self.outcomes.y)
        return moved.sum(axis=1).mean(), wrong.sum(axis=1).mean()

    @cached_property
    def departures(self) -> dict[str, bool]:
        """The ways in which the risks are off beyond chance, in words, and whether each is beyond `TOLERANCE`."""
        subjects, share, level = self.outcomes.subject_count, self.outcomes.prevalence, 0.025 / self.among
        found, errors, smaller = {}, stdtrit(subjects - 1, 1 - level), min(share, 1 - share)
        if not np.ptp(self.outcomes.y):  # One class has no intercept, but it can be too much for chance.
            is_unlikely = (1 - abs(self.mean_estimate - share)) ** subjects < level
            return {_WORDS["intercept"][round(share)]: True} if is_unlikely else {}
        auc, error, *_ = self.measures.loc["auc"]
        if self.folds is None and auc + errors * error < 0.499:
            return {"reversed": True}
        is_artefact = {
            # Where nearly every risk is 0 or 1, a large shift of the log odds moves nothing.
            "intercept": abs(self.mean_estimate - share) < smaller / 100,
            # A fold with more events leaves fewer to learn from, which tilts estimates that know nothing.
            "slope": self.folds is not None and self.measures.value["slope"] < 0,
        }
        for name, (least, ideal, most) in _RANGES.items():
            value, error, *_ = self.measures.loc[name]
            if abs(value - ideal) > errors * error and not is_artefact[name]:
                found[_WORDS[name][int(value > ideal)]] = not least <= value <= most
        if self._curve:
            distance, p_value = self._curve.bend
            if p_value < BEND_LEVEL / self.among:
                found["uneven"] = distance > BEND_SHARE * smaller
        return found

    @property
    def faults(self) -> list[str]:
        """Of "reversed", "too high", "too low", "too extreme", "underconfident" and "uneven", those that matter."""
        return [words for words, matters in self.departures.items() if matters]

    @property
    def faulty_subgroups(self) -> list[tuple[str, str, "Judgement"]]:
        return [
            one
            for one in self.subgroups
            if one[2].outcomes.subject_count >= FEWEST_SUBJECTS and one[2].faults
        ]

    @property
    def is_sound(self) -> bool:
        return not self.faults and not self.faulty_subgroups

    @property
    def is_within_tolerance(self) -> bool:
        """Whether the whole intervals are, of both the intercept and the slope."""
        low, high = self.measures.low, self.measures.high
        return all(least <= low[name] and high[name] <= most for name, (least, _, most) in _RANGES.items())

    @cached_property
    def _curve(self) -> CalibrationCurve | None:
        sloped = [one for one in self.estimates if has_slope(self.outcomes.y, one)]
        return CalibrationCurve(self.outcomes, np.array(sloped)) if sloped and not self._is_constant else None

    def calibration_curve(self) -> pd.DataFrame:
        """`estimate`, `observed`, `low` and `high` over the middle 98% of the risks. Empty if there is no slope."""
        if not self._curve:
            return pd.DataFrame(columns=["estimate", "observed", "low", "high"], dtype=float)
        return self._curve.at(np.linspace(*self.middle_risks, 200))

    def decision_curve(self, thresholds: Floats) -> pd.DataFrame:
        """By threshold, the net benefit with its interval, that of acting on `all`, and whether it is a sure `gain`."""
        outcomes, rows = self.outcomes, []
        # No event among the few rows that are spared gives an interval of no width, so three more are allowed for.
        allowance = 3 * outcomes.prevalence / max(1, outcomes.y.sum())
        for threshold in thresholds:
            benefit = intervals.net_benefit(outcomes, self.estimates, threshold)
            on_all = intervals.net_benefit(outcomes, np.ones(len(outcomes.y)), threshold)
            interval = outcomes.interval(benefit)
            gain = outcomes.interval(benefit.less(on_all)) if on_all.value > 0 else interval
            rows.append((*interval, on_all.value, gain.low > 0 and gain.value > allowance))
        return pd.DataFrame(rows, pd.Index(thresholds, name="threshold"), [*Interval._fields, "all", "gain"])

    @cached_property
    def mended(self) -> "Judgement":
        """These risks recalibrated, for the subgroups that need it, by a straight line unless that leaves a fault."""
        labels = {column: self.labels[column] for column, *_ in self.faulty_subgroups}
        straight = self._recalibrated(labels, bends=False)
        if straight.is_sound and "uneven" not in self.faults:
            return straight
        labels |= {column: self.labels[column] for column, *_ in straight.faulty_subgroups}
        bent = self._recalibrated(labels, bends=True)
        return min(bent, straight, key=lambda one: (not one.is_sound, one.measures.value["brier"]))

    @cached_property
    def cautiously_mended(self) -> "Judgement":
        """`mended`, but only part of the way unless that clearly lowers the log loss, or is by subgroup.

        A model that was fitted to like rows is seldom far off, so on few rows most of a fault is their luck.
        """
        whole, subjects = self.mended, self.outcomes.subject_count
        assert whole.mend is not None
        if whole.mend.subgroups or self.less(whole, "log_loss").low > 0:
            return whole
        share = subjects / (subjects + BEARING_OUT)
        old, new = (logit(clipped(one.estimates)) for one in (self, whole))
        estimates = expit(old + share * (new - old))
        return replace(whole, estimates=estimates, mend=whole.mend.part_way(share), mend_share=share)

    def recalibration_like(self, other: "Judgement") -> Recalibration | None:
        """One for these risks, if the other has one: with its subgroups, bent if it is, and going as far."""
        if other.mend is None:
            return None
        labels = {column: self.labels[column] for column in other.mend.subgroups}
        whole = mending.learn(self.outcomes, self.estimates, labels, bends=len(other.mend.overall) > 2)
        return whole.part_way(other.mend_share)

    def _recalibrated(self, labels: mending.Labels, *, bends: bool) -> "Judgement":
        outcomes, folds = self.outcomes, self.folds
        if folds is None:
            folds = np.empty(self.estimates.shape, dtype=np.intp)
            for fold, (_, held) in enumerate(
                stratified_folds(outcomes.y.astype(int), FOLDS, 0, outcomes.subjects)
            ):
                folds[:, held] = fold
        estimates = mending.cross_validate(outcomes, self.estimates, folds, labels, bends=bends)
        mend = mending.learn(outcomes, self.estimates, labels, bends=bends)
        return replace(self, estimates=estimates, folds=folds, mend=mend)

    @cached_property
    def recalibration(self) -> tuple[float, float, Interval]:
        """a and b of expit(a + b logit(risk)), and by how much that lowers the Brier score on rows it has not seen."""
        a, b = np.mean([_line(self.outcomes, one) for one in self.estimates], axis=0)
        return a, b, self.less(self._recalibrated({}, bends=False))


def _line(outcomes: Outcomes, estimate: Floats) -> Floats:
    """Where no slope can be fitted, only the level is mended."""
    if not has_slope(outcomes.y, estimate):
        return np.array([np.nan_to_num(intervals.intercept(outcomes, estimate).value), 1])
    design = np.column_stack([np.ones(len(estimate)), logit(clipped(estimate))])
    return logistic_fit(design, outcomes.y, outcomes.shares)
