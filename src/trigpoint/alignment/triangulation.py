"""Triangulation: two words that translate the same word of a third language probably translate each other."""

import numpy as np

from trigpoint.corpus.arrays import Floats, Ints, offsets_of
from trigpoint.corpus.links import Links
from trigpoint.execution.compiled import kernel

_STRENGTH = 6.0


def bridged(bridges: list[tuple[Links, Links]], lengths: Ints, other_lengths: Ints) -> Floats:
    """A factor for each pair of words. Each bridge links the two texts, as `first`, to one third text."""
    cells = offsets_of(lengths * other_lengths)
    paths = np.zeros(cells[-1], np.float32)
    for own, other in bridges:
        sides = [(links.offsets, links.first, links.second, links.probability) for links in (own, other)]
        _add_paths(*sides[0], *sides[1], cells, other_lengths, paths)
    return 1 + np.float32(_STRENGTH) * paths


@kernel
def _add_paths(
    offsets: Ints,
    words: Ints,
    thirds: Ints,
    weights: Floats,
    other_offsets: Ints,
    others: Ints,
    other_thirds: Ints,
    other_weights: Floats,
    cells: Ints,
    widths: Ints,
    paths: Floats,
) -> None:
    for row in range(len(widths)):
        for link in range(offsets[row], offsets[row + 1]):
            for other in range(other_offsets[row], other_offsets[row + 1]):
                if thirds[link] == other_thirds[other]:
                    paths[cells[row] + words[link] * widths[row] + others[other]] += (
                        weights[link] * other_weights[other]
                    )
