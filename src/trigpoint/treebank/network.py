"""The bracket parser's network: a score for every stretch of a sentence, trained as a conditional random field."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from trigpoint.corpus.arrays import Floats, Ints
from trigpoint.models.bracketings import bracket_marginals
from trigpoint.models.reader import Noise, Reader, Words

_WIDTH, _EDGE, _HIDDEN = 192, 64, 48
_LENGTHS = torch.tensor([1, 2, 3, 4, 5, 7, 10, 14, 20, 30])


class Lesson(NamedTuple):
    words: Words
    spans: Ints  # [brackets, 2]
    weights: Floats  # how sure each is; any other stretch is no bracket
    labels: Ints  # or -1


class Spans(nn.Module):
    def __init__(self, spellings: int, state_size: int, labels: int) -> None:
        super().__init__()
        self.reader = Reader(spellings, state_size, _WIDTH)
        self.edges = nn.Linear(2 * _WIDTH, 2 * _EDGE + 2 * _HIDDEN)
        self.inside = nn.Linear(_WIDTH, _HIDDEN)
        self.length = nn.Embedding(len(_LENGTHS) + 1, _HIDDEN)
        self.pair = nn.Linear(_EDGE, _EDGE)
        self.score = nn.Linear(_HIDDEN, 1)
        self.label = nn.Linear(_HIDDEN + 2 * _EDGE, max(labels, 1))
        nn.init.zeros_(self.length.weight)
        nn.init.zeros_(self.pair.weight)
        nn.init.constant_(self.score.bias, -4)

    def forward(self, batch: Sequence[Words], noise: Noise) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """Scores [sentences, starts, ends], and what `labels` needs."""
        vectors, is_word = self.reader(batch, noise)
        vectors = noise(vectors) * is_word[..., None]
        gaps = self.edges(torch.cat([functional.pad(vectors, (0, 0, 1, 0)), functional.pad(vectors, (0, 0, 0, 1))], -1))
        opening, closing, from_start, from_end = gaps.split([_EDGE, _EDGE, _HIDDEN, _HIDDEN], -1)
        opening, closing = noise(functional.gelu(opening)), functional.gelu(closing)
        places = torch.arange(gaps.shape[1])
        lengths = (places - places[:, None]).clamp(min=1)
        # Sums over a stretch say what it holds, such as a verb; they are differences of running sums.
        sums = functional.pad(self.inside(vectors).float().cumsum(1), (0, 0, 1, 0))
        held = (sums[:, None] - sums[:, :, None]) * lengths[..., None] ** -0.5
        hidden = (
            from_start[:, :, None] + from_end[:, None] + held + self.length(torch.bucketize(lengths, _LENGTHS))
        ).relu()
        scores = (
            (hidden * self.score.weight[0]).sum(-1)
            + self.score.bias
            + (self.pair(opening) @ closing.transpose(1, 2)).float() / 4
        )
        return scores, hidden, opening, closing

    def labels(self, parts: Sequence[Tensor], sentences: Ints, spans: Ints) -> Tensor:
        hidden, opening, closing = parts
        row, start, end = (torch.from_numpy(column.astype(np.int64)) for column in (sentences, *spans.T))
        scores: Tensor = self.label(torch.cat([hidden[row, start, end], opening[row, start], closing[row, end]], -1))
        return scores.float()

    def loss(self, lessons: list[Lesson], noise: Noise) -> Tensor:
        """Has the gradient of the negative log-likelihood: each bracket's probability less its wanted one."""
        scores, *parts = self([lesson.words for lesson in lessons], noise)
        values, errors = scores.detach().numpy(), np.zeros(scores.shape, np.float32)
        for place, lesson in enumerate(lessons):
            size = len(lesson.words.features) + 1
            errors[place, :size, :size] = bracket_marginals(np.ascontiguousarray(values[place, :size, :size]))
            errors[place, lesson.spans[:, 0], lesson.spans[:, 1]] -= lesson.weights
        cost: Tensor = 3 * (scores * torch.from_numpy(errors)).sum()
        labels = np.concatenate([lesson.labels for lesson in lessons])
        if (known := labels >= 0).any():
            rows = np.repeat(np.arange(len(lessons)), [len(lesson.labels) for lesson in lessons])
            found = self.labels(parts, rows[known], np.concatenate([lesson.spans for lesson in lessons])[known])
            cost = cost + functional.cross_entropy(found, torch.from_numpy(labels[known]), reduction="sum")
        return cost
