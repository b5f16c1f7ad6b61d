"""Where to look: a band of sentence pairs around a chain of rare words that two documents share."""

from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import coo_array, csr_array, diags_array

from trigpoint.corpus.arrays import Floats, Ints, offsets_of, owners
from trigpoint.corpus.tokens import Tokens
from trigpoint.execution.compiled import kernel

NO_KEY = -1
_RARE = 4  # sentences of a document
_DOUBTED = 3  # so many anchors in a row may be wrong
_MARGIN, _WIDEST = 8, 60  # sentences to either side
_AFFORDED = 100_000  # pairs of sentences; a short document without anchors is searched more widely


class Band(NamedTuple):
    """Sentence `a` of the first document may translate `low[a]:high[a]` of the second. Neither ever decreases."""

    low: Ints
    high: Ints
    cells: Ints  # where each sentence's pairs start

    @classmethod
    def of(cls, low: Ints, high: Ints) -> Self:
        return cls(low, high, offsets_of(high - low))

    def transposed(self) -> Band:
        others = np.arange(self.high[-1])
        return Band.of(np.searchsorted(self.high, others, "right"), np.searchsorted(self.low, others, "right"))


def band_between(first: Tokens, second: Tokens, keys: list[tuple[Ints, Ints]]) -> Band:
    """Each item of `keys` has a number for each type of the two texts, equal for words that may be translations."""
    shared = csr_array((len(first), len(second)))
    for pair in keys:
        size = max(int(own.max()) for own in pair) + 1
        has, other_has = (_rare_keys(text, by_type, size) for text, by_type in zip((first, second), pair, strict=True))
        shared += has @ other_has.T
    found = shared.tocoo()
    own, other = heaviest_chain(found.row, found.col, found.data)
    own, other = np.r_[-1, own, len(first)], np.r_[-1, other, len(second)]
    places = np.arange(len(first))
    after = np.searchsorted(own, places)
    start, end = np.maximum(after - 1 - _DOUBTED, 0), np.minimum(after + _DOUBTED, len(own) - 1)
    # Far from any anchor, keep to the straight line between them.
    slope = np.maximum((other[end] - other[start]) / (own[end] - own[start]), 1)
    middle, reach = np.interp(places, own, other), max(_WIDEST, _AFFORDED / len(first)) * slope
    low = np.maximum(other[start] - _MARGIN, middle - reach).clip(0).astype(np.int64)
    high = np.minimum(other[end] + _MARGIN, middle + reach).clip(1, len(second)).astype(np.int64)
    low[0], high[-1] = 0, len(second)
    high[:-1] = np.maximum(high[:-1], low[1:])
    return Band.of(np.minimum.accumulate(low[::-1])[::-1].copy(), np.maximum.accumulate(high))


def _rare_keys(text: Tokens, by_type: Ints, size: int) -> csr_array:
    """[sentences, keys], weighted by rarity."""
    keys = by_type[text.ids]
    has = coo_array(
        (np.ones((keys != NO_KEY).sum()), (owners(text.offsets)[keys != NO_KEY], keys[keys != NO_KEY])),
        (len(text), size),
    )
    counts = (having := has.tocsr().sign()).sum(0)
    return csr_array(having @ diags_array((counts <= _RARE) / np.sqrt(np.maximum(counts, 1))))


def heaviest_chain(first: Ints, second: Ints, weights: Floats) -> tuple[Ints, Ints]:
    """The pairs, increasing on both sides, whose weights add up to the most."""
    order = np.lexsort((-second, first))
    chosen = order[_chain(second[order].astype(np.int64), weights[order])]
    return first[chosen], second[chosen]


@kernel
def _chain(places: Ints, weights: Floats) -> Ints:
    totals, before = np.zeros(len(places) + 1), np.full(len(places) + 1, -1)
    best = np.full(places.max() + 2 if len(places) else 0, -1)  # a Fenwick tree of the best chain's end up to a place
    for pair in range(len(places)):
        node = places[pair]
        while node > 0:
            if totals[best[node]] > totals[before[pair]]:
                before[pair] = best[node]
            node -= node & -node
        totals[pair], node = totals[before[pair]] + weights[pair], places[pair] + 1
        while node < len(best):
            if totals[pair] > totals[best[node]]:
                best[node] = pair
            node += node & -node
    chain, pair = np.zeros(len(places), np.bool_), int(np.argmax(totals))
    while 0 <= pair < len(places):
        chain[pair], pair = True, before[pair]
    return np.flatnonzero(chain)
