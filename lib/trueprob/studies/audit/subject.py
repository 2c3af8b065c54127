"""The table under audit, read and encoded once for all its tasks."""

from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray

from trueprob.data import CATALOGUE, load_dataset
from trueprob.data.own import Reading, prepare, read_sheet
from trueprob.estimators.encoding import Encoded, encode
from trueprob.studies.audit.screening import single_column_aucs

OWN = "own"


@dataclass(frozen=True, eq=False)
class Subject:
    """`name` is a data set of the catalogue, or OWN."""

    name: str
    given: Reading | None = None

    @cached_property
    def reading(self) -> Reading:
        if self.given:
            return self.given
        data = load_dataset(self.name)
        sheet = read_sheet(data.X.assign(event=data.y), ["event"])
        source = CATALOGUE[self.name]
        notes = [f"The positive class means: {source.event}."] if source.event else []
        return prepare(replace(sheet, title=f"The data set {source.title}", notes=notes), "event")

    @cached_property
    def table(self) -> Encoded:
        return encode(self.reading.data.X)

    @property
    def events(self) -> NDArray[np.int64]:
        return np.asarray(self.reading.data.y)

    @cached_property
    def column_aucs(self) -> NDArray[np.float64]:
        return single_column_aucs(self.table, self.events)


@cache
def catalogued(dataset: str) -> Subject:
    return Subject(dataset)
