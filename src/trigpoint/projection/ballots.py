"""The sources' votes on a batch of target sentences, and how they revise a parser's beliefs.

Every array starts with the axis of the sentences, and is filled up with zeros.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, reduce
from typing import NamedTuple

import numpy as np

from trigpoint.corpus.arrays import Floats, Ints, normalised
from trigpoint.corpus.schemes import UPOS
from trigpoint.execution.compiled import kernel
from trigpoint.models.annotations import Annotation
from trigpoint.models.beliefs import Beliefs
from trigpoint.models.biaffine import Lesson
from trigpoint.models.inventory import Inventory
from trigpoint.models.reader import Words

# An answer's odds are multiplied by its votes plus this, so a word without votes is left to the network.
_ARC_FLOOR, _RELATION_FLOOR, _TAG_FLOOR = 0.15, 0.25, 0.3
_KINDRED_TAGS = "NOUN PROPN PRON NUM, VERB AUX, ADJ NOUN PROPN, ADJ VERB, ADP SCONJ PART, DET PRON"
_SHARPENING = 1.5


class Ballot(NamedTuple):
    annotation: Annotation  # of the source's rows
    links: Floats  # [sentences, source words, target words]; a target word's links add up to 1 at most
    weights: Floats  # [sentences, 1, 1]; 0 where the source has nothing to say

    def carried(self, values: Floats) -> Floats:
        """From a vector for each source word to the votes for each target word."""
        votes: Floats = (self.links * self.weights).mT @ values
        return votes


class Tally(NamedTuple):
    """One source's votes."""

    on_dependent: Floats  # [sentences, target words, source arcs]: how far each word stands for each arc's dependent
    on_head: Floats  # [sentences, target words + 1, source arcs], with the root first
    relations: Floats  # [sentences, source arcs, relations]

    @classmethod
    def of(cls, ballot: Ballot, tags: Floats | None = None) -> Tally:
        """With the target's `tags`, links between unlike parts of speech count for less: their syntax differs too."""
        source, links = ballot.annotation, ballot.links
        if tags is not None:
            links = links * (_tag_likeness()[source.tags] @ tags.mT)
        is_root = (source.heads == 0)[..., None]
        on_head = np.concatenate([is_root, _of_each(links, source.heads - 1) * ~is_root], 2)
        on_dependent = _of_each(links, source.dependents) * (source.weights[..., None] * ballot.weights)
        return cls(on_dependent.mT, on_head.mT, source.relations)

    @property
    def arcs(self) -> Floats:
        votes: Floats = self.on_dependent @ self.on_head.mT
        words = np.arange(votes.shape[1])
        votes[:, words, words + 1] = 0
        return votes

    def relations_under(self, heads: Ints) -> Floats:
        return _relations_under(self.on_dependent.mT, self.on_head.mT, self.relations, np.ascontiguousarray(heads))


@dataclass
class Votes:
    """Advice to the parser. What a person has `given` about a sentence overrides everything else."""

    ballots: list[Ballot]
    usual_tags: Floats  # [sentences, words, tags]: what each word translates elsewhere in the corpus
    given: dict[int, Annotation]
    inventory: Inventory

    def raw_lessons(self, batch: Sequence[Words], arc_weight: float) -> Iterator[Lesson]:
        """The votes as they are. Where there are none, the answer is unknown rather than "no"."""
        total, tallies = np.maximum(self._total, 1), [Tally.of(ballot) for ballot in self.ballots]
        arcs = sum(tally.arcs for tally in tallies) / total
        heads = np.argsort(-arcs, axis=2, kind="stable")[..., :2]
        weights = arc_weight * np.take_along_axis(arcs, heads, 2) ** _SHARPENING
        relations = (sum(tally.relations_under(heads[..., 0]) for tally in tallies) / total) ** _SHARPENING
        tags = (self._tag_votes() / total / 2) ** _SHARPENING
        for words, *parts in zip(batch, heads.copy(), weights, relations, tags, strict=True):
            unknown = np.broadcast_to(np.float16(-1), (count := len(words.features), len(self.inventory.features)))
            yield Lesson._make([words, *(part[:count] for part in parts), unknown])

    def on_words(self, arcs: Floats, tags: Floats, features: Floats) -> tuple[Floats, Floats, Floats]:
        self._tallies = [Tally.of(ballot, tags) for ballot in self.ballots]
        anywhere = (tally.on_dependent @ tally.relations for tally in self._tallies)
        self._under_any_head = sum(anywhere, 2 * self._floor(_RELATION_FLOOR))
        arcs = arcs * (sum(tally.arcs for tally in self._tallies) + self._floor(_ARC_FLOOR))
        tags = normalised(tags * (self._tag_votes() + self._floor(_TAG_FLOOR)))
        with_features = [(b, b.annotation.features) for b in self.ballots if b.annotation.features is not None]
        cast = sum((b.links * b.weights).sum(1)[..., None] for b, _ in with_features)
        features = sum((b.carried(own.astype(np.float32)) for b, own in with_features), features) / (1 + cast)
        for place, given in self.given.items():
            arcs[place, given.dependents] = 1e-9
            arcs[place, given.dependents, given.heads] = 1
            tagged = np.flatnonzero(given.tags >= 0)
            tags[place, tagged] = given.tags[tagged, None] == np.arange(tags.shape[2])
        return arcs, tags, features

    def on_tree(self, place: int, arcs: Floats) -> Floats:
        if given := self.given.get(place):
            arcs = arcs.copy()
            arcs[given.dependents, given.heads] += 2 * len(arcs)  # worth more than all other arcs together
        return arcs

    def on_relations(self, heads: Ints, relations: Floats) -> tuple[Floats, Floats]:
        under_head = reduce(np.add, (tally.relations_under(heads) for tally in self._tallies))
        relations = normalised(relations * (under_head + self._under_any_head))
        for place, given in self.given.items():
            is_labelled = given.relations.any(1)
            relations[place, given.dependents[is_labelled]] = given.relations[is_labelled]
        return relations, under_head @ self.inventory.is_argument.astype(np.float32) / np.maximum(self._total[:, 0], 1)

    @cached_property
    def _total(self) -> Floats:
        return np.asarray(sum(ballot.weights for ballot in self.ballots))

    def _floor(self, floor: float) -> Floats:
        """Sources share their mistakes, so more of them count for less than their sum."""
        return np.asarray(floor * np.sqrt(np.maximum(self._total, 1)))

    def _tag_votes(self) -> Floats:
        """Each source votes twice: with this row, and with the whole corpus."""
        one_hot = np.eye(len(UPOS) + 1, len(UPOS), dtype=np.float32)
        return sum((b.carried(one_hot[b.annotation.tags]) for b in self.ballots), self._total * self.usual_tags)


def lesson_from(words: Words, beliefs: Beliefs) -> Lesson:
    """What network and votes believe together, a little sharper, as the next thing to learn."""
    arcs = normalised(beliefs.arcs**_SHARPENING)
    others = arcs.copy()
    others[np.arange(len(arcs)), beliefs.heads] = -1
    heads = np.stack([beliefs.heads, others.argmax(1)], axis=1)
    relations, tags = (normalised(part**_SHARPENING) for part in (beliefs.relations, beliefs.tags))
    return Lesson(
        words, heads, np.take_along_axis(arcs, heads, 1), relations, tags, beliefs.features.astype(np.float16)
    )


@kernel
def _relations_under(on_dependent: Floats, on_head: Floats, relations: Floats, heads: Ints) -> Floats:
    """With the source's arcs before the target's words. Few of those pairs are linked."""
    votes = np.zeros((*heads.shape, relations.shape[2]), np.float32)
    for place in range(len(heads)):
        for arc in range(relations.shape[1]):
            for word in range(heads.shape[1]):
                weight = on_dependent[place, arc, word] * on_head[place, arc, heads[place, word]]
                if weight > 0:
                    for relation in range(relations.shape[2]):
                        votes[place, word, relation] += weight * relations[place, arc, relation]
    return votes


def _of_each(values: Floats, chosen: Ints) -> Floats:
    """Each sentence's `chosen` vectors."""
    return values[np.arange(len(values))[:, None], chosen]


@cache
def _tag_likeness() -> Floats:
    """[tags + 1, tags]; the last row is for a source word without a tag."""
    likeness = np.full((len(UPOS) + 1, len(UPOS)), 0.2, np.float32)
    for group in _KINDRED_TAGS.split(", "):
        members = [UPOS.index(tag) for tag in group.split()]
        likeness[np.ix_(members, members)] = 0.7
    np.fill_diagonal(likeness, 1)
    likeness[-1] = 1
    return likeness
