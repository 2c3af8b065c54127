"""Error against sample size: curves on logarithmic axes, their slopes, and their two parts."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from trueprob.measures.decomposition import PARTS
from trueprob.measures.paired import Estimate, Floats, convergence_rate, mean_rmse
from trueprob.report.beyond.wording import TRUTH_WORDS, per_mille
from trueprob.report.style import legend_above, model_colour, model_label, new_figure, plain_log_ticks
from trueprob.report.words import with_error
from trueprob.runs import Result
from trueprob.studies.beyond.populations import SYNTHETIC

LAST_TENFOLD = 3
"""The last so many sizes span a factor of ten."""
LEAST_PART = 1e-5

_MARKERS = {"lg": "o", "tree": "^", "rf": "s"}


@dataclass(frozen=True, eq=False)
class Problem:
    """Each model's result on one set of predictors with one truth."""

    dataset: str
    truth: str
    results: dict[str, Result]

    @property
    def title(self) -> str:
        if self.dataset in SYNTHETIC:
            return f"{self.truth.title()} (synthetic)"
        return f"{self.dataset.title()}, {TRUTH_WORDS[self.truth]}"

    @property
    def sizes(self) -> list[int]:
        return next(iter(self.results.values())).key.settings["sizes"]

    def rmse(self, model: str, position: int = -1) -> Estimate:
        return mean_rmse([self._squares(model)[:, position]])

    def rate(self, model: str, last: int = 0) -> Estimate:
        """The slope over the `last` sizes, or over all."""
        return convergence_rate(self.sizes[-last:], self._squares(model)[:, -last:])

    def late_rate(self, model: str) -> Estimate:
        return self.rate(model, LAST_TENFOLD)

    def variance_share(self, model: str) -> float:
        """Of the mean squared error at the largest size."""
        parts = self.results[model]["parts"][-1]
        return float(parts[PARTS.index("variance")] / parts.sum())

    def _squares(self, model: str) -> Floats:
        return self.results[model]["scores"][:, :, 0]


def problems(results: Sequence[Result]) -> dict[tuple[str, str], Problem]:
    """By data set and truth."""
    gathered: dict[tuple[str, str], Problem] = {}
    for result in results:
        name = result.key.dataset, result.key.truth
        gathered.setdefault(name, Problem(*name, {})).results[result.key.model] = result
    return gathered


def slopes(model: str, among: Sequence[Problem]) -> list[float]:
    """The model's slope over the last tenfold rise in size, on each problem."""
    return [problem.late_rate(model).value for problem in among]


def curves_figure(shown: Sequence[Problem]) -> Figure:
    columns = 2 if len(shown) == 4 else len(shown)
    rows = len(shown) // columns
    figure, panels = new_figure(rows, columns, height=1.1 + 2.7 * rows, squeeze=False, sharex=True)
    for axes, problem in zip(panels.flat, shown, strict=True):
        for model in problem.results:
            values, errors = np.transpose([problem.rmse(model, place) for place in range(len(problem.sizes))])
            _draw(axes, problem, model, values, errors)
        _log_axes(axes, problem.title)
        plain_log_ticks(axes.yaxis)
    for axes in panels[:, 0]:
        axes.set_ylabel("RMSE against the truth")
    return _finished(figure)


def parts_figure(shown: Sequence[Problem], models: Sequence[str]) -> Figure:
    """A row for each part of the mean squared error. A part that is lost in its error is left out."""
    figure, panels = new_figure(2, len(shown), height=5.6, squeeze=False, sharex="col", sharey=True)
    for column, problem in zip(panels.T, shown, strict=True):
        for part, axes in enumerate(column):
            for model in models:
                values, errors = (problem.results[model][name][:, part] for name in ("parts", "parts_mcse"))
                _draw(
                    axes, problem, model, np.where(values > 2 * np.nan_to_num(errors), values, np.nan), errors
                )
            _log_axes(axes, "" if part else problem.title)
    panels[0, 0].set_ylim(bottom=LEAST_PART)
    panels[0, 0].set_ylabel("Squared bias")
    panels[1, 0].set_ylabel("Variance")
    return _finished(figure)


def rates_table(shown: Sequence[Problem]) -> pd.DataFrame:
    """The slope over the last tenfold rise in size, as models by problems."""
    columns = {
        problem.title: {
            model_label(model): with_error(*problem.late_rate(model), 2) for model in problem.results
        }
        for problem in shown
    }
    return pd.DataFrame(columns).rename_axis("Model").reset_index()


def details_table(shown: Sequence[Problem]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Problem": problem.title,
            "Model": model_label(model),
            "RMSE, smallest": per_mille(problem.rmse(model, 0)),
            "RMSE, largest": per_mille(problem.rmse(model)),
            "Slope, all sizes": with_error(*problem.rate(model), 2),
            **{
                part.replace("_", " ").capitalize(): with_error(1000 * value, 1000 * error, 2)
                for part, value, error in zip(
                    PARTS, result["parts"][-1], result["parts_mcse"][-1], strict=True
                )
            },
        }
        for problem in shown
        for model, result in problem.results.items()
    )


def _draw(axes: Axes, problem: Problem, model: str, values: Floats, errors: Floats) -> None:
    axes.errorbar(
        problem.sizes,
        values,
        2 * errors,
        color=model_colour(model),
        marker=_MARKERS[model.partition("_")[0]],
        markersize=3.5,
        linestyle="--" if model.endswith("growing") else "-",
        linewidth=1.2,
        elinewidth=0.7,
        label=model_label(model),
    )


def _log_axes(axes: Axes, title: str) -> None:
    axes.set(xscale="log", yscale="log", title=title)
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.tick_params(axis="x", labelsize=8)


def _finished(figure: Figure) -> Figure:
    figure.supxlabel("Training rows", fontsize=10)
    return legend_above(figure, 4)
