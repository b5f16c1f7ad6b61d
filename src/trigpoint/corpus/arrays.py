"""Array types, and the arithmetic of ragged rows stored end to end."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]


def offsets_of(lengths: ArrayLike) -> Ints:
    """Where each row starts, and where the last one ends."""
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def owners(offsets: Ints) -> Ints:
    """The row of each item."""
    return np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))


def gather(offsets: Ints, rows: Ints) -> tuple[Ints, Ints]:
    """The offsets of the chosen rows, and the places of their items."""
    lengths = offsets[rows + 1] - offsets[rows]
    return offsets_of(lengths), runs(offsets[rows], lengths)


def runs(starts: Ints, lengths: Ints) -> Ints:
    """So many numbers from each start on.

    >>> runs(np.array([7, 0]), np.array([2, 3])).tolist()
    [7, 8, 0, 1, 2]
    """
    offsets = offsets_of(lengths)
    return np.repeat(starts - offsets[:-1], lengths) + np.arange(offsets[-1])


def normalised(odds: Floats) -> Floats:
    """Along the last axis."""
    return np.asarray(odds / odds.sum(-1, keepdims=True), np.float32)
