"""Tree decoders. Scores are [words, words + 1]: for each word, the root and then each word as its head."""

import numpy as np

from trigpoint.corpus.arrays import Floats, Ints
from trigpoint.execution.compiled import kernel

_LONGEST_PROJECTIVE = 150  # words; the sum over projective trees takes cubic time
_NON_PROJECTIVE_SHARE = 0.15
_ONE = np.uint64(1)  # signed indices are checked for their sign at every step


def arc_probabilities(odds: Floats) -> Floats:
    """From each arc's odds to its probability, given that the arcs form a tree and that most trees are projective."""
    local: Floats = odds / odds.sum(1, keepdims=True, dtype=np.float64)
    if len(odds) > _LONGEST_PROJECTIVE:
        return local
    projective = projective_marginals(local + 1e-9)
    if not np.isfinite(projective).all():
        return local
    return (1 - _NON_PROJECTIVE_SHARE) * projective + _NON_PROJECTIVE_SHARE * local


@kernel
def projective_marginals(odds: Floats) -> Floats:
    """Each arc's probability among projective single-root trees: inside-outside over Eisner's (1996) items.

    `open_[h, d]` is a span from a head to its new dependent, and `closed[h, e]` one from a head to its edge.
    """
    size = len(odds)
    open_, closed = np.zeros((size, size)), np.eye(size)
    for width in range(1, size):
        for left in range(size - width):
            right, joined, rightward, leftward = left + width, 0.0, 0.0, 0.0
            for split in range(np.uint64(left), np.uint64(right)):
                joined += closed[left, split] * closed[right, split + _ONE]
            open_[left, right], open_[right, left] = joined * odds[right, left + 1], joined * odds[left, right + 1]
            for split in range(np.uint64(left), np.uint64(right)):
                rightward += open_[left, split + _ONE] * closed[split + _ONE, right]
                leftward += open_[right, split] * closed[split, left]
            closed[left, right], closed[right, left] = rightward, leftward
    total = (odds[:, 0] * closed[:, 0] * closed[:, size - 1]).sum()
    marginals, outer_open, outer_closed = np.zeros((size, size + 1)), np.zeros((size, size)), np.zeros((size, size))
    for root in range(size):
        marginals[root, 0] = odds[root, 0] * closed[root, 0] * closed[root, size - 1] / total
        outer_closed[root, 0] += odds[root, 0] * closed[root, size - 1] / total
        outer_closed[root, size - 1] += odds[root, 0] * closed[root, 0] / total
    for width in range(size - 1, 0, -1):
        for left in range(size - width):
            right = left + width
            rightward, leftward = outer_closed[left, right], outer_closed[right, left]
            for split in range(np.uint64(left), np.uint64(right)):
                outer_open[left, split + _ONE] += rightward * closed[split + _ONE, right]
                outer_closed[split + _ONE, right] += rightward * open_[left, split + _ONE]
                outer_open[right, split] += leftward * closed[split, left]
                outer_closed[split, left] += leftward * open_[right, split]
            marginals[right, left + 1] = outer_open[left, right] * open_[left, right]
            marginals[left, right + 1] = outer_open[right, left] * open_[right, left]
            outer = outer_open[left, right] * odds[right, left + 1] + outer_open[right, left] * odds[left, right + 1]
            for split in range(np.uint64(left), np.uint64(right)):
                outer_closed[left, split] += outer * closed[right, split + _ONE]
                outer_closed[right, split + _ONE] += outer * closed[left, split]
    return marginals


@kernel
def best_tree(scores: Floats) -> Ints:
    """The heads of the single-root tree with the highest sum of finite scores (Chu-Liu-Edmonds), counted from 1.

    Arcs from the root are considered only when one group of words is left, which gives the best tree with one root.
    """
    size = len(scores)
    weight, arc = scores.astype(np.float64), np.arange(scores.size).reshape(scores.shape)
    group = np.arange(size)  # the word that stands for each word's contracted group
    node, parent = np.arange(size), np.full(2 * size, -1)  # groups as nodes of the history of contractions
    entering, best = np.zeros(2 * size, np.int64), np.zeros(size)
    on_path, path, length, nodes, current = np.zeros(size, np.bool_), np.zeros(size, np.int64), 0, size, 0
    while True:
        chosen = -1
        for head in range(size):
            if group[head] != current and (chosen < 0 or weight[current, head + 1] > weight[current, chosen + 1]):
                chosen = head
        entering[node[current]], best[current] = arc[current, chosen + 1], weight[current, chosen + 1]
        if chosen < 0:
            break
        on_path[current], path[length], length = True, current, length + 1
        current = group[chosen]
        if on_path[current]:
            weight[current] -= best[current]
            while True:
                length -= 1
                member = path[length]
                on_path[member], parent[node[member]] = False, nodes
                if member == current:
                    break
                for head in range(size + 1):
                    if weight[member, head] - best[member] > weight[current, head]:
                        weight[current, head], arc[current, head] = (
                            weight[member, head] - best[member],
                            arc[member, head],
                        )
                group[group == member] = current
            node[current], nodes = nodes, nodes + 1
    heads, settled = np.zeros(size, np.int64), np.zeros(2 * size, np.bool_)
    for contracted in range(nodes - 1, -1, -1):  # an arc into a group replaces the arcs into all that it passes
        if not settled[contracted]:
            word, heads[entering[contracted] // (size + 1)] = (
                entering[contracted] // (size + 1),
                entering[contracted] % (size + 1),
            )
            while word >= 0 and not settled[word]:
                settled[word], word = True, parent[word]
    return heads
