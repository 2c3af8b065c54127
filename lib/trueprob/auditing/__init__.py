"""The audit: which model's probabilities to trust on one table.

The table is read (`reading`), screened, and put through the engine (`trials`). The `findings` fill the `report`.
"""

from trueprob.auditing.running import Audit, audit

__all__ = ["Audit", "audit"]
