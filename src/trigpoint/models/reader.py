"""The part that all of Trigpoint's networks share: from a sentence's words to a vector for each word in context."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from trigpoint.corpus.arrays import Ints, offsets_of
from trigpoint.corpus.tokens import Tokens
from trigpoint.models.lexical import ABSENT
from trigpoint.models.linear import narrow_type
from trigpoint.models.recurrence import both_ways
from trigpoint.models.states import Encoded, States

EMBEDDING = 64
_FEATURE_DROPOUT, _WORD_DROPOUT = 0.1, 0.03
_SPELLING_DROPOUT = 0.4  # of whole sentences: with an encoder, the model must also do without any known spelling
_MASK_POOL = 1 << 22
_LONGEST_PADDED = 256


class Words(NamedTuple):
    features: Ints  # [words, SLOTS]
    encoded: Encoded | None

    def cut(self, start: int, end: int) -> Words:
        return Words(self.features[start:end], self.encoded and self.encoded.cut(start, end))


def words_in(spellings: Ints, tokens: Tokens, states: States | None, rows: Ints) -> list[Words]:
    """Some rows of a text, given the features of each of its types."""
    ids = (tokens.ids[tokens.offsets[row] : tokens.offsets[row + 1]] for row in rows.tolist())
    return [
        Words(spellings[own], known)
        for own, known in zip(ids, states.of(rows) if states else [None] * len(rows), strict=True)
    ]


class Noise:
    """Dropout with its own generator, so that networks trained in parallel threads are reproducible."""

    def __init__(self, random: np.random.Generator | None, dropout: float = 0.0) -> None:
        self.random, self.dropout = random, dropout  # no generator when not training

    def __call__(self, values: Tensor) -> Tensor:
        if self.random is None:
            return values
        pool = _mask_pool(values.dtype, self.dropout)  # a stretch of one long mask costs far less than a new mask
        if values.numel() >= len(pool):
            pool = pool.repeat(values.numel() // len(pool) + 1)
        start = int(self.random.integers(len(pool) - values.numel()))
        return values * pool[start : start + values.numel()].view(values.shape)

    def kept(self, shape: tuple[int, ...], dropout: float) -> NDArray[np.bool_]:
        return self.random.random(shape, np.float32) >= dropout if self.random else np.ones(shape, bool)


@cache
def _mask_pool(dtype: torch.dtype, dropout: float) -> Tensor:
    return torch.from_numpy((np.random.default_rng(0).random(_MASK_POOL) >= dropout) / (1 - dropout)).to(dtype)


def padded_length(words: int) -> int:
    """oneDNN compiles kernels for each shape of batch, which costs as much as a step, so there are few shapes.

    >>> [padded_length(words) for words in (1, 8, 9, 17, 33, 300)]
    [2, 8, 10, 20, 40, 300]
    """
    step = 1 << max(words.bit_length() - 3, 1) if words < _LONGEST_PADDED else 1
    return words + -words % step


def padded[Value: np.generic](rows: Sequence[NDArray[Value]]) -> NDArray[Value]:
    """[rows, words, ...], filled up with zeros."""
    batch = np.zeros((len(rows), padded_length(max(map(len, rows))), *rows[0].shape[1:]), rows[0].dtype)
    for place, row in enumerate(rows):
        batch[place, : len(row)] = row
    return batch


def padded_places(offsets: Ints, rows: Ints) -> Ints:
    """[rows, items]: the places of some rows' items, filled up with -1."""
    starts, ends = offsets[rows, None], offsets[rows + 1, None]
    places = starts + np.arange(padded_length(int((ends - starts).max())))
    return np.where(places < ends, places, -1)


class Reader(nn.Module):
    """Spelling features and encoder states, added up and passed through bidirectional LSTMs with shortcuts."""

    def __init__(self, features: int, state_size: int, width: int) -> None:
        super().__init__()
        self.spelling = nn.EmbeddingBag(features, EMBEDDING, mode="sum", sparse=True)
        nn.init.normal_(self.spelling.weight, std=0.02)
        self.from_spelling = nn.Linear(EMBEDDING, width)
        self.from_states = nn.Linear(state_size, width) if state_size else None
        self.register_buffer("state_scale", torch.ones(()))
        layers = 1 if state_size else 2
        self.rightward, self.leftward = (
            nn.ModuleList(nn.LSTM(width, width // 2, batch_first=True) for _ in range(layers)) for _ in range(2)
        )
        self.norm = nn.LayerNorm(width)

    def forward(self, batch: Sequence[Words], noise: Noise) -> tuple[Tensor, Tensor]:
        """Vectors [sentences, words, width], and which of them are words rather than padding."""
        features = padded([words.features for words in batch])
        size, length = features.shape[:2]
        narrow = narrow_type()
        kept = noise.kept(features.shape, _FEATURE_DROPOUT) & noise.kept((size, length, 1), _WORD_DROPOUT)
        if self.from_states:
            kept &= noise.kept((size, 1, 1), _SPELLING_DROPOUT)
        kept &= features != ABSENT  # several times as fast as torch's own `padding_idx`
        bags = offsets_of(kept.sum(2).ravel())[:-1]
        spelled = self.spelling(torch.from_numpy(features[kept]).long(), torch.from_numpy(bags))
        vectors = self.from_spelling(noise(spelled)).view(size, length, -1).float()
        if self.from_states:
            states = torch.from_numpy(padded([words.encoded.states for words in batch if words.encoded]))
            vectors = vectors + self.from_states(noise(states.flatten(2).to(narrow))) * self.get_buffer("state_scale")
        lengths = torch.tensor([len(words.features) for words in batch])
        for rightward, leftward in zip(self.rightward, self.leftward, strict=True):
            vectors = vectors + 2 * both_ways(rightward, leftward, noise(vectors.to(narrow)), lengths)
        return self.norm(vectors), torch.arange(length) < lengths[:, None]
