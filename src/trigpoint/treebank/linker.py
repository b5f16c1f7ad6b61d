"""Phrase links: the paper's maximum-entropy classifier of phrase pairs, and greedy one-to-one alignment."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import hstack
from scipy.special import expit

from trigpoint.corpus.arrays import Bools, Floats, Ints
from trigpoint.corpus.brackets import Phrase, Tree
from trigpoint.models.maxent import codes, fit_maxent, hashed, indicators
from trigpoint.text.spelling import folded, is_punctuation

LINKED = 0.4
_HASHED = 1 << 16
_LEAST_OVERLAP = 0.08  # pairs that share fewer of their word links are never linked
_KNOTS = np.array([0.3, 0.5, 0.65, 0.8, 0.92], np.float32)
_LEXICAL_SCALE = 0.5  # words and tags are sparse, so their prior is tighter


class Phrases(NamedTuple):
    """Some phrases of a sentence."""

    members: Floats  # [phrases, words]
    edges: Ints  # [2, phrases]: the first and the last word that is not punctuation
    symbols: Ints  # [5, phrases]: hashes of the category, the first and last word, and the first and last tag
    marks: Floats  # [2, phrases]: whether the very first and last word are punctuation
    is_word: Floats
    parents: Ints  # the smallest phrase around each; one at the top is its own
    place: Ints  # in a chain of phrases over the same words: 0 alone, 1 outermost, 2 innermost, 3 between

    @classmethod
    def of(cls, tree: Tree, phrases: Sequence[Phrase], labels: Sequence[str] = ()) -> Self:
        members, is_word = np.zeros((len(phrases), len(tree.words)), np.float32), ~is_punctuation(tree.words)
        for row, phrase in zip(members, phrases, strict=True):
            for start, end in phrase:
                row[start:end] = 1
        ranked = members * (1 + is_word)
        edges = (
            np.stack([ranked.argmax(1), len(is_word) - 1 - ranked[:, ::-1].argmax(1)])
            if phrases
            else np.zeros((2, 0), int)
        )
        words, tags = codes(map(folded, tree.words)), codes(tree.tags or [""] * len(tree.words))
        symbols = np.stack([codes(labels or [""] * len(phrases)), *words[edges], *tags[edges]])
        outermost = np.array([(phrase[0][0], phrase[-1][1] - 1) for phrase in phrases], int).reshape(-1, 2).T
        words_in, order = members * is_word, np.arange(len(phrases))
        is_inside = (words_in @ words_in.T == words_in.sum(1)[:, None]) & (order < order[:, None])
        parents = np.where(is_inside.any(1), (is_inside * order).max(1, initial=0), order)
        is_twin = is_inside & (words_in.sum(1) == words_in.sum(1)[:, None])
        marks, place = (~is_word[outermost]).astype(np.float32), is_twin.any(0) + 2 * is_twin.any(1)
        return cls(members, edges, symbols, marks, is_word.astype(np.float32), parents, place)

    @classmethod
    def in_tree(cls, tree: Tree) -> Self:
        phrases = tree.phrases
        return cls.of(tree, list(phrases.values()), [tree.labels.get(number, "") for number in phrases])


class Pairs(NamedTuple):
    """The pairs of two sentences' phrases that are worth classifying, and their features."""

    shape: tuple[int, int]
    first: Ints
    second: Ints
    geometry: Floats  # [pairs, features]; the first is the share of word links that the two phrases have in common
    symbols: Ints

    @classmethod
    def of(cls, one: Phrases, other: Phrases, links: Floats) -> Self:
        """`links` are [words of one, words of the other]."""
        links = links * (0.1 + 0.9 * one.is_word[:, None] * other.is_word)
        reach, other_reach = one.members @ links, other.members @ links.T
        shared, own, others = reach @ other.members.T, reach.sum(1), other_reach.sum(1)
        overlap = shared / (own[:, None] + others - shared + 0.1)
        # A phrase without any word link can still be linked by its place.
        middles = [side.edges.mean(0) / max(len(side.is_word), 1) for side in (one, other)]
        distortion = np.abs(middles[0][:, None] - middles[1])
        i, j = np.nonzero((overlap > _LEAST_OVERLAP) | ((own[:, None] + others < 1) & (distortion < 0.2)))
        sizes = (one.members @ one.is_word)[i] + 0.5, (other.members @ other.is_word)[j] + 0.5
        common, value = shared[i, j], overlap[i, j]
        both_ways = [
            (common / (own[i] + 0.1), common / (others[j] + 0.1)),
            (np.tanh(own[i] - common), np.tanh(others[j] - common)),
            (common / sizes[0], common / sizes[1]),
            (value - overlap.max(1, initial=0)[i], value - overlap.max(0, initial=0)[j]),
            (1.0 * (value >= overlap.max(1, initial=0)[i]), 1.0 * (value >= overlap.max(0, initial=0)[j])),
            (1 / sizes[0], 1 / sizes[1]),
            (sizes[0] / (one.is_word.sum() + 0.5), sizes[1] / (other.is_word.sum() + 0.5)),
            (value - overlap[one.parents[i], j], value - overlap[i, other.parents[j]]),
        ]
        for edge in range(2):  # whether the words at the edges are linked into the other phrase, and out of it
            inward = other_reach[j, one.edges[edge, i]], reach[i, other.edges[edge, j]]
            outward = links.sum(1)[one.edges[edge, i]] - inward[0], links.sum(0)[other.edges[edge, j]] - inward[1]
            both_ways += [inward, outward, (one.marks[edge, i], other.marks[edge, j])]
        columns = [
            value,
            distortion[i, j],
            np.abs(np.log(sizes[0] / sizes[1])),
            *np.maximum(value - _KNOTS[:, None], 0),
        ]
        columns += [links[one.edges[edge, i], other.edges[edge, j]] for edge in range(2)]
        columns.append(overlap[one.parents[i], other.parents[j]])
        ways = np.array(both_ways, np.float32)
        geometry = np.vstack([np.array(columns, np.float32), ways.min(1), ways.max(1)]).T
        a, b = one.symbols[:, i], other.symbols[:, j]
        above = one.symbols[0, one.parents[i]], other.symbols[0, other.parents[j]]
        labels, places = a[0] * 31 + b[0], one.place[i] * 4 + other.place[j]
        conjunctions = [labels * 31 + own for own in (a[3] * 31 + b[3], places, above[0] * 31 + above[1], value > 0.7)]
        own_kinds = [
            side[0] * 31 + own
            for side, kinds in ((a, (above[0], one.place[i])), (b, (above[1], other.place[j])))
            for own in kinds
        ]
        symbols = np.vstack([a * 31 + b, a[[0, 3]], b[[0, 3]], places, *conjunctions, *own_kinds]).T
        return cls((len(own), len(others)), i, j, geometry, hashed(symbols, _HASHED))


@dataclass(frozen=True)
class Linker:
    """Without weights, a pair's probability is the share of word links that it has in common."""

    weights: Floats | None = None

    @classmethod
    def fit(cls, examples: Iterable[tuple[Pairs, Bools]]) -> Self:
        """Each example has a matrix of which phrases are linked."""
        listed = [(pairs.geometry, pairs.symbols, truth[pairs.first, pairs.second]) for pairs, truth in examples]
        if not any(labels.any() for _, _, labels in listed):
            return cls()
        geometry, symbols, labels = (np.concatenate(column) for column in zip(*listed, strict=True))
        return cls(fit_maxent(hstack([indicators(symbols, _HASHED) * _LEXICAL_SCALE, geometry * 2], "csr"), labels))

    def probabilities(self, pairs: Pairs) -> Floats:
        matrix = np.zeros(pairs.shape, np.float32)
        if (weights := self.weights) is None:
            matrix[pairs.first, pairs.second] = pairs.geometry[:, 0] ** 1.5
        else:
            odds = (
                _LEXICAL_SCALE * weights[pairs.symbols].sum(1) + 2 * pairs.geometry @ weights[_HASHED:-1] + weights[-1]
            )
            matrix[pairs.first, pairs.second] = expit(odds)
        return matrix


def gold_links(one: Tree, other: Tree) -> Bools:
    return np.asarray(np.equal.outer(list(one.phrases), list(other.phrases)))


def greedy_groups(links: Iterable[tuple[float, tuple[str, int], tuple[str, int]]]) -> list[dict[str, int]]:
    """Join phrases, surest link first, so that a group has at most one phrase of each language.

    Two groups are joined only if their members are linked on the whole, so one stray link cannot chain them.
    """
    listed = sorted(links, key=lambda link: -link[0])
    strength = {frozenset(link[1:]): link[0] for link in listed}
    group_of: dict[tuple[str, int], dict[str, int]] = {}
    for probability, one, other in listed:
        if probability > LINKED:
            own, others = (group_of.get(member, dict([member])) for member in (one, other))
            between = [strength.get(frozenset((a, b)), 0) for a in own.items() for b in others.items()]
            if own.keys().isdisjoint(others) and np.mean(between) > LINKED:
                group_of |= dict.fromkeys((joined := own | others).items(), joined)
    return list({id(group): group for group in group_of.values()}.values())
