"""The tagger and parser's network: biaffine attention (Dozat and Manning 2017) that also sees distances.

With an encoder it sees that encoder's attention too, and scores arcs twice: the second time, each word has heard from
its likely head and dependents (Ji et al. 2019).
"""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from trigpoint.corpus.arrays import Floats, Ints
from trigpoint.models.attention import Glances, Pairs
from trigpoint.models.reader import Noise, Reader, Words, padded

_MESSAGE = 96
_DISTANCES = torch.tensor([1, 2, 3, 4, 5, 7, 10, 14, 20])
_TO_ROOT = 2 * (len(_DISTANCES) + 1)


class Sizes(NamedTuple):
    """Of a word's vector, and of what is made from it for each decision."""

    width: int
    arc: int
    label: int
    tag: int

    @property
    def roles(self) -> list[int]:
        return [self.arc, self.arc, self.label, self.label, self.tag]


class Lesson(NamedTuple):
    """What to learn from a sentence. Weights may be soft, and are 0 wherever the answer is unknown."""

    words: Words
    heads: Ints  # [words, 2]: the likeliest heads, counted from 1; relations are learned for the first
    head_weights: Floats  # [words, 2]
    relations: Floats  # [words, relations]
    tags: Floats  # [words, tags]
    features: Floats  # [words, features], or -1 where unknown


class Scores(NamedTuple):
    arcs: Tensor  # [sentences, words, words + 1]
    tags: Tensor
    features: Tensor
    as_dependent: Tensor
    as_head: Tensor
    pairs: Pairs | None
    first_arcs: Tensor  # before they were revised


class _Revision(nn.Module):
    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        self.messages, self.roles = nn.Linear(sizes.width, 2 * _MESSAGE), nn.Linear(2 * _MESSAGE, sum(sizes.roles))
        self.arc = nn.Linear(sizes.arc, sizes.arc)
        nn.init.zeros_(self.roles.weight)
        nn.init.zeros_(self.arc.weight)

    def forward(self, vectors: Tensor, chances: Tensor, noise: Noise) -> Tensor:
        """What to add to the roles of the root and each word, given the chances of all arcs."""
        downward, upward = self.messages(noise(vectors)).split(_MESSAGE, -1)
        from_head, from_dependents = functional.pad(chances @ downward, (0, 0, 1, 0)), chances.mT @ upward[:, 1:]
        roles: Tensor = self.roles(noise(torch.cat([from_head, from_dependents.tanh()], -1)))
        return roles


class Biaffine(nn.Module):
    def __init__(
        self,
        spellings: int,
        state_size: int,
        relations: int,
        tags: int,
        features: int,
        heads: int,
        sizes: Sizes,
        revises: bool,
    ) -> None:
        super().__init__()
        width, arc, label, tag = self._sizes = sizes
        self.reader = Reader(spellings, state_size, width)
        self.root = nn.Parameter(torch.randn(width) / 2)
        self.roles = nn.Linear(width, sum(sizes.roles))
        self.arc = nn.Linear(arc, arc + _TO_ROOT + 1)
        self.distance = nn.Embedding(_TO_ROOT + 1, label)
        self.relation = nn.Sequential(nn.Linear(3 * label, 2 * label), nn.ReLU(), nn.Linear(2 * label, relations))
        self.word = nn.Linear(tag, tags + features)
        self.glances = Glances(heads, arc, label) if heads else None
        self.revision = _Revision(sizes) if revises else None
        self._tags = tags
        nn.init.zeros_(self.arc.weight)
        nn.init.zeros_(self.distance.weight)
        nn.init.constant_(self.word.bias[tags:], -3)

    def forward(self, batch: Sequence[Words], noise: Noise) -> Scores:
        vectors, is_word = self.reader(batch, noise)
        size, length = is_word.shape
        vectors = torch.cat([self.root.expand(size, 1, -1), vectors], 1)
        roles = self.roles(noise(vectors))
        dependent, head, as_dependent, as_head, word = functional.gelu(roles).split(self._sizes.roles, -1)
        wanted, by_distance = self.arc(noise(dependent[:, 1:])).split([self._sizes.arc, _TO_ROOT + 1], -1)
        heads, words = torch.arange(length + 1), torch.arange(1, length + 1)[:, None]
        arcs = (wanted @ head.mT).float() / 4
        arcs = arcs + by_distance.float().gather(2, _distance_kinds(heads, words).expand(size, -1, -1))
        pairs = None
        if self.glances:
            pairs = self.glances([own.encoded.glances for own in batch if own.encoded], length)
            arcs = arcs + self.glances.arcs(pairs, dependent, head)
        arcs = first = arcs.masked_fill((heads == words) | ~functional.pad(is_word, (1, 0), value=True)[:, None], -1e4)
        if self.revision:
            roles = roles + self.revision(vectors, first.detach().softmax(-1) * is_word[..., None], noise)
            dependent, head, as_dependent, as_head, word = functional.gelu(roles).split(self._sizes.roles, -1)
            arcs = first + (self.revision.arc(noise(dependent[:, 1:])) @ head.mT).float() / 4
        tags, features = self.word(word[:, 1:]).float().tensor_split([self._tags], -1)
        return Scores(arcs, tags, features, noise(as_dependent[:, 1:]), as_head, pairs, first)

    def relations(self, scores: Scores, heads: Tensor, only: Tensor | None = None) -> Tensor:
        """[sentences, words, relations], for each word with its head in `heads`; or `only` for some running words."""
        places = heads + torch.arange(len(heads))[:, None] * scores.as_head.shape[1]
        head = scores.as_head.flatten(0, 1).index_select(0, places.flatten()).view(*heads.shape, -1)
        head = head + self.distance(_distance_kinds(heads, torch.arange(1, heads.shape[1] + 1))).to(head.dtype)
        if self.glances and scores.pairs:
            head = head + self.glances.labels(scores.pairs, heads)
        dependent, head = (own if only is None else own.flatten(0, 1)[only] for own in (scores.as_dependent, head))
        relations: Tensor = self.relation(torch.cat([dependent, head, dependent * head], -1))
        return relations.float()

    def loss(self, lessons: list[Lesson], noise: Noise) -> Tensor:
        scores: Scores = self([lesson.words for lesson in lessons], noise)
        heads, weights, relations, tags, features = (
            torch.from_numpy(padded(column)) for column in list(zip(*lessons, strict=True))[1:]
        )
        fit = (scores.arcs.log_softmax(-1).gather(2, heads) * weights).sum()
        if self.revision:
            fit += 0.5 * (scores.first_arcs.log_softmax(-1).gather(2, heads) * weights).sum()
        fit += (self.relations(scores, heads[..., 0]).log_softmax(-1) * relations).sum()
        fit += 0.7 * (scores.tags.log_softmax(-1) * tags).sum()
        is_word = torch.arange(heads.shape[1]) < torch.tensor([[len(lesson.heads)] for lesson in lessons])
        known = ((features >= 0) & is_word[..., None]).float()
        misfit = functional.binary_cross_entropy_with_logits(scores.features, features.float(), known, reduction="sum")
        return 0.2 * misfit - fit


def _distance_kinds(heads: Tensor, words: Tensor) -> Tensor:
    kinds = torch.bucketize((heads - words).abs(), _DISTANCES) + (len(_DISTANCES) + 1) * (heads > words)
    return kinds.masked_fill(heads == 0, _TO_ROOT)
