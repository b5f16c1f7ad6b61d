"""Sentence tuples in any number of languages, from one language's alignments with each of the others."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from trigpoint.alignment.sentences.bands import heaviest_chain
from trigpoint.alignment.sentences.beads import Beads
from trigpoint.alignment.sentences.pairs import PairAligner, Section
from trigpoint.corpus.tokens import Tokens
from trigpoint.models.states import States

if TYPE_CHECKING:
    from trigpoint.models.encoder import Encoder

Stretch = Mapping[str, range]  # of each language's sentences; a language that has none there is left out
Marks = Mapping[str, Mapping[tuple[int, str], int]]  # for each language, by document and name: the sentence after

_LEAST_MATCHED, _NEARLY_ALL = 0.3, 0.9  # of the shorter document
_TELLING_ODDS = 4.5


class Group(NamedTuple):
    sentences: Stretch
    confidence: float


def align_documents(
    texts: Mapping[str, Tokens],
    documents: Sequence[Stretch],
    marks: Marks,
    encoder: Encoder | None,
    workers: int,
    seed: int,
) -> list[list[Group]]:
    """For each document, groups that hold each sentence once, in order.

    The language with the most sentences is aligned with the others. Where it has a gap, the rest are aligned alike.
    """
    sizes = {name: sum(len(own.get(name, ())) for own in documents if len(own) > 1) for name in texts}
    hub = max(sizes, key=sizes.__getitem__)
    found: list[dict[str, Beads]] = [{} for _ in documents]
    kept = range(len(texts[hub]) if len(texts) > 2 else 0)  # since it is read with each of the others
    of_hub = encoder and States(encoder, texts[hub], kept)
    for other in texts:
        shared = [number for number, own in enumerate(documents) if other != hub and {hub, other} <= own.keys()]
        if shared:
            names = marks[hub].keys() & marks[other].keys()
            anchors = np.array(sorted((marks[hub][name], marks[other][name]) for name in names), np.int64).reshape(
                -1, 2
            )
            sections = [_sections(documents[number][hub], documents[number][other], anchors) for number in shared]
            aligner = PairAligner(texts[hub], texts[other], workers, seed)
            states = [of_hub, States(of_hub.encoder, texts[other])] if of_hub else []
            beads = iter(aligner.align([section for own in sections for section in own], states))
            for number, own in zip(shared, sections, strict=True):
                whole = Beads.concatenate([next(beads) for _ in own])
                if _are_translations(whole):
                    found[number][other] = whole
    groups = [list(_merged(own, hub, beads)) for own, beads in zip(documents, found, strict=True)]
    runs = [[list(run) for _, run in groupby(own, lambda group: hub in group.sentences)] for own in groups]
    gaps = [run for own in runs for run in own if hub not in run[0].sentences and len(_extent(run)) > 1]
    if gaps:
        rest = {name: text for name, text in texts.items() if name != hub}
        for run, better in zip(
            gaps, align_documents(rest, list(map(_extent, gaps)), marks, encoder, workers, seed), strict=True
        ):
            run[:] = better
    return [[group for run in own for group in run] for own in runs]


def _sections(first: range, second: range, anchors: np.ndarray) -> list[Section]:
    start, end = (first.start, second.start), (first.stop, second.stop)
    inside = anchors[((anchors > start) & (anchors < end)).all(1)]
    edges = np.vstack([start, np.stack(heaviest_chain(inside[:, 0], inside[:, 1], np.ones(len(inside))), 1), end])
    return [edges[place : place + 2] for place in range(len(edges) - 1)]


def _are_translations(beads: Beads) -> bool:
    """Lengths alone can match up much of any two documents, but then their words say little."""
    sizes, matches = np.diff(beads.edges, axis=0), max(int(beads.is_match.sum()), 1)
    matched = ((beads.confidence * beads.is_match) @ sizes / sizes.sum(0)).max()
    is_telling = beads.odds.sum() / matches >= min(np.log(matches), _TELLING_ODDS)  # a short text teaches few words
    return bool(matched >= (_LEAST_MATCHED if is_telling else _NEARLY_ALL))


def _merged(document: Stretch, hub: str, beads: Mapping[str, Beads]) -> Iterator[Group]:
    """A tuple ends where a bead ends in every language. What only other languages have comes before the next."""
    own = document.get(hub, range(0))
    ends = sorted(set(range(own.start, own.stop + 1)).intersection(*(b.edges[:, 0].tolist() for b in beads.values())))
    members: defaultdict[int, list[Group]] = defaultdict(list)
    between: defaultdict[int, list[Group]] = defaultdict(list)
    for name, found in beads.items():
        tuples = np.take(ends, np.searchsorted(ends, found.edges[:-1, 0], "right") - 1).tolist()
        for start, (first, last), confidence in zip(
            tuples, pairwise(found.edges.tolist()), found.confidence.tolist(), strict=True
        ):
            (between if last[0] == start else members)[start].append(
                Group({name: range(first[1], last[1])}, confidence)
            )
    between[own.stop] += [
        Group({name: range(row, row + 1)}, 1.0)
        for name in document
        if name != hub and name not in beads
        for row in document[name]
    ]
    for start, end in pairwise(ends):
        yield from between[start]
        parts = [Group({hub: range(start, end)}, 1.0), *members[start]]
        yield Group(_extent(parts), min(part.confidence for part in parts))
    yield from between[own.stop]


def _extent(groups: Sequence[Group]) -> Stretch:
    extent: dict[str, range] = {}
    for group in groups:
        extent |= {name: range(extent.get(name, own).start, own.stop) for name, own in group.sentences.items() if own}
    return extent
