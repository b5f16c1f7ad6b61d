from itertools import product

import numpy as np
import pytest

from trigpoint.alignment import hmm
from trigpoint.alignment.language import Spelled
from trigpoint.alignment.statistical import FROM_SCRATCH, Decoder
from trigpoint.corpus.tokens import Tokens


@pytest.mark.parametrize(("length", "other_length"), [(1, 1), (4, 3), (3, 5), (2, 18)])
def test_posteriors_are_sums_over_all_alignments(length, other_length):
    first, second = Tokens.of([list("abcd"[:length])]), Tokens.of([[f"w{n}" for n in range(other_length)]])
    side = (
        Decoder.untrained(Spelled.of(first), Spelled.of(second), np.arange(1), 1)
        .trained(np.arange(1), FROM_SCRATCH)
        .words[0]
    )
    stride = (other_length // 16 + 1) * 16
    scores = np.zeros((length, stride), np.float32)
    scores[:, 1 : other_length + 1] = np.random.default_rng(0).random((length, other_length)) + 0.2
    found, scratch = np.empty((2, scores.size), np.float32)
    hmm._forward_backward(side, side.ids, other_length, scores.ravel(), found, scratch)

    jumps, expected = side.jumps.reshape(3, -1, hmm.JUMP_ROW)[0], np.zeros((length, other_length + 1))
    for states in product(range(other_length + 1), repeat=length):  # 0 translates nothing
        weight, position = 1.0, 0
        for step, state in enumerate(states):
            row = jumps[side.jump_row[side.ids[step]], hmm.CENTRE - position :]
            weight *= (
                row[state] / row[1 : other_length + 1].sum() * scores[step, state]
                if state
                else side.empty[side.ids[step]]
            )
            position = state or position
        expected[np.arange(length), states] += weight * jumps[0, hmm.CENTRE + other_length + 1 - position]
    assert found.reshape(length, stride)[:, 1 : other_length + 1] == pytest.approx(
        (expected / expected[0].sum())[:, 1:], abs=0.01
    )
