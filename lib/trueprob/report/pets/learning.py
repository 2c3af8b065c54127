"""Learning curves: a mean over runs with its 95% interval, against the number of training rows."""

from collections.abc import Mapping, Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

from trueprob.measures.comparisons import Runs, half_width
from trueprob.report.pets.wording import METRIC_TITLES, METRIC_WORDS
from trueprob.report.style import GREY, legend_above, model_colour, new_figure
from trueprob.studies.pets.curves import Curves
from trueprob.studies.pets.tasks import BIN_COUNTS
from trueprob.studies.pets.variants import ALGORITHMS, CONTESTS, METRICS

MARKERS = dict(zip(ALGORITHMS, "v^Dos", strict=True))
_RIVALS = (("CFT", "C4.4"), ("RDT", "BaggingPET"))


def dataset_curves(curves: Curves) -> Figure:
    """A row for each metric: all five algorithms, and the paired differences that the paper is about."""
    figure, panels = new_figure(len(METRICS), 2, height=7.2, sharex=True, width_ratios=[4, 3])
    rows = curves.result["training_rows"]
    for (left, right), metric in zip(panels, METRICS, strict=True):
        _draw(left, rows, {name: curves.of(name, metric) for name in ALGORITHMS})
        right.axhline(0, color=GREY, linewidth=0.8)
        _draw(
            right, rows, {name: curves.of(name, metric) - curves.of(rival, metric) for name, rival in _RIVALS}
        )
        for line, (name, rival) in zip(right.containers, _RIVALS, strict=True):
            line.set_label(f"{name} − {rival}")
        left.set_ylabel(METRIC_TITLES[metric])
        right.set_ylabel(f"Difference in {METRIC_WORDS[metric]}")
    panels[0, 1].legend()
    titles = ("All five", "Paired differences")
    for top, bottom, title in zip(panels[0], panels[-1], titles, strict=True):
        top.set_title(title)
        bottom.set_xlabel("Training rows")
    figure.align_ylabels()
    return legend_above(figure, len(ALGORITHMS))


def chosen_curves(chosen: Sequence[tuple[Curves, str]]) -> Figure:
    """A panel for each data set and metric."""
    figure, panels = new_figure(1, len(chosen), height=3.5, squeeze=False)
    for axes, (curves, metric) in zip(panels[0], chosen, strict=True):
        _draw(axes, curves.result["training_rows"], {name: curves.of(name, metric) for name in ALGORITHMS})
        axes.set(title=curves.title, xlabel="Training rows", ylabel=METRIC_TITLES[metric])
    return legend_above(figure, len(ALGORITHMS))


def discretisation_curves(curves: Curves) -> Figure:
    """The ensembles' AUC on the original numbers and after binning, on one scale."""
    figure, panels = new_figure(1, 1 + len(BIN_COUNTS), height=3.3, sharey=True)
    aucs = {name: [curves.of(name, "auc"), *curves.discretised(name)] for name in CONTESTS["ensemble"]}
    titles = ["Original numbers", *(f"{bins} bins" for bins in BIN_COUNTS)]
    for place, (axes, title) in enumerate(zip(panels, titles, strict=True)):
        _draw(axes, curves.result["training_rows"], {name: runs[place] for name, runs in aucs.items()})
        axes.set(title=title, xlabel="Training rows")
    panels[0].set_ylabel("AUC")
    return legend_above(figure, len(ALGORITHMS))


def _draw(axes: Axes, rows: NDArray, scores: Mapping[str, Runs]) -> None:
    for place, (algorithm, runs) in enumerate(scores.items()):
        # A small sideways shift keeps the intervals from hiding each other.
        shift = (place - (len(scores) - 1) / 2) * rows[-1] / 130
        axes.errorbar(
            rows + shift,
            runs.mean(axis=0),
            half_width(runs),
            color=model_colour(algorithm),
            marker=MARKERS[algorithm],
            markersize=3,
            linestyle="-" if algorithm in CONTESTS["ensemble"] else "--",
            linewidth=1.1,
            elinewidth=0.7,
            label=algorithm,
        )
    axes.ticklabel_format(axis="y", useOffset=False)
