"""Numba's compiler, taught to do each step once.

Numba optimises every function and makes its machine code, and then does both again inside each caller. A *part*
is a function that Python cannot call, so it needs neither until it is inside a kernel. Numba's own helpers, such
as its `numpy.zeros`, are parts too.
"""

import gc
import operator
from contextlib import ExitStack
from functools import cache
from typing import Any

from llvmlite.binding import Linkage, parse_assembly
from numba.core import typed_passes, types, untyped_passes
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import CompilerBase, DefaultPassBuilder
from numba.core.compiler_machinery import register_pass
from numba.core.lowering import Lower
from numba.core.targetconfig import ConfigStack

# They look for closures, `with` blocks, unrolled tuples and array expressions. No kernel gains by them.
_IDLE_STAGES = (
    untyped_passes.WithLifting,
    untyped_passes.InlineClosureLikes,
    untyped_passes.DeadBranchPrune,
    untyped_passes.LiteralPropagationSubPipelinePass,
    typed_passes.NopythonRewrites,
)


class _Library(JITCodeLibrary):
    """One function's code, with that of all that it calls."""

    _final_module: Any

    def __init__(self, codegen: Any, name: str) -> None:
        super().__init__(codegen, name)
        self._is_part = ConfigStack().top().no_cpython_wrapper

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        if not self._is_part:
            super()._optimize_final_module()
            return
        # The callers get the functions. Only the variables, which Numba goes on to set, need a place in memory.
        self._shared_module = module = self._final_module
        for function in module.functions:
            if not function.is_declaration:
                function.linkage = Linkage.linkonce_odr
        variables = [
            str(variable) for variable in module.global_variables if variable.linkage == Linkage.common
        ]
        self._final_module = parse_assembly("\n".join(variables))


_find_call_type = types.Function.get_call_type


@cache
def _operator_type(function: Any, context: Any, kinds: tuple[Any, ...]) -> Any:
    return _find_call_type(function, context, kinds, {})


def _call_type(function: Any, context: Any, kinds: Any, named: Any) -> Any:
    """Numba would work out the type of each `i + 1` anew, several times over."""
    is_operator = getattr(function.typing_key, "__module__", None) == operator.add.__module__
    if is_operator and not any(isinstance(kind, types.Array) for kind in kinds):
        return _operator_type(function, context, tuple(kinds))
    return _find_call_type(function, context, kinds, named)


def _replace(until: ExitStack, owner: Any, name: str, value: Any) -> None:
    until.callback(setattr, owner, name, getattr(owner, name))
    setattr(owner, name, value)


def pipeline(*attributes: str) -> type:
    """Numba's stages for a function that has these attributes in LLVM."""

    class Marked(Lower):
        def pre_lower(self) -> None:
            super().pre_lower()
            for attribute in attributes:
                self.function.attributes.add(attribute)

    @register_pass(mutates_CFG=True, analysis_only=False)
    class Lowering(typed_passes.NativeLowering):
        _name = "_".join(["trueprob_lowering", *attributes])
        lowering_class: Any = Marked

    class Pipeline(CompilerBase):
        def compile_extra(self, function: Any) -> Any:
            with ExitStack() as afterwards:
                _replace(afterwards, self.state.targetctx.codegen(), "_library_class", _Library)
                _replace(afterwards, types.Function, "get_call_type", _call_type)
                if gc.isenabled():  # It would search the compiler's many small objects again and again.
                    afterwards.callback(gc.enable)
                    gc.disable()
                return super().compile_extra(function)

        def define_pipelines(self) -> list[Any]:
            manager = DefaultPassBuilder.define_nopython_pipeline(self.state)
            manager.passes = [
                (Lowering if stage is typed_passes.NativeLowering else stage, name)
                for stage, name in manager.passes
                if stage not in _IDLE_STAGES
            ]
            manager.finalize()
            return [manager]

    return Pipeline
