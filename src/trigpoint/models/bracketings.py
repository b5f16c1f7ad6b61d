"""Decoders for sets of brackets that do not cross. Scores are [words + 1, words + 1], by start and end.

A stretch either has no bracket that starts at its first word, or has a longest one. That gives each set of brackets
exactly one derivation, so sums and k-best lists count none twice.
"""

import numpy as np

from trigpoint.corpus.arrays import Floats, Ints
from trigpoint.execution.compiled import kernel

_LARGEST_SCORE = 12.0


@kernel
def bracket_marginals(scores: Floats) -> Floats:
    """The probability of each bracket, when a set of brackets is as likely as the exponential of their scores' sum."""
    size = len(scores) - 1
    odds = np.exp(np.minimum(scores.astype(np.float64), _LARGEST_SCORE))
    # `inner` sums over what is strictly inside a stretch, and `whole` also allows the bracket around it.
    inner, whole = np.zeros((size + 1, size + 1)), np.eye(size + 1)
    for start in range(size - 1, -1, -1):
        inner[start] = whole[start + 1]
        for end in range(start + 1, size + 1):
            closed = odds[start, end] * inner[start, end]
            whole[start, end] = inner[start, end] + closed
            for later in range(end + 1, size + 1):
                inner[start, later] += closed * whole[end, later]
    if not np.isfinite(whole[0, size]):
        return np.asarray(np.triu(odds / (1 + odds), 1))
    marginals, outer_inner, outer_whole = np.zeros_like(inner), np.zeros_like(inner), np.zeros_like(inner)
    outer_whole[0, size] = 1 / whole[0, size]
    for start in range(size):
        for end in range(size, start, -1):
            closed, outer_closed = odds[start, end] * inner[start, end], outer_whole[start, end]
            for later in range(end + 1, size + 1):
                outer_closed += outer_inner[start, later] * whole[end, later]
                outer_whole[end, later] += outer_inner[start, later] * closed
            marginals[start, end] = closed * outer_closed
            outer_inner[start, end] = outer_whole[start, end] + outer_closed * odds[start, end]
        outer_whole[start + 1] += outer_inner[start]
    return marginals


def best_bracketings(spans: Ints, scores: Floats, count: int) -> tuple[Floats, np.ndarray]:
    """The best sets of the candidate `spans` [candidates, 2]: their scores, and members [sets, candidates]."""
    edges, places = np.unique(spans, return_inverse=True)  # only the candidates' edges matter
    candidates = np.full((max(len(edges), 1),) * 2, -1)
    candidates[tuple(places.reshape(-1, 2).T)] = np.arange(len(spans))
    return _k_best(candidates, scores.astype(np.float64), count)


@kernel
def _k_best(candidates: Ints, scores: Floats, count: int) -> tuple[Floats, np.ndarray]:
    """Lists are merged best first, as in Huang and Chiang's (2005) second algorithm. Kind 0 is inner, 1 is whole."""
    size = len(candidates) - 1
    totals = np.full((2, size + 1, size + 1, count + 1), -np.inf)
    choices = np.empty((2, size + 1, size + 1, count, 3), np.int64)  # the first bracket's end, and both parts' ranks
    ends, ranks = np.empty(size + 1 + count, np.int64), np.zeros((2, size + 1 + count), np.int64)
    for place in range(size + 1):
        totals[:, place, place, 0] = 0
    for start in range(size - 1, -1, -1):
        for end in range(start + 1, size + 1):
            for kind in range(2):
                frontier = 0
                for first_end in range(start, end + kind):  # `start` stands for no bracket
                    if first_end == start or candidates[start, first_end] >= 0:
                        ends[frontier], ranks[0, frontier], ranks[1, frontier], frontier = first_end, 0, 0, frontier + 1
                for rank in range(count):
                    best, best_total = -1, -np.inf
                    for entry in range(frontier):
                        total = totals[1, max(ends[entry], start + 1), end, ranks[1, entry]]
                        if ends[entry] > start:
                            total += (
                                scores[candidates[start, ends[entry]]] + totals[0, start, ends[entry], ranks[0, entry]]
                            )
                        if total > best_total:
                            best, best_total = entry, total
                    if best < 0:
                        break
                    totals[kind, start, end, rank] = best_total
                    choice = choices[kind, start, end, rank]
                    choice[0], choice[1], choice[2] = ends[best], ranks[0, best], ranks[1, best]
                    if ends[best] > start and ranks[1, best] == 0:
                        ends[frontier], ranks[0, frontier], ranks[1, frontier] = ends[best], ranks[0, best] + 1, 0
                        frontier += 1
                    ranks[1, best] += 1
    found = np.isfinite(totals[1, 0, size]).sum()
    members = np.zeros((found, len(scores)), np.bool_)
    for number in range(found):
        stack = [(1, 0, size, number)]
        while stack:
            kind, start, end, rank = stack.pop()
            if start < end:
                choice = choices[kind, start, end, rank]
                first_end = choice[0]
                stack.append((1, max(first_end, start + 1), end, choice[2]))
                if first_end > start:
                    members[number, candidates[start, first_end]] = True
                    stack.append((0, start, first_end, choice[1]))
    return totals[1, 0, size, :found].copy(), members
