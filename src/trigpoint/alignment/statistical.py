"""The statistical aligner: two HMMs that share one lexicon and are trained by agreement (Liang et al. 2006)."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import batched
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import coo_array, csr_array

from trigpoint.alignment import hmm
from trigpoint.alignment.language import PREFIXES, Language, Spelled
from trigpoint.alignment.posteriors import Posteriors
from trigpoint.corpus.arrays import Floats, Ints, offsets_of, owners
from trigpoint.corpus.links import Links
from trigpoint.execution.progress import track
from trigpoint.execution.shards import cut, in_order

Prior = Callable[[Ints], Floats]  # for some rows, a factor for each pair of words, first word by first word

LEARNED_ROWS = 100_000  # more gain a tenth of a point of AER for a third more time


class Schedule(NamedTuple):
    """Early passes are too vague to need many rows."""

    without_jumps: int  # passes
    with_jumps: int  # passes at least

    def passes(self, rows: int) -> list[tuple[int, bool]]:
        """For each, the most rows that it learns from, and whether it uses jumps."""
        whole = 1 if rows >= _SETTLED_ROWS else 2  # passes that reach the last row
        needed = whole + sum(size < rows for size in _SIZES)
        sizes = _SIZES[: max(needed, self.with_jumps)]
        return [(_SIZES[0], False)] * self.without_jumps + [(size, True) for size in sizes]


FROM_SCRATCH, WITH_PRIOR = Schedule(3, 4), Schedule(1, 3)
OWN_COUNT = 1.3  # a pair of words counted no more than this may come from the very row in question

_SIZES = (4_000, 8_000, 14_000, 32_000, 58_000, LEARNED_ROWS)
_SETTLED_ROWS = 32_000  # counts from so many gain little from being made again
_LEVEL_WEIGHTS = np.array([0.5, 2.0, 0.3])
_DISCOUNT, _RARE = 0.3, 3.2
_TEMPER = 0.75  # raises the counts of doubtful links, which agreement alone would starve
_SHARD_PAIRS = 400_000  # pairs of words
_TYPES_AT_ONCE = 250
_LEAST_BELIEF = 0.04
_AGREED = (0.002, 0.01)  # the least agreement that is counted, without jumps and with them
_UNSEEN, _LEAST_SCORE = 0.03, 0.002


@dataclass(frozen=True)
class StatisticalModel:
    first: Language
    second: Language
    counts: csr_array  # links between units

    def __add__(self, other: Self) -> StatisticalModel:
        return StatisticalModel(self.first + other.first, self.second + other.second, self.counts + other.counts)

    @cached_property
    def lexicon(self) -> hmm.Lexicon:
        return _lexicon(self, 0.0)

    @cached_property
    def attested(self) -> hmm.Lexicon:
        """Without the pairs that a row may have taught the model about itself."""
        return _lexicon(self, OWN_COUNT)


class Decoder:
    """A model applied to two texts."""

    def __init__(self, model: StatisticalModel, first: Spelled, second: Spelled, workers: int) -> None:
        self.model, self.first, self.second, self.workers = model, first, second, workers
        self.words = model.first.words(first), model.second.words(second)
        self.pair_counts = first.tokens.lengths * second.tokens.lengths

    @classmethod
    def of(cls, model: StatisticalModel, first: Spelled, second: Spelled, workers: int) -> Self:
        return cls(model, model.first.spelled(first), model.second.spelled(second), workers)

    @classmethod
    def untrained(cls, first: Spelled, second: Spelled, rows: Ints, workers: int) -> Self:
        own, other = (Language.untrained(text, rows[:_SETTLED_ROWS]) for text in (first, second))
        return cls(StatisticalModel(own, other, csr_array((len(own.units), len(other.units)))), first, second, workers)

    def shards(self, rows: Ints) -> list[Ints]:
        return cut(rows, self.pair_counts[rows] + 1, _SHARD_PAIRS)

    @cached_property
    def _lexicon(self) -> hmm.Lexicon:
        own, other, lexicon = self.first.commonest, self.second.commonest, self.model.lexicon
        common = np.empty((len(own), hmm.padded(len(other))), np.float32)

        def score(start: int) -> None:
            part = slice(start, start + _TYPES_AT_ONCE)
            hmm.score_pairs(self.words[0], own[part], self.words[1], other, lexicon, common[part].ravel())

        list(in_order(score, range(0, len(own), _TYPES_AT_ONCE), self.workers))
        return lexicon._replace(common=common)

    def scores(self, rows: Ints, prior: Prior | None) -> Floats:
        """Of each pair of words, laid out like a prior's factors."""
        return self._scores(self._lexicon, rows, prior)

    def _scores(self, lexicon: hmm.Lexicon, rows: Ints, prior: Prior | None) -> Floats:
        scores = hmm.score_rows(*self.words, lexicon, rows)
        return scores * prior(rows) if prior else scores

    def posteriors(self, rows: Ints, scores: Floats, *, use_jumps: bool = True) -> Posteriors:
        offsets, pairs, beliefs = hmm.decode(*self.words, rows, scores, use_jumps, _LEAST_BELIEF)
        return Posteriors(Links(offsets, pairs[0], pairs[1], (beliefs[0] + beliefs[1]) / 2), beliefs[0])

    def trained(self, rows: Ints, schedule: Schedule, prior: Prior | None = None) -> Decoder:
        """`rows` are in the order in which to draw on them. A late pass reads only new ones, and adds its counts."""
        decoder, counted = self, 0
        for size, use_jumps in schedule.passes(len(rows)):
            kept = counted if counted >= _SETTLED_ROWS else 0
            model, counted = decoder._learn(np.sort(rows[kept:size]), prior, use_jumps), min(size, len(rows))
            decoder = Decoder(decoder.model + model if kept else model, self.first, self.second, self.workers)
        return decoder

    def _learn(self, rows: Ints, prior: Prior | None, use_jumps: bool) -> StatisticalModel:
        """One step of EM. A link counts as much as both directions believe in it."""
        texts, languages = (self.first, self.second), (self.model.first, self.model.second)
        shape, shards = (len(self.first.units), len(self.second.units)), self.shards(rows)
        lexicon = self._lexicon  # made before the threads start, or each would make its own

        def expect(shard: Ints) -> tuple[Ints, Ints, Floats, Floats]:
            found = self.posteriors(shard, self._scores(lexicon, shard, prior), use_jumps=use_jumps)
            links, forward, backward = found.links, found.forward, found.backward
            directions = (links.first, links.second, backward, forward), (links.second, links.first, forward, backward)
            jumps = [hmm.count_jumps(w, shard, links.offsets, *d) for w, d in zip(self.words, directions, strict=True)]
            agreed = np.flatnonzero(forward * backward > _AGREED[use_jumps])
            row = shard[links.row[agreed]]
            own = self.first.tokens.ids[self.first.tokens.offsets[row] + links.first[agreed]]
            other = self.second.tokens.ids[self.second.tokens.offsets[row] + links.second[agreed]]
            return own, other, (forward[agreed] * backward[agreed]) ** _TEMPER, np.stack(jumps)

        by_type, jumps = _added_up(track(in_order(expect, shards, self.workers), "Learning links", len(shards)), shape)
        learned = []
        for axis, (text, language) in enumerate(zip(texts, languages, strict=True)):
            occurrences = text.by_unit(text.tokens.select(rows).ids, len(language.units))
            linked = text.by_unit(np.arange(shape[axis]), len(language.units), by_type.sum(1 - axis))
            unlinked = np.maximum(occurrences - linked, 0) * use_jumps
            jump_counts = jumps[axis] if rows.size else language.jumps
            learned.append(replace(language, occurrences=occurrences, unlinked=unlinked, jumps=jump_counts))
        pairs = by_type.tocoo()
        units = self.first.units[pairs.row].ravel(), self.second.units[pairs.col].ravel()
        counts = coo_array((np.repeat(pairs.data, len(PREFIXES)), units), self.model.counts.shape).tocsr()
        return StatisticalModel(learned[0], learned[1], counts)


def _added_up(parts: Iterator[tuple[Ints, Ints, Floats, Floats]], shape: tuple[int, int]) -> tuple[csr_array, Floats]:
    counts = coo_array((np.zeros(0, np.float32), ([], [])), shape).tocsr()
    jumps = np.zeros((2, 1, 1))
    for batch in batched(parts, 32, strict=False):
        own, other, weights = (np.concatenate([part[column] for part in batch]) for column in range(3))
        counts = counts + coo_array((weights, (own, other)), shape).tocsr()
        jumps = jumps + sum(part[3] for part in batch)
    return counts, jumps


def _lexicon(model: StatisticalModel, least_count: float) -> hmm.Lexicon:
    """Turn counts into the ratio of how often two units are linked to how often they would be by chance."""
    counts, spreads = model.counts, []
    total = counts.data.sum() / len(PREFIXES)
    for axis, language in enumerate((model.first, model.second)):
        linked = counts.sum(1 - axis) + 0.1 * language.occurrences * counts.data.sum() / (
            language.occurrences.sum() + 1
        )
        spreads.append(np.sqrt(linked * (linked + _RARE)))
    unit = owners(counts.indptr)
    weights = _LEVEL_WEIGHTS[model.first.levels[unit]]
    scores = (
        weights * counts.data**2 / (counts.data + _DISCOUNT) * total / (spreads[0][unit] * spreads[1][counts.indices])
    )
    kept = (counts.data > least_count) & (scores > _LEAST_SCORE)
    starts = offsets_of(kept)[counts.indptr]
    tables = hmm.hash_tables(starts, counts.indices[kept].astype(np.int32), scores[kept].astype(np.float32))
    return hmm.Lexicon(*tables, np.float32(_UNSEEN if counts.nnz else 1), np.zeros((0, 0), np.float32))
