"""The decorators that compile. Python calls a *kernel*; only kernels and other parts can call a *part*."""

from collections.abc import Callable
from typing import Any, TypeVar

import numba

from trueprob.estimators.kernels.cache import share_compiled_code
from trueprob.estimators.kernels.pipeline import pipeline

Function = TypeVar("Function", bound=Callable[..., Any])
_PLAIN, _SMALL = pipeline(), pipeline("optsize")


def compiler(*, is_part: bool = False, **options: Any) -> Callable[[Function], Function]:
    """`numba.njit` with further options. A kernel is cached, with its parts inside it."""
    options = {"pipeline_class": _PLAIN, "no_cpython_wrapper": is_part, "no_cfunc_wrapper": True} | options

    def decorate(function: Function) -> Function:
        dispatcher = numba.njit(nogil=True, error_model="numpy", **options)(function)
        if not numba.config.DISABLE_JIT:
            _ignore_literals(dispatcher)
            if not is_part:
                share_compiled_code(dispatcher)
        return dispatcher

    return decorate


def _ignore_literals(dispatcher: Any) -> None:
    """Numba would compile the function anew for each constant that it is given."""
    template = dispatcher.get_call_template
    dispatcher.get_call_template = lambda kinds, named: template(
        tuple(map(numba.types.unliteral, kinds)), named
    )


kernel, part = compiler(), compiler(is_part=True)

# For functions that allocate nothing: counting references to their arrays would cost more than their work.
borrowing_kernel, borrowing_part = compiler(_nrt=False), compiler(is_part=True, _nrt=False)

# Most of the forest's loops run a few times only. LLVM would unroll them, and each remainder of an unrolled loop
# costs a mispredicted branch, so its kernels and their inlined parts ask for small code instead.
entry_point = compiler(pipeline_class=_SMALL, _nrt=False)
inlined = compiler(is_part=True, pipeline_class=_SMALL, forceinline=True, _nrt=False)

subroutine = compiler(is_part=True, pipeline_class=pipeline("noinline"), forceinline=False, _nrt=False)
"""For the forest's parts with long loops, which LLVM may unroll and vectorise."""
