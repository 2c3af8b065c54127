"""Every study, by the name that `trueprob simulate` takes."""

from .study import Study

STUDIES: dict[str, Study] = {}
