"""A plan: the rows that each model needs under each truth, as a table, a figure and words."""

import html
from collections.abc import Mapping
from math import ceil
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from trueprob.errors import InputError
from trueprob.experiments.results import Results
from trueprob.workflows.planning.curves import LEVEL, Curve
from trueprob.workflows.planning.truth import require_between

if TYPE_CHECKING:
    from matplotlib.figure import Figure

WORST_ERROR = 1.0
"""What a study counts as if its model raised an exception."""


def require_aim(within: float, assurance: float) -> None:
    require_between("within", within, 0, 1)
    require_between("assurance", assurance, 0, 1)


class Plan:
    """What `sample_size` returns. It can also be read off any `Results` of one table at two or more sizes.

    Args:
        results: The simulated studies, which stay at hand as `results`.
        within: The most that a study's risks may be off, as a mean absolute error.
        assurance: The share of studies that must meet that aim.
        prevalence: For counting events: one number, or one for each truth.
        pilot_rows: The size of the pilot, if the studies were drawn from rows modelled on one.

    >>> from trueprob import Results, simulate
    >>> curves = Results(simulate("sample_size", models="lg"))
    >>> Plan(curves, within=0.03, assurance=0.8, prevalence=0.2).table().rows.notna().tolist()
    [True, False]
    """

    def __init__(
        self,
        results: Results,
        *,
        within: float,
        assurance: float,
        prevalence: float | Mapping[str, float],
        pilot_rows: int | None = None,
    ) -> None:
        require_aim(within, assurance)
        self.results, self.within, self.assurance, self._pilot_rows = results, within, assurance, pilot_rows
        studies = results.per_replicate()
        by_curve = studies.groupby(["truth", "model"], sort=False)
        if "mae" not in studies or studies.dataset.nunique() > 1 or by_curve["size"].nunique().min() < 2:
            raise InputError("A plan needs the measure mae, on one table, at two or more sizes.")
        self._curves = {
            names: Curve(
                {size: mae.fillna(WORST_ERROR).to_numpy() for size, mae in own.groupby("size").mae},
                within,
                assurance,
            )
            for names, own in by_curve
        }
        self._failures = by_curve.failed.sum()
        self._prevalence = pd.Series(prevalence, studies.truth.unique())

    def table(self) -> pd.DataFrame:
        """`rows`, its 95% Monte Carlo interval from `low` to `high`, and the `events` to expect among them.

        A number that lies beyond the largest size tried is NaN.
        """
        found = [(*names, *map(curve.crossing, curve.quantiles)) for names, curve in self._curves.items()]
        table = pd.DataFrame(found, columns=["truth", "model", "rows", "low", "high"])
        return table.assign(events=(table.rows * table.truth.map(self._prevalence)).round())

    def curves(self) -> pd.DataFrame:
        """At each `size` tried, the `error` that the assured share of studies stay within, from `low` to `high`."""
        frames = {
            names: curve.quantiles.assign(replicates={size: len(one) for size, one in curve.errors.items()})
            for names, curve in self._curves.items()
        }
        return pd.concat(frames, names=["truth", "model", "size"]).reset_index()

    def plot(self) -> "Figure":
        """The `curves` against the aim, with a panel for each truth."""
        from trueprob.workflows.planning.figure import plot_plan  # Matplotlib is slow to import.

        return plot_plan(self.curves(), self.table(), self.within, self.assurance)

    def protocol(self) -> str:
        """A sentence for each model under each truth, and one on the method."""
        method = "These figures come from simulating studies under known true probabilities."
        if self._pilot_rows:
            method += (
                f" The predictors were synthetic, modelled on a pilot of {self._pilot_rows:,} rows, so for a "
                "forest or a booster the size tends to be low."
            )
        return "\n".join([*map(self._sentence, self.table().to_dict("records")), method])

    def _sentence(self, row: Mapping) -> str:
        names = truth, model = row["truth"], row["model"]
        curve, prevalence = self._curves[names], self._prevalence[truth]
        start = f"Under the truth {truth!r} (prevalence {100 * prevalence:.3g}%), the model {model!r}"
        aim = f"a mean absolute error of at most {self.within:g} in {100 * self.assurance:g}% of studies"
        failures = int(self._failures[names])
        failed = f" It could not be fitted in {failures:,} simulated studies, which count as misses." * (
            failures > 0
        )
        if np.isnan(row["rows"]):
            return f"{start} does not reach {aim} {_out_of_reach(curve)}{failed}"
        if curve.bracket("error")[0] is None:
            return f"{start} has {aim} even with {row['rows']:,.0f} rows, the fewest tried.{failed}"
        high = f"over {max(curve.errors):,}" if np.isnan(row["high"]) else f"{row['high']:,.0f}"
        return (
            f"{start} needs {row['rows']:,.0f} rows (95% Monte Carlo interval {row['low']:,.0f} to {high}), with "
            f"about {row['events']:,.0f} events, for its risks to have {aim}.{failed}"
        )

    def _shown(self) -> pd.DataFrame:
        return self.table().set_index(["truth", "model"]).map(lambda n: "" if np.isnan(n) else f"{ceil(n):,}")

    def __repr__(self) -> str:
        return f"{self._shown().to_string()}\n{self.protocol()}"

    def _repr_html_(self) -> str:
        return self._shown().to_html() + "".join(
            f"<p>{html.escape(one)}</p>" for one in self.protocol().split("\n")
        )


def _out_of_reach(curve: Curve) -> str:
    largest, error = max(curve.errors), curve.quantiles.error.iloc[-1]
    trend = (
        f"levels off at about {error:.2g}"
        if curve.last_fall < LEVEL
        else f"is then {error:.2g}, and still falls by {curve.last_fall:.0%} when the rows double"
    )
    return f"with {largest:,} rows, the most tried: its error {trend}."
