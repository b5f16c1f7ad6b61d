import numpy as np

from trigpoint import Tree
from trigpoint.treebank.filters import aligned_phrases
from trigpoint.treebank.linker import greedy_groups
from trigpoint.treebank.ranker import BLIND, SEEING, Forest, learn_rankers, oracle, passed_filter


def test_a_group_has_one_phrase_a_language_and_resists_a_stray_link():
    a1, a2, b1, c1 = ("a", 1), ("a", 2), ("b", 1), ("c", 1)
    assert greedy_groups([(0.8, a2, b1), (0.9, a1, b1), (0.5, b1, c1)]) == [{"a": 1, "b": 1}]
    assert greedy_groups([(0.9, a1, b1), (0.5, b1, c1), (0.38, a1, c1)]) == [{"a": 1, "b": 1, "c": 1}]


def test_phrases_align_only_if_they_share_all_their_links():
    one, other = Tree.of("abcd", {1: [(0, 2)], 2: [(2, 3)]}), Tree.of("wxyz", {1: [(0, 2)], 2: [(2, 4)]})
    assert aligned_phrases(one, other, np.eye(4)) == (1, 1, 4)


def test_the_oracle_prefers_recall_then_precision():
    members = np.array([[1, 0, 0, 0], [1, 1, 1, 1], [1, 1, 1, 0]], bool)
    assert oracle(Forest(np.zeros(3), members), np.array([1, 1, 0, 0], bool)) == 2


def test_the_blind_ranker_ignores_the_first_score_and_the_filter_keeps_the_top_three():
    features = np.zeros((5, 5, 7))
    features[2, 1, [0, 4]] = 1
    weights = learn_rankers([(features, 2, 1)])
    assert weights[SEEING, 0] > 0 == weights[BLIND, 0]
    assert passed_filter([(0, 1, features), (1, 0, np.roll(features, 2, axis=1))], weights) == {0: 2}
