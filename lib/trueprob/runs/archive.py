"""The file format of results and blocks: compressed npz with a JSON header and a checksum."""

import hashlib
import json
import zlib
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from trueprob.errors import InputError
from trueprob.runs.files import replacing
from trueprob.runs.task import Arrays, Key

FORMAT_VERSION = 1
_KEY_FIELDS = ("study", "dataset", "truth", "model", "seed", "settings")


class DamagedFile(InputError):
    """A stored file that cannot be read, or whose numbers are not the ones that were written."""

    def __init__(self, path: Path) -> None:
        super().__init__(f"The stored result {path} is damaged or was changed")
        self.path = path


def write_archive(path: Path, key: Key, arrays: Arrays) -> None:
    """Write atomically."""
    described = {name: getattr(key, name) for name in _KEY_FIELDS} | {"settings": dict(key.settings)}
    header = {"format": FORMAT_VERSION, "key": described, "sha256": _checksum(key, arrays)}
    members: dict[str, Any] = {"_header": np.array(json.dumps(header, sort_keys=True)), **arrays}
    with replacing(path) as temporary, temporary.open("wb") as file:
        np.savez_compressed(file, allow_pickle=False, **members)


def read_archive(path: Path) -> tuple[Key, Arrays]:
    """The key and arrays, exactly as they were written."""
    try:
        with path.open("rb") as file:
            arrays = dict(np.load(file, allow_pickle=False))
        header = json.loads(arrays.pop("_header").item())
        is_newer = header["format"] > FORMAT_VERSION
        if not is_newer:
            key = Key(**header["key"])
            if header["sha256"] != _checksum(key, arrays):
                raise DamagedFile(path)
            return key, arrays
    except (BadZipFile, EOFError, KeyError, NotImplementedError, TypeError, ValueError, zlib.error) as error:
        raise DamagedFile(path) from error
    raise InputError(f"{path} has format version {header['format']}; upgrade trueprob to read it.")


def _checksum(key: Key, arrays: Arrays) -> str:
    digest = hashlib.sha256(key.stem.encode())
    for name, values in sorted(arrays.items()):
        array = np.asarray(values)
        digest.update(f"{name}{array.dtype.str}{array.shape}".encode() + array.tobytes())
    return digest.hexdigest()
