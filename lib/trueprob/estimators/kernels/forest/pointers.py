"""Raw pointers and bit operations, which Numba lacks.

A Numba array is a reference-counted struct whose indices may be negative. The forest visits millions of small
nodes, so its kernels work on pointers instead, and `layout` alone answers for the size of every buffer.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types

intrinsic: Any = extending.intrinsic
"""Numba's decorator, untyped because callers leave out the first argument that it declares."""

signed: Any = np.int64
"""The cast for items of unsigned arrays, since Numba makes a float of a variable that holds both kinds."""


class _Record(types.NamedTuple):
    """A named tuple that is passed whole. Numba would take it apart at each call, which compiles slowly."""


@extending.register_model(_Record)
class _RecordModel(extending.models.TupleModel):
    def get_argument_type(self) -> Any:
        return self.get_value_type()

    def as_argument(self, _: Any, value: Any) -> Any:
        return value

    from_argument = as_argument


@intrinsic
def as_pointers(_: Any, record: Any) -> Any:
    """The same named tuple, with each of its contiguous arrays replaced by a pointer to the first item."""
    if record == types.none:
        return record(record), lambda context, *_: context.get_dummy_value()
    kinds = [types.CPointer(kind.dtype) if isinstance(kind, types.Array) else kind for kind in record]
    result = _Record(kinds, record.instance_class)

    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        fields = [builder.extract_value(arguments[0], position) for position in range(len(record))]
        for position, kind in enumerate(record):
            if isinstance(kind, types.Array):
                fields[position] = context.make_array(kind)(context, builder, fields[position]).data
        return context.make_tuple(builder, result, fields)

    return result(record), emit


@intrinsic
def advance(_: Any, pointer: Any, items: Any) -> Any:
    """The pointer so many items further on."""
    return pointer(pointer, types.int64), lambda _, builder, __, given: builder.gep(given[0], [given[1]])


@intrinsic
def half_width(_: Any, container: Any) -> Any:
    """Half the bits of an item behind a pointer or in lanes, as a constant."""
    half = container.dtype.bitwidth // 2
    return types.int64(container), lambda context, *_: context.get_constant(types.int64, half)


@intrinsic
def count_bits(_: Any, word: Any) -> Any:
    """How many bits are set."""
    return types.int64(types.int64), lambda _, builder, __, given: builder.ctpop(given[0])


@intrinsic
def lowest_bit(_: Any, word: Any) -> Any:
    """The position of the lowest set bit of a word that is not zero."""

    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], context.get_constant(types.boolean, True))

    return types.int64(types.int64), emit


@intrinsic
def prefetch(_: Any, pointer: Any) -> Any:
    """Ask for an address to be brought into the cache. It need not be a valid one."""

    def emit(_: Any, builder: Any, __: Any, arguments: Any) -> None:
        number, address = ir.IntType(32), ir.IntType(8).as_pointer()
        kind = ir.FunctionType(ir.VoidType(), [address, number, number, number])
        function = builder.module.declare_intrinsic("llvm.prefetch.p0", fnty=kind)
        for_reading, keep_near, is_data = number(0), number(3), number(1)
        builder.call(function, [builder.bitcast(arguments[0], address), for_reading, keep_near, is_data])

    return types.void(pointer), emit
