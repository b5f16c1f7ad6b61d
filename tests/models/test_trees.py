from itertools import product

import numpy as np
import pytest

from trigpoint.models.trees import best_tree, projective_marginals


def all_trees(size):
    def reaches_root(heads, word):
        for _ in range(size):
            word = word and heads[word - 1]
        return word == 0

    candidates = (heads for heads in product(range(size + 1), repeat=size) if heads.count(0) == 1)
    return [heads for heads in candidates if all(reaches_root(heads, word + 1) for word in range(size))]


def is_projective(heads):
    arcs = [sorted((head, word)) for word, head in enumerate(heads, 1)]
    return not any(a < c < b < d for a, b in arcs for c, d in arcs)


@pytest.mark.parametrize("size", [1, 2, 3, 4, 5, 6])
def test_best_tree_is_the_best_of_all(size):
    trees, random = np.array(all_trees(size)), np.random.default_rng(size)
    for attempt in range(150):
        scores = (
            random.normal(size=(size, size + 1)) if attempt % 2 else random.integers(3, size=(size, size + 1)) * 1.0
        )
        scores[:, 0] += attempt % 3  # so that many words would like to be the root
        found = best_tree(scores)
        assert (trees == found).all(1).any()
        assert scores[np.arange(size), found].sum() == pytest.approx(scores[np.arange(size), trees].sum(1).max())


@pytest.mark.parametrize("size", [1, 2, 3, 4, 5])
def test_marginals_are_sums_over_all_projective_trees(size):
    odds, expected = np.random.default_rng(size).random((size, size + 1)), np.zeros((size, size + 1))
    for heads in filter(is_projective, all_trees(size)):
        expected[np.arange(size), heads] += odds[np.arange(size), heads].prod()
    assert projective_marginals(odds) == pytest.approx(expected / expected[0].sum())
