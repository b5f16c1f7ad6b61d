"""Approximate randomisation (Yeh 2000)."""

from collections.abc import Sequence

import numpy as np

from trigpoint.corpus.arrays import Floats
from trigpoint.scores.counts import Matches

RESAMPLINGS = 50_000
_AT_ONCE = 4_000_000  # random draws


def paired_p_value(one: Sequence[Matches], other: Sequence[Matches], seed: int = 0) -> float:
    """How often F differs at least as much, either way, when each row's two outputs are swapped at random."""
    own, others = (np.array(rows, np.float64).reshape(-1, 3) for rows in (one, other))
    differences = (others - own)[(own != others).any(1)]

    def gap(moved: np.ndarray) -> np.ndarray:
        sides = own.sum(0) + moved, others.sum(0) - moved
        first, second = (side[:, 0] / np.maximum(side[:, 1] + side[:, 2], 1) for side in sides)
        return np.asarray(np.abs(first - second))

    random, observed, as_large = np.random.default_rng(seed), gap(np.zeros((1, 3)))[0], 0
    for batch in np.array_split(np.arange(RESAMPLINGS), RESAMPLINGS * len(differences) // _AT_ONCE + 1):
        swaps = random.integers(2, size=(len(batch), len(differences)), dtype=np.uint8)
        as_large += int((gap(swaps @ differences) >= observed - 1e-12).sum())
    return (as_large + 1) / (RESAMPLINGS + 1)


def median_p_value(one: Floats, other: Floats, seed: int = 0) -> float:
    """How often two medians differ at least as much, either way, when the pooled runs are dealt out at random."""
    pooled = np.random.default_rng(seed).permuted(np.tile(np.concatenate([one, other]), (RESAMPLINGS, 1)), axis=1)
    gaps = np.abs(np.median(pooled[:, : len(one)], axis=1) - np.median(pooled[:, len(one) :], axis=1))
    return (int((gaps >= abs(np.median(one) - np.median(other)) - 1e-12).sum()) + 1) / (RESAMPLINGS + 1)
