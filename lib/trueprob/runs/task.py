"""A unit of work, the key that names it, and its finished result."""

import hashlib
import json
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, Self

from numpy.typing import NDArray

Arrays = dict[str, NDArray[Any]]

PER_REPLICATE = ("scores", "measures")
"""The arrays of a replicate that a result keeps, one row for each."""


@dataclass(frozen=True, kw_only=True)
class Key:
    """Everything that a task's numbers depend on, apart from the number of replicates.

    `settings` holds the data checksum, version numbers and named settings, as JSON values. It holds no hash
    of code and no computed float, so only a deliberate change makes a stored result out of date.
    """

    study: str
    dataset: str
    truth: str = ""
    model: str = ""
    seed: int
    settings: Mapping[str, Any] = field(compare=False)
    fingerprint: str = field(init=False)

    def __post_init__(self) -> None:
        digest = hashlib.sha256(json.dumps(dict(self.settings), sort_keys=True).encode())
        object.__setattr__(self, "fingerprint", digest.hexdigest()[:8])

    @property
    def stem(self) -> str:
        """The name within a store, such as `thesis/german.lgm.rf.1a2b3c4d.seed1`."""
        parts = (self.dataset, self.truth, self.model, self.fingerprint, f"seed{self.seed}")
        return f"{self.study}/{'.'.join(filter(None, parts))}"


class Task(ABC):
    """What one stored result is made of. A task travels to the workers, so it must pickle."""

    block_size: ClassVar[int] = 10
    """Replicates that a worker computes at a time, and so the most that an interruption loses."""

    @property
    @abstractmethod
    def key(self) -> Key:
        """Known without reading any data file."""

    def cost(self, inputs: Any) -> float:
        """Rough cost of a replicate, relative to the study's other tasks. It only paces the progress bar."""
        return 1.0

    @abstractmethod
    def inputs(self) -> Any:
        """Read the data. This runs on the caller's machine, since workers may have no files."""

    @abstractmethod
    def replicate(self, inputs: Any, index: int) -> Arrays:
        """Compute one replicate from its seeds.

        The entry `scores`, a small array of fixed shape, is kept for every replicate and is what `verify`
        recomputes. So is `measures`, if there is one. The other entries reach only `summarise`.
        """

    def summarise(self, inputs: Any, replicates: Iterator[Arrays], count: int) -> Arrays:
        """Further arrays to keep, from all `count` replicates, which arrive one at a time in order."""
        return {}

    def libraries(self) -> tuple[str, ...]:
        """The distributions whose models the numbers rest on. Their versions are kept beside the key."""
        return ()

    def as_released(self) -> Self:
        """This task under the key that version 0.1 gave it, whose stored results are still read."""
        return self

    def identities(self, result: "Result") -> Iterator[tuple[str, Any, Any]]:
        """What `verify` checks of a summary: a name, and two arrays within the result that must agree."""
        return iter(())

    def comparable(self, name: str, values: NDArray[Any]) -> NDArray[Any]:
        """An array as `verify` compares it. Rounding piles up in a sum of errors, so make that a mean."""
        return values

    def is_fragile(self, scores: NDArray[Any]) -> bool:
        """Whether this replicate may rightly differ between machines, as a near-separated fit does."""
        return False


@dataclass(frozen=True, eq=False)
class Result:
    """A finished task. `result["scores"]` has one row a replicate."""

    key: Key
    arrays: Arrays
    computed_now: bool = False

    def __getitem__(self, name: str) -> NDArray[Any]:
        return self.arrays[name]

    @property
    def replicates(self) -> int:
        return len(self["scores"])

    def first(self, replicates: int) -> Self:
        """The first so many replicates, without the summaries of them all."""
        if replicates == self.replicates:
            return self
        kept = {name: self[name][:replicates] for name in (*PER_REPLICATE, "seconds") if name in self.arrays}
        kept |= {name: self[name] for name in ("size", "failures", "libraries") if name in self.arrays}
        return type(self)(self.key, kept, self.computed_now)
