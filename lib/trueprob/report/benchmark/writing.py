"""Fill report.html, which has every sentence about a reader's model. The terminal gets its verdict."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from trueprob.report.benchmark import words
from trueprob.report.benchmark.figures import place_texts, ratio_figure, standings
from trueprob.report.page import image, plain_lines, templates
from trueprob.runs.destination import Destination
from trueprob.studies.benchmark.board import Board
from trueprob.studies.benchmark.sealed import LARGE_SIZE, SealedTrial

WEAKEST = 5
LEADERBOARD, REPORT = "leaderboard.csv", "report.html"


def destination(folder: Path, entry: str, model: str) -> Destination:
    """Where the benchmark of `entry`, such as mine.py:model, goes. A report without a ledger is known by its title."""
    subject = f"the benchmark of {entry}"
    page = (folder / REPORT).read_text("utf-8", "replace") if (folder / REPORT).is_file() else ""
    is_ours = f"<title>{model} on the leaderboard</title>" in page
    return Destination(folder, subject, inherited=subject if is_ours else None)


def write_report(
    board: Board, model: str, entry: str, classifier: Any, place: Destination, warnings: Sequence[str]
) -> list[str]:
    """Write leaderboard.csv and report.html, and return the lines that sum them up."""
    ratios = board.ratios()
    ranked = ratios.dropna()
    scenarios = pd.DataFrame(
        {
            "ratio": ratios[model],
            "best": ratios.drop(columns=model).idxmin(axis="columns"),
            **{name: board.medians(name)[model] for name in ("slope", "bias")},
            "tail": board.ratios("tail_rmse")[model],
        }
    ).dropna(subset="ratio")
    groups = {
        level: scenarios.loc[scenarios.index if level == "size" else ranked.index]
        .groupby(level)
        .agg(
            ratio=("ratio", _geometric_mean),
            worst=("ratio", "max"),
            tail=("tail", "median"),
            slope=("slope", "median"),
            bias=("bias", "median"),
        )
        for level in ("truth", "size", "dataset")
    }
    variables = {
        "model": model,
        "table": standings(board),
        "groups": groups,
        "weakest": scenarios.nlargest(WEAKEST, "ratio").reset_index(),
        "counts": [len(ranked), len(board.ratios("brier").dropna())],
        "large": _at_large_size(board) if LARGE_SIZE in groups["size"].index else None,
        "is_sealed": next(iter(board)).key.study == SealedTrial.study,
        "errors": [
            text
            for one in board
            if "model_source" in one.key.settings
            for text in one.arrays.get("failures", ())
        ],
        "warnings": warnings,
        "entry": entry,
        "classifier": classifier,
        "described": re.sub(r" at 0x\w+", "", repr(classifier)),
        "made": {"version": version("trueprob"), "date": date.today()},
        "words": words,
    }
    variables["mine"] = variables["table"].loc[model]
    template = templates(__package__).get_template("report.html")
    page = template.render(variables, picture=image(ratio_figure, ranked, 5.2, words.entrant))
    leaderboard = board.leaderboard()
    files = {LEADERBOARD: leaderboard.to_csv(index=False, lineterminator="\n"), REPORT: page}
    # An earlier report is kept if its figures were others. The seconds differ from run to run.
    run = hashlib.sha256(leaderboard.drop(columns="seconds").to_csv().encode()).hexdigest()
    lines = plain_lines("".join(template.blocks["verdict"](template.new_context(variables))))
    replace(place, run=run).write(
        {name: text.encode(errors="replace") for name, text in files.items()}, lines.append
    )
    return [*lines, *(str(place.folder / name) for name in files)]


def _at_large_size(board: Board) -> pd.DataFrame:
    return board.ranking(size=LARGE_SIZE).assign(place=place_texts)


def _geometric_mean(values: pd.Series) -> float:
    return np.exp(np.log(values).mean())
