"""Weka's J48 on bundled data. Record its answers with `python -m oracles.j48`, from tests/."""

import io
import os
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from oracles import HERE, RECORDED
from trueprob.data import CATALOGUE, PETS_DATASETS, load_dataset
from trueprob.estimators.encoding import Encoded, encode

ANSWERS = RECORDED / "j48.csv.gz"
DATASETS = [name for name in (*PETS_DATASETS, "german") if CATALOGUE[name].bundled]
TREES = {
    "pruned": {},
    "unpruned": {"prune": False},
    "full": {"prune": False, "collapse": False},
}
COLUMNS = [tree + leaves for tree in TREES for leaves in ("", "_laplace")]


class Split(NamedTuple):
    train: Encoded
    y: np.ndarray
    test: Encoded


def split(name, *, seed, most_train, most_test, blanked=0.0):
    """Three quarters of a data set against the rest, with a share of the cells made missing."""
    data, rng = load_dataset(name), np.random.default_rng(seed)
    table = encode(data.X)
    table = Encoded(np.where(rng.random(table.values.shape) < blanked, np.nan, table.values), table.columns)
    test, train = np.split(rng.permutation(len(table)), [len(table) // 4])
    return Split(table.take(train[:most_train]), data.y[train[:most_train]], table.take(test[:most_test]))


def recorded_splits():
    """Each data set large, tiny (so that the many-valued rule acts), and with a tenth of its cells blank."""
    return [
        split(name, seed=seed, most_train=rows, most_test=60, blanked=blanked)
        for name in DATASETS
        for seed, (rows, blanked) in enumerate([(1000, 0.0), (30, 0.0), (400, 0.1)])
    ]


def run_weka(command, splits):
    """The numbers that AskJ48.java prints. WEKA_JAR names Weka's jar if it is not where Debian puts it."""
    with tempfile.TemporaryDirectory() as folder:
        stems = [Path(folder) / str(number) for number in range(len(splits))]
        for stem, (train, y, test) in zip(stems, splits, strict=True):
            _write_arff(f"{stem}.train.arff", train, y)
            _write_arff(f"{stem}.test.arff", test, np.full(len(test), np.nan))
        jar = os.environ.get("WEKA_JAR", "/usr/share/java/weka.jar")
        java = ["java", "-XX:+UseSerialGC", "-cp", jar, HERE / "AskJ48.java", command, *stems]
        return np.loadtxt(io.BytesIO(subprocess.run(java, check=True, stdout=subprocess.PIPE).stdout))


def ask_j48(splits):
    """J48's probability of the event for every test row, split after split."""
    return pd.DataFrame(run_weka("answer", splits), columns=COLUMNS)


def _write_arff(path, table, y):
    rows = pd.DataFrame(np.column_stack([table.values, y]))
    header = ["@relation rows"]
    for column, levels in enumerate([*table.level_counts, 2]):
        kind = "{" + ",".join(map(str, range(levels))) + "}" if levels else "numeric"
        header.append(f"@attribute x{column} {kind}")
    body = rows.to_csv(header=False, index=False, na_rep="?", float_format="%.17g")
    Path(path).write_text("\n".join([*header, "@data", body]))


if __name__ == "__main__":
    compression = {"method": "gzip", "mtime": 0}
    ask_j48(recorded_splits()).to_csv(ANSWERS, index=False, float_format="%.8f", compression=compression)
