"""Preparing word links for projection, where a link to an article instead of its noun makes a false argument.

Over the whole corpus, the links themselves show which part of speech each target word usually translates.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, Self

import numpy as np

from trigpoint.corpus.arrays import Floats, Ints
from trigpoint.corpus.links import Links
from trigpoint.corpus.tokens import Tokens
from trigpoint.projection.evidence import Evidence
from trigpoint.text.spelling import folded


class UsualTags(NamedTuple):
    types: Ints  # of the target's running words, whatever their case
    tags: Tokens  # the rows of the first source, then those of the second, and so on
    ends: list[tuple[Ints, Ints]]  # of each source's links: the target's type, and the place in `tags`
    counts: Floats  # [types, tags]
    totals: Floats  # the links that each type could have had

    @classmethod
    def of(cls, evidence: Evidence) -> Self:
        target = evidence.tokens[0]
        types = Tokens.of([list(map(folded, target.types))]).ids[target.ids]
        tags = Tokens.concatenate([source.side.columns.upos for source in evidence.sources])
        counts, ends = np.zeros((len(target.types), len(tags.types))), list[tuple[Ints, Ints]]()
        for number, links in enumerate(evidence.links):
            own = types[target.offsets[links.row] + links.first]
            source_words = tags.offsets[number * len(target) + links.row] + links.second
            cells = own * counts.shape[1] + tags.ids[source_words]
            counts += np.bincount(cells, links.probability, counts.size).reshape(counts.shape)
            ends.append((own, source_words))
        totals = np.maximum(np.bincount(types, minlength=len(counts)) * len(evidence.links), counts.sum(1))
        return cls(types, tags, ends, counts, totals)

    def by_type(self, tags: Sequence[str]) -> Floats:
        """[types, tags]: the shares of each type's links, which add up to less for a rare type."""
        counts = self.counts @ (np.array(self.tags.types, str)[:, None] == np.array(tags))
        return np.asarray(counts / (counts.sum(1, keepdims=True) + 2), np.float32)

    def share(self, *tags: str) -> Floats:
        """For each running word, how much of what its type is linked to has one of these tags."""
        wanted = np.array([tag in tags for tag in self.tags.types], bool)
        return np.asarray(self.counts[:, wanted].sum(1) / (self.counts.sum(1) + 0.1))[self.types]


def head_links(evidence: Evidence, usual: UsualTags, *, hard: bool) -> Evidence:
    """Favour each source word's most plausible link: keep only that if `hard`, else weigh the links by plausibility."""
    shares, revised = (usual.counts + 1) / (usual.totals[:, None] + 1), list(evidence.links)
    for number, (own, source_words) in enumerate(usual.ends):
        if number not in evidence.supplied:
            revised[number] = _revised(revised[number], shares[own, usual.tags.ids[source_words]], source_words, hard)
    return replace(evidence, links=revised)


def _revised(links: Links, usual: Floats, source_words: Ints, hard: bool) -> Links:
    merit = usual * links.probability ** (0.5 if hard else 1)
    best = np.zeros(source_words.max(initial=0) + 1)
    np.maximum.at(best, source_words, merit)
    standing = merit / best[source_words]
    if not hard:
        return replace(links, probability=(links.probability * usual**0.2 * standing**0.5).astype(np.float32))
    is_likely = (links.probability > 0.45) | ((links.probability > 0.2) & (usual > 0.4))
    return replace(links, probability=np.ones_like(links.probability)).keep(
        is_likely & (standing > 0.9) & (usual > 0.1)
    )
