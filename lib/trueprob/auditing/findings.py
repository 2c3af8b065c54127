"""What an audit found: a judgement of each score and model, and the recommendation that follows."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from trueprob.auditing import mending, recommendation
from trueprob.auditing.codes import gain_as_labels
from trueprob.auditing.judgement import Judgement
from trueprob.auditing.labels import BASELINE, LABELS, NEVER_ADVISED, RECALIBRATED
from trueprob.auditing.recommendation import ROUNDING
from trueprob.auditing.screening import Screening
from trueprob.auditing.validation import Validation
from trueprob.data.own.prepared import Description
from trueprob.measures.intervals import MEASURES, Interval, Outcomes
from trueprob.measures.paired import mean_of
from trueprob.runs import Result

PERFECT_AUC, NEARLY_PERFECT_AUC, HIGH_AUC = 0.999, 0.99, 0.9


@dataclass(frozen=True, eq=False)
class Findings:
    """`results` are the folds' and then the truths', and hold the estimates of `models`. Scores alone have none."""

    description: Description
    validation: Validation
    results: Sequence[Result] = ()
    models: Sequence[str] = ()
    not_run: Sequence[str] = ()
    screening: Screening = field(default_factory=Screening)

    def __getitem__(self, name: str) -> Judgement:
        return self.judgements[name]

    @property
    def replicates(self) -> int:
        return max(result.replicates for result in self.results)

    @property
    def seed(self) -> int:
        return self.results[0].key.seed

    @property
    def truths(self) -> dict[str, Result]:
        return {result.key.model: result for result in self.results if "truth" in result.arrays}

    @property
    def _fold_results(self) -> list[Result]:
        return [result for result in self.results if "estimate" in result.arrays]

    @property
    def fit_warnings(self) -> list[str]:
        """The first few that were raised in the folds."""
        return list(
            dict.fromkeys(text for one in self._fold_results for text in one.arrays.get("warnings", ()))
        )

    @cached_property
    def outcomes(self) -> Outcomes:
        """Those of the rows that were judged."""
        rows = self.validation
        sampling = rows.sampling.take(rows.judged)
        return Outcomes.of(rows.events[rows.judged], sampling.weights, sampling.groups, rows.prevalence)

    @cached_property
    def scores(self) -> dict[str, str]:
        """By its name here, each score's column. The two differ only where a model has that name."""
        taken = {*self.models, *self.not_run, BASELINE}
        taken |= {name + RECALIBRATED for name in (*taken, *self.validation.scores)}
        return {f"{name} (score)" if name in taken else name: name for name in self.validation.scores}

    @cached_property
    def _as_given(self) -> dict[str, Judgement]:
        """Of the models, the constant and the scores. A model counts in the replicates in which it was fitted."""
        results, judged, outcomes = self._fold_results, self.validation.judged, self.outcomes
        folds = np.zeros((results[0].replicates if results else 1, len(judged)), dtype=np.intp)
        estimates = np.empty((len(self.models), *folds.shape))
        for fold, result in enumerate(results):
            estimates[:, result["replicate"], result["row"]] = result["estimate"]
            folds[result["replicate"], result["row"]] = fold
        labels, found = mending.take(self.validation.subgroups, judged), {}
        for name, one in zip(self.models, estimates[..., judged], strict=True):
            fitted = np.isfinite(one[:, 0])
            found[name] = Judgement(
                outcomes, one[fitted], folds[fitted][:, judged] if results[1:] else None, labels
            )
        found.setdefault(BASELINE, Judgement(outcomes, np.full((1, len(outcomes.y)), outcomes.prevalence)))
        for name, column in self.scores.items():
            found[name] = Judgement(outcomes, self.validation.scores[column][None, judged], None, labels)
        return found

    @cached_property
    def judgements(self) -> dict[str, Judgement]:
        """Those, and then the recalibrated models and scores."""
        usable = [*self._advisable, *(name for name in self.scores if name not in self.overfitted)]
        given = {name: self._as_given[name] for name in usable}
        return self._as_given | recommendation.recalibrated(given, self.scores)

    def base(self, name: str) -> str:
        """The model or score of which this is the recalibration, or else itself."""
        return name if name in self._as_given else name.removesuffix(RECALIBRATED)

    def as_used(self, name: str) -> str:
        """The recalibration of a model or score, if it needed one, or else itself."""
        mended = name + RECALIBRATED
        return mended if mended in self.judgements else name

    @cached_property
    def overfitted(self) -> list[str]:
        """The scores that seem to have seen these outcomes: they rank too well, and better than their risks claim."""
        aucs = [self._as_given[name].measures.high["auc"] for name in self.models]
        found = []
        for name, column in self.scores.items():
            one = self._as_given[name]
            auc, slope = one.measures.loc["auc"], one.measures.loc["slope"]
            is_too_good = auc.value >= PERFECT_AUC or (auc.value >= NEARLY_PERFECT_AUC and slope.low > 2)
            if aucs:
                is_too_good |= auc.value >= HIGH_AUC and "underconfident" in one.faults
            if is_too_good and auc.low > max(aucs, default=0) and column not in self.screening.known:
                found.append(name)
        return found

    @property
    def is_cross_validated(self) -> bool:
        return bool(self.models) and self.validation.later is None

    @property
    def _folds(self) -> recommendation.Folds:
        return self._as_given["logistic"].folds if self.is_cross_validated else None

    def subgroups(self, name: str) -> list[tuple[str, str, Judgement]]:
        """Each column of `by` and each of its labels, with the judgement of a score or model on those rows."""
        return self[name].subgroups

    @property
    def names(self) -> list[str]:
        """The rows of `summary`: our candidates, the reader's, the scores, and the recalibrations."""
        names = dict.fromkeys(
            [*(LABELS if self.models else ()), *self.models, *self.not_run, *self.judgements]
        )
        return [name for name in names if name != BASELINE]

    @property
    def featured(self) -> list[str]:
        """What the report goes into: the scores, the recommended model and the reader's own, before and after."""
        chosen = [self.base(self.recommended), self.recommended] if self.recommended else []
        scores = [one for name in self.scores for one in (name, self.as_used(name))]
        return list(dict.fromkeys([*scores, *chosen, *(name for name in self.models if name not in LABELS)]))

    def values(self, measure: str) -> pd.Series:
        return pd.Series({name: one.measures.value[measure] for name, one in self.judgements.items()})

    @property
    def summary(self) -> pd.DataFrame:
        means = pd.DataFrame({measure: self.values(measure) for measure in MEASURES})
        return means.reindex(self.names).rename_axis("model").reset_index()

    @cached_property
    def intervals(self) -> pd.DataFrame:
        """`model`, `by`, `subgroup`, `rows`, `measure`, `value`, `error`, `low`, `high`. `by` is blank for all rows."""
        parts = [(name, "", "", one) for name, one in self.judgements.items()]
        parts += [(name, *subgroup) for name in self.featured for subgroup in self.subgroups(name)]
        frames = {(*labels, len(one.outcomes.y)): one.measures for *labels, one in parts}
        return pd.concat(frames, names=["model", "by", "subgroup", "rows"]).reset_index()

    def folds(self, measure: str) -> pd.DataFrame:
        """A row for each fold of each replicate, and a column for each model and score."""
        if measure not in MEASURES:
            scores = np.stack([result.named("scores")[measure] for result in self._fold_results], axis=1)
            return pd.DataFrame(scores.reshape(-1, len(self.models)), columns=self.models)
        if self._folds is None:
            return self.values(measure).to_frame().T
        return pd.DataFrame(
            {name: one.by_fold(measure, self._folds).value for name, one in self.judgements.items()}
        )

    @cached_property
    def is_separated(self) -> bool:
        """Whether logistic regression mostly gave some rows a risk of 0 or 1, so that its coefficients are infinite."""
        return bool(self.models and self.folds("separated").logistic.mean() > 0.5)

    @property
    def _advisable(self) -> list[str]:
        barred = {*NEVER_ADVISED, *["logistic"] * self.is_separated}
        return [name for name in self.models if name not in barred]

    @cached_property
    def eligible(self) -> list[str]:
        """The models that can be recommended, simplest first, then the reader's own, then their recalibrations."""
        return [name for name in self.judgements if self.base(name) in self._advisable]

    def best(self, measure: str = "brier") -> str:
        """Of the models that can be recommended, or else of the scores."""
        means = self.values(measure)[self.eligible or list(self.scores)]
        return str(means.idxmax() if measure == "auc" else means.idxmin())

    def difference(self, name: str, against: str, measure: str = "brier") -> Interval:
        """Paired by row. It takes the fitted models as given."""
        return self[name].less(self[against], measure)

    def gaps(self, measure: str = "brier", against: str | None = None) -> pd.DataFrame:
        """Each `gap` to one model or score, by default the best, and its paired standard `error`."""
        return recommendation.gaps(self.judgements, against or self.best(measure), self._folds, measure)

    @cached_property
    def recommended(self) -> str | None:
        """See `recommendation.recommend`. None if no model was fitted."""
        candidates = {name: self[name] for name in self.eligible}
        return recommendation.recommend(candidates, self._folds) if candidates else None

    def beats_constant(self, name: str) -> bool:
        """By two errors in Brier score, or by any margin if it clearly ranks the rows. Replicates play no part."""
        gain, (auc, error, *_) = self.difference(BASELINE, name), self[name].measures.loc["auc"]
        return bool(gain.value > 2 * gain.error + ROUNDING or (gain.value > 0 and auc > 0.5 + 3 * error))

    @cached_property
    def better_as_labels(self) -> dict[str, Interval]:
        """The columns of whole numbers that clearly do, with what logistic regression's Brier score would gain."""
        table, gains = self.validation.table, {}
        for column, values in zip(table.columns, table.values.T, strict=True) if table else ():
            if column.name in self.description.possible_codes:
                gains[column.name] = gain_as_labels(self["logistic"], values[self.validation.judged])
        return {name: gain for name, gain in gains.items() if gain.low > 0}

    def errors(self, truth: str) -> pd.DataFrame:
        """Each of our models' `rmse` against a truth, with its Monte Carlo `error`, and its `bias`."""
        scores = self.truths[truth].named("scores")
        rmse = [mean_of(squares, root=True) for squares in scores["mse"].T]
        return pd.DataFrame(rmse, list(LABELS), ["rmse", "error"]).assign(bias=scores["bias"].mean(axis=0))

    def coverage(self, truth: str) -> pd.DataFrame:
        """For each of our models, the share of a truth `held` by its 90% intervals, that share's Monte Carlo
        `error`, and their mean `width`."""
        scores = self.truths[truth].named("scores")
        held = [mean_of(shares) for shares in scores["coverage"].T]
        return pd.DataFrame(held, list(LABELS), ["held", "error"]).assign(width=scores["width"].mean(axis=0))
