"""A frozen linear layer in the fastest arithmetic that the machine has."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Literal

import numpy as np
import torch
from torch import Tensor

from trigpoint.corpus.arrays import Floats, Ints
from trigpoint.execution.compiled import kernel

Precision = Literal["int8", "bfloat16", "float32"]
Linear = Callable[[Tensor], Tensor]

_ZERO = 128  # oneDNN is fast only for unsigned inputs
_ROWS_STEP = 16  # it compiles a kernel for each number of rows


@contextmanager
def torch_threads(count: int) -> Iterator[None]:
    before = torch.get_num_threads()
    torch.set_num_threads(count)
    try:
        yield
    finally:
        torch.set_num_threads(before)


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def has_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    has_instructions = any(torch.cpu.get_capabilities().get(flag) for flag in ("avx512_bf16", "amx_bf16"))
    return has_instructions and bool(torch.ops.mkldnn._is_mkldnn_bf16_supported())


def narrow_type() -> torch.dtype:
    """What a network's products are computed in at present."""
    return torch.bfloat16 if torch.is_autocast_enabled("cpu") else torch.float32


def best_precision(device: torch.device) -> Precision:
    if device.type == "cpu" and torch.cpu.get_capabilities().get("avx2") and torch.backends.mkldnn.is_available():
        return "int8"
    return "bfloat16" if has_bfloat16(device) else "float32"


def frozen_linear(weight: Tensor, bias: Tensor, precision: Precision, device: torch.device) -> Linear:
    """Maps float32 [tokens, inputs] to float32 [tokens, outputs]."""
    weight, bias = weight.float().to(device), bias.float().to(device)
    if precision == "int8":
        return _int8_linear(weight, bias, _weight_steps())
    if precision == "bfloat16":
        narrow = weight.bfloat16()
        return lambda inputs: torch.nn.functional.linear(inputs.bfloat16(), narrow) + bias
    if device.type == "cpu" and torch.backends.mkldnn.is_available():  # on AMD, nearly three times MKL's speed
        blocked = weight.to_mkldnn(), bias.to_mkldnn()
        return lambda inputs: torch.nn.functional.linear(inputs.to_mkldnn(), *blocked).to_dense()
    return lambda inputs: torch.nn.functional.linear(inputs, weight, bias)


def _int8_linear(weight: Tensor, bias: Tensor, steps: int) -> Linear:
    whole_weight = np.empty(weight.shape, np.uint8)
    weight_scales = _quantise(weight.numpy(), whole_weight, steps, 0)
    packed = torch.ops.onednn.qlinear_prepack(torch.from_numpy(whole_weight).view(torch.int8), None)
    columns, shift = (packed, torch.from_numpy(weight_scales), torch.zeros(len(bias), dtype=torch.int64)), bias.numpy()

    def apply(inputs: Tensor) -> Tensor:
        whole = np.empty((len(inputs) + -len(inputs) % _ROWS_STEP, inputs.shape[1]), np.uint8)
        scales = _quantise(inputs.contiguous().numpy(), whole, 127, _ZERO)
        sums: Tensor = torch.ops.onednn.qlinear_pointwise(
            torch.from_numpy(whole), 1.0, _ZERO, *columns, None, 1.0, 0, torch.float32, "none", [], ""
        )[: len(inputs)]
        _rescale(sums.numpy(), scales, shift)
        return sums

    return apply


@cache
def _weight_steps() -> int:
    """Without VNNI instructions, pairs of products are added in 16 bits, which weights of 8 bits would overflow."""
    ones = torch.ones(64, 64)
    return 127 if torch.allclose(_int8_linear(ones, torch.zeros(64), 127)(ones), ones @ ones) else 63


@kernel
def _quantise(values: Floats, whole: Ints, steps: int, zero: int) -> Floats:
    """Fills `whole`. Each row has its own scale, so that a token's result does not depend on the rest of its batch."""
    scales = np.empty(len(values), np.float32)
    bits, largest = values.view(np.int32), np.empty(1, np.int32)
    for row in range(len(values)):
        top = np.int32(1 << 23)
        for column in range(values.shape[1]):  # magnitudes order like their bits, and an integer maximum vectorises
            top = max(top, np.int32(bits[row, column] & 0x7FFFFFFF))
        largest[0] = top
        scales[row] = max(largest.view(np.float32)[0], 1e-12) / steps
        inverse = np.float32(1) / scales[row]
        for column in range(values.shape[1]):
            whole[row, column] = np.int32(np.rint(values[row, column] * inverse)) + zero
    return scales


@kernel
def _rescale(sums: Floats, row_scales: Floats, bias: Floats) -> None:
    for row in range(len(sums)):
        scale, own = row_scales[row], sums[row]
        for column in range(len(own)):
            own[column] = own[column] * scale + bias[column]
