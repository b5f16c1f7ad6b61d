"""The best sequence of beads through a band. A bead (Gale and Church 1993) is a few sentences of each document."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from trigpoint.alignment.sentences.bands import Band
from trigpoint.corpus.arrays import Bools, Floats, Ints, owners
from trigpoint.execution.compiled import kernel

SHAPES = np.array([(own, other) for own in range(1, 6) for other in range(1, 6) if own + other <= 6])
_OPENING, _SKIPPING = 10.0, 0.2  # what a long omission costs, and each sentence in it


class Beads(NamedTuple):
    """Bead `n` joins `edges[n, 0]:edges[n + 1, 0]` of the first document with `edges[n, 1]:edges[n + 1, 1]`."""

    edges: Ints
    confidence: Floats
    odds: Floats  # of each match, against its sentences' having nothing to do with each other

    @classmethod
    def concatenate(cls, parts: Sequence[Beads]) -> Self:
        """Each part starts where the one before it ends."""
        edges = np.concatenate([parts[0].edges[:1], *(part.edges[1:] for part in parts)])
        return cls(edges, np.concatenate([p.confidence for p in parts]), np.concatenate([p.odds for p in parts]))

    @property
    def is_match(self) -> Bools:
        return np.asarray((np.diff(self.edges, axis=0) > 0).all(1))


def best_beads(band: Band, scores: Floats, alone: Floats, other_alone: Floats) -> Beads:
    """The beads of which the most are expected to be right.

    `scores` are log odds [cells, SHAPES] for the beads that start at each cell, and `alone` for omitted sentences.
    """
    chances = bead_probabilities(band, scores, alone, other_alone)
    rows = owners(band.cells)
    starts = rows, np.arange(len(rows)) - (band.cells[:-1] - band.low)[rows]
    unmatched = []
    for side, size in enumerate((len(alone), len(other_alone))):
        matched = sum(
            np.bincount(starts[side] + step, chances[:, SHAPES[:, side] > step].sum(1), size + step)[:size]
            for step in range(SHAPES.max())
        )
        unmatched.append(np.clip(1 - matched, 0, 1))
    edges, confidence = _best_path(band, np.where(np.isfinite(scores), chances, -np.inf), unmatched[0], unmatched[1])
    odds, (matches, shapes) = np.zeros(len(confidence)), np.nonzero((np.diff(edges, axis=0)[:, None] == SHAPES).all(2))
    own, other = edges[matches].T
    odds[matches] = scores[band.cells[own] + other - band.low[own], shapes]
    return Beads(edges, confidence, odds)


@kernel
def _nodes(band: Band) -> tuple[Ints, Ints, Ints]:
    """The points between sentences: for each of the first document, the range of the second's, and where 0 would be."""
    low, high = np.concatenate((band.low[:1], band.low)), np.concatenate((band.high, band.high[-1:])) + 1
    return low, high, np.cumsum(high - low) - high


@kernel
def _add(one: float, other: float) -> float:
    gap, larger = abs(one - other), max(one, other)
    return float(larger + np.log1p(np.exp(-gap))) if gap < 15 else larger


@kernel
def bead_probabilities(band: Band, scores: Floats, alone: Floats, other_alone: Floats) -> Floats:
    """Forward-backward, with a second state for long omissions."""
    low, high, origin = _nodes(band)
    last, size = len(alone), origin[-1] + high[-1]
    forward, skipped = np.full(size, -1e18), np.full(size, -1e18)
    forward[0] = 0
    for i in range(last + 1):
        for j in range(low[i], high[i]):
            node = origin[i] + j
            here = _add(forward[node], skipped[node])
            skipping = _add(forward[node] - _OPENING, skipped[node]) - _SKIPPING
            forward[node] = here
            if j + 1 < high[i]:
                forward[node + 1] = _add(forward[node + 1], here + other_alone[j])
                skipped[node + 1] = _add(skipped[node + 1], skipping)
            if i < last and j >= band.low[i]:
                below = origin[i + 1] + j
                forward[below], skipped[below] = _add(forward[below], here + alone[i]), _add(skipped[below], skipping)
                for shape in range(len(SHAPES) * (j < band.high[i])):
                    score = scores[band.cells[i] + j - band.low[i], shape]
                    if np.isfinite(score):
                        end = origin[i + SHAPES[shape, 0]] + j + SHAPES[shape, 1]
                        forward[end] = _add(forward[end], here + score)
    chances, backward = np.zeros(scores.shape, np.float32), np.full(size, -1e18)
    for i in range(last, -1, -1):
        for j in range(high[i] - 1, low[i] - 1, -1):
            node = origin[i] + j
            rest, skipping = 0.0 if node == size - 1 else -1e18, -1e18
            if j + 1 < high[i]:
                rest, skipping = backward[node + 1] + other_alone[j], skipped[node + 1] - _SKIPPING
            if i < last and j >= band.low[i]:
                below = origin[i + 1] + j
                rest, skipping = _add(rest, backward[below] + alone[i]), _add(skipping, skipped[below] - _SKIPPING)
                for shape in range(len(SHAPES) * (j < band.high[i])):
                    cell = band.cells[i] + j - band.low[i]
                    if np.isfinite(scores[cell, shape]):
                        onward = scores[cell, shape] + backward[origin[i + SHAPES[shape, 0]] + j + SHAPES[shape, 1]]
                        rest = _add(rest, onward)
                        chances[cell, shape] = np.exp(max(forward[node] + onward - forward[-1], -30))
            backward[node], skipped[node] = _add(rest, skipping - _OPENING), _add(rest, skipping)
    return chances


@kernel
def _best_path(band: Band, gains: Floats, alone: Floats, other_alone: Floats) -> tuple[Ints, Floats]:
    """Each bead gains its chance of being right, less a half, so that doubtful small beads do not add up."""
    low, high, origin = _nodes(band)
    last, size = len(alone), origin[-1] + high[-1]
    totals, steps, chances = np.full(size, -np.inf), np.zeros((size, 2), np.int8), np.zeros(size, np.float32)
    totals[-1] = 0
    for i in range(last, -1, -1):
        for j in range(high[i] - 1, low[i] - 1, -1):
            node, is_inside = origin[i] + j, i < last and j >= band.low[i]
            for shape in range(-2, len(SHAPES) * (is_inside and j < band.high[i])):
                if shape >= 0:
                    down, right, chance = (
                        SHAPES[shape, 0],
                        SHAPES[shape, 1],
                        gains[band.cells[i] + j - band.low[i], shape],
                    )
                elif shape == -1:
                    down, right, chance = 0, 1, other_alone[j] if j + 1 < high[i] else -np.inf
                else:
                    down, right, chance = 1, 0, alone[i] if is_inside else -np.inf
                total = chance - 0.5 + totals[origin[i + down] + j + right] if np.isfinite(chance) else -np.inf
                if total > totals[node]:
                    totals[node], chances[node], steps[node, 0], steps[node, 1] = total, chance, down, right
    edges, confidence, count = np.zeros((last + len(other_alone) + 1, 2), np.int64), np.zeros(size, np.float32), 0
    node = 0
    while node < size - 1:
        edges[count + 1], confidence[count] = edges[count] + steps[node], min(chances[node], 1)
        count += 1
        node = origin[edges[count, 0]] + edges[count, 1]
    return edges[: count + 1], confidence[:count].copy()
