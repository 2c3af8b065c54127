"""The project as a user installs it, used from an empty folder. `make test-install` runs these."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from trueprob import load_dataset
from trueprob.paths import project_path

pytestmark = pytest.mark.install


def run(*command, **options):
    finished = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert finished.returncode == 0, finished.stdout + finished.stderr
    return finished.stdout


def uv(*arguments):
    return run(sys.executable, "-m", "uv", "--quiet", *arguments, cwd=project_path())


def files_of(package):
    return {path: path.stat().st_mtime_ns for path in package.rglob("*") if path.is_file()}


@pytest.fixture(scope="module", params=["wheel", "git"])
def environment(request, tmp_path_factory):
    """The git address gives the last commit; the wheel is built from the files as they are."""
    place = tmp_path_factory.mktemp(request.param)
    environment, pins = place / "environment", place / "pins.txt"
    requirement = f"git+{project_path().as_uri()}"
    if request.param == "wheel":
        uv("build", "--wheel", "--out-dir", place)
        (requirement,) = place.glob("*.whl")
    uv("export", "--frozen", "--no-dev", "--no-emit-project", "--no-hashes", "--output-file", pins)
    uv("venv", "--python", os.environ.get("UV_PYTHON", sys.executable), environment)
    uv("pip", "install", "--python", environment, "--constraint", pins, requirement)
    (package,) = environment.glob("lib/*/site-packages/trueprob")
    installed = files_of(package)
    yield environment
    afterwards = files_of(package)
    shutil.rmtree(environment)  # A gigabyte, which pytest would keep.
    assert afterwards == installed


@pytest.fixture
def shell(environment, tmp_path, monkeypatch):
    """Run a line in an empty folder, offline, and return the last line that it prints."""
    monkeypatch.chdir(tmp_path)
    ours = ("TRUEPROB", "PYTHON", "NUMBA")
    variables = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    variables |= {
        "TRUEPROB_OFFLINE": "1",
        "XDG_CACHE_HOME": str(environment.parent / "cache"),
        "PYTHONPYCACHEPREFIX": str(environment / "bytecode"),  # Not into the package, which is watched.
    }

    def last_line(line):
        program, *arguments = line.split()
        return run(environment / "bin" / program, *arguments, env=variables).strip().rpartition("\n")[2]

    return last_line


def text(path):
    return Path(path).read_text(encoding="utf-8")


def test_book(shell):
    assert "read from stored results" in text(shell("trueprob book --out site"))
    assert re.search(r"Version [\d.]+, commit [0-9a-f]{12}", text("site/replication/package.html"))
    assert "TRUEPROB_DATA" in text("site/manual/data.html")
    (notebook,) = Path().glob("site/_downloads/*/german.ipynb")
    shell(f"papermill {notebook} german.ipynb")


def test_chapter(shell):
    page = shell("trueprob chapter curves -p dataset pima -p replicates 2 -p seed 7")
    assert "computed now: 2 replicates, seed 7" in text(page)


def test_audit_and_predict(shell):
    german = load_dataset("german")
    german.X.assign(bad=german.y).head(300).to_csv("loans.csv", index=False)
    german.X.tail(20).to_csv("new.csv", index=False)
    shell("trueprob audit loans.csv --target bad --replicates 1 --out report")
    assert "<svg" in text("report/report.html")
    probability = pd.read_csv(shell("trueprob predict report new.csv")).probability
    assert probability.between(0, 1).sum() == probability.nunique() == 20


def test_benchmark(shell):
    Path("mine.py").write_text("from sklearn.naive_bayes import GaussianNB\nbayes = GaussianNB()", "utf-8")
    shell("trueprob benchmark mine.py:bayes --replicates 1 --dataset youth --out board")
    board = pd.read_csv("board/leaderboard.csv", index_col="model")
    assert board.rmse_ratio["bayes"] > board.rmse_ratio["stack"]
    assert "data:image/png" in text("board/report.html")
