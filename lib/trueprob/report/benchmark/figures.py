"""The table and figure that the book and a reader's report share."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from trueprob.experiments.scenarios import OBSERVED
from trueprob.report.style import GREY, INK, legend_above, plain_log_ticks, shade_rows
from trueprob.studies.benchmark.board import Board
from trueprob.studies.benchmark.entries import ON_EITHER_BOARD, SEALED_TIERS
from trueprob.studies.peers import PEERS

KINDS = {"Default": "#D55E00", "Our recipe": "#0072B2", "Tuned": "#117733", "Yours": INK}
"""How a model was set, with its colour."""


def kind_of(model: str) -> str:
    if model not in ON_EITHER_BOARD:
        return "Yours"
    if model in SEALED_TIERS["tuned"]:
        return "Tuned"
    is_recipe = model in SEALED_TIERS["our recipes"] or model.rpartition("_")[0] in PEERS
    return "Our recipe" if is_recipe else "Default"


def place_texts(places: pd.DataFrame) -> pd.Series:
    """Such as "1" or, for a tie, "2–5"."""
    best, worst = places.best.astype(str), places.worst.astype(str)
    return best.where(best == worst, best + "–" + worst)


def views(board: Board, truth: str | None, size: int | None) -> Iterator[pd.DataFrame]:
    """The rows of `show.explorer` for one truth and size, a `Measure` at a time."""
    ranked_sizes = [size] if size else board.ratios().dropna().index.unique("size")

    def view(measure: str, scenarios: pd.DataFrame, note: str, **columns: Any) -> pd.DataFrame:
        rows = pd.DataFrame(columns).assign(low=scenarios.min(), high=scenarios.max()).rename_axis("label")
        return rows.assign(Measure=measure, group=rows.index.map(kind_of), note=note).reset_index()

    def chosen(scenarios: pd.DataFrame) -> pd.DataFrame:
        truths, sizes = (scenarios.index.get_level_values(level) for level in ("truth", "size"))
        is_chosen = (truths == truth if truth else truths != OBSERVED) & sizes.isin(ranked_sizes)
        return scenarios[is_chosen].dropna(axis="columns", how="all")

    losses = {"Error": ("rmse", "RMSE"), "Tail error": ("tail_rmse", "RMSE of the log odds in the tails")}
    for measure, (loss, words) in (
        {"Error": ("brier", "Brier score")} if truth == OBSERVED else losses
    ).items():
        ranking = board.ranking(truth, size, loss)
        note = f"Typical {words}, over the best. Bars are two standard errors over tables; places are in brackets."
        columns = {"value": ranking.ratio, "se": ranking.se, "place": place_texts(ranking)}
        yield view(measure, chosen(board.ratios(loss)), note, **columns)
    slopes = chosen(board.medians("slope")).clip(0.02, 50)
    note = "The median slope, cut off at 0.02 and 50. Below 1 is overconfident."
    yield view("Calibration slope", slopes, note, value=slopes.median(), ideal=1)
    seconds = chosen(board.medians("seconds")).clip(lower=0.001)
    yield view("CPU seconds", seconds, "The mean time of a fit and its estimates.", value=seconds.mean())


def standings(board: Board) -> pd.DataFrame:
    """The leaderboard by model, with its `place` as text, and with more measures under the known truths."""
    ratios = board.ratios().dropna()
    return (
        board.leaderboard()
        .set_index("model")
        .assign(
            place=place_texts(board.places()),
            median_ratio=ratios.median(),
            slope=board.medians("slope").loc[ratios.index].median(),
            tail_ratio=board.ratios("tail_rmse").loc[ratios.index].median(),
        )
    )


def ratio_figure(ratios: pd.DataFrame, width: float, label: Callable[[str], str] = str) -> Figure:
    """A row for each model, with a tick for each scenario and a dot at their geometric mean."""
    typical = np.exp(np.log(ratios).mean()).sort_values()
    figure = Figure(figsize=(width, 0.9 + 0.175 * len(typical)), layout="constrained")
    ax = figure.subplots()
    for kind, colour in KINDS.items():
        if len(rows := np.flatnonzero(typical.index.map(kind_of) == kind)):
            ticks = ratios[typical.index[rows]].to_numpy()
            ax.plot(ticks.ravel(), np.tile(rows, len(ticks)), "|", color=colour, alpha=0.3, mew=0.8, ms=5)
            ax.plot(typical.iloc[rows], rows, "o", color=colour, mec="white", mew=0.8, ms=7, label=kind)
    shade_rows(ax, list(map(label, typical.index)))
    for text, model in zip(ax.get_yticklabels(), typical.index, strict=True):
        text.set_fontweight("bold" if kind_of(model) == "Yours" else "normal")
    ax.axvline(1, color=GREY, linewidth=0.8, zorder=0)
    ax.set(xscale="log", xlabel="RMSE as a multiple of the best entrant's")
    plain_log_ticks(ax.xaxis)
    return legend_above(figure, len(KINDS), frameon=False, columnspacing=0.8, handletextpad=0.1)
