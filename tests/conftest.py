import os

import pytest

from trueprob.data import MissingData, load_dataset

# Tests never download, and the commands they start inherit this.
os.environ["TRUEPROB_OFFLINE"] = "1"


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
