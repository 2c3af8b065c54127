"""Where the book rebuilds each table and figure of the two studies."""

from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd

from trueprob.data import CATALOGUE, THESIS_DATASETS

THESIS, ZHANG = "radatz2022", "zhang2006"


class Exhibit(NamedTuple):
    """`page` is relative to the book's root, and `anchor` is the id of our table or figure on it."""

    study: str
    exhibit: str
    page: str
    anchor: str
    shows: str
    dataset: str | None = None

    @property
    def command(self) -> str:
        """What executes and renders its page."""
        _, chapter, *dataset = self.page.removesuffix(".html").split("/")
        return " -p dataset ".join([f"trueprob chapter {chapter}", *dataset])


def exhibits() -> list[Exhibit]:
    """In each study's own order, tables first."""
    return [*_thesis_tables(), *_thesis_figures(), *_zhang()]


def attribution(anchor: str) -> str:
    """Whose exhibit a table or figure of ours rebuilds, such as "The thesis's Table 3.10". Empty if none."""
    owners = {THESIS: "The thesis's", ZHANG: "Zhang et al.'s"}
    return next((f"{owners[one.study]} {one.exhibit}" for one in exhibits() if one.anchor == anchor), "")


def exhibits_csv() -> str:
    """The contents of outputs/tables/exhibits.csv."""
    return pd.DataFrame(exhibits())[["study", "exhibit", "page", "anchor"]].to_csv(
        index=False, lineterminator="\n"
    )


def _of_dataset(exhibit: str, dataset: str, anchor: str, shows: str, page: str = "") -> Exhibit:
    page = page or f"thesis/results/{dataset}.html"
    return Exhibit(
        THESIS, exhibit, page, anchor.format(dataset), f"{CATALOGUE[dataset].title}: {shows}", dataset
    )


def _thesis_tables() -> Iterator[Exhibit]:
    yield Exhibit(
        THESIS, "Table 1.1", "background/methods.html", "tab-invariance", "Methods that need only ranks"
    )
    yield Exhibit(THESIS, "Table 2.1", "thesis/data.html", "tab-data-sizes", "The data sets")
    for number, name in enumerate(THESIS_DATASETS, start=2):
        yield _of_dataset(f"Table 2.{number}", name, "tab-variables-{}", "predictors", "thesis/data.html")
    for number, name in enumerate(THESIS_DATASETS, start=1):
        yield _of_dataset(f"Table 3.{number}", name, "tab-{}-settings", "tuned settings")
    rankings = {
        "bias-ranks": "Ranks by bias",
        "rmse-ranks": "Ranks by RMSE",
        "bias-values": "Average bias",
        "rmse-values": "Average RMSE",
    }
    for number, (anchor, shows) in enumerate(rankings.items(), start=10):
        yield Exhibit(
            THESIS, f"Table 3.{number}", "thesis/discussion.html", f"tab-discussion-{anchor}", shows
        )
    for number, name in enumerate(THESIS_DATASETS, start=1):
        yield _of_dataset(f"Appendix Table {number}", name, "tab-{}-errors", "bias and RMSE")


def _thesis_figures() -> Iterator[Exhibit]:
    in_chapter = []
    for name in THESIS_DATASETS:
        if name in ("census", "iowa"):
            in_chapter.append((name, "fig-{}-logistic", "LG against the truth"))
        in_chapter.append((name, "fig-{}-errors", "box plots of bias and RMSE"))
    in_appendix = [
        (name, f"fig-{{}}-estimates-{truth}", f"estimates against the {truth.upper()}")
        for name in THESIS_DATASETS
        for truth in ("lgm", "tm")
    ]
    for prefix, figures in {"Figure 3.": in_chapter, "Appendix Figure ": in_appendix}.items():
        for number, figure in enumerate(figures, start=1):
            yield _of_dataset(f"{prefix}{number}", *figure)


def _zhang() -> Iterator[Exhibit]:
    listed = [
        ("Table 1", "pilot", "tab-zhang-1", "The representatives", None),
        ("Table 2", "winners", "tab-zhang-2-auc", "Separability and winners, in three tables", None),
        ("Table 3", "explanations", "tab-zhang-3", "Distinct estimates", None),
        ("Figure 1", "separability", "fig-zhang-1", "Signal and noise", None),
        ("Figure 2", "winners", "fig-zhang-2", "Learning curves at high separability", "chess"),
        ("Figure 3", "winners", "fig-zhang-3", "Learning curves at low separability", "sonar"),
        ("Figure 4", "explanations", "fig-zhang-4", "Reliability on Pima", "pima"),
        ("Figure 5", "explanations", "fig-zhang-5", "Reliability on Spam", "spam"),
        ("Figure 6", "explanations", "fig-zhang-6", "Binning BC_wisc", "bc_wisc"),
        ("Figure 7", "explanations", "fig-zhang-7", "Reliability on Liver", "liver"),
        ("Figure 8", "choosing", "fig-zhang-8", "Choosing a tree", None),
    ]
    for exhibit, chapter, anchor, shows, dataset in listed:
        yield Exhibit(ZHANG, exhibit, f"pets/{chapter}.html", anchor, shows, dataset)
