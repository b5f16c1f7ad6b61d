"""The inner loop of statistical alignment: score the word pairs of a row once, then decode in both directions.

The model is the HMM of Vogel et al. (1996) with empty words as in Och and Ney (2003), and with jumps that depend on
the word being placed. Matrices are flat float32 buffers whose rows are padded to whole vectors. Column 0 is the
start state, so word `i` is in column `i + 1`.
"""

from typing import NamedTuple

import numpy as np

from trigpoint.corpus.arrays import Bools, Floats, Ints
from trigpoint.corpus.sentence import MAX_WORDS
from trigpoint.execution.compiled import kernel
from trigpoint.execution.vectors import LANES, add_scaled, count_bits, multiply, prefetch, rescale

CENTRE = MAX_WORDS + 2 * LANES  # of a row of jump probabilities
JUMP_ROW = 2 * CENTRE + 1
NEAR = 48  # jumps up to this length are counted one by one
EMPTY_SLOT = -1

_ONE = np.float32(1)
_PRUNED = np.float32(3e-4)  # states less likely than this are not continued
_DIAGONAL = np.float32(1.6)  # how strongly the first passes prefer the diagonal
_UNSEEN_IF_RARE = np.float32(0.3)  # two rare words have had little chance to be linked
_COGNATE_SCORE, _COGNATE_FACTOR = np.float32(100), np.float32(7.5)
_WORD_WITH_PUNCTUATION = np.float32(0.3)


class Words(NamedTuple):
    """One side of a corpus, with what the model knows about each type of word."""

    ids: Ints
    offsets: Ints
    units: Ints  # [types, levels], coarsest first
    signature: Ints  # [types, 2]
    is_punctuation: Bools
    rarity: Floats
    rank: Ints  # among the commonest types, from 1; 0 for the rest
    empty: Floats  # the score of translating nothing
    jump_row: Ints
    jumps: Floats  # flat [3, rows, JUMP_ROW]: the probabilities, the same mirrored, and their running sums


class Lexicon(NamedTuple):
    """For each unit of the first language, a hash table of its own from units of the second to scores."""

    starts: Ints
    keys: Ints
    scores: Floats
    unseen: np.float32  # the score of any pair
    common: Floats  # empty, or what `score_pairs` gave for the commonest types of two texts


@kernel
def hash_tables(row_starts: Ints, keys: Ints, scores: Floats) -> tuple[Ints, Ints, Floats]:
    """A `Lexicon`'s arrays, from compressed sparse rows. Tables are mostly empty, so that a miss is quick."""
    starts = np.zeros(len(row_starts), np.int64)
    for unit in range(len(row_starts) - 1):
        size = 1
        while size < 4 * (row_starts[unit + 1] - row_starts[unit]):
            size *= 2
        starts[unit + 1] = starts[unit] + size
    table_keys, table_scores = np.full(starts[-1], EMPTY_SLOT, np.int32), np.zeros(starts[-1], np.float32)
    for unit in range(len(row_starts) - 1):
        for entry in range(row_starts[unit], row_starts[unit + 1]):
            slot = _find(table_keys, starts[unit], starts[unit + 1] - starts[unit] - 1, keys[entry])
            table_keys[slot], table_scores[slot] = keys[entry], scores[entry]
    return starts, table_keys, table_scores


@kernel
def _hashed(key: int) -> int:
    return (key * 0x9E3779B1) >> 15


@kernel
def _find(keys: Ints, start: int, mask: int, key: int) -> np.uint64:
    place = _hashed(key)
    slot = np.uint64(start + (place & mask))
    while (keys[slot] != key) & (keys[slot] != EMPTY_SLOT):
        place += 1
        slot = np.uint64(start + (place & mask))
    return slot


@kernel
def padded(words: int) -> int:
    return (words + LANES) // LANES * LANES


@kernel
def score_pairs(first: Words, ids: Ints, second: Words, others: Ints, lexicon: Lexicon, scores: Floats) -> None:
    """How much likelier each two words are as translations than by chance: [len(ids), padded(len(others))]."""
    count, stride, levels = len(others), padded(len(others)), first.units.shape[1]
    low, high, sizes = np.empty(count, np.uint64), np.empty(count, np.uint64), np.empty(count, np.float32)
    rarity, marks, sums = np.empty(count, np.float32), np.empty(count, np.bool_), np.empty(count, np.float32)
    units, alive = np.empty((levels, count), np.int32), np.empty(count, np.uint32)
    columns, ranks, rare, common = np.empty(count, np.uint64), np.empty(count, np.uint64), 0, count
    for place in range(count):  # the rare words come first in all these arrays
        other = others[place]
        if second.rank[other]:
            j = common = common - 1
        else:
            j, rare = rare, rare + 1
        columns[j], ranks[j] = place + 1, second.rank[other]
        low[j], high[j] = second.signature[other, 0], second.signature[other, 1]
        sizes[j] = count_bits(low[j]) + count_bits(high[j])
        rarity[j], marks[j] = second.rarity[other], second.is_punctuation[other]
        for level in range(levels):
            units[level, j] = second.units[other, level]
    least = lexicon.unseen
    scores[: len(ids) * stride] = 0
    for i in range(len(ids)):
        word, row = ids[i], np.uint64(i * stride)
        rank = first.rank[word]
        unknown = remaining = rare if 0 < rank <= len(lexicon.common) else count
        for known in range(np.uint64(unknown), np.uint64(count)):
            scores[row + columns[known]] = lexicon.common[np.uint64(rank - 1), ranks[known]]
        for j in range(unknown):
            alive[j], sums[j] = j, 0
        for level in range(levels):  # a pair unknown at one level is unknown at every finer one
            unit = first.units[word, level]
            start, mask, found = lexicon.starts[unit], lexicon.starts[unit + 1] - lexicon.starts[unit] - 1, 0
            for place in range(remaining):  # lookups mostly wait for memory, and this way they wait together
                at = start + (_hashed(units[level, alive[place]]) & mask)
                prefetch(lexicon.keys, at)
                prefetch(lexicon.scores, at)
            for place in range(remaining):
                live = alive[place]
                slot = _find(lexicon.keys, start, mask, units[level, live])
                sums[live] += lexicon.scores[slot]
                alive[np.uint64(found)] = live
                found += lexicon.keys[slot] != EMPTY_SLOT
            remaining = found
        own_low, own_high, is_mark = first.signature[word, 0], first.signature[word, 1], first.is_punctuation[word]
        size, unseen = np.float32(count_bits(own_low) + count_bits(own_high)), _UNSEEN_IF_RARE * first.rarity[word]
        for j in range(unknown):
            shared = np.float32(2 * (count_bits(own_low & low[j]) + count_bits(own_high & high[j])))
            total = size + sizes[j]
            dice = _ONE if shared == total else shared / (total + _ONE)
            likeness = max(dice - np.float32(0.25), np.float32(0)) * np.float32(1 / 0.75)
            likeness *= likeness * likeness
            score = (sums[j] + least + unseen * rarity[j] + _COGNATE_SCORE * likeness) * (
                _ONE + _COGNATE_FACTOR * likeness
            )
            sums[j] = score if marks[j] == is_mark else score * _WORD_WITH_PUNCTUATION
        for j in range(unknown):
            scores[row + columns[j]] = sums[j]


@kernel
def score_rows(first: Words, second: Words, lexicon: Lexicon, rows: Ints) -> Floats:
    """`score_pairs` for some rows, end to end and without padding."""
    counts, other_counts = (
        first.offsets[rows + 1] - first.offsets[rows],
        second.offsets[rows + 1] - second.offsets[rows],
    )
    cells, cell = np.empty((counts * other_counts).sum(), np.float32), np.uint64(0)
    for number, row in enumerate(rows):
        ids, others = _words_of(first, row), _words_of(second, row)
        if counts[number] and other_counts[number]:
            stride = padded(len(others))
            scores = np.empty(len(ids) * stride, np.float32)
            score_pairs(first, ids, second, others, lexicon, scores)
            for i in range(len(ids)):
                own, into = scores[i * stride + 1 :], cells[cell:]
                for j in range(len(others)):
                    into[j] = own[j]
                cell += np.uint64(len(others))
    return cells


@kernel
def _words_of(side: Words, row: int) -> Ints:
    return side.ids[side.offsets[row] : side.offsets[row + 1]]


@kernel
def _near_diagonal(side: Words, ids: Ints, count: int, scores: Floats, posterior: Floats) -> None:
    """IBM Model 1 with a preference for the diagonal, to start from."""
    stride, rising = padded(count), np.exp(_DIAGONAL * (np.arange(count) + 0.5) / count).astype(np.float32)
    for step in range(len(ids)):
        here, row = np.float32(np.exp(_DIAGONAL * (step + 0.5) / len(ids))), step * stride + 1
        total = np.float32(0)
        for state in range(count):
            nearness = min(here / rising[state], rising[state] / here)
            posterior[row + state] = scores[row + state] * nearness
            total += posterior[row + state] + nearness * side.empty[ids[step]]
        for state in range(count):
            posterior[row + state] /= total


@kernel
def _forward_backward(side: Words, ids: Ints, count: int, scores: Floats, posterior: Floats, shares: Floats) -> None:
    """The probability that each of `ids` translates each of the other side's `count` words."""
    stride, part, jumps = padded(count), len(side.jumps) // 3, side.jumps
    position, back, moved = np.zeros(stride, np.float32), np.zeros(stride, np.float32), np.empty(stride, np.float32)
    scales, active = np.empty(len(ids), np.float32), np.empty(stride, np.int64)
    pruned = min(_PRUNED, np.float32(0.1 / stride))
    position[0] = 1  # the last word translated; an empty word leaves it as it is
    posterior[: len(ids) * stride] = 0
    shares[: len(ids) * stride] = 0
    for step in range(len(ids)):
        row, centre, empty = step * stride, side.jump_row[ids[step]] * JUMP_ROW + CENTRE, side.empty[ids[step]]
        found = 0
        for state in range(count + 1):
            active[np.uint64(found)] = state
            found += position[state] > pruned
        for state in active[:found]:
            sums = 2 * part + centre - state
            shares[row + state] = share = _ONE / (jumps[sums + count] - jumps[sums])
            for lane in range(0, stride, LANES):
                add_scaled(posterior, row + lane, jumps, centre - state + lane, share * position[state])
        total = empty
        for lane in range(0, stride, LANES):
            total += multiply(posterior, row + lane, scores, row + lane)
        scales[step] = scale = _ONE / total
        for lane in range(0, stride, LANES):
            rescale(posterior, row + lane, scale)
            rescale(position, lane, empty * scale)
            add_scaled(position, lane, posterior, row + lane, _ONE)
    total = np.float32(0)
    for state in range(count + 1):  # the last jump is to the end of the sentence
        back[state] = jumps[CENTRE + count + 1 - state]
        total += back[state] * position[state]
    back /= total
    for step in range(len(ids) - 1, -1, -1):
        row, centre = step * stride, part + side.jump_row[ids[step]] * JUMP_ROW + CENTRE
        for lane in range(0, stride, LANES):
            multiply(posterior, row + lane, back, lane)
        found, beliefs = 0, posterior[row : row + count + 1]
        for state in range(count + 1):
            active[np.uint64(found)] = state
            found += beliefs[state] > pruned
        moved[:] = 0
        for state in active[:found]:
            for lane in range(0, stride, LANES):
                add_scaled(moved, lane, jumps, centre - state + lane, scores[row + state] * back[state])
        for lane in range(0, stride, LANES):
            multiply(moved, lane, shares, row + lane)
            rescale(back, lane, side.empty[ids[step]] * scales[step])
            add_scaled(back, lane, moved, lane, scales[step])


@kernel
def decode(
    first: Words, second: Words, rows: Ints, cells: Floats, use_jumps: bool, least: float
) -> tuple[Ints, Ints, Floats]:
    """Offsets, word pairs [2, links] and both posteriors [2, links] of the links whose two add up to `least`.

    `cells` are scores as `score_rows` lays them out.
    """
    room = capacity = 0
    for row in rows:
        count, other_count = first.offsets[row + 1] - first.offsets[row], second.offsets[row + 1] - second.offsets[row]
        room = max(room, padded(count) * padded(other_count))
        capacity += min(count * other_count, int((count + other_count) * 1.1 / least) + 1)
    scores, turned, forward, backward, shares = np.empty((5, room), np.float32)
    offsets, pairs, beliefs = (
        np.zeros(len(rows) + 1, np.int64),
        np.empty((2, capacity), np.int16),
        np.empty((2, capacity), np.float32),
    )
    found = cell = 0
    for number, row in enumerate(rows):
        ids, others = _words_of(first, row), _words_of(second, row)
        if len(ids) and len(others):
            stride, turned_stride = padded(len(others)), padded(len(ids))
            scores[: len(ids) * stride] = 0
            turned[: len(others) * turned_stride] = 0
            for i in range(len(ids)):
                own, into = cells[cell:], scores[i * stride + 1 :]
                for j in range(len(others)):
                    into[j] = turned[np.uint64(j * turned_stride + i + 1)] = own[j]
                cell += len(others)
            if use_jumps:
                _forward_backward(first, ids, len(others), scores, backward, shares)
                _forward_backward(second, others, len(ids), turned, forward, shares)
            else:
                _near_diagonal(first, ids, len(others), scores, backward)
                _near_diagonal(second, others, len(ids), turned, forward)
            for i in range(len(ids)):
                own = backward[i * stride + 1 : i * stride + 1 + len(others)]
                for j in range(len(others)):
                    belief = forward[np.uint64(j * turned_stride + i + 1)]
                    if belief + own[j] > least and found < capacity:
                        pairs[0, found], pairs[1, found] = i, j
                        beliefs[0, found], beliefs[1, found] = min(belief, _ONE), min(own[j], _ONE)
                        found += 1
        offsets[number + 1] = found
    return offsets, pairs[:, :found].copy(), beliefs[:, :found].copy()


@kernel
def count_jumps(
    side: Words, rows: Ints, offsets: Ints, words: Ints, states: Ints, own: Floats, other: Floats
) -> Floats:
    """How often each kind of word jumps how far, [rows of jumps, 2 * NEAR + 1], from the links of some rows."""
    counts = np.zeros((len(side.jumps) // 3 // JUMP_ROW, 2 * NEAR + 1))
    places, weights = np.empty(256, np.int64), np.empty(256)  # where the word before may have been
    for number, row in enumerate(rows):
        order = offsets[number] + np.argsort(words[offsets[number] : offsets[number + 1]], kind="mergesort")
        places[0], weights[0], size, start = -1, 1.0, 1, 0
        while start < len(order):
            word, end, placed = words[order[start]], start, 0.0
            kind = side.jump_row[side.ids[side.offsets[row] + word]]
            while end < len(order) and words[order[end]] == word:
                link = order[end]
                for earlier in range(size):
                    jump = states[link] - places[earlier]
                    if abs(jump) <= NEAR:
                        counts[kind, NEAR + jump] += weights[earlier] * own[link] * (0.3 + 0.7 * other[link])
                placed, end = placed + own[link], end + 1
            kept = 0
            for earlier in range(size):
                places[kept], weights[kept] = places[earlier], weights[earlier] * (1 - placed)
                kept += weights[kept] > 0.02
            for link in order[start:end]:
                places[kept], weights[kept] = states[link], own[link]
                kept += own[link] > 0.02
            size, start = kept, end
    return counts


@kernel
def evidence(first: Words, second: Words, lexicon: Lexicon, rows: Ints, other_rows: Ints) -> Floats:
    """The log odds, from their words alone, that each row of `first` translates a row of `second`."""
    odds = np.zeros(len(rows), np.float32)
    for number, (row, other_row) in enumerate(zip(rows, other_rows)):  # noqa: B905 (numba has no strict zip)
        ids, others = _words_of(first, row), _words_of(second, other_row)
        if len(ids) and len(others):
            scores = np.empty(len(ids) * padded(len(others)), np.float32)
            score_pairs(first, ids, second, others, lexicon, scores)
            by_first, by_second = np.zeros(len(ids)), np.zeros(len(others))
            for i in range(len(ids)):
                for j in range(len(others)):
                    by_first[i] += scores[i * padded(len(others)) + j + 1]
                    by_second[j] += scores[i * padded(len(others)) + j + 1]
            for means, words, side in ((by_first / len(others), ids, first), (by_second / len(ids), others, second)):
                for place, word in enumerate(words):
                    if not side.is_punctuation[word]:
                        odds[number] += np.log(0.5 + min(0.2 * means[place], 10.0)) / 2
    return odds
