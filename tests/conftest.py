import os
from pathlib import Path

import pytest
from joblib import Parallel, delayed
from sklearn.model_selection import cross_val_predict

from trueprob.cli import main
from trueprob.data import MissingData, load_dataset
from trueprob.estimators import C45Tree, CartTree, Forest, StepwiseLogistic, kernels
from trueprob.estimators.kernels.jit import cache_folder
from trueprob.runs.store import STORE_VARIABLE

# Tests never download, and the commands they start inherit this.
os.environ["TRUEPROB_OFFLINE"] = "1"


def pytest_xdist_setupnodes():
    """On a fresh machine, share out the compiling. Otherwise every test process would do all of it."""
    if not any(cache_folder(Path(kernels.__file__).parent).rglob("*.nbi")):
        german = load_dataset("german")
        estimators = [Forest(5), C45Tree(), CartTree(), StepwiseLogistic()]
        Parallel(2)(delayed(cross_val_predict)(one, german.X, german.y, cv=2) for one in estimators)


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
