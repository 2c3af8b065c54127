"""The tables of a data set's result page."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from trueprob.report.style import model_label
from trueprob.report.thesis.summaries import LOGISTIC, MEASURE_LABELS, overview, select
from trueprob.report.words import with_error
from trueprob.runs import Result
from trueprob.studies.models import THESIS_TRUTHS
from trueprob.studies.thesis import bias_rmse_table, replicate_scores


def appendix_table(results: Sequence[Result]) -> pd.DataFrame:
    """One data set's table of the thesis's appendix, with overall RMSE added."""
    overall = overview(results).assign(measure="rmse", statistic="overall")
    overall = overall.rename(columns={"overall_rmse": "value_x1000", "overall_rmse_mcse": "mcse_x1000"})
    cells = pd.concat([bias_rmse_table(results), overall], join="inner")
    cells["cell"] = [
        with_error(value, error, digits=0 if statistic in ("min", "max") else 1)
        for value, error, statistic in zip(cells.value_x1000, cells.mcse_x1000, cells.statistic, strict=True)
    ]
    return as_appendix(cells, "cell")


def as_appendix(cells: pd.DataFrame, value: str, *inner: str) -> pd.DataFrame:
    """Long cells in the appendix's layout: a column a model, and rows by measure, truth and statistic."""
    rows = ["measure", "truth", "statistic", *inner]
    ordered = cells.astype({name: pd.CategoricalDtype(cells[name].unique()) for name in [*rows, "model"]})
    wide = ordered.pivot(index=rows, columns="model", values=value).sort_index().rename(columns=model_label)
    labels = wide.index.to_frame(index=False).astype(str)
    heads = {
        "Measure": labels.measure.map(MEASURE_LABELS) + "\N{NO-BREAK SPACE}" + labels.truth.str.upper(),
        **{name.capitalize(): labels[name] for name in rows[2:]},
    }
    return pd.DataFrame(heads | {model: wide[model].to_numpy() for model in wide})


def incidents_table(results: Sequence[Result]) -> pd.DataFrame:
    """How often something went wrong in one data set's replicates, a column for each truth."""
    columns = {truth.upper(): _incidents(select(results, truth=truth)) for truth in THESIS_TRUTHS}
    return pd.DataFrame(columns).rename_axis("Count of").reset_index()


def _incidents(results: Sequence[Result]) -> dict[str, int]:
    first = results[0]
    counts = {"Replicates": first.replicates}
    for result in select(results, model=LOGISTIC):
        scores, label = replicate_scores(result), model_label(result.key.model)
        counts[f"{label} fits that did not converge"] = scores.not_converged.sum()
        counts[f"{label} fits with separation"] = scores.separated.sum()
    counts["Estimates for a row with a level unseen in training"] = replicate_scores(
        first
    ).unseen_level_rows.sum()
    counts["Rows never in validation"] = first["rows_never_validated"].item()
    counts["Errors behind a row's RMSE (median)"] = int(np.median(first["row_count"]))
    return {name: int(count) for name, count in counts.items()}
