"""The sources' votes on one target sentence, and how they revise a parser's beliefs."""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from trigpoint.corpus.arrays import Floats, Ints
from trigpoint.corpus.schemes import UPOS
from trigpoint.models.beliefs import Beliefs
from trigpoint.models.biaffine import Lesson
from trigpoint.models.inventory import Annotation, Inventory
from trigpoint.models.reader import Words

# An answer's odds are multiplied by its votes plus this, so a word without votes is left to the network.
_ARC_FLOOR, _RELATION_FLOOR, _TAG_FLOOR = 0.15, 0.25, 0.3
_KINDRED_TAGS = "NOUN PROPN PRON NUM, VERB AUX, ADJ NOUN PROPN, ADJ VERB, ADP SCONJ PART, DET PRON"
_SHARPENING = 1.5


class Ballot(NamedTuple):
    annotation: Annotation  # of a source row
    links: Floats  # [target words, source words]; a target word's links add up to 1 at most
    weight: float


class Tally(NamedTuple):
    """One source's votes."""

    on_dependent: Floats  # [target words, source arcs]: how far each word stands for each arc's dependent
    on_head: Floats  # [target words + 1, source arcs], with the root first
    relations: Floats  # [source arcs, relations]

    @classmethod
    def of(cls, ballot: Ballot, tags: Floats | None = None) -> "Tally":
        """With the target's `tags`, links between unlike parts of speech count for less: their syntax differs too."""
        source, links = ballot.annotation, ballot.links
        if tags is not None:
            links = links * (tags @ _tag_likeness()[:, source.tags])
        on_head = np.empty((len(links) + 1, len(source.heads)), np.float32)
        on_head[0], on_head[1:] = source.heads == 0, links[:, source.heads - 1] * (source.heads > 0)
        return cls(
            links[:, source.dependents] * (source.weights * np.float32(ballot.weight)), on_head, source.relations
        )

    @property
    def arcs(self) -> Floats:
        votes: Floats = self.on_dependent @ self.on_head.T
        np.fill_diagonal(votes[:, 1:], 0)
        return votes

    def relations_under(self, heads: Ints) -> Floats:
        return np.asarray((self.on_dependent * self.on_head[heads]) @ self.relations)


@dataclass
class Votes:
    """Advice to the parser. What a person has `given` about the sentence overrides everything else."""

    ballots: list[Ballot]
    usual_tags: Floats  # [words, tags]: what each word translates elsewhere in the corpus
    given: Annotation | None
    inventory: Inventory
    length: int

    def raw_lesson(self, words: Words, arc_weight: float) -> Lesson:
        """The votes as they are. Where there are none, the answer is unknown rather than "no"."""
        total = np.float32(max(self._total, 1))
        tallies = [Tally.of(ballot) for ballot in self.ballots]
        arcs = sum((tally.arcs for tally in tallies), np.zeros((self.length, self.length + 1), np.float32)) / total
        heads = _two_best(arcs)
        relations = np.zeros((self.length, len(self.inventory.relations)), np.float32)
        relations += sum(tally.relations_under(heads[:, 0]) for tally in tallies) / total
        unknown = np.full((self.length, len(self.inventory.features)), -1, np.float16)
        weights = np.take_along_axis(arcs, heads, 1)
        return Lesson(
            words,
            heads,
            arc_weight * weights**_SHARPENING,
            relations**_SHARPENING,
            (self._tag_votes() / total / 2) ** _SHARPENING,
            unknown,
        )

    def on_words(self, arcs: Floats, tags: Floats, features: Floats) -> tuple[Floats, Floats, Floats]:
        self._tallies = [Tally.of(ballot, tags) for ballot in self.ballots]
        arcs = arcs * (sum(tally.arcs for tally in self._tallies) + self._floor(_ARC_FLOOR))
        tags = _normalised(tags * (self._tag_votes() + self._floor(_TAG_FLOOR)))
        with_features = [
            (b.links * b.weight, b.annotation.features) for b in self.ballots if b.annotation.features is not None
        ]
        if with_features:
            cast = sum(links.sum(1, keepdims=True) for links, _ in with_features)
            features = (features + sum(links @ own.astype(np.float32) for links, own in with_features)) / (1 + cast)
        if self.given:
            arcs[self.given.dependents] = 1e-9
            arcs[self.given.dependents, self.given.heads] = 1
            is_tagged = self.given.tags >= 0
            tags[is_tagged] = self.given.tags[is_tagged, None] == np.arange(tags.shape[1])
        return arcs, tags, features

    def on_tree(self, arcs: Floats) -> Floats:
        if self.given:
            arcs = arcs.copy()
            arcs[self.given.dependents, self.given.heads] += 2 * self.length  # worth more than all other arcs together
        return arcs

    def on_relations(self, beliefs: Beliefs) -> Beliefs:
        under_head = np.zeros_like(beliefs.relations) + sum(
            tally.relations_under(beliefs.heads) for tally in self._tallies
        )
        anywhere = sum(tally.on_dependent @ tally.relations for tally in self._tallies)
        relations = _normalised(beliefs.relations * ((under_head + anywhere) / 2 + self._floor(_RELATION_FLOOR)))
        if self.given:
            is_labelled = self.given.relations.any(1)
            relations[self.given.dependents[is_labelled]] = self.given.relations[is_labelled]
        support = under_head @ self.inventory.is_argument.astype(np.float32) / max(self._total, 1)
        return beliefs._replace(relations=relations, support=support)

    @property
    def _total(self) -> float:
        return sum(ballot.weight for ballot in self.ballots)

    def _floor(self, floor: float) -> np.float32:
        """Sources share their mistakes, so more of them count for less than their sum."""
        return np.float32(floor * max(self._total, 1) ** 0.5)

    def _tag_votes(self) -> Floats:
        """Each source votes twice: with this row, and with the whole corpus."""
        one_hot = np.eye(len(UPOS) + 1, len(UPOS), dtype=np.float32)
        votes = (b.links @ one_hot[b.annotation.tags] * np.float32(b.weight) for b in self.ballots)
        return sum(votes, np.float32(self._total) * self.usual_tags)


def lesson_from(words: Words, beliefs: Beliefs) -> Lesson:
    """What network and votes believe together, a little sharper, as the next thing to learn."""
    arcs = _normalised(beliefs.arcs**_SHARPENING)
    others = arcs.copy()
    others[np.arange(len(arcs)), beliefs.heads] = -1
    heads = np.stack([beliefs.heads, others.argmax(1)], axis=1)
    relations, tags = (_normalised(part**_SHARPENING) for part in (beliefs.relations, beliefs.tags))
    return Lesson(
        words, heads, np.take_along_axis(arcs, heads, 1), relations, tags, beliefs.features.astype(np.float16)
    )


def _two_best(arcs: Floats) -> Ints:
    return np.argsort(-arcs, axis=1, kind="stable")[:, :2]


def _normalised(odds: Floats) -> Floats:
    return np.asarray(odds / odds.sum(1, keepdims=True), np.float32)


@cache
def _tag_likeness() -> Floats:
    """[tags, tags + 1]; the last column is for a source word without a tag."""
    likeness = np.full((len(UPOS), len(UPOS) + 1), 0.2, np.float32)
    for group in _KINDRED_TAGS.split(", "):
        members = [UPOS.index(tag) for tag in group.split()]
        likeness[np.ix_(members, members)] = 0.7
    np.fill_diagonal(likeness, 1)
    likeness[:, -1] = 1
    return likeness
