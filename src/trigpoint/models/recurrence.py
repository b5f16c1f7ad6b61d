"""A bidirectional LSTM layer over sentences of unequal length, in the fastest way that the arithmetic allows.

The kernels have many short loops, since LLVM vectorises only those that touch few arrays.
"""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from trigpoint.corpus.arrays import Floats, Ints, offsets_of
from trigpoint.execution.compiled import kernel

_ONE, _HALF = np.float32(1), np.float32(0.5)
# Lambert's continued fraction for tanh, cut off after nine terms. Up to the limit, it is off by less than 1e-5.
_ABOVE = tuple(map(np.float32, (1, 990, 135135, 4729725, 34459425)))
_BELOW = tuple(map(np.float32, (45, 13860, 945945, 16216200, 34459425)))
_LIMIT = np.float32(6.29)


def both_ways(rightward: nn.Module, leftward: nn.Module, inputs: Tensor, lengths: Tensor) -> Tensor:
    """From [sentences, words, width] to the states of both directions, side by side. Padding never reaches a word."""
    size, length, _ = inputs.shape
    places = torch.arange(length)
    is_word = places < lengths[:, None]
    if inputs.dtype == torch.float32:  # torch's own layer is fast only in bfloat16
        weights, recurrent, *biases = (
            torch.cat(pair) for pair in zip(rightward.parameters(), leftward.parameters(), strict=True)
        )
        words = inputs.flatten(0, 1).index_select(0, is_word.flatten().nonzero()[:, 0])
        gates = functional.linear(words, weights, biases[0] + biases[1])
        states: Tensor = _Recurrence.apply(gates, recurrent, offsets_of(lengths.numpy()), length)
        return states
    mirror = torch.where(is_word, lengths[:, None] - 1 - places, places) + torch.arange(size)[:, None] * length

    def mirrored(values: Tensor) -> Tensor:
        return values.flatten(0, 1).index_select(0, mirror.flatten()).view(size, length, -1)

    return torch.cat([rightward(inputs)[0], mirrored(leftward(mirrored(inputs))[0])], -1)


class _Recurrence(torch.autograd.Function):
    """What has to be done word after word. It uses up `gates`, which are the inputs' share of them."""

    @staticmethod
    def forward(ctx: Any, gates: Tensor, recurrent: Tensor, offsets: Ints, length: int) -> Tensor:
        units = recurrent.shape[1]
        ctx.gates, ctx.weights = gates.detach().view(len(gates), 2, -1), recurrent.detach().view(2, -1, units)
        ctx.offsets, ctx.memory = offsets, np.empty((3, 2, len(gates), units), np.float32)
        states = torch.zeros(len(offsets) - 1, length, 2, units)
        _forward(ctx.gates.numpy(), ctx.weights.mT.contiguous().numpy(), offsets, ctx.memory, states.numpy())
        return states.flatten(2)

    @staticmethod
    def backward(ctx: Any, *slopes: Tensor) -> tuple[Tensor, Tensor, None, None]:
        by_direction = slopes[0].contiguous().unflatten(2, (2, -1))
        _backward(ctx.gates.numpy(), ctx.weights.numpy(), ctx.offsets, ctx.memory, by_direction.numpy())
        recurrent = [ctx.gates[:, way].T @ torch.from_numpy(ctx.memory[0, way]) for way in range(2)]
        return ctx.gates.flatten(1), torch.cat(recurrent), None, None


@kernel
def _tanh(value: np.float32) -> np.float32:
    """Unlike the library's, it vectorises."""
    value = min(max(value, -_LIMIT), _LIMIT)
    square = value * value
    above = (((_ABOVE[0] * square + _ABOVE[1]) * square + _ABOVE[2]) * square + _ABOVE[3]) * square + _ABOVE[4]
    below = (((_BELOW[0] * square + _BELOW[1]) * square + _BELOW[2]) * square + _BELOW[3]) * square + _BELOW[4]
    return value * above / below


@kernel
def _quarters(gates: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    units = len(gates) // 4
    return gates[:units], gates[units : 2 * units], gates[2 * units : 3 * units], gates[3 * units :]


@kernel
def _forward(gates: Floats, weights: Floats, offsets: Ints, memory: Floats, states: Floats) -> None:
    """Activates `gates`. For each word, `memory` gets the state and cell before it, and the tanh of its own cell."""
    size, _, _, units = states.shape
    lengths, added = np.diff(offsets), np.empty((size, 4 * units), np.float32)
    scales = np.full(4 * units, _HALF)  # a sigmoid is a scaled tanh
    scales[2 * units : 3 * units] = 1
    for way in range(2):
        hidden, cells = np.zeros((size, units), np.float32), np.zeros((size, units), np.float32)
        for step in range(lengths.max()):
            np.dot(hidden, weights[way], added)
            for row in range(size):
                if step >= lengths[row]:
                    continue
                place = lengths[row] - 1 - step if way else step
                word = offsets[row] + place
                own, more, state, cell = gates[word, way], added[row], hidden[row], cells[row]
                for n in range(4 * units):
                    own[n] = scales[n] * _tanh(scales[n] * (own[n] + more[n])) + (_ONE - scales[n])
                enter, keep, new, show = _quarters(own)
                earlier, earlier_cell, squashed = memory[0, way, word], memory[1, way, word], memory[2, way, word]
                for n in range(units):
                    earlier[n], earlier_cell[n] = state[n], cell[n]
                for n in range(units):
                    cell[n] = keep[n] * cell[n] + enter[n] * new[n]
                    squashed[n] = _tanh(cell[n])
                shown = states[row, place, way]
                for n in range(units):
                    state[n] = shown[n] = show[n] * squashed[n]


@kernel
def _backward(gates: Floats, weights: Floats, offsets: Ints, memory: Floats, slopes: Floats) -> None:
    """From the gradient of the states to that of the gates before their activation, which replaces `gates`."""
    size, _, _, units = slopes.shape
    lengths = np.diff(offsets)
    for way in range(2):
        of_gates = np.zeros((size, 4 * units), np.float32)
        of_hidden, of_cells = np.empty((size, units), np.float32), np.zeros((size, units), np.float32)
        for step in range(lengths.max() - 1, -1, -1):
            np.dot(of_gates, weights[way], of_hidden)
            for row in range(size):
                if step >= lengths[row]:
                    continue
                place = lengths[row] - 1 - step if way else step
                word = offsets[row] + place
                own, found, of_state, of_cell = gates[word, way], of_gates[row], of_hidden[row], of_cells[row]
                enter, keep, new, show = _quarters(own)
                earlier_cell, squashed, given = memory[1, way, word], memory[2, way, word], slopes[row, place, way]
                for n in range(units):
                    of_state[n] = (of_state[n] + given[n]) * show[n]
                for n in range(units):
                    of_cell[n] += of_state[n] * (_ONE - squashed[n] * squashed[n])
                of_enter, of_keep, of_new, of_show = _quarters(found)
                for n in range(units):
                    of_enter[n] = of_cell[n] * new[n] * enter[n] * (_ONE - enter[n])
                for n in range(units):
                    of_new[n] = of_cell[n] * enter[n] * (_ONE - new[n] * new[n])
                for n in range(units):
                    of_show[n] = of_state[n] * squashed[n] * (_ONE - show[n])
                for n in range(units):
                    of_cell[n] *= keep[n]
                    of_keep[n] = of_cell[n] * earlier_cell[n] * (_ONE - keep[n])
                for n in range(4 * units):
                    own[n] = found[n]
