"""The decorator that compiles every kernel, and where the compiled code is kept."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numba
import platformdirs

Function = TypeVar("Function", bound=Callable[..., Any])


def cache_folder(sources: Path) -> Path:
    """A folder named after all kernel sources, since Numba misses an edit to a callee in another file."""
    digest = hashlib.sha256()
    for source in sorted(sources.rglob("*.py")):
        digest.update(source.read_bytes())
    return platformdirs.user_cache_path("trueprob") / "numba" / digest.hexdigest()[:16]


_CACHE = cache_folder(Path(__file__).parent)


def compiler(**options: Any) -> Callable[[Function], Function]:
    """A caching `numba.njit` with further options."""

    def decorate(function: Function) -> Function:
        # Numba reads this setting when it decorates; the user's own kernels keep theirs.
        theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(_CACHE)
        try:
            return numba.njit(cache=True, nogil=True, error_model="numpy", **options)(function)
        finally:
            numba.config.CACHE_DIR = theirs

    return decorate


kernel = compiler()
