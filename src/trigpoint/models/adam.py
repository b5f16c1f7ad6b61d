"""The optimisers. Each step also clears the gradients."""

from collections.abc import Iterable

import numpy as np
import torch
from torch import Tensor
from torch.optim.adamw import adamw

from trigpoint.corpus.arrays import Floats, Ints
from trigpoint.execution.compiled import kernel

_FIRST_RATE, _SECOND_RATE = np.float32(0.1), np.float32(0.001)  # at which the two moments forget
_TINY = np.float32(1e-8)


class DenseAdam:
    """Torch's AdamW as a function: its class imports torch's compiler, which takes over a second."""

    def __init__(self, weights: Iterable[Tensor], decay: float) -> None:
        self._decay = decay
        self._states = [(own, torch.zeros_like(own), torch.zeros_like(own), torch.zeros(())) for own in weights]

    @torch.no_grad()
    def step(self, rate: float) -> None:
        used = [(own, own.grad, *rest) for own, *rest in self._states if own.grad is not None]
        weights, gradients, firsts, seconds, steps = map(list, zip(*used, strict=True))
        adamw(
            weights, gradients, firsts, seconds, [], steps, lr=rate, weight_decay=self._decay,
            beta1=0.9, beta2=0.95, eps=1e-8, fused=True, amsgrad=False, maximize=False,
        )  # fmt: skip
        for weight in weights:
            weight.grad = None


class SparseAdam:
    """For an embedding table: torch's class of this name in one kernel. Its own many small steps are slow."""

    def __init__(self, table: Tensor) -> None:
        self._table, self._steps = table, 0
        self._moments = np.zeros((len(table), 2, table.shape[1]), np.float32)

    def step(self, rate: float) -> None:
        if (gradient := self._table.grad) is None:
            return
        self._table.grad, self._steps = None, self._steps + 1
        first, second = (1 - (1 - float(own)) ** self._steps for own in (_FIRST_RATE, _SECOND_RATE))
        rows, places = np.unique(gradient._indices()[0].numpy(), return_inverse=True)
        values = gradient._values().contiguous().numpy()
        _update(
            self._table.detach().numpy(), self._moments, rows, places, values, np.float32(rate * second**0.5 / first)
        )


@kernel
def _update(table: Floats, moments: Floats, rows: Ints, places: Ints, values: Floats, rate: np.float32) -> None:
    sums = np.zeros((len(rows), table.shape[1]), np.float32)
    for entry, place in enumerate(places):
        for column in range(table.shape[1]):
            sums[place, column] += values[entry, column]
    for place, row in enumerate(rows):
        weights, first, second, gradient = table[row], moments[row, 0], moments[row, 1], sums[place]
        for column in range(len(weights)):
            first[column] += _FIRST_RATE * (gradient[column] - first[column])
            second[column] += _SECOND_RATE * (gradient[column] * gradient[column] - second[column])
            weights[column] -= rate * first[column] / (np.sqrt(second[column]) + _TINY)
