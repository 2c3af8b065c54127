"""What `trueprob simulate pets` runs and writes."""

from ...data import PETS_DATASETS
from ..study import Study
from .curves import by_dataset, in_totals
from .tables import table2, table3
from .tasks import pets_tasks

PETS = Study(
    name="pets",
    tasks=pets_tasks,
    datasets=PETS_DATASETS,
    replicates=10,
    tables={
        "zhang_table2": lambda results: table2(in_totals(by_dataset(results))),
        "zhang_table3": lambda results: table3(in_totals(by_dataset(results))),
    },
)
