"""The decorators of the forest's kernels.

Most loops here run a few times only. LLVM would unroll them, and each remainder of an unrolled loop costs a
mispredicted branch, so the functions on the hot path ask for small code instead.
"""

from typing import Any

from numba.core.compiler import CompilerBase, DefaultPassBuilder
from numba.core.compiler_machinery import register_pass
from numba.core.lowering import Lower
from numba.core.typed_passes import NativeLowering

from trueprob.estimators.kernels.jit import compiler


class _SmallCode(Lower):
    def pre_lower(self) -> None:
        super().pre_lower()
        self.function.attributes.add("optsize")


@register_pass(mutates_CFG=True, analysis_only=False)
class _SmallCodeLowering(NativeLowering):
    _name = "trueprob_small_code_lowering"
    lowering_class: Any = _SmallCode


class _Pipeline(CompilerBase):
    def define_pipelines(self) -> list[Any]:
        manager = DefaultPassBuilder.define_nopython_pipeline(self.state)
        manager.passes = [
            (_SmallCodeLowering if stage is NativeLowering else stage, name) for stage, name in manager.passes
        ]
        manager.finalize()
        return [manager]


_INTERNAL = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}

entry_point = compiler(pipeline_class=_Pipeline)
"""For a hot kernel that Python calls."""

inlined = compiler(pipeline_class=_Pipeline, forceinline=True, **_INTERNAL)
"""For its parts."""

subroutine = compiler(forceinline=False, **_INTERNAL)
"""For parts with long loops, which LLVM may unroll and vectorise."""
