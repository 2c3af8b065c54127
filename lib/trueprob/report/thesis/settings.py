"""What our grid searches chose, beside the settings that the thesis prints."""

from collections.abc import Sequence

import pandas as pd

from trueprob.report.style import model_label
from trueprob.report.thesis.summaries import short_title
from trueprob.report.words import counted, number
from trueprob.runs import Result
from trueprob.studies.tuning import GRIDS, searches

SEARCH = ["dataset", "truth", "model"]


def choices(results: Sequence[Result]) -> pd.DataFrame:
    """One row a search: the chosen and the printed setting, their AUC and RMSE, and the grid's best RMSE."""
    tried = searches(results)
    tried["setting"] = [_written(row) for _, row in tried.iterrows()]
    tried["best_rmse"] = tried.groupby([*SEARCH, "draw"]).rmse.transform("min")
    printed = tried.loc[tried.printed, [*SEARCH, "draw", "setting", "auc", "rmse"]]
    return tried[tried.chosen].merge(printed, on=[*SEARCH, "draw"], suffixes=("", "_printed"))


def settings_table(results: Sequence[Result]) -> pd.DataFrame:
    """The first draw's search, as the thesis's Tables 3.1 to 3.9 give theirs."""
    first = choices(results).query("draw == 1")
    return pd.DataFrame(
        {
            "Truth": first.truth.str.upper(),
            "Model": first.model.map(model_label),
            "Printed": first.setting_printed,
            "Ours": first.setting,
            "AUC, printed": first.auc_printed,
            "AUC, ours": first.auc,
            "Difference": first.auc - first.auc_printed,
        }
    )


def stability_table(results: Sequence[Result]) -> pd.DataFrame:
    """For each search, how its draws differ in what they choose and in what that choice costs."""
    rows = [
        {
            "Data set": short_title(dataset),
            "Truth": truth.upper(),
            "Model": model_label(model),
            "Different choices": draws.setting.nunique(),
            "Chose printed": int(draws.printed.sum()),
            "AUC above printed": (draws.auc - draws.auc_printed).mean(),
            "RMSE of choice": f"{number(1000 * draws.rmse.min())} to {number(1000 * draws.rmse.max())}",
            "Best RMSE in grid": 1000 * draws.best_rmse.mean(),
        }
        for (dataset, truth, model), draws in choices(results).groupby(SEARCH, sort=False)
    ]
    return pd.DataFrame(rows)


def _written(row: pd.Series) -> str:
    values = ",\N{NO-BREAK SPACE}".join(f"{row[name]:g}" for name in GRIDS[row.model])
    return f"({values})".replace("-", "−")


def stability_reading(results: Sequence[Result]) -> str:
    """For each adjusted model, how much the winner varies between draws, and how much that matters."""
    points = []
    for model, rows in choices(results).groupby("model", sort=False):
        by_scenario = rows.groupby(["dataset", "truth"])
        steady = (by_scenario.setting.nunique() == 1).sum()
        ratio = by_scenario.rmse.max() / by_scenario.rmse.min()
        points.append(
            f"- **{model_label(model)}.** Over {counted(rows.draw.max(), 'draw')}, the winner stays the same in "
            f"{steady} of {len(ratio)} scenarios. The printed setting wins {rows.printed.sum()} of the {len(rows)} "
            f"searches, and its AUC is on average {(rows.auc - rows.auc_printed).mean():.4f} below the winner's. "
            f"Within a scenario, the worst winner's RMSE is typically {ratio.median():.2f} times the best winner's, "
            f"and up to {ratio.max():.1f} times."
        )
    return "\n".join(points)
