"""A user's own table: file → sheet of cells → typed predictors and a 0/1 target."""

from trueprob.auditing.reading.files import read_sheet
from trueprob.auditing.reading.new_rows import NewRows, prepare_new_rows
from trueprob.auditing.reading.prepared import Account, PreparedTable, prepare, prepare_catalogued

__all__ = [
    "Account",
    "NewRows",
    "PreparedTable",
    "prepare",
    "prepare_catalogued",
    "prepare_new_rows",
    "read_sheet",
]
