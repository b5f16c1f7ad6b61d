import numpy as np
import pytest

from trigpoint.alignment.sentences import beads
from trigpoint.alignment.sentences.bands import Band, heaviest_chain


def paths(place, end, scores, alone, skipping=False):
    """Each way through as its log odds and its beads. An omission may stand alone or be part of a long one."""
    if place == end:
        yield 0.0, []
    for side in (side for side in (0, 1) if place[side] < end[side]):
        onward = (place[0] + (side == 0), place[1] + side)
        for cost, is_long in (
            (alone[side][place[side]], False),
            (-beads._SKIPPING - beads._OPENING * (not skipping), True),
        ):
            yield from ((cost + odds, own) for odds, own in paths(onward, end, scores, alone, is_long))
            if is_long and skipping:  # one long omission may also follow another
                yield from (
                    (cost - beads._OPENING + odds, own) for odds, own in paths(onward, end, scores, alone, True)
                )
    for shape, (down, right) in enumerate(beads.SHAPES.tolist()):
        if place[0] + down <= end[0] and place[1] + right <= end[1]:
            bead = place[0] * end[1] + place[1], shape
            rest = paths((place[0] + down, place[1] + right), end, scores, alone)
            yield from ((scores[bead] + odds, [bead, *own]) for odds, own in rest)


@pytest.mark.parametrize(("first", "second"), [(1, 1), (2, 3), (3, 3), (4, 2)])
def test_probabilities_are_sums_over_all_paths(first, second):
    random = np.random.default_rng(first * second)
    starts = np.array(np.divmod(np.arange(first * second), second)).T
    fits = (starts[:, None] + beads.SHAPES <= (first, second)).all(2)
    scores = np.where(fits, random.normal(-6, 3, fits.shape), -np.inf).astype(np.float32)
    alone = random.normal(-6, 2, first), random.normal(-6, 2, second)
    expected, total = np.zeros(scores.shape), 0.0
    for odds, own in paths((0, 0), (first, second), scores, alone):
        total += np.exp(odds)
        for bead in own:
            expected[bead] += np.exp(odds)
    band = Band.of(np.zeros(first, np.int64), np.full(first, second))
    assert np.allclose(beads.bead_probabilities(band, scores, *alone), expected / total, atol=2e-3)


def test_the_heaviest_chain_rises_on_both_sides():
    chain = heaviest_chain(np.array([0, 1, 1, 2, 3]), np.array([0, 5, 1, 2, 2]), np.array([1, 2.5, 1, 1, 2]))
    assert [own.tolist() for own in chain] == [[0, 1, 3], [0, 1, 2]]
