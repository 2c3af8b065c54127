"""What a study tells `simulate` and `verify` about itself."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import pandas as pd

from trueprob.runs import Result, Task
from trueprob.studies import DEFAULT_SEED as DEFAULT_SEED


@dataclass(frozen=True, kw_only=True)
class Study:
    """An experiment.

    `tasks(dataset, models, seed)` lists the work for one data set. `datasets`, `models` and `replicates` are
    the defaults, and `other_datasets` and `other_models` run only when named. `tables` maps the name of each
    CSV file in outputs/tables to the function that makes it from the results.

    `also_in_book` names the other models that the book shows, each with its data sets. A study that has
    `models_for_own_data` takes the data sets that a user registers, with those as the default models.
    """

    name: str
    tasks: Callable[[str, Sequence[str], int], Iterable[Task]]
    datasets: Collection[str]
    replicates: int
    models: Collection[str] = ()
    other_datasets: Collection[str] = ()
    other_models: Collection[str] = ()
    also_in_book: Mapping[str, Collection[str]] = field(default_factory=dict)
    models_for_own_data: Collection[str] = ()
    tables: Mapping[str, Callable[[Sequence[Result]], pd.DataFrame]] = field(default_factory=dict)

    @property
    def all_datasets(self) -> list[str]:
        return list(dict.fromkeys([*self.datasets, *self.other_datasets]))
