"""How much likelier a sentence's words are beside a run of the other document's sentences than anywhere nearby."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple, Self

import numpy as np

from trigpoint.alignment import hmm
from trigpoint.alignment.sentences.bands import Band
from trigpoint.corpus.arrays import Floats, Ints, offsets_of
from trigpoint.corpus.tokens import Tokens
from trigpoint.execution.compiled import kernel
from trigpoint.execution.shards import in_order

LONGEST_RUN = 5  # sentences
_SHARPNESS = 14.0


class Matches(NamedTuple):
    """For each word of one document, its summed scores with each sentence in its band: [sentences][band, words]."""

    band: Band
    words: Ints  # where each sentence's words start
    starts: Ints
    sums: Floats

    @classmethod
    def empty(cls, band: Band, text: Tokens) -> Self:
        starts = offsets_of((band.high - band.low) * text.lengths)
        return cls(band, text.offsets, starts, np.zeros(starts[-1], np.float32))


def by_lexicon(
    band: Band, first: Tokens, second: Tokens, words: tuple[hmm.Words, hmm.Words], lexicon: hmm.Lexicon, workers: int
) -> tuple[Matches, Matches]:
    def add(matches: tuple[Matches, Matches], rows: Ints) -> None:
        _add_lexicon(*matches, rows, words[0], first.ids, words[1], second.ids, lexicon)

    return _matches(band, first, second, add, workers)


def by_vectors(
    band: Band, first: Tokens, second: Tokens, vectors: Sequence[Floats], workers: int
) -> tuple[Matches, Matches]:
    """`vectors` have a unit vector for each running word of the two texts."""

    def add(matches: tuple[Matches, Matches], rows: Ints) -> None:
        for row in rows.tolist():
            start, end = second.offsets[band.low[row]], second.offsets[band.high[row]]
            cosines = vectors[0][first.offsets[row] : first.offsets[row + 1]] @ vectors[1][start:end].T
            _add_row(*matches, row, np.exp(np.float32(_SHARPNESS) * cosines), 0)

    return _matches(band, first, second, add, workers)


def _matches(
    band: Band, first: Tokens, second: Tokens, add: Callable[[tuple[Matches, Matches], Ints], None], workers: int
) -> tuple[Matches, Matches]:
    """No two sentences of the first text add to the same sums, so they can do so in threads."""
    matches, rows = (Matches.empty(band, first), Matches.empty(band.transposed(), second)), np.arange(len(first))
    if workers == 1:
        add(matches, rows)
    else:
        list(in_order(partial(add, matches), np.array_split(rows, 4 * workers), workers))
    return matches


@kernel
def _add_lexicon(
    own: Matches,
    other: Matches,
    rows: Ints,
    first: hmm.Words,
    ids: Ints,
    second: hmm.Words,
    others: Ints,
    lexicon: hmm.Lexicon,
) -> None:
    for row in rows:
        words = ids[own.words[row] : own.words[row + 1]]
        nearby = others[other.words[own.band.low[row]] : other.words[own.band.high[row]]]
        scores = np.empty((len(words), hmm.padded(len(nearby))), np.float32)
        hmm.score_pairs(first, words, second, nearby, lexicon, scores.ravel())
        _add_row(own, other, row, scores, 1)


@kernel
def _add_row(own: Matches, other: Matches, row: int, scores: Floats, column: int) -> None:
    """`scores` are [the sentence's words, the words of its band], from `column` on."""
    for nearby in range(own.band.low[row], own.band.high[row]):
        count = other.words[nearby + 1] - other.words[nearby]
        sums = own.sums[own.starts[row] + (nearby - own.band.low[row]) * len(scores) :]
        other_sums = other.sums[other.starts[nearby] + (row - other.band.low[nearby]) * count :]
        for word in range(len(scores)):
            total, values = np.float32(0), scores[word, column:]
            for place in range(count):
                total += values[place]
                other_sums[place] += values[place]
            sums[word] = total
        column += count


@kernel
def run_odds(own: Matches, others: Ints, weights: Floats, trust: float, floor: float) -> Floats:
    """[cells, LONGEST_RUN]: the log odds of a sentence's words, given the run that starts at each cell.

    A word comes from the run as in IBM Model 1 with the probability `trust`, and otherwise from anywhere.
    """
    odds = np.zeros((own.band.cells[-1], LONGEST_RUN), np.float32)
    for row in range(len(own.words) - 1):
        low, width = own.band.low[row], own.band.high[row] - own.band.low[row]
        weight = weights[own.words[row] : own.words[row + 1]]
        sums = own.sums[own.starts[row] : own.starts[row + 1]].reshape(width, len(weight))
        scale = trust / (sums.sum(0) / (others[low + width] - others[low]) + floor)
        running = np.empty(len(weight), np.float32)
        for start in range(width):
            running[:] = 0
            for size in range(min(LONGEST_RUN, width - start)):
                share, total, product = 1 / (others[low + start + size + 1] - others[low + start]), 0.0, 1.0
                for word in range(len(weight)):
                    running[word] += sums[start + size, word]
                    product *= 1 + weight[word] * ((running[word] * share + floor) * scale[word] - trust)
                    if word % 32 == 31:  # one logarithm for many words
                        total, product = total + np.log(product), 1.0
                odds[own.band.cells[row] + start, size] = total + np.log(product)
    return odds
