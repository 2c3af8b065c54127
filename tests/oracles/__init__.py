"""R and Weka as black boxes: the scripts that ask them, and their recorded answers."""

import subprocess
import tempfile
from pathlib import Path

import pandas as pd

HERE = Path(__file__).parent
RECORDED = HERE / "recorded"


def ask_r(script, **tables):
    """Run an R script of this folder on DataFrames and return the data frame that it calls `answer`.

    Each keyword becomes a data frame of that name. Category columns arrive as factors with the same levels in
    the same order, and numbers as exactly the same doubles.
    """
    with tempfile.TemporaryDirectory() as folder:
        for name, table in tables.items():
            _write_for_r(table, Path(folder) / name)
        subprocess.run(["Rscript", HERE / "bridge.R", HERE / script, folder, *tables], check=True)
        return pd.read_csv(Path(folder) / "answer.csv")


def _write_for_r(table, stem):
    factors = table.select_dtypes("category")
    levels = [
        (name, level, column.cat.ordered)
        for name, column in factors.items()
        for level in column.cat.categories
    ]
    pd.DataFrame(levels, columns=["column", "level", "ordered"]).to_csv(f"{stem}.levels.csv", index=False)
    codes = table.assign(**{name: column.cat.codes.replace(-1, None) for name, column in factors.items()})
    # Hexadecimal floats survive R's parser bit for bit, which ties between cuts depend on.
    codes.to_csv(f"{stem}.csv", index=False, na_rep="NA", float_format=lambda value: float(value).hex())
