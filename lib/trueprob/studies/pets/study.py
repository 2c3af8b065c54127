"""What `trueprob simulate pets` runs and writes."""

from trueprob.data import PETS_DATASETS
from trueprob.studies.pets.curves import by_dataset, in_totals
from trueprob.studies.pets.tables import table2, table3
from trueprob.studies.pets.tasks import MinsplitCurves, pets_tasks
from trueprob.studies.study import Study

PETS = Study(
    name="pets",
    tasks=pets_tasks,
    datasets=PETS_DATASETS,
    replicates=10,
    other_models=[MinsplitCurves.part],
    also_in_book={MinsplitCurves.part: PETS_DATASETS},
    tables={
        "zhang_table2": lambda results: table2(in_totals(by_dataset(results))),
        "zhang_table3": lambda results: table3(in_totals(by_dataset(results))),
    },
)
