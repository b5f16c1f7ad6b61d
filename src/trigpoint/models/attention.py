"""What an encoder's attention heads look at, as evidence for arcs. Many heads follow syntax, in every language alike.

A word's *glances* are int8 [heads, GLANCES, 2]: how far away the words are that each head attends to most, and the
square root of that attention in 127ths. They take a fifth of the room of its states, however long the sentence.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from trigpoint.corpus.arrays import Floats, Ints
from trigpoint.execution.compiled import kernel
from trigpoint.models.linear import narrow_type

GLANCES = 3
_MOST = 127
_HIDDEN = 32
# Each strength as the bits of a bfloat16: converting the many zeros afterwards would cost more than the network does.
_AS_INPUT = (torch.arange(_MOST + 1).bfloat16() / 24).view(torch.int16).numpy()
_PAIRS_STEP = 2_048  # oneDNN compiles a kernel for each number of rows


@kernel
def glances_of(attention: Floats, word_at: Ints, firsts: Ints, counts: Ints) -> Ints:
    """One layer's glances, for the words that have `counts` subwords from the flat places `firsts` on.

    `attention` is [rows, heads, subwords, subwords]. `word_at` [rows, subwords] counts words from 1; 0 is none.
    """
    length = word_at.shape[1]
    by_word, glances = (
        np.empty(length + 1, np.float32),
        np.empty((len(firsts), attention.shape[1], GLANCES, 2), np.int8),
    )
    for word in range(len(firsts)):
        row, first = divmod(firsts[word], length)
        own = word_at[row, first]
        for head in range(attention.shape[1]):
            by_word[:] = 0
            for subword in range(first, first + counts[word]):
                for other in range(length):
                    by_word[np.uint64(word_at[row, other])] += attention[row, head, subword, other]
            by_word[own] = 0
            for glance in range(GLANCES):
                best, most = own, np.float32(0)
                for other in range(max(own - _MOST, 1), min(own + _MOST, length) + 1):
                    if by_word[np.uint64(other)] > most:
                        best, most = other, by_word[np.uint64(other)]
                glances[word, head, glance, 0] = best - own
                glances[word, head, glance, 1] = np.rint(_MOST * np.sqrt(most / counts[word]))
                by_word[best] = 0
    return glances


class Pairs(NamedTuple):
    """The arcs of a batch between whose words there is a glance. The first stands for all other arcs."""

    numbers: Tensor  # [sentences, words, words + 1]
    dependents: Tensor  # of each pair, as places among all words and roots of the batch
    heads: Tensor
    vectors: Tensor


class Glances(nn.Module):
    def __init__(self, heads: int, arc_width: int, label_width: int) -> None:
        super().__init__()
        self.mix = nn.Linear(2 * heads, _HIDDEN)
        self.wanted, self.offered = nn.Linear(arc_width, _HIDDEN), nn.Linear(arc_width, _HIDDEN)
        self.label = nn.Linear(_HIDDEN, label_width)
        nn.init.zeros_(self.wanted.weight)
        nn.init.zeros_(self.offered.weight)

    def forward(self, batch: Sequence[Ints], length: int) -> Pairs:
        numbers = np.zeros((len(batch), length, length + 1), np.int32)
        ends, strengths = _pairs(np.concatenate(batch), np.array([len(own) for own in batch]), _AS_INPUT, numbers)
        vectors = functional.relu(self.mix(torch.from_numpy(strengths).view(torch.bfloat16).to(narrow_type())))
        dependents, heads = torch.from_numpy(ends)
        return Pairs(torch.from_numpy(numbers), dependents, heads, vectors)

    def arcs(self, pairs: Pairs, dependent: Tensor, head: Tensor) -> Tensor:
        """[sentences, words, words + 1], from vectors for the root and each word."""
        wanted = self.wanted(dependent).flatten(0, 1).index_select(0, pairs.dependents)
        offered = self.offered(head).flatten(0, 1).index_select(0, pairs.heads)
        scores: Tensor = ((wanted + offered) * pairs.vectors).sum(-1).float() * (pairs.heads != pairs.dependents)
        return scores.index_select(0, pairs.numbers.flatten()).view(pairs.numbers.shape)

    def labels(self, pairs: Pairs, heads: Tensor) -> Tensor:
        """For each word with its head in `heads`."""
        chosen = pairs.numbers.gather(2, heads[..., None]).flatten()
        labels: Tensor = self.label(pairs.vectors.index_select(0, chosen))
        return labels.view(*heads.shape, -1)


@kernel
def _pairs(glances: Ints, lengths: Ints, as_input: Ints, numbers: Ints) -> tuple[Ints, Ints]:
    """Fills `numbers`. Gives each pair's two ends, and each head's attention from its dependent and then to it."""
    heads, places = glances.shape[1], numbers.shape[2]
    most = min((lengths * lengths).sum(), 2 * glances[..., 0].size) + _PAIRS_STEP
    ends, strengths = np.zeros((2, most), np.int64), np.zeros((most, 2 * heads), np.int16)
    count, start = 1, 0
    for row, length in enumerate(lengths):
        for word in range(length):
            for head in range(heads):
                for glance in range(GLANCES):
                    other, strength = (
                        word + glances[start + word, head, glance, 0],
                        glances[start + word, head, glance, 1],
                    )
                    if strength and 0 <= other < length:  # a row may have been cut into sentences since
                        if not numbers[row, word, other + 1]:
                            numbers[row, word, other + 1], numbers[row, other, word + 1] = count, count + 1
                            ends[0, count] = ends[1, count + 1] = row * places + word + 1
                            ends[1, count] = ends[0, count + 1] = row * places + other + 1
                            count += 2
                        strengths[numbers[row, word, other + 1], head] = as_input[strength]
                        strengths[numbers[row, other, word + 1], heads + head] = as_input[strength]
        start += length
    count += -count % _PAIRS_STEP
    return ends[:, :count].copy(), strengths[:count]
