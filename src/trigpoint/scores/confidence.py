"""Whether confidences mean what they say."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from trigpoint.scores.counts import percent

Judged = Sequence[tuple[float, bool]]  # a confidence, and whether the answer was right


class Bin(NamedTuple):
    confidence: float
    accuracy: float
    size: int


def reliability(judged: Judged, bins: int = 10) -> list[Bin]:
    """The answers grouped by confidence into bins of equal width, less the empty ones."""
    scores, right = np.array(judged, float).reshape(-1, 2).T
    places = np.minimum((scores * bins).astype(int), bins - 1)
    members = (places == place for place in np.unique(places))
    return [Bin(float(scores[own].mean()), float(right[own].mean()), int(own.sum())) for own in members]


def calibration_error(judged: Judged) -> float | None:
    return percent(sum(abs(b.confidence - b.accuracy) * b.size for b in reliability(judged)), len(judged))


def recall_at_precision(judged: Judged, expected: int, precision: float) -> float | None:
    """The best recall of any threshold on confidence that gives this precision."""
    scores, right = np.array(sorted(judged, reverse=True), float).reshape(-1, 2).T
    found = np.cumsum(right)
    allowed = (np.diff(scores, append=-1) != 0) & (found >= precision * np.arange(1, len(found) + 1))
    return percent(float(found[allowed].max(initial=0)), expected)
