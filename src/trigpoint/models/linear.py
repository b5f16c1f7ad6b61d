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
from trigpoint.models import short_sums

Precision = Literal["int8", "bfloat16", "float32"]
Linear = Callable[[Tensor], Tensor]

_STEPS = 127
_ZERO = 128  # processors multiply unsigned inputs by signed weights
_ROWS_STEP = 16  # oneDNN compiles a kernel for each number of rows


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
    if device.type == "cpu" and short_sums.can_compile() and torch.backends.mkldnn.is_available():
        return "int8"
    return "bfloat16" if has_bfloat16(device) else "float32"


def arithmetic(precision: Precision, device: torch.device) -> tuple[object, ...]:
    """What decides how results are rounded."""
    hardware = torch.cuda.get_device_name(device) if device.type == "cuda" else torch.backends.cpu.get_cpu_capability()
    return precision, hardware, torch.__version__, precision == "int8" and _uses_vnni()


def frozen_linear(weight: Tensor, bias: Tensor, precision: Precision, device: torch.device) -> Linear:
    """Maps float32 [tokens, inputs] to float32 [tokens, outputs]."""
    weight, bias = weight.float().to(device), bias.float().to(device)
    if precision == "int8":
        return (_onednn_linear if _uses_vnni() else _short_sums_linear)(weight.numpy(), bias.numpy())
    if precision == "bfloat16":
        narrow = weight.bfloat16()
        return lambda inputs: torch.nn.functional.linear(inputs.bfloat16(), narrow) + bias
    if device.type == "cpu" and torch.backends.mkldnn.is_available():  # on AMD, nearly three times MKL's speed
        blocked = weight.to_mkldnn(), bias.to_mkldnn()
        return lambda inputs: torch.nn.functional.linear(inputs.to_mkldnn(), *blocked).to_dense()
    return lambda inputs: torch.nn.functional.linear(inputs, weight, bias)


def _onednn_linear(weight: Floats, bias: Floats) -> Linear:
    whole_weight, weight_scales = np.empty(weight.shape, np.uint8), np.zeros(len(weight), np.float32)
    _quantise(weight, weight_scales, whole_weight, _STEPS, 0)
    packed = torch.ops.onednn.qlinear_prepack(torch.from_numpy(whole_weight).view(torch.int8), None)
    columns = packed, torch.from_numpy(weight_scales), torch.zeros(len(bias), dtype=torch.int64)

    def apply(inputs: Tensor) -> Tensor:
        whole, scales = _room_for(inputs, _ROWS_STEP), np.zeros(len(inputs), np.float32)
        _quantise(inputs.contiguous().numpy(), scales, whole, _STEPS, _ZERO)
        sums: Tensor = torch.ops.onednn.qlinear_pointwise(
            torch.from_numpy(whole), 1.0, _ZERO, *columns, None, 1.0, 0, torch.float32, "none", [], ""
        )[: len(inputs)]
        _rescale(sums.numpy(), scales, bias)
        return sums

    return apply


def _short_sums_linear(weight: Floats, bias: Floats) -> Linear:
    outputs = len(bias)
    weight = short_sums.padded(weight, short_sums.COLUMNS, short_sums.CHUNK)
    bias = short_sums.padded(bias, short_sums.COLUMNS)
    whole_weight = np.empty(weight.shape, np.uint8)
    weight_scales = short_sums.least_scales(weight, short_sums.WEIGHT_NORM)
    _quantise(weight, weight_scales, whole_weight, short_sums.WEIGHT_STEPS, 0)
    packed = short_sums.packed(whole_weight.view(np.int8), _ZERO)

    def apply(inputs: Tensor) -> Tensor:
        values, whole = inputs.contiguous().numpy(), _room_for(inputs, short_sums.ROWS, short_sums.CHUNK)
        scales = short_sums.padded(short_sums.least_scales(values, short_sums.INPUT_NORM), short_sums.ROWS)
        sums = torch.empty(len(whole), len(bias))
        _quantise(values, scales, whole, _STEPS, _ZERO)
        short_sums.multiply(whole, scales, packed, weight_scales, bias, sums.numpy())
        return sums[: len(inputs), :outputs].contiguous()

    return apply


def _room_for(inputs: Tensor, *steps: int) -> Ints:
    return np.empty(short_sums.rounded_up(inputs.shape, *steps), np.uint8)


@cache
def _uses_vnni() -> bool:
    """Without those instructions, oneDNN adds pairs of products in 16 bits, which weights of 8 bits overflow."""
    ones = torch.ones(64, 64)
    return torch.allclose(_onednn_linear(ones.numpy(), np.zeros(64, np.float32))(ones), ones @ ones)


@kernel
def _quantise(values: Floats, scales: Floats, whole: Ints, steps: int, zero: int) -> None:
    """Fills `whole`, raising `scales` as needed. With one for each row, a token does not depend on its batch."""
    bits, largest = values.view(np.int32), np.empty(1, np.int32)
    for row in range(len(values)):
        top = np.int32(1 << 23)
        for column in range(values.shape[1]):  # magnitudes order like their bits, and an integer maximum vectorises
            top = max(top, np.int32(bits[row, column] & 0x7FFFFFFF))
        largest[0] = top
        scales[row] = max(scales[row], max(largest.view(np.float32)[0], 1e-12) / steps)
        inverse = np.float32(1) / scales[row]
        for column in range(values.shape[1]):
            whole[row, column] = np.int32(np.rint(values[row, column] * inverse)) + zero


@kernel
def _rescale(sums: Floats, row_scales: Floats, bias: Floats) -> None:
    for row in range(len(sums)):
        scale, own = row_scales[row], sums[row]
        for column in range(len(own)):
            own[column] = own[column] * scale + bias[column]
