"""What a data set is: a file with a known checksum, and a recipe that prepares it."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from trueprob.errors import InputError
from trueprob.paths import project_path

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd
    from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Dataset:
    """Predictors `X`, as numeric and category columns, and the 0/1 outcome `y` (None if not observed)."""

    X: pd.DataFrame
    y: NDArray[np.int64] | None


Recipe = Callable[["pd.DataFrame"], Dataset]


def checksum(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


@dataclass(frozen=True, kw_only=True, eq=False)
class Source:
    """An entry of the catalogue. docs/data.md describes each field."""

    title: str
    file: str
    sha256: str
    recipe: Recipe
    recipe_version: int = 1
    read_options: Mapping[str, Any] = field(default_factory=dict)
    member: str | None = None
    rows: int | None = None
    columns: int | None = None
    table_digest: str | None = None
    sorted_digest: str | None = None
    downloads: Sequence[str] = ()
    url: str = ""
    doi: str = ""
    credit: str = ""
    licence: str = ""
    synthetic: bool = False
    event: str = ""
    notes: Sequence[str] = ()
    preparation: Sequence[tuple[str, str]] = ()
    variables: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def from_file(cls, path: str | Path, recipe: Recipe, **fields: Any) -> Source:
        """An entry for a file of your own, with the checksum that the file has now."""
        path = Path(path).expanduser().resolve()
        if not path.is_file():
            raise InputError(f"There is no file {path}; give the path of the data set's CSV file.")
        fields.setdefault("title", path.stem)
        return cls(file=str(path), sha256=checksum(path), recipe=recipe, **fields)

    @property
    def bundled(self) -> bool:
        """Whether the file comes with the project."""
        return not Path(self.file).is_absolute() and project_path("data", "raw", self.file).is_file()
