"""The audit: whether to trust the probabilities of a score or a model on one table.

The table is read (`reading`), split (`validation`), and put through the engine (`trials`). Each score and model gets a
`judgement`, and the `findings` fill the `report`. A `record` lets `predict` fit the recommended `model` again.
"""

from trueprob.auditing.predicting import predict
from trueprob.auditing.running import Audit, audit

__all__ = ["Audit", "audit", "predict"]
