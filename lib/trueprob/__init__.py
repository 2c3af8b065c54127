"""Can decision trees and random forests be trusted to estimate probabilities?"""

from trueprob.data import load_dataset

__all__ = ["load_dataset"]
