"""Can decision trees and random forests be trusted to estimate probabilities?"""

import warnings

with warnings.catch_warnings():
    # In a notebook, importing pooch asks for widgets that we do not use.
    warnings.filterwarnings("ignore", "IProgress not found")
    from trueprob.data import load_dataset
from trueprob.auditing import Audit, audit
from trueprob.studies.pets.recommendation import recommend_tree
from trueprob.studies.simulation import simulate
from trueprob.studies.truths import true_probabilities

__all__ = ["Audit", "audit", "load_dataset", "recommend_tree", "simulate", "true_probabilities"]
