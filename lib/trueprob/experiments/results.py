"""The results of an experiment as tidy tables, with Monte Carlo errors and paired comparisons."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np
import pandas as pd

from trueprob.errors import InputError, require_known
from trueprob.experiments.records import replicates_by_size
from trueprob.experiments.scoring import FLAGS
from trueprob.measures.paired import mean_of, paired_contrast
from trueprob.runs import Result

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SCENARIO = ["dataset", "truth", "size"]
ENTRY = [*SCENARIO, "model"]
MEASURES = ("rmse", "bias", "excess_log_loss", "brier", "log_loss", "slope", "intercept", "tail_rmse", "auc")
LOSSES = ("rmse", "excess_log_loss", "brier", "log_loss", "tail_rmse")
ROOTS = {"rmse": "mse", "tail_rmse": "tail_mse"}
"""Each is the root of a mean over replicates, and not a mean of roots."""
COUNTS = (*FLAGS, "unseen_level_rows", "clipped_estimates", "clipped_truths")
_READABLE = (
    "experiment",
    "thesis",
    "beyond",
    "convergence",
    "circle",
    "redone",
    "line_to_tree",
    "rare_events",
)
_DRAWN_FROM = ("sha256", "recipe_version", "table", "truth_version", "truth_values", "size", "sizes")


class Labels(NamedTuple):
    dataset: str
    truth: str
    model: str


class _Entry(NamedTuple):
    """One model at one size of one scenario. `draws` identifies the outcomes and rows that it met."""

    replicates: pd.DataFrame
    draws: tuple[Any, ...]
    error: str


class Results:
    """What `experiment` returns. It can also be made of the known-truth results of `simulate` or `read_store`.

    Iterating gives the stored results behind it, and `+` joins two.
    """

    def __init__(self, results: Iterable[Result], labels: Sequence[Labels] | None = None) -> None:
        self._results = list(results)
        keys = [result.key for result in self._results]
        if not keys or not {key.study for key in keys} <= set(_READABLE):
            raise InputError(f"Results are made of one or more results of: {', '.join(_READABLE)}.")
        self._labels = list(
            labels or (Labels(key.dataset, key.truth or key.dataset, key.model) for key in keys)
        )

    def __iter__(self) -> Iterator[Result]:
        return iter(self._results)

    def __len__(self) -> int:
        return len(self._results)

    def __add__(self, other: Self) -> Self:
        return type(self)([*self, *other], [*self._labels, *other._labels])

    def summary(self) -> pd.DataFrame:
        """A row for each measure of each model. `replicates` gave a value, and in `failures` the model raised."""
        rows = []
        for entry, (frame, *_) in self._entries.items():
            failures = int(frame.failed.sum())
            for measure in _measures(frame):
                values = frame[ROOTS.get(measure, measure)].dropna().to_numpy()
                rows.append((*entry, measure, *mean_of(values, root=measure in ROOTS), len(values), failures))
        return pd.DataFrame(rows, columns=[*ENTRY, "measure", "value", "mcse", "replicates", "failures"])

    def compare(self, baseline: str) -> pd.DataFrame:
        """Each model's measures less the baseline's, and its losses over them, on the replicates that both have."""
        require_known("model", baseline, dict.fromkeys(entry[-1] for entry in self._entries))
        rows = []
        for entry, (frame, draws, _) in self._entries.items():
            if (*entry[:-1], baseline) not in self._entries:
                continue
            theirs, their_draws, _ = self._entries[(*entry[:-1], baseline)]
            if draws != their_draws:
                raise InputError(
                    f"{entry[-1]!r} and {baseline!r} met different outcomes on {entry[0]!r} (another seed, "
                    "table, truth or design), so they cannot be paired; run them in one experiment."
                )
            shared = min(len(frame), len(theirs))
            for measure in (measure for measure in _measures(frame) if measure in _measures(theirs)):
                column = ROOTS.get(measure, measure)
                pairs = np.array([one[column].to_numpy()[:shared] for one in (frame, theirs)])
                first, second = pairs[:, ~np.isnan(pairs).any(axis=0)]
                difference, ratio = paired_contrast(first, second, root=measure in ROOTS)
                rows.append(
                    (
                        *entry,
                        measure,
                        *difference,
                        *(ratio if measure in LOSSES else [np.nan] * 2),
                        len(first),
                    )
                )
        contrasts = ["difference", "difference_mcse", "ratio", "ratio_mcse"]
        return pd.DataFrame(rows, columns=[*ENTRY, "measure", *contrasts, "replicates"])

    def per_replicate(self) -> pd.DataFrame:
        """A row for each replicate of each model, with all that is stored of it. `mse` is the square of its RMSE."""
        frames = {entry: frame for entry, (frame, *_) in self._entries.items()}
        return pd.concat(frames, names=[*ENTRY, "replicate"]).reset_index()

    def diagnostics(self) -> pd.DataFrame:
        """Totals over replicates of what went wrong or was clipped, with the first exception of a model that raised."""
        totals = self.per_replicate().reindex(columns=[*ENTRY, "failed", *COUNTS]).groupby(ENTRY, sort=False)
        errors = [entry.error for entry in self._entries.values()]
        return (
            totals.sum(min_count=1).rename(columns={"failed": "failures"}).assign(error=errors).reset_index()
        )

    def plot(self, measure: str | None = None) -> "Figure":
        """A panel for each table and truth, with bars of two Monte Carlo errors. By default, RMSE or Brier score."""
        from trueprob.experiments.plotting import plot_summary  # Matplotlib is slow to import.

        summary = self.summary()
        chosen = (
            ["rmse", "brier"]
            if measure is None
            else [require_known("measure", measure, summary.measure.unique().tolist())]
        )
        return plot_summary(summary[summary.measure.isin(chosen)])

    def __repr__(self) -> str:
        table, notes = self._display()
        return "\n".join([table.to_string(), *notes])

    def _repr_html_(self) -> str:
        table, notes = self._display()
        return f"{table.to_html()}<p>{' '.join(notes)}</p>"

    @cached_property
    def _entries(self) -> dict[tuple[Any, ...], _Entry]:
        """By data set, truth, size and model."""
        entries = {}
        for (dataset, truth, model), result in zip(self._labels, self._results, strict=True):
            key = result.key
            draws = key.seed, key.dataset, key.truth, [key.settings.get(name) for name in _DRAWN_FROM]
            error = str(next(iter(result.arrays.get("failures", ())), ""))
            for size, frame in replicates_by_size(result):
                if (dataset, truth, size, model) in entries:
                    raise InputError(
                        f"There are two results for {model!r} on {dataset!r} under {truth!r}; keep one."
                    )
                entries[dataset, truth, size, model] = _Entry(frame, draws, error)
        return entries

    def _display(self) -> tuple[pd.DataFrame, list[str]]:
        summary = self.summary()
        cells = summary.assign(text=list(map(_with_error, summary.value, summary.mcse)))
        table = cells.pivot(index=ENTRY, columns="measure", values="text").rename_axis(columns=None)
        table = table.reindex(list(self._entries))[[name for name in MEASURES if name in table]].fillna("")
        counts = summary.groupby(ENTRY)[["replicates", "failures"]].max()
        table = table.join(counts if counts.failures.any() else counts.replicates)
        notes = ["Monte Carlo errors are in brackets."]
        if "brier" in table:
            notes.append("On observed outcomes they reflect the choice of folds or rows, not of the table.")
        if any("measures" not in result.arrays for result in self):
            notes.append(
                "Some stored results hold only rmse and bias; name an empty store to compute the rest."
            )
        return table, notes


def _with_error(value: float, mcse: float) -> str:
    return "" if np.isnan(value) else f"{value:.4f}" if np.isnan(mcse) else f"{value:.4f} ({mcse:.4f})"


def _measures(frame: pd.DataFrame) -> list[str]:
    return [measure for measure in MEASURES if ROOTS.get(measure, measure) in frame]
