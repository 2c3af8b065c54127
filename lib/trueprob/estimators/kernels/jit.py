"""The decorator that compiles every kernel."""

from collections.abc import Callable
from typing import Any, TypeVar

import numba

from trueprob.estimators.kernels.cache import share_compiled_code

Function = TypeVar("Function", bound=Callable[..., Any])


def compiler(**options: Any) -> Callable[[Function], Function]:
    """A caching `numba.njit` with further options."""

    def decorate(function: Function) -> Function:
        dispatcher = numba.njit(nogil=True, error_model="numpy", **options)(function)
        if not numba.config.DISABLE_JIT:
            share_compiled_code(dispatcher)
        return dispatcher

    return decorate


kernel = compiler()
