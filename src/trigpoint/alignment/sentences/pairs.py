"""Aligning two languages: first by length and spelling, then by a lexicon learned from that, then by an encoder."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from trigpoint.alignment.language import STEM, Spelled
from trigpoint.alignment.sentences.bands import NO_KEY, band_between
from trigpoint.alignment.sentences.beads import Beads, best_beads
from trigpoint.alignment.sentences.likeness import by_lexicon, by_vectors
from trigpoint.alignment.sentences.scoring import BY_ENCODER, BY_LEXICON, Outline, bead_scores
from trigpoint.alignment.similarity import LEAST_TRUST, directions, probe
from trigpoint.alignment.statistical import OWN_COUNT, Decoder, Schedule
from trigpoint.corpus.arrays import Floats, Ints, gather
from trigpoint.corpus.tokens import Tokens
from trigpoint.execution.progress import track
from trigpoint.execution.shards import cut, in_order
from trigpoint.models.states import States
from trigpoint.text.spelling import romanised

if TYPE_CHECKING:
    from trigpoint.models.encoder import Encoder

Section = Ints  # [2, 2]: where a stretch starts in the two texts, and where it ends; it has sentences of both

_TAUGHT = 4_000  # sentences are enough to learn a lexicon from
_SCHEDULE = Schedule(3, 3)
_SURE = 0.5
_UNSEEN = np.float32(0.03)
_PROBED = 32  # beads
_ENCODED_AT_ONCE = 1_000  # beads


class PairAligner:
    """The texts have a row for each sentence, and none is empty."""

    def __init__(self, first: Tokens, second: Tokens, workers: int, seed: int) -> None:
        self.texts, self.workers, self.seed = (first, second), workers, seed
        self._outlines = Outline.by_type(first.types), Outline.by_type(second.types)
        self._letters = [outline.of(text).letters for outline, text in zip(self._outlines, self.texts, strict=True)]
        self._ratio = float(np.mean(np.diff(self._letters[1])) / np.mean(np.diff(self._letters[0])))
        none = np.zeros(0, np.int64)
        self._spelled = Spelled.of(first), Spelled.of(second)
        untrained = self._untrained([text.select(none) for text in self.texts])
        self._words, self._lexicon = untrained.words, untrained.model.lexicon._replace(unseen=_UNSEEN)
        numbers = {"": NO_KEY}
        own, other = ([numbers.setdefault(_key(word), len(numbers)) for word in text.types] for text in self.texts)
        self._keys = [(np.array(own), np.array(other))]

    def align(self, sections: Sequence[Section], states: Sequence[States]) -> list[Beads]:
        """The beads of each section, with edges that count through the whole texts. `states` are of both, or none."""
        sample, found = self._sample(sections)
        for chosen in (sample, sections):
            if len(sure := self._sure(found)):
                self._learn(sure)
            found = self._all(chosen)
        if not states or not (centres := self._centres(states[0].encoder, self._sure(found), sections)):
            return found
        return [self._with_encoder(beads, states, centres) for beads in track(found, "Aligning sentences", len(found))]

    def _centres(self, encoder: Encoder, sure: Ints, sections: Sequence[Section]) -> list[Floats]:
        """Each language's mean vector; none if the encoder cannot tell the sure beads from other sentences."""
        has_enough = len(sure) > sum(np.diff(section, axis=0).min() for section in sections) / 3
        rows = np.arange(min(_PROBED, *([len(sure)] if has_enough else map(len, self.texts))))
        texts = self._joined(sure[rows]) if has_enough else [text.select(rows) for text in self.texts]
        centres, trust = probe([States(encoder, text) for text in texts], [(0, 1)], rows)
        return [] if has_enough and trust[0, 1] < LEAST_TRUST else centres

    def _sample(self, sections: Sequence[Section]) -> tuple[list[Section], list[Beads]]:
        """Some sections that have enough sure beads by length and spelling alone, and their beads."""
        shuffled = [sections[number] for number in np.random.default_rng(self.seed).permutation(len(sections))]
        found, sure = list[Beads](), 0
        for batch in cut(np.arange(len(shuffled)), np.array([np.diff(s, axis=0).min() for s in shuffled]), _TAUGHT):
            found += (new := self._all([shuffled[number] for number in batch]))
            if (sure := sure + len(self._sure(new))) >= _TAUGHT / 2:
                break
        return shuffled[: len(found)], found

    def _all(self, sections: Sequence[Section]) -> list[Beads]:
        work = partial(self._beads, workers=max(self.workers // max(len(sections), 1), 1))
        return list(track(in_order(work, sections, self.workers), "Aligning sentences", len(sections)))

    def _with_encoder(self, beads: Beads, states: Sequence[States], centres: list[Floats]) -> Beads:
        """A long section is cut after beads that statistics are sure of."""
        sure = np.flatnonzero(beads.is_match & (beads.confidence > 0.9))
        ends = sure[_ENCODED_AT_ONCE:-_PROBED:_ENCODED_AT_ONCE] + 1
        return Beads.concatenate(
            [
                self._beads(beads.edges[[start, end]], self.workers, states, centres)
                for start, end in pairwise([0, *ends, -1])
            ]
        )

    def _beads(
        self, section: Section, workers: int, states: Sequence[States] = (), centres: Sequence[Floats] = ()
    ) -> Beads:
        rows = [np.arange(*edges) for edges in section.T]
        first, second = map(Tokens.select, self.texts, rows, strict=True)
        band = band_between(first, second, self._keys)
        if states:
            vectors = (
                np.concatenate([directions(sentence, centre) for sentence in own.of(chosen)])
                for own, chosen, centre in zip(states, rows, centres, strict=True)
            )
            matches, weights = by_vectors(band, first, second, list(vectors), workers), BY_ENCODER
        else:
            matches, weights = by_lexicon(band, first, second, self._words, self._lexicon, workers), BY_LEXICON
        outlines = self._outlines[0].of(first), self._outlines[1].of(second)
        beads = best_beads(band, *bead_scores(outlines, matches, self._ratio, weights))
        return beads._replace(edges=beads.edges + section[0])

    def _sure(self, found: Sequence[Beads]) -> Ints:
        """[beads, 2, 2], in random order."""
        parts = [np.stack([own.edges[:-1], own.edges[1:]], 1)[own.is_match & (own.confidence > _SURE)] for own in found]
        return np.random.default_rng(self.seed).permutation(np.concatenate(parts))

    def _joined(self, beads: Ints) -> list[Tokens]:
        """The two texts with a row for each bead."""
        texts = []
        for side, text in enumerate(self.texts):
            offsets, places = gather(text.offsets[beads[:, :, side]].ravel(), 2 * np.arange(len(beads)))
            texts.append(Tokens(text.types, text.ids[places], offsets))
        return texts

    def _untrained(self, texts: Sequence[Tokens]) -> Decoder:
        first, second = (replace(own, tokens=text) for own, text in zip(self._spelled, texts, strict=True))
        return Decoder.untrained(first, second, np.arange(len(first.tokens)), self.workers)

    def _learn(self, beads: Ints) -> None:
        decoder = self._untrained(self._joined(beads)).trained(np.arange(len(beads)), _SCHEDULE)
        self._words, self._lexicon = decoder.words, decoder.model.attested._replace(unseen=_UNSEEN)
        own, other = (np.diff(letters[beads[:, :, side]]).sum() for side, letters in enumerate(self._letters))
        self._ratio = float(other / own)
        counts, stems = decoder.model.counts, decoder.first.units[:, STEM]
        partners = np.where(counts.max(1).toarray() > OWN_COUNT, counts.argmax(1), NO_KEY)
        self._keys[1:] = [(partners[stems], decoder.second.units[:, STEM])]


def _key(word: str) -> str:
    """Equal for names, numbers and cognates."""
    return romanised(word)[:5] if word[0].isdigit() or (word[0].isalpha() and len(word) > 2) else ""
