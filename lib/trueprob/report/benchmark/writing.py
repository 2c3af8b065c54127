"""Fill report.html, which has every sentence about a reader's model. The terminal gets its verdict."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from trueprob.report.benchmark.figures import ratio_figure, standings
from trueprob.report.page import image, plain_lines, templates
from trueprob.runs.files import replacing
from trueprob.studies.benchmark.board import Board
from trueprob.studies.benchmark.entries import ENTRANTS

WEAKEST = 5


def write_report(board: Board, model: str, out: Path, warnings: Sequence[str]) -> list[str]:
    """Write leaderboard.csv and report.html, and return the lines that sum them up."""
    ratios = board.ratios()
    scenarios = pd.DataFrame(
        {
            "ratio": ratios[model],
            "best": ratios[list(ENTRANTS)].idxmin(axis="columns"),
            **{name: board.medians(name)[model] for name in ("slope", "bias")},
            "tail": board.ratios("tail_rmse")[model],
        }
    ).dropna(subset="ratio")
    groups = {
        level: scenarios.groupby(level).agg(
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
        "counts": [len(ratios), len(board.ratios("brier"))],
        "errors": [text for one in board if "model_source" in one.key.settings for text in one["failures"]],
        "warnings": warnings,
    }
    variables["mine"] = variables["table"].loc[model]
    template = templates(__package__).get_template("report.html")
    page = template.render(variables, picture=image(ratio_figure, ratios, 5.2))
    files = {
        "leaderboard.csv": board.leaderboard().to_csv(index=False, lineterminator="\n"),
        "report.html": page,
    }
    for name, text in files.items():
        with replacing(out / name) as temporary:
            temporary.write_text(text, encoding="utf-8", newline="")
    verdict = "".join(template.blocks["verdict"](template.new_context(variables)))
    return [*plain_lines(verdict), *(str(out / name) for name in files)]


def _geometric_mean(values: pd.Series) -> float:
    return np.exp(np.log(values).mean())
