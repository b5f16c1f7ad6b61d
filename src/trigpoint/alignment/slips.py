"""Finding stretches where one file has slipped against the other, so that its rows translate other rows."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from trigpoint.alignment import hmm
from trigpoint.alignment.statistical import Decoder
from trigpoint.corpus.arrays import Bools, Floats, Ints, offsets_of
from trigpoint.corpus.tokens import Tokens
from trigpoint.execution.compiled import kernel
from trigpoint.execution.shards import in_order

log = logging.getLogger(__name__)

_SHIFTS = np.array([0, 1, -1, 2, -2, 3, -3])
_FAR = 4  # stands for any larger shift, and for rows that translate nothing
_ALWAYS_CHECKED = 2_000  # rows; in a larger corpus, lengths choose where to look
_MOST_FROM_A_ROW, _COST_OF_A_SLIP = 6.0, 7.0  # log odds: a stretch needs three rows at least
_IN_PLACE = 16.0  # log odds at which a row is not compared with its neighbours
_BLOCK_ROWS = 200  # at most, and half as many at least, are judged together for a far slip
_LEAST_SPREAD, _LEAST_CORRELATION = 0.2, 0.35  # of a block's log lengths; translations correlate at about 0.9
_ODDS_OF_FAR = -3.0, 1.0  # log odds from a row that seems in place, and from any other
_FEW_IN_PLACE = 0.1  # share of a block's rows; chance gives up to 0.04


class Slip(NamedTuple):
    """Rows `start:end` of the first text translate the rows `shift` further on in the second."""

    start: int
    end: int
    shift: int


def find_slips(decoder: Decoder) -> list[Slip]:
    first, second = decoder.first.tokens, decoder.second.tokens
    lengths = np.log(np.stack([_letters(first), _letters(second)]) + 10.0)
    by_length = _length_odds(*lengths)
    suspect = np.ones(len(first), bool) if len(first) <= _ALWAYS_CHECKED else _suspects(by_length)
    lexicon = decoder.model.attested

    def gains_of(rows: Ints) -> Floats:
        found = np.full((len(rows), len(_SHIFTS)), -_MOST_FROM_A_ROW)
        unshifted = hmm.evidence(*decoder.words, lexicon, rows, rows)
        doubted = np.flatnonzero(unshifted < _IN_PLACE)
        for column, shift in enumerate(_SHIFTS[1:], 1):
            odds = hmm.evidence(
                *decoder.words, lexicon, rows[doubted], np.clip(rows[doubted] + shift, 0, len(first) - 1)
            )
            found[doubted, column] = odds - unshifted[doubted] + by_length[rows[doubted], column] / 2
        return found.clip(-_MOST_FROM_A_ROW, _MOST_FROM_A_ROW)

    gains = np.full((len(first), len(_SHIFTS)), -_MOST_FROM_A_ROW / 2)
    shards = decoder.shards(np.flatnonzero(suspect))
    for rows, own in zip(shards, in_order(gains_of, shards, decoder.workers), strict=True):
        gains[rows] = own
    gains[:, 0] = 0
    gains[decoder.pair_counts == 0] = 0
    shifts = _SHIFTS[_best_path(gains, _COST_OF_A_SLIP)]
    blocks = (rows for rows in _unlike_blocks(lengths, decoder.pair_counts) if np.mean(shifts[rows] == 0) > 0.5)
    shifts[_far_rows(blocks, lambda rows: gains_of(rows).max(1) <= -_MOST_FROM_A_ROW, decoder.pair_counts)] = _FAR
    edges = np.flatnonzero(np.diff(shifts, prepend=0, append=0)).tolist()
    return [Slip(start, end, int(shifts[start])) for start, end in pairwise(edges) if shifts[start]]


def _unlike_blocks(lengths: Floats, pair_counts: Ints) -> Iterator[Ints]:
    """The blocks of rows whose lengths vary, but not together."""
    filled = np.flatnonzero(pair_counts)
    for rows in np.array_split(filled, len(filled) // _BLOCK_ROWS + 1) if 2 * len(filled) >= _BLOCK_ROWS else ():
        own, other = lengths[:, rows] - lengths[:, rows].mean(1, keepdims=True)
        spreads = own.std(), other.std()
        if min(spreads) > _LEAST_SPREAD and (own * other).mean() < _LEAST_CORRELATION * np.prod(spreads):
            yield rows


def _far_rows(blocks: Iterable[Ints], is_in_place: Callable[[Ints], Bools], pair_counts: Ints) -> Bools:
    """The stretches in and around those blocks where hardly a row is clearly in place."""
    is_near = np.zeros(len(pair_counts), bool)
    for rows in blocks:
        if is_in_place(rows).mean() < _FEW_IN_PLACE:
            is_near[max(rows[0] - _BLOCK_ROWS, 0) : rows[-1] + _BLOCK_ROWS] = True
    if not is_near.any():
        return is_near
    gains, judged = np.zeros((len(is_near), 2)), np.flatnonzero(is_near & (pair_counts > 0))
    gains[~is_near, 1] = -_MOST_FROM_A_ROW
    gains[judged, 1] = np.where(is_in_place(judged), *_ODDS_OF_FAR)
    return np.asarray(_best_path(gains, _COST_OF_A_SLIP) > 0)


def slipped_rows(slips: list[Slip], count: int) -> Bools:
    """The stretches, with the rows at their edges whose translations were pushed out."""
    rows = np.zeros(count, bool)
    for start, end, shift in slips:
        rows[max(start + min(shift, 0), 0) : end + max(shift, 0)] = True
    return rows


def slips_of_shards(shards: Iterable[tuple[int, Iterable[Sequence[int]]]]) -> list[Slip]:
    """From each shard's first row and its own slips."""
    return [Slip(first + start, first + end, shift) for first, slips in shards for start, end, shift in slips]


def report_slips(slips: list[Slip], first: Path, second: Path) -> None:
    if slips:
        listed = ", ".join(
            f"rows {start + 1}-{end} {'are unrelated or far apart' if shift == _FAR else f'by {shift:+}'}"
            for start, end, shift in slips[:5]
        )
        count = sum(end - start for start, end, _ in slips)
        more = f" and {len(slips) - 5} more" if len(slips) > 5 else ""
        log.warning(
            "%s has slipped against %s in %d rows, which get no links: %s%s", second, first, count, listed, more
        )


def _length_odds(own: Floats, other: Floats) -> Floats:
    """[rows, shifts]: how much better the lengths in letters agree with each shift than with none."""
    usual = np.median(own - other) if len(own) else 0
    rows = np.clip(np.arange(len(own))[:, None] + _SHIFTS, 0, max(len(own) - 1, 0))
    fit = -np.minimum(((own[:, None] - other[rows] - usual) / 0.17) ** 2 / 2, 5)
    odds: Floats = fit - fit[:, :1]
    return odds


def _letters(text: Tokens) -> Ints:
    return np.diff(offsets_of(np.array([len(word) for word in text.types], np.int32)[text.ids])[text.offsets])


def _suspects(by_length: Floats) -> Bools:
    promising = (by_length[:-2] + by_length[1:-1] + by_length[2:]).max(1) > 4
    return np.convolve(np.pad(promising, 1), np.ones(13), "same") > 0


@kernel
def _best_path(gains: Floats, cost: float) -> Ints:
    """Viterbi over shifts, starting and ending with none."""
    came_from, totals = np.zeros(gains.shape, np.int8), np.full(gains.shape[1], -np.inf)
    totals[0] = 0
    for row in range(len(gains)):
        best = int(np.argmax(totals))
        switched = totals[best] - cost
        for state in range(gains.shape[1]):
            came_from[row, state] = best if switched > totals[state] else state
            totals[state] = max(switched, totals[state]) + gains[row, state]
    totals[0] += cost
    path, state = np.zeros(len(gains), np.int64), int(np.argmax(totals))
    for row in range(len(gains) - 1, -1, -1):
        path[row], state = state, came_from[row, state]
    return path
