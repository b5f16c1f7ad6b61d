"""What the sources say about the target's arguments, through the word links."""

from typing import NamedTuple

import numpy as np

from trigpoint.corpus.arrays import Ints, gather
from trigpoint.corpus.links import link_keys
from trigpoint.projection.raw import LINKED
from trigpoint.search.collection import Collection
from trigpoint.search.layers import UNSURE
from trigpoint.search.scene import Scene


class Vote(NamedTuple):
    """A source word that a target word is linked to, and one thing that it is in its own sentence."""

    language: str
    source_word: int
    link: float
    function: str | None = None  # none if it is no argument there
    source_verb: int | None = None
    verb: int | None = None  # the target word that the source's verb is linked to
    verb_link: float = 0.0

    @property
    def counts(self) -> bool:
        return min(self.link, self.verb_link) >= LINKED and self.function != UNSURE


def votes_in(scene: Scene, target: str) -> dict[int, list[Vote]]:
    """For each target word that has a link."""
    votes: dict[int, list[Vote]] = {}
    for line in (line for line in scene.lines if line.language != target):
        links = sorted(scene.between(line.language, target), key=lambda link: -link[2])
        roles = [(a.predicate, a.word, a.function) for a in line.arguments] + [(*p, UNSURE) for p in line.unsure]
        for source_word, word, link in links:
            own = [
                Vote(line.language, source_word, link, function, source_verb, *verb)
                for source_verb, head, function in roles
                if head == source_word
                for verb in _likely([(v, p) for s, v, p in links if s == source_verb]) or [(None, 0.0)]
            ]
            votes.setdefault(word, []).extend(own or [Vote(line.language, source_word, link)])
    return votes


def _likely(partners: list[tuple[int, float]]) -> list[tuple[int | None, float]]:
    return [(word, p) for rank, (word, p) in enumerate(partners) if not rank or p >= LINKED]


def agreeing_sources(collection: Collection, chosen: Ints) -> Ints:
    """For some of the target's arguments: how many sources have an argument whose two words are linked to theirs."""
    arguments = collection.arguments(collection.languages[0])
    rows, place = np.unique(arguments.owner[chosen], return_inverse=True)
    wanted = link_keys(place, arguments["predicate"][chosen], arguments["head"][chosen])
    counts = np.zeros(len(chosen), np.int64)
    for language, own in collection.links.items():
        links, theirs = own.index["links"].select(rows), collection.arguments(language).select(rows)
        strong = np.flatnonzero(links["probability"] >= LINKED)
        keys = np.sort(link_keys(links.owner[strong], links["source"][strong], links["target"][strong]))
        is_sure = np.array([name != UNSURE for name in collection.index(language).strings["function"]], bool)
        sure = np.flatnonzero(is_sure[theirs["function"]])
        by_verb, verbs = _partners(keys, theirs.owner[sure], theirs["predicate"][sure])
        sure = sure[by_verb]
        by_head, heads = _partners(keys, theirs.owner[sure], theirs["head"][sure])
        projected = np.sort(np.append(link_keys(theirs.owner[sure[by_head]], verbs[by_head], heads), 1 << 62))
        counts += projected[np.searchsorted(projected, wanted)] == wanted
    return counts


def _partners(links: Ints, rows: Ints, words: Ints) -> tuple[Ints, Ints]:
    """Each link of these source words: which of them it starts at, and the target word."""
    edges = np.searchsorted(links, np.stack([link_keys(rows, words, 0), link_keys(rows, words, 0xFFFF)], 1).ravel())
    offsets, places = gather(edges, np.arange(0, len(edges), 2))
    return np.repeat(np.arange(len(rows)), np.diff(offsets)), links[places] & 0xFFFF
