"""Operations on `LANES` floats at once, for kernels. They take flat float32 arrays and check no bounds.

Sentences are too short for LLVM to enter the vector loops that it builds by itself.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

LANES = 16
_VECTOR = ir.VectorType(ir.FloatType(), LANES)


def address_in(context: Any, builder: Any, array_type: Any, array: Any, index: Any, kind: Any) -> Any:
    """A pointer to a `kind` that begins at an index of an array."""
    data = context.make_array(array_type)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [index]), kind.as_pointer())


def _address(context: Any, builder: Any, signature: Any, values: Any, argument: int) -> Any:
    """Where the array `values[argument]` is, at the index that follows it."""
    return address_in(context, builder, signature.args[argument], values[argument], values[argument + 1], _VECTOR)


def _spread(builder: Any, value: Any) -> Any:
    vector = ir.Constant(_VECTOR, None)
    for lane in range(LANES):
        vector = builder.insert_element(vector, value, ir.IntType(32)(lane))
    return vector


def _add_scaled(_: Any, target: Any, at: Any, source: Any, start: Any, scale: Any) -> Any:
    """`target[at:] += scale * source[start:]`"""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        into, origin = (_address(context, builder, signature, values, argument) for argument in (0, 2))
        added = builder.fmul(builder.load(origin, align=4), _spread(builder, values[4]))
        builder.store(builder.fadd(builder.load(into, align=4), added), into, align=4)

    return types.void(target, types.int64, source, types.int64, types.float32), generate


def _rescale(_: Any, target: Any, at: Any, scale: Any) -> Any:
    """`target[at:] *= scale`"""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        into = _address(context, builder, signature, values, 0)
        builder.store(builder.fmul(builder.load(into, align=4), _spread(builder, values[2])), into, align=4)

    return types.void(target, types.int64, types.float32), generate


def _multiply(_: Any, target: Any, at: Any, source: Any, start: Any) -> Any:
    """`target[at:] *= source[start:]`, giving the sum of the products."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        into, origin = (_address(context, builder, signature, values, argument) for argument in (0, 2))
        products = builder.fmul(builder.load(into, align=4), builder.load(origin, align=4))
        builder.store(products, into, align=4)
        for shift in (8, 4, 2, 1):
            rotation = ir.Constant(ir.VectorType(ir.IntType(32), LANES), [(n + shift) % LANES for n in range(LANES)])
            products = builder.fadd(products, builder.shuffle_vector(products, products, rotation))
        return builder.extract_element(products, ir.IntType(32)(0))

    return types.float32(target, types.int64, source, types.int64), generate


def _count_bits(_: Any, bits: Any) -> Any:
    return types.int64(types.uint64), lambda context, builder, signature, values: builder.ctpop(values[0])


def _prefetch(_: Any, array: Any, at: Any) -> Any:
    """Start fetching `array[at]` into the cache."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        address, word = _address(context, builder, signature, values, 0), ir.IntType(32)
        address = builder.bitcast(address, ir.IntType(8).as_pointer())
        kind = ir.FunctionType(ir.VoidType(), [address.type, word, word, word])
        function = builder.module.declare_intrinsic("llvm.prefetch", (), kind)
        builder.call(function, [address, word(0), word(3), word(1)])  # to read, to keep near, and data

    return types.void(array, types.int64), generate


prefetch: Any = intrinsic(_prefetch)
add_scaled: Any = intrinsic(_add_scaled)
rescale: Any = intrinsic(_rescale)
multiply: Any = intrinsic(_multiply)
count_bits: Any = intrinsic(_count_bits)
