import os
import sys

import pytest

from trueprob.cli import main
from trueprob.data import MissingData, load_dataset
from trueprob.runs.store import STORE_VARIABLE

# Tests never download, and the commands they start inherit this.
os.environ["TRUEPROB_OFFLINE"] = "1"

# Windows has no process groups or POSIX signals.
collect_ignore = ["test_rough_handling.py"] if sys.platform == "win32" else []


@pytest.fixture(scope="session")
def dataset():
    """`load_dataset`, but an absent file skips the test, unless TRUEPROB_DATA promises that it is there."""

    def load(name):
        try:
            return load_dataset(name)
        except MissingData as error:
            if os.environ.get("TRUEPROB_DATA"):
                pytest.fail(str(error), pytrace=False)
            pytest.skip(f"the file of data set {name!r} is absent")

    return load


@pytest.fixture
def command(monkeypatch, capsys):
    """Run `trueprob` in this process, and return its exit status, stdout and stderr."""

    def run(*arguments):
        # Set first, so that what the command puts there is undone.
        monkeypatch.setenv(STORE_VARIABLE, "")
        monkeypatch.setattr("sys.argv", ["trueprob", *map(str, arguments)])
        try:
            main()
        except SystemExit as stop:
            return stop.code, *capsys.readouterr()
        return 0, *capsys.readouterr()

    return run
