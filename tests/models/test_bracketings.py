from itertools import combinations

import numpy as np
import pytest

from trigpoint.corpus.brackets import cross
from trigpoint.models.bracketings import best_bracketings, bracket_marginals


def all_bracketings(spans):
    sets = [()]
    for place, span in enumerate(spans):
        sets += [(*own, place) for own in sets if not any(cross(span, spans[other]) for other in own)]
    return sets


@pytest.mark.parametrize("size", [1, 2, 3, 4, 5])
def test_marginals_are_sums_over_all_bracketings(size):
    spans, scores = (
        list(combinations(range(size + 1), 2)),
        np.random.default_rng(size).normal(size=(size + 1, size + 1)),
    )
    expected, total = np.zeros_like(scores), 0
    for members in all_bracketings(spans):
        total += (weight := np.exp(sum(scores[spans[member]] for member in members)))
        for member in members:
            expected[spans[member]] += weight
    assert bracket_marginals(scores) == pytest.approx(expected / total)


@pytest.mark.parametrize("seed", range(40))
def test_k_best_is_the_head_of_all_bracketings(seed):
    random = np.random.default_rng(seed)
    spans = random.permutation(list(combinations(range(7), 2)))[: seed % 12]
    scores, count = random.normal(size=len(spans)), int(random.choice([1, 3, 50]))
    expected = sorted(all_bracketings(spans.tolist()), key=lambda members: -scores[list(members)].sum())[:count]
    totals, members = best_bracketings(spans, scores, count)
    assert [tuple(np.flatnonzero(row)) for row in members] == expected
    assert totals == pytest.approx(members @ scores)
