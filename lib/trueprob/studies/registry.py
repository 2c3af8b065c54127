"""Every study, by the name that `trueprob simulate` takes."""

from .audit.tasks import AUDIT
from .circle import CIRCLE
from .downstream.study import DOWNSTREAM
from .pets.study import PETS
from .profiles import PROFILES
from .study import Study
from .thesis import THESIS
from .tuning import TUNING

STUDIES: dict[str, Study] = {
    study.name: study for study in (PROFILES, THESIS, TUNING, CIRCLE, PETS, DOWNSTREAM, AUDIT)
}
