"""Consecutive replicates of a task, computed together and kept so that a run can resume or extend."""

import sys
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import ThreadpoolController

from trueprob.errors import imported
from trueprob.runs.archive import DamagedFile, read_archive, write_archive
from trueprob.runs.task import Arrays, Task


@dataclass(frozen=True, eq=False)
class Block:
    """The replicates `indices` of a task."""

    task: Task
    indices: range

    def compute(self, inputs: Any) -> list[Arrays]:
        # One thread: workers do not compete, and BLAS sums in one order whatever the number of cores.
        with _thread_pools(len(sys.modules)).limit(limits=1):
            replicates = [self.task.replicate(inputs, index) for index in self.indices]
        versions = installed_versions(self.task)
        return [one | {"libraries": np.array(versions)} for one in replicates] if versions else replicates

    def save(self, folder: Path, replicates: list[Arrays]) -> None:
        arrays = {
            f"{index}:{name}": values
            for index, replicate in zip(self.indices, replicates, strict=True)
            for name, values in replicate.items()
        }
        write_archive(self._path(folder), self.task.key, arrays)

    def load(self, folder: Path) -> list[Arrays]:
        replicates: dict[int, Arrays] = {index: {} for index in self.indices}
        for member, values in read_archive(self._path(folder))[1].items():
            index, _, name = member.partition(":")
            replicates[int(index)][name] = values
        return list(replicates.values())

    def is_saved(self, folder: Path) -> bool:
        try:
            self.load(folder)
        except (FileNotFoundError, DamagedFile):
            return False
        return True

    def _path(self, folder: Path) -> Path:
        return folder / self.task.key.stem / f"{self.indices.start}-{self.indices.stop}.npz"


def blocks_of(task: Task, replicates: int) -> list[Block]:
    """Blocks start at fixed multiples, so a longer run reuses those of a shorter one."""
    starts = range(0, replicates, task.block_size)
    return [Block(task, range(start, min(start + task.block_size, replicates))) for start in starts]


def version(library: str) -> str:
    """Asked of the module, since XGBoost is distributed under two names."""
    module = {"scikit-learn": "sklearn", "imbalanced-learn": "imblearn"}.get(library, library)
    return imported(module).__version__


def installed_versions(task: Task) -> list[str]:
    return [f"{name} {version(name)}" for name in sorted(task.libraries())]


def recorded_versions(arrays: Arrays) -> list[str]:
    """Version 0.1 recorded none, and its results were made with this one."""
    return arrays["libraries"].tolist() if "libraries" in arrays else ["scikit-learn 1.9.1"]


@lru_cache(maxsize=1)
def _thread_pools(_modules: int) -> ThreadpoolController:
    """Finding them takes as long as a small fit, so we look again only after an import."""
    return ThreadpoolController()
