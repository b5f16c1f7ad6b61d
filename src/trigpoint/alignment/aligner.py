"""The aligner that commands use: statistics, an encoder and third languages together, over a whole corpus."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations

import numpy as np

from trigpoint.alignment import similarity
from trigpoint.alignment.attachment import attached, traits
from trigpoint.alignment.language import Spelled
from trigpoint.alignment.posteriors import Posteriors
from trigpoint.alignment.refiner import Candidates, Refiner
from trigpoint.alignment.slips import Slip, find_slips, slipped_rows
from trigpoint.alignment.statistical import FROM_SCRATCH, WITH_PRIOR, Decoder, Prior, StatisticalModel
from trigpoint.alignment.symmetrise import symmetrised
from trigpoint.alignment.triangulation import bridged
from trigpoint.corpus.arrays import Floats, Ints, offsets_of
from trigpoint.corpus.choices import Symmetrisation
from trigpoint.corpus.links import Links
from trigpoint.corpus.tokens import Tokens
from trigpoint.execution.progress import track
from trigpoint.execution.shards import cut, in_order
from trigpoint.models.states import States

log = logging.getLogger(__name__)

Pair = tuple[int, int]  # two texts, the earlier one first

ENCODED_ROWS = 20_000  # above this, the encoder reads a sample and teaches the statistical model
_HARMLESS_SLIPS = 0.02  # share of the rows; with more, the model is trained again without them
_ROWS_AT_ONCE = 2_000
_HUBS = 4  # only the first texts are aligned with all the others, so that work grows linearly with many texts
_SHARD_PAIRS = 800_000  # pairs of words


@dataclass
class Aligner:
    """All that is learned about some languages, and enough to align more of their text."""

    languages: list[str]
    seed: int
    models: dict[Pair, StatisticalModel] = field(default_factory=dict)
    encoder: str | None = None
    trust: dict[Pair, float] = field(default_factory=dict)  # in the encoder
    centres: list[Floats] = field(default_factory=list)
    refiner: Refiner | None = None  # for the first two texts

    def for_languages(self, languages: list[str]) -> Aligner:
        """What is known of these languages, in this aligner's order; or, if that is not enough, a fresh aligner."""
        places = [place for place, language in enumerate(self.languages) if language in languages]
        pairs = {pair: (places[pair[0]], places[pair[1]]) for pair in aligned_pairs(len(places))}
        if len(places) < len(languages) or not all(old in self.models for old in pairs.values()):
            return Aligner(languages, self.seed)
        models = {new: self.models[old] for new, old in pairs.items()}
        trust = {new: self.trust.get(old, 0.0) for new, old in pairs.items()}
        centres = [self.centres[place] for place in places if self.centres]
        return Aligner([self.languages[place] for place in places], self.seed, models, self.encoder, trust, centres)


def aligned_pairs(texts: int) -> list[Pair]:
    return [pair for pair in combinations(range(texts), 2) if pair[0] < _HUBS]


class Alignment:
    """An aligner at work on parallel texts. It is trained on them first, unless it already has models."""

    def __init__(self, aligner: Aligner, texts: Sequence[Tokens], states: Sequence[States], workers: int) -> None:
        self.aligner, self.texts, self.workers = aligner, texts, workers
        self.pairs = aligned_pairs(len(texts))
        self.order = np.random.default_rng(aligner.seed).permutation(len(texts[0]))  # samples are its beginnings
        self._factors: dict[Pair, dict[int, Floats]] = {}
        if states and not aligner.models:
            aligner.centres, aligner.trust = similarity.probe(states, self.pairs, self.order)
            for pair in (pair for pair in self.pairs if pair[0] == 0 and not aligner.trust.get(pair, 1)):
                names = (aligner.languages[own] for own in pair)
                log.info("The encoder cannot match %s with %s, so their links come from statistics alone", *names)
        if states and any(aligner.trust.values()):
            self._encode(states)
        self.slips: dict[Pair, list[Slip]] = {}
        spelled = list(map(Spelled.of, texts))
        self._decoders = {pair: self._decoder(pair, *(spelled[own] for own in pair)) for pair in self.pairs}
        self.slipped = {pair: slipped_rows(slips, len(self.order)) for pair, slips in self.slips.items()}

    def shards(self, rows: Ints | None = None) -> list[Ints]:
        rows = np.arange(len(self.order)) if rows is None else rows
        return cut(rows, self._decoders[0, 1].pair_counts[rows] + 1, _SHARD_PAIRS)

    def posteriors(self, rows: Ints, wanted: Sequence[Pair]) -> dict[Pair, Posteriors]:
        """With more than two texts, a second round of decoding heeds the paths through the others."""
        scores = {pair: self._decoders[pair].scores(rows, self._prior(pair)) for pair in self.pairs}
        direct = {pair: self._decode(pair, rows, scores[pair]) for pair in self.pairs}
        if len(self.texts) == 2:
            return direct
        links = {pair: found.links for pair, found in direct.items()}
        links |= {(second, first): found.transposed() for (first, second), found in links.items()}

        def again(pair: Pair) -> Posteriors:
            thirds = [third for third in range(len(self.texts)) if all((own, third) in links for own in pair)]
            lengths = (self.texts[own].lengths_of(rows) for own in pair)
            factors = bridged([(links[pair[0], third], links[pair[1], third]) for third in thirds], *lengths)
            return self._decode(pair, rows, factors * scores[pair])

        return {pair: again(pair) for pair in wanted}

    def soft_links(self, wanted: Sequence[Pair] = ()) -> dict[Pair, Links]:
        """All links of any likelihood, for some pairs of texts or for all."""
        pairs, shards = wanted or self.pairs, self.shards()
        found = in_order(lambda rows: self.posteriors(rows, pairs), shards, self.workers)
        parts = [{pair: shard[pair].links for pair in pairs} for shard in track(found, "Aligning", len(shards))]
        return {pair: Links.concatenate([part[pair] for part in parts]) for pair in pairs}

    def links(self, method: Symmetrisation) -> Iterator[Links]:
        """The links of the first two texts, shard by shard."""

        def work(rows: Ints) -> Links:
            found = self.posteriors(rows, [(0, 1)])[0, 1]
            if method != "auto":
                return symmetrised(found, method)
            if self.aligner.refiner:
                return self.aligner.refiner.links(self._candidates(rows, found))
            return attached(found, self._traits(rows))

        shards = self.shards()
        return track(in_order(work, shards, self.workers), "Aligning", len(shards))

    def learn_from(self, gold: Links) -> None:
        """`gold` has links for some rows of the first two texts, and none for the rest."""
        rows = np.flatnonzero(np.diff(gold.offsets))
        candidates = self._candidates(rows, self.posteriors(rows, [(0, 1)])[0, 1])
        self.aligner.refiner = Refiner.fit(candidates, gold.select(rows), self.aligner.seed)

    def _candidates(self, rows: Ints, found: Posteriors) -> Candidates:
        sides, prior = self._traits(rows), self._prior((0, 1))
        factors = prior(rows) if prior else None
        if factors is None and self.aligner.trust.get((0, 1)):  # as for the rows that the encoder does not read
            factors = np.ones(self._decoders[0, 1].pair_counts[rows].sum(), np.float32)
        return Candidates.of(found, attached(found, sides), sides, factors)

    def _traits(self, rows: Ints) -> list[tuple[Floats, Ints]]:
        chosen = (text.select(rows) for text in self.texts[:2])
        return [(own[text.ids], text.offsets) for own, text in zip(self._type_traits, chosen, strict=True)]

    @cached_property
    def _type_traits(self) -> list[Floats]:
        return traits(self._decoders[0, 1])

    def _decode(self, pair: Pair, rows: Ints, scores: Floats) -> Posteriors:
        found = self._decoders[pair].posteriors(rows, scores)
        slipped = self.slipped[pair][rows]
        return found.keep(~slipped[found.links.row]) if slipped.any() else found

    def _decoder(self, pair: Pair, first: Spelled, second: Spelled) -> Decoder:
        if model := self.aligner.models.get(pair):
            decoder = Decoder.of(model, first, second, self.workers)
            self.slips[pair] = find_slips(decoder)
            return decoder
        schedule = WITH_PRIOR if self.aligner.trust.get(pair) == 1 else FROM_SCRATCH
        untrained = Decoder.untrained(first, second, self.order, self.workers)
        decoder = untrained.trained(self.order, schedule, self._prior(pair))
        self.slips[pair] = find_slips(decoder)
        is_sound = ~slipped_rows(self.slips[pair], len(self.order))[self.order]
        if 0 < is_sound.sum() < (1 - _HARMLESS_SLIPS) * len(is_sound):
            decoder = untrained.trained(self.order[is_sound], schedule, self._prior(pair))
        self.aligner.models[pair] = decoder.model
        return decoder

    def _prior(self, pair: Pair) -> Prior | None:
        if pair not in self._factors:
            return None
        known, (first, second) = self._factors[pair], (self.texts[own] for own in pair)

        def prior(rows: Ints) -> Floats:
            cells = offsets_of(first.lengths_of(rows) * second.lengths_of(rows))
            factors = np.ones(cells[-1], np.float32)
            for row, start in zip(rows.tolist(), cells.tolist(), strict=False):
                if (own := known.get(row)) is not None:
                    factors[start : start + len(own)] = own
            return factors

        return prior

    def _encode(self, states: Sequence[States]) -> None:
        trusted = {pair: trust for pair, trust in self.aligner.trust.items() if trust}
        needed = sorted({own for pair in trusted for own in pair})
        sample = np.sort(self.order[:ENCODED_ROWS])
        if len(sample) < len(self.order):
            log.info("The encoder reads a sample of %s of the %s rows", f"{len(sample):,}", f"{len(self.order):,}")
        states[0].encoder.announce(sum(int(self.texts[own].lengths_of(sample).sum()) for own in needed))
        self._factors = {pair: {} for pair in trusted}
        for rows in np.array_split(sample, len(sample) // _ROWS_AT_ONCE + 1):
            encoded = {own: states[own].of(rows) for own in needed}
            for place, row in enumerate(rows.tolist()):
                vectors = {own: similarity.directions(encoded[own][place], self.aligner.centres[own]) for own in needed}
                for (first, second), trust in trusted.items():
                    if len(vectors[first]) and len(vectors[second]):
                        factors = similarity.factors_of(vectors[first], vectors[second], trust)
                        self._factors[first, second][row] = factors.ravel()
