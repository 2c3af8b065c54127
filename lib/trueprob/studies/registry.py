"""Every study, by the name that `trueprob simulate` takes. The audit builds on these, and adds its own."""

from trueprob.studies.beyond.contests import BEYOND
from trueprob.studies.beyond.convergence import CONVERGENCE
from trueprob.studies.beyond.logistic_curves import LOGISTIC_CURVES
from trueprob.studies.circle import CIRCLE
from trueprob.studies.downstream.study import DOWNSTREAM
from trueprob.studies.pets.study import PETS
from trueprob.studies.profiles import PROFILES
from trueprob.studies.study import Study
from trueprob.studies.thesis import THESIS
from trueprob.studies.tuning import TUNING

_REPLICATION = (PROFILES, THESIS, TUNING, CIRCLE, PETS, DOWNSTREAM)
_EXTENSIONS = (CONVERGENCE, BEYOND, LOGISTIC_CURVES)

STUDIES: dict[str, Study] = {study.name: study for study in (*_REPLICATION, *_EXTENSIONS)}
