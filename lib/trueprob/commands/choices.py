"""The names that each study takes, written out so that `simulate` can refuse others without importing it.

A test holds choices.json to the studies. `python -m trueprob.commands.choices` writes it anew.
"""

import json
from pathlib import Path

from trueprob.studies.registry import STUDIES

_FILE = Path(__file__).with_suffix(".json")


def written_choices() -> dict[str, dict[str, str]]:
    return json.loads(_FILE.read_text(encoding="utf-8"))


def actual_choices() -> dict[str, dict[str, str]]:
    return {
        name: {
            "datasets": " ".join(study.all_datasets),
            "models": " ".join(dict.fromkeys([*study.models, *study.other_models])),
            "tables": " ".join(study.tables),
        }
        for name, study in STUDIES.items()
    }


if __name__ == "__main__":
    _FILE.write_text(json.dumps(actual_choices(), indent=1) + "\n", encoding="utf-8")
