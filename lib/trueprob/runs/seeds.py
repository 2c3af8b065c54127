"""Random numbers that depend on names alone, never on what else was run or in which order."""

import hashlib
import json

import numpy as np


def random_stream(seed: int, *names: str | int) -> np.random.Generator:
    """The generator for, say, (seed, study, data set, truth, replicate)."""
    digest = hashlib.sha256(json.dumps([str(part) for part in (seed, *names)]).encode()).digest()
    return np.random.Generator(np.random.PCG64(int.from_bytes(digest)))


def model_seed(seed: int, *names: str | int) -> int:
    """A `random_state` for an estimator. End the names with the model's, so that each model has its own."""
    return int(random_stream(seed, *names).integers(2**31))
