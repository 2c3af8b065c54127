"""Where compiled kernels are kept, how processes share the compiling, and the notice that it has begun."""

import hashlib
import os
import sys
import time
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path
from pickle import UnpicklingError
from typing import Any

import numba
import platformdirs
from filelock import FileLock
from numba.core import caching
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target

_WAIT_SECONDS = 60
"""How long a process waits for another to compile a kernel, and how long one notice speaks for them all."""


@cache
def cache_folder(sources: Path = Path(__file__).parent) -> Path:
    """A folder for this processor, named after all sources since Numba misses an edit in a callee's file."""
    digest = hashlib.sha256(
        f"{numba.__version__}{cpu_target.target_context.codegen().magic_tuple()}".encode()
    )
    for source in sorted(sources.rglob("*.py")):
        digest.update(source.read_bytes())
    home = numba.config.CACHE_DIR or platformdirs.user_cache_path("trueprob") / "numba"
    return Path(home, digest.hexdigest()[:16]).absolute()


def share_compiled_code(dispatcher: Any) -> None:
    """Cache a kernel if the folder can be written. A process that finds another compiling it waits for that."""
    # Numba reads this setting when it makes a cache; the user's own kernels keep theirs.
    theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(cache_folder())
    try:
        dispatcher._cache = _Cache(dispatcher.py_func)
    except RuntimeError:
        dispatcher._cache = _NoCache()
        return
    finally:
        numba.config.CACHE_DIR = theirs
    load_or_compile = dispatcher.compile
    path = Path(dispatcher.stats.cache_path, f"{dispatcher.__module__}.{dispatcher.__name__}.lock")

    def in_turn(signature: Any) -> Any:
        # Numba's lock comes first, and callers lock before callees, so nothing waits in a circle.
        with global_compiler_lock, ExitStack() as held:
            _try_to_hold(path, held)
            return load_or_compile(signature)

    dispatcher.compile = in_turn


class _Entries(caching.CompileResultCacheImpl):
    _locator_classes = (caching.UserProvidedCacheLocator,)  # The others would write into the package.


class _Cache(caching.FunctionCache):
    """A full disk or a damaged file costs a compilation, and nothing more."""

    _impl_class = _Entries

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            if (compiled := super().load_overload(signature, context)) is not None:
                return compiled
        except (OSError, EOFError, UnpicklingError):
            with suppress(OSError):
                self.flush()
        if _is_first_to_compile():
            _tell("Compiling trueprob's kernels. Only the first use of each model waits for this.")
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(OSError, EOFError, UnpicklingError):
            super().save_overload(signature, compiled)


class _NoCache(caching.NullCache):
    def load_overload(self, signature: Any, context: Any) -> None:
        _tell(
            f"Compiling trueprob's kernels. They cannot be kept in {cache_folder().parent}; "
            "set NUMBA_CACHE_DIR to a folder that you can write."
        )


def _try_to_hold(lock: Path, held: ExitStack) -> None:
    with suppress(OSError, NotImplementedError):
        held.enter_context(FileLock(lock, timeout=_WAIT_SECONDS, is_singleton=True))


def _is_first_to_compile() -> bool:
    """Whether no process has compiled lately, so that a run's workers give one notice between them."""
    mark, is_first = cache_folder() / "last-compiled", True
    with suppress(OSError), ExitStack() as held:
        _try_to_hold(mark.with_suffix(".lock"), held)
        is_first = not mark.exists() or time.time() - mark.stat().st_mtime > _WAIT_SECONDS
        mark.touch()
    return is_first


@cache
def _tell(notice: str) -> None:
    """Once, on the terminal. In Jupyter that is the terminal behind it, and never the notebook."""
    descriptor = 2
    with suppress(AttributeError, OSError, ValueError):
        descriptor = sys.stderr.fileno()
    with suppress(OSError):
        if os.isatty(descriptor):
            os.write(descriptor, os.fsencode(f"\r\x1b[K{notice}\n"))  # In place of a progress bar.
        elif "JPY_PARENT_PID" not in os.environ:  # A notebook would show what its workers write.
            os.write(descriptor, os.fsencode(f"{notice}\n"))
