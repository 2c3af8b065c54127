"""The earlier address of `trueprob.auditing.reading`."""

from trueprob.auditing.reading import NewRows, prepare, prepare_new_rows, read_sheet
from trueprob.auditing.reading import PreparedTable as Reading

__all__ = ["NewRows", "Reading", "prepare", "prepare_new_rows", "read_sheet"]
