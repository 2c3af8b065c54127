"""Whether one set of probabilities can be trusted, be it a reader's score or a model's held-out estimates."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import expit, logit, stdtrit

from trueprob.estimators.held_out import stratified_folds
from trueprob.experiments.designs import FOLDS
from trueprob.measures import intervals
from trueprob.measures.accuracy import Floats, clipped, has_slope, logistic_fit
from trueprob.measures.intervals import MEASURES, Estimate, Interval, Outcomes, average
from trueprob.measures.smooth import CalibrationCurve

TOLERANCE = 1.25
"""The factor by which the odds, or the slope, may be off in either direction before it matters."""
BEND_SHARE, BEND_LEVEL = 0.05, 0.01
"""A bend matters when it is this share of the smaller class's prevalence, and is significant at this level."""
BY_FOLD = ("brier", "log_loss", "auc")
_RANGES = {"intercept": (-np.log(TOLERANCE), 0, np.log(TOLERANCE)), "slope": (1 / TOLERANCE, 1, TOLERANCE)}
_WORDS = {"intercept": ("too high", "too low"), "slope": ("too extreme", "too timid")}


@dataclass(frozen=True, eq=False)
class Judgement:
    """`estimates` has a row for each replicate. So has `folds`, which numbers each estimate's fold, if it has one."""

    outcomes: Outcomes
    estimates: Floats
    folds: NDArray[np.intp] | None = None
    among: int = 1
    """The subgroups of which this is one. The more they are, the surer a departure must be."""

    def take(self, rows: NDArray[np.bool_], among: int) -> "Judgement":
        return Judgement(self.outcomes.take(rows), self.estimates[:, rows], None, among)

    def estimate(self, measure: Callable[[Outcomes, Floats], Estimate]) -> Estimate:
        return average(measure(self.outcomes, one) for one in self.estimates)

    def by_fold(self, measure: str, folds: NDArray[np.intp]) -> pd.DataFrame:
        """The measure's `value` in each fold of each replicate, and the fold's `share` of the weight."""
        found = [
            (MEASURES[measure](self.outcomes.take(held), one[held]).value, self.outcomes.shares[held].sum())
            for one, held in self._held_out(folds)
        ]
        return pd.DataFrame(found, columns=["value", "share"])

    def _held_out(self, folds: NDArray[np.intp]) -> Iterator[tuple[Floats, NDArray[np.bool_]]]:
        """Each replicate's estimates, with the rows of each of its folds."""
        for estimate, dealt in zip(np.broadcast_to(self.estimates, folds.shape), folds, strict=True):
            yield from ((estimate, dealt == fold) for fold in np.unique(dealt))

    @cached_property
    def measures(self) -> pd.DataFrame:
        """By measure, its `value`, standard `error`, and 95% interval from `low` to `high`."""
        outcomes, found = self.outcomes, {}
        is_plain = outcomes.subject_count == len(outcomes.y) and not np.ptp(outcomes.shares)
        for name, measure in MEASURES.items():
            estimate = self.estimate(measure)
            if name == "slope" and self._is_constant:
                estimate = outcomes.undefined()
            elif name in BY_FOLD and self.folds is not None:
                # Each fold's model has a level of its own, which must not pass for a ranking.
                folds = self.by_fold(name, self.folds).dropna()
                if len(folds):
                    mean = np.average(folds.value, weights=None if is_plain else folds.share)
                    estimate = estimate._replace(value=mean)
            found[name] = outcomes.interval(estimate)
        frame = pd.DataFrame(found.values(), pd.Index(found, name="measure"), dtype=float)
        frame.loc[list(BY_FOLD), "low"] = frame.low.clip(lower=0)
        frame.loc[["brier", "auc"], "high"] = frame.high.clip(upper=1)
        return frame

    @property
    def _is_constant(self) -> bool:
        """Whether the estimates differ only from fold to fold."""
        folds = self.folds
        return folds is not None and not any(np.ptp(one[held]) for one, held in self._held_out(folds))

    @property
    def mean_estimate(self) -> float:
        return float((self.estimates @ self.outcomes.shares).mean())

    @property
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
        found, errors = {}, stdtrit(self.outcomes.subject_count - 1, 1 - 0.025 / self.among)
        share = self.outcomes.prevalence
        smaller = min(share, 1 - share)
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
        """Of "too high", "too low", "too extreme", "too timid" and "uneven", those that are sure and that matter."""
        return [words for words, matters in self.departures.items() if matters]

    def is_within_tolerance(self, *columns: str) -> bool:
        """Whether these columns of `measures` are, for both the intercept and the slope."""
        return all(
            self.measures.loc[name, list(columns)].between(low, high).all()
            for name, (low, _, high) in _RANGES.items()
        )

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
            benefit = self.estimate(partial(intervals.net_benefit, threshold=threshold))
            on_all = intervals.net_benefit(outcomes, np.ones(len(outcomes.y)), threshold)
            gain = outcomes.interval(benefit.less(on_all) if on_all.value > 0 else benefit)
            rows.append((*outcomes.interval(benefit), on_all.value, gain.low > 0 and gain.value > allowance))
        return pd.DataFrame(rows, pd.Index(thresholds, name="threshold"), [*Interval._fields, "all", "gain"])

    @cached_property
    def recalibration(self) -> tuple[float, float, Interval]:
        """a and b of expit(a + b logit(risk)), and by how much that lowers the Brier score on rows it has not seen."""
        outcomes, lines, gains = self.outcomes, [], []
        folds = stratified_folds(outcomes.y.astype(np.int64), FOLDS, 0, outcomes.subjects)
        for estimate in self.estimates:
            mended = estimate.copy()
            for training, held in folds:
                a, b = _line(outcomes.take(training), estimate[training])
                mended[held] = expit(a + b * logit(clipped(estimate[held])))
            lines.append(_line(outcomes, estimate))
            gains.append(intervals.brier(outcomes, estimate).less(intervals.brier(outcomes, mended)))
        a, b = np.mean(lines, axis=0)
        return a, b, outcomes.interval(average(gains))


def _line(outcomes: Outcomes, estimate: Floats) -> Floats:
    """Where no slope can be fitted, only the level is mended."""
    if not has_slope(outcomes.y, estimate):
        return np.array([np.nan_to_num(intervals.intercept(outcomes, estimate).value), 1])
    design = np.column_stack([np.ones(len(estimate)), logit(clipped(estimate))])
    return logistic_fit(design, outcomes.y, outcomes.shares)
