"""The paper's Study B: ranking pairs of k-best trees by how well their phrases align, and its filter."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp

from trigpoint.corpus.arrays import Bools, Floats, Ints
from trigpoint.execution.compiled import kernel
from trigpoint.treebank.linker import LINKED, Linker
from trigpoint.treebank.material import Material
from trigpoint.treebank.parser import BracketParser, Chart

K_BEST, KEPT_RANKS = 50, 3
SEEING, BLIND = 0, 1  # rows of the weights; the blind ranker does not know the first language's parser score
_FEATURES, _FIRST_SCORE = 7, 0


class Forest(NamedTuple):
    scores: Floats
    members: Bools  # [trees, candidates]


def tree_pairs(
    material: Material,
    row: int,
    charts: Sequence[Chart],
    forests: Sequence[Forest],
    parser: BracketParser,
    linker: Linker,
) -> Iterator[tuple[int, int, Floats]]:
    """For each two languages, in both orders, the features of their tree pairs: [trees, other trees, features]."""
    used = [np.flatnonzero(forest.members.any(0)) for forest in forests]
    trees = [parser.tree(*own) for own in zip(material.trees(row), charts, used, strict=True)]
    for (a, b), pairs in material.phrase_pairs(row, trees).items():
        if charts[a].length and charts[b].length:
            matrix = linker.probabilities(pairs)
            i, j = np.nonzero(matrix > LINKED)
            order = np.argsort(-matrix[i, j], kind="stable")
            ends = [np.array(list(trees[own].phrases), np.int64)[places[order]] for own, places in ((a, i), (b, j))]
            count, total = _greedy(forests[a].members, forests[b].members, ends[0], ends[1], matrix[i, j][order])
            sizes = forests[a].members.sum(1)[:, None], forests[b].members.sum(1)
            scores = forests[a].scores[:, None] - forests[a].scores[0], forests[b].scores - forests[b].scores[0]
            shared = [total, count, np.abs(sizes[0] - sizes[1])]
            features = np.stack(
                np.broadcast_arrays(scores[0], sizes[0] - count, scores[1], sizes[1] - count, *shared), -1
            )
            yield a, b, features
            yield b, a, features.transpose(1, 0, 2)[..., [2, 3, 0, 1, 4, 5, 6]]


@kernel
def _greedy(members: Bools, others: Bools, first: Ints, second: Ints, probability: Floats) -> Floats:
    """[2, trees, other trees]: the number and the summed probability of each tree pair's one-to-one links."""
    found = np.zeros((2, len(members), len(others)))
    taken, other_taken, turn = np.zeros(members.shape[1], np.int64), np.zeros(others.shape[1], np.int64), 0
    for tree in range(len(members)):
        for other in range(len(others)):
            turn += 1
            for link in range(len(first)):
                i, j = first[link], second[link]
                if members[tree, i] and others[other, j] and taken[i] != turn and other_taken[j] != turn:
                    taken[i] = other_taken[j] = turn
                    found[0, tree, other] += 1
                    found[1, tree, other] += probability[link]
    return found


def oracle(forest: Forest, is_gold: Bools) -> int:
    """The tree with the highest recall, and of those the highest precision."""
    return int(np.lexsort((forest.members.sum(1), -(forest.members & is_gold).sum(1)))[0])


def learn_rankers(examples: Sequence[tuple[Floats, int, int]]) -> Floats:
    """[2, features], from the features of some sentences' tree pairs and the two oracle trees."""
    flat = [(features.reshape(-1, _FEATURES), features[first, second]) for features, first, second in examples]

    def cost(weights: Floats, mask: Floats) -> tuple[float, Floats]:
        total, gradient = weights @ weights / 2, weights.copy()
        for features, wanted in flat:
            scores = features @ (weights * mask)
            total += (normaliser := logsumexp(scores)) - wanted @ (weights * mask)
            gradient += (np.exp(scores - normaliser) @ features - wanted) * mask
        return float(total), gradient

    masks = np.ones(_FEATURES), 1.0 * (np.arange(_FEATURES) != _FIRST_SCORE)
    return np.stack([minimize(cost, np.zeros(_FEATURES), (mask,), "L-BFGS-B", jac=True).x for mask in masks])


def passed_filter(pairs: Iterator[tuple[int, int, Floats]], weights: Floats) -> dict[int, int]:
    """For each language, the rank of its tree in a best pair whose two trees are both among their parsers' first three.

    The ranker is blind to that language's own parser, which would otherwise only confirm itself.
    """
    passed: dict[int, int] = {}
    for language, _, features in pairs:
        ranks = np.unravel_index((features @ weights[BLIND]).argmax(), features.shape[:2])
        if max(ranks) < KEPT_RANKS:
            passed.setdefault(language, int(ranks[0]))
    return passed


def best_ranks(pairs: Iterator[tuple[int, int, Floats]], weights: Floats, forests: Sequence[Forest]) -> list[int]:
    """Each language's tree whose best pairs with all the others score highest."""
    totals = [1e-6 * forest.scores for forest in forests]
    for language, _, features in pairs:
        totals[language] += (features @ weights[SEEING]).max(1)
    return [int(total.argmax()) for total in totals]
