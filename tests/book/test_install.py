"""The project as a user installs it, used from an empty folder. `make test-install` runs these."""

import os
import re
import shutil
import subprocess
import sys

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


@pytest.fixture(params=["wheel", "git"])
def requirement(request, tmp_path):
    """The git address gives the last commit; the wheel is built from the files as they are."""
    if request.param == "git":
        return f"git+{project_path().as_uri()}"
    uv("build", "--wheel", "--out-dir", tmp_path)
    return next(tmp_path.glob("*.whl"))


def test_book_chapter_and_audit_work_offline_and_leave_the_package_alone(requirement, tmp_path):
    environment, folder, pins = tmp_path / "environment", tmp_path / "folder", tmp_path / "pins.txt"
    uv("export", "--frozen", "--no-dev", "--no-emit-project", "--no-hashes", "--output-file", pins)
    uv("venv", "--python", sys.executable, environment)
    uv("pip", "install", "--compile-bytecode", "--python", environment, "--constraint", pins, requirement)
    (package,) = environment.glob("lib/*/site-packages/trueprob")
    installed = files_of(package)
    folder.mkdir()
    german = load_dataset("german")
    german.X.assign(bad=german.y).head(300).to_csv(folder / "loans.csv", index=False)
    variables = {
        name: value for name, value in os.environ.items() if not name.startswith(("TRUEPROB", "PYTHON"))
    }
    variables |= {"TRUEPROB_OFFLINE": "1", "XDG_CACHE_HOME": str(tmp_path / "cache")}

    def trueprob(arguments):
        printed = run(environment / "bin" / "trueprob", *arguments.split(), cwd=folder, env=variables)
        return printed.splitlines()[-1]

    def page(path):
        return (folder / path).read_text(encoding="utf-8")

    assert "read from stored results" in page(trueprob("book --out site"))
    assert re.search(r"Version [\d.]+, commit [0-9a-f]{12}", page("site/replication/package.html"))
    (notebook,) = folder.glob("site/_downloads/*/german.ipynb")
    run(environment / "bin" / "papermill", notebook, "german.ipynb", cwd=folder, env=variables)
    assert "TRUEPROB_DATA" in page("site/manual/data.html")
    assert "computed now: 2 replicates, seed 7" in page(
        trueprob("chapter curves -p dataset pima -p replicates 2 -p seed 7")
    )
    trueprob("audit loans.csv --target bad --replicates 2 --out report")
    assert "data:image/png" in page("report/report.html")
    assert files_of(package) == installed
    shutil.rmtree(environment)  # A gigabyte, which pytest would keep.
