"""Can decision trees and random forests be trusted to estimate probabilities?"""

import warnings

with warnings.catch_warnings():
    # In a notebook, importing pooch asks for widgets that we do not use.
    warnings.filterwarnings("ignore", "IProgress not found")
    from trueprob.data import load_dataset
from trueprob.auditing import Audit, audit
from trueprob.experiments.results import Results
from trueprob.experiments.running import experiment
from trueprob.experiments.truths import true_probabilities
from trueprob.runs.store import read_store
from trueprob.studies.pets.recommendation import recommend_tree
from trueprob.studies.simulation import simulate

__all__ = [
    "Audit",
    "Results",
    "audit",
    "experiment",
    "load_dataset",
    "read_store",
    "recommend_tree",
    "simulate",
    "true_probabilities",
]
