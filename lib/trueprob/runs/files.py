"""Writing that a full disk or a kill cannot spoil."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock

_MARK, _LOCK = "trueprob.scratch", "trueprob.lock"
_LONGEST_FOR_SOCKETS = 55
"""A socket's path has about 100 bytes, and Chromium adds 45 to the temporary folder's."""


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A temporary file that takes the place of `path` once it is whole. A device or pipe is itself written."""
    with naming(path):
        if path.exists() and not path.is_file():
            yield path
            return
        target = path.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        temporary = target.with_name(f".{target.name}.{os.getpid()}.part")
        try:
            yield temporary
            temporary.replace(target)
        finally:
            temporary.unlink(missing_ok=True)


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """The system's errors name `path`. A full disk's would name no file, and others a temporary one."""
    try:
        yield
    except OSError as error:
        if error.errno:
            error.filename = str(path)
        raise


@contextmanager
def scratch_folder(parent: Path | None = None, prefix: str = "trueprob-") -> Iterator[Path]:
    """A temporary folder. Any of its kind that a killed process left in `parent` is removed first."""
    parent = parent or Path(tempfile.gettempdir())
    parent.mkdir(parents=True, exist_ok=True)
    for mark in list(parent.glob(f"{prefix}*/{_MARK}")):
        with suppress(OSError, NotImplementedError), FileLock(mark.with_name(_LOCK), timeout=0):
            shutil.rmtree(mark.parent, ignore_errors=True)
    with ExitStack() as held:
        with naming(parent):
            made = tempfile.TemporaryDirectory(prefix=prefix, dir=parent, ignore_cleanup_errors=True)
            folder = Path(held.enter_context(made)).resolve()
        with suppress(OSError, NotImplementedError):  # Some network drives have no locks.
            held.enter_context(FileLock(folder / _LOCK))
            (folder / _MARK).touch()  # Only now, or another process could take it for abandoned.
        yield folder


def folder_for_sockets() -> Path:
    """The temporary folder, unless its path is too long for a socket inside it."""
    usual = Path(tempfile.gettempdir()).resolve()
    return usual if sys.platform == "win32" or len(bytes(usual)) <= _LONGEST_FOR_SOCKETS else Path("/tmp")
