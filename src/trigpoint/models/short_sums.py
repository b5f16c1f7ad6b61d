"""Products of 8-bit matrices, for processors that have AVX2 but no VNNI instructions.

There, libraries widen each pair of products to 32 bits, which takes as long as multiplying. Here a chunk of products
is first added up in two sums of 16 bits. That is exact: overflow on the way cancels out, and scales limit the norms of
each sum's inputs and weights, so that by the Cauchy-Schwarz inequality the final sum fits.
"""

from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core.registry import cpu_target
from numba.extending import intrinsic
from numpy.typing import NDArray

from trigpoint.corpus.arrays import Floats, Ints
from trigpoint.execution.compiled import kernel
from trigpoint.execution.vectors import address_in

ROWS, COLUMNS = 4, 16  # of the tile of outputs that is held in registers
CHUNK = 64  # inputs; twice as many gain little time, and need coarser scales
WEIGHT_STEPS = 63  # with more, a pair of products would saturate
WEIGHT_NORM = 150
INPUT_NORM = np.iinfo(np.int16).max // WEIGHT_NORM

_STEP = 4  # inputs of one instruction; the first two go to one sum and the last two to the other
_SIDES = np.tile(np.array([1, 1, -1, -1], np.float32), CHUNK // _STEP)
_ROUNDING = (CHUNK / 2) ** 0.5 / 2  # the most that it adds to a norm
_BYTES, _SHORTS, _WORDS = (ir.VectorType(ir.IntType(bits), 256 // bits) for bits in (8, 16, 32))
_CACHE_LINE = 64  # bytes


def can_compile() -> bool:
    _, _, features = cpu_target.target_context.codegen().magic_tuple()
    return "+avx2" in features.split(",")


@kernel
def least_scales(values: Floats, norm: int) -> Floats:
    """For each row, what to divide it by so that no sum's share of it, once rounded, has a larger norm."""
    squares = np.empty(len(values), np.float32)
    for row in range(len(values)):
        largest = np.float32(0)
        for start in range(0, values.shape[1], CHUNK):
            chunk, both, difference = values[row, start : start + CHUNK], np.float32(0), np.float32(0)
            for place in range(len(chunk)):
                both += chunk[place] * chunk[place]
                difference += chunk[place] * chunk[place] * _SIDES[place]
            largest = max(largest, both + abs(difference))
        squares[row] = largest / 2
    scales: Floats = np.sqrt(squares) / np.float32(norm - _ROUNDING)
    return scales


def rounded_up(shape: Sequence[int], *steps: int) -> list[int]:
    """With the first axes whole multiples of `steps`."""
    return [size + -size % step for size, step in zip_longest(shape, steps, fillvalue=1)]


def padded(array: NDArray[Any], *steps: int) -> NDArray[Any]:
    return np.pad(array, [(0, more) for more in np.subtract(rounded_up(array.shape, *steps), array.shape)])


def packed(weights: Ints, zero: int) -> Ints:
    """Padded [outputs, inputs] in the order of use. Each chunk begins with the sums that cancel the inputs' `zero`."""
    tiled = weights.reshape(len(weights) // COLUMNS, COLUMNS, -1, CHUNK // _STEP, _STEP)
    steps = tiled.transpose(0, 2, 3, 1, 4)
    shape = (*steps.shape[:2], 1 + CHUNK // _STEP, COLUMNS, _STEP)
    room = np.empty(np.prod(shape) + _CACHE_LINE, np.int8)
    ordered = room[-room.ctypes.data % _CACHE_LINE :][: np.prod(shape)].reshape(shape)
    ordered[:, :, 1:] = steps
    sums = ordered[:, :, 1:].sum(2, dtype=np.int16)
    ordered[:, :, 0].view(np.int16)[:] = -zero * (sums[..., ::2] + sums[..., 1::2])
    return ordered.reshape(*shape[:2], -1)


@kernel
def multiply(inputs: Ints, scales: Floats, weights: Ints, weight_scales: Floats, bias: Floats, into: Floats) -> None:
    """`weights` are `packed`, and the other arrays are padded to whole tiles and chunks."""
    (panels, chunks, size), width, sums = weights.shape, inputs.shape[1], np.empty(ROWS * COLUMNS, np.int32)
    for panel in range(panels):
        own_scales, own_bias = weight_scales[panel * COLUMNS :], bias[panel * COLUMNS :]
        for top in range(0, len(into), ROWS):
            sums[:] = 0
            for chunk in range(chunks):
                _add_chunk(sums, inputs, top * width + chunk * CHUNK, width, weights, (panel * chunks + chunk) * size)
            for row in range(ROWS):
                outputs, scale = into[top + row, panel * COLUMNS :], scales[top + row]
                for column in range(COLUMNS):
                    outputs[column] = (
                        np.float32(sums[row * COLUMNS + column]) * scale * own_scales[column] + own_bias[column]
                    )


def _instruction(builder: Any, name: str, result: Any, *operands: Any) -> Any:
    kind = ir.FunctionType(result, [operand.type for operand in operands])
    return builder.call(builder.module.declare_intrinsic(f"llvm.x86.avx2.{name}", (), kind), operands)


def _chunk_code(_: Any, sums: Any, inputs: Any, at: Any, stride: Any, weights: Any, start: Any) -> Any:
    """Add one chunk's products to the `sums` of a tile."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        def address(argument: int, index: Any, kind: Any) -> Any:
            return address_in(context, builder, signature.args[argument], values[argument], index, kind)

        def load(argument: int, index: Any, offset: int, kind: Any) -> Any:
            return builder.load(address(argument, builder.add(index, number(offset)), kind), align=1)

        def weights_of(step: int, kind: Any) -> list[Any]:
            return [load(4, values[5], (2 * step + half) * _BYTES.count, kind) for half in (0, 1)]

        number, zeros = ir.IntType(64), _WORDS(None)
        rows = [builder.add(values[2], builder.mul(values[3], number(row))) for row in range(ROWS)]
        totals = [weights_of(0, _SHORTS) for _ in rows]
        for step in range(CHUNK // _STEP):
            columns = weights_of(1 + step, _BYTES)
            for row, own in zip(rows, totals, strict=True):
                four = builder.insert_element(zeros, load(1, row, step * _STEP, _WORDS.element), number(0))
                spread = builder.bitcast(builder.shuffle_vector(four, zeros, zeros), _BYTES)
                for half, column in enumerate(columns):
                    total = builder.add(own[half], _instruction(builder, "pmadd.ub.sw", _SHORTS, spread, column))
                    # Empty assembly keeps LLVM from reordering the additions until it runs out of registers.
                    own[half] = builder.asm(ir.FunctionType(_SHORTS, [_SHORTS]), "", "=x,0", [total], True)
        for place, total in enumerate(total for own in totals for total in own):
            into = address(0, number(place * _WORDS.count), _WORDS)
            widened = _instruction(builder, "pmadd.wd", _WORDS, total, _SHORTS(1))
            builder.store(builder.add(builder.load(into, align=4), widened), into, align=4)

    return types.void(sums, inputs, types.int64, types.int64, weights, types.int64), generate


_add_chunk: Any = intrinsic(_chunk_code)
