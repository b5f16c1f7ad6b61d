"""A frozen linear layer in the fastest arithmetic that the machine has."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Literal

import numpy as np
import torch
from torch import Tensor

from trigpoint.corpus.arrays import Floats, Ints
from trigpoint.execution.compiled import kernel

Precision = Literal["int8", "bfloat16", "float32"]
Linear = Callable[[Tensor], Tensor]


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
    return any(torch.cpu.get_capabilities().get(flag) for flag in ("avx512_bf16", "amx_bf16"))


def best_precision(device: torch.device) -> Precision:
    # Without these instructions, torch multiplies int8 matrices in a plain loop.
    if device.type == "cpu" and torch.cpu.get_capabilities().get("avx512_vnni"):
        return "int8"
    return "bfloat16" if has_bfloat16(device) else "float32"


def frozen_linear(weight: Tensor, bias: Tensor, precision: Precision, device: torch.device) -> Linear:
    """Maps float32 [tokens, inputs] to float32 [tokens, outputs]."""
    weight, bias = weight.float().to(device), bias.float().to(device)
    if precision == "int8":
        return _int8_linear(weight, bias)
    if precision == "bfloat16":
        narrow = weight.bfloat16()
        return lambda inputs: torch.nn.functional.linear(inputs.bfloat16(), narrow) + bias
    if device.type == "cpu" and torch.backends.mkldnn.is_available():  # on AMD, nearly three times MKL's speed
        blocked = weight.to_mkldnn(), bias.to_mkldnn()
        return lambda inputs: torch.nn.functional.linear(inputs.to_mkldnn(), *blocked).to_dense()
    return lambda inputs: torch.nn.functional.linear(inputs, weight, bias)


def _int8_linear(weight: Tensor, bias: Tensor) -> Linear:
    whole_weight, weight_scales = _quantised(weight.numpy())
    columns, shift = torch.from_numpy(whole_weight).t(), bias.numpy()

    def apply(inputs: Tensor) -> Tensor:
        whole, scales = _quantised(inputs.contiguous().numpy())
        sums = torch._int_mm(torch.from_numpy(whole), columns).numpy()
        return torch.from_numpy(_rescaled(sums, scales, weight_scales, shift))

    return apply


@kernel
def _quantised(values: Floats) -> tuple[Ints, Floats]:
    """Each row has its own scale, so that a token's result does not depend on the rest of its batch."""
    whole, scales = np.empty(values.shape, np.int8), np.empty(len(values), np.float32)
    bits, largest = values.view(np.int32), np.empty(1, np.int32)
    for row in range(len(values)):
        top = np.int32(1 << 23)
        for column in range(values.shape[1]):  # magnitudes order like their bits, and an integer maximum vectorises
            top = max(top, np.int32(bits[row, column] & 0x7FFFFFFF))
        largest[0] = top
        scales[row] = max(largest.view(np.float32)[0], 1e-12) / 127
        inverse = np.float32(1) / scales[row]
        for column in range(values.shape[1]):
            whole[row, column] = np.int32(np.rint(values[row, column] * inverse))
    return whole, scales


@kernel
def _rescaled(sums: Ints, row_scales: Floats, column_scales: Floats, bias: Floats) -> Floats:
    values = np.empty(sums.shape, np.float32)
    for row in range(len(sums)):
        scale = row_scales[row]
        for column in range(sums.shape[1]):
            values[row, column] = np.float32(sums[row, column]) * scale * column_scales[column] + bias[column]
    return values
