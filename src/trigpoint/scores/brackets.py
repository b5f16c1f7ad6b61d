"""Scores for brackets and phrase links. Punctuation at a bracket's edges, and the whole sentence, do not count."""

import random
from collections.abc import Sequence
from itertools import combinations

from trigpoint.corpus.brackets import Phrase, Stretch, Tree, TreeTuple, cross, trimmed
from trigpoint.scores.counts import Figures, Matches, percent

_RANDOM_DRAWS = 10


def scored_phrases(tree: Tree) -> dict[Phrase, int]:
    is_mark = [not any(map(str.isalnum, word)) for word in tree.words]
    unscored = ((), (trimmed((0, len(is_mark)), is_mark),))
    phrases = (
        (tuple(filter(None, (trimmed(piece, is_mark) for piece in phrase))), n) for n, phrase in tree.phrases.items()
    )
    return {phrase: number for phrase, number in phrases if phrase not in unscored}


def bracket_matches(gold: Sequence[Tree], found: Sequence[Tree]) -> Matches:
    matches = Matches()
    for expected, own in zip(gold, found, strict=True):
        matches = matches.plus(scored_phrases(expected).keys(), scored_phrases(own).keys())
    return matches


def score_brackets(gold: Sequence[Tree], found: Sequence[Tree]) -> Figures:
    """Kappa is F measured from the F of random brackets, as in the paper's footnote 3."""
    matches, labelled, by_chance, complete, crossing = Matches(), Matches(), Matches(), 0, 0
    chance = random.Random(0)
    for trees in zip(gold, found, strict=True):
        expected, own = map(scored_phrases, trees)
        matches = matches.plus(expected.keys(), own.keys())
        labelled = labelled.plus(
            *({(p, t.labels.get(n)) for p, n in side.items()} for side, t in zip((expected, own), trees, strict=True))
        )
        complete += expected.keys() == own.keys()
        pieces = [piece for phrase in expected for piece in phrase]
        crossing += sum(any(cross(piece, other) for piece in phrase for other in pieces) for phrase in own)
        for _ in range(_RANDOM_DRAWS):
            by_chance = by_chance.plus(
                expected.keys(), scored_phrases(_random_tree(trees[0].words, len(own), chance)).keys()
            )
    is_labelled = all(any(tree.labels for tree in side) for side in (gold, found))
    figures = matches.figures() | (labelled.figures("labelled ") if is_labelled else {})
    return figures | {
        "complete match": percent(complete, len(gold)),
        "average crossing": crossing / len(gold) if gold else None,
        "random F": by_chance.f,
        "kappa": percent((matches.f or 0) - (by_chance.f or 0), 100 - (by_chance.f or 0)),
    }


def link_matches(gold: Sequence[TreeTuple], found: Sequence[TreeTuple]) -> Matches:
    """Over all pairs of the output's languages. A link is right if both its phrases are."""
    matches = Matches()
    for both in zip(gold, found, strict=True):
        for pair in combinations(both[1].trees, 2):
            sides = ([scored_phrases(own.trees[language]) for language in pair] for own in both)
            matches = matches.plus(
                *({(p, q) for p, m in one.items() for q, n in other.items() if m == n} for one, other in sides)
            )
    return matches


def _random_tree(words: tuple[str, ...], size: int, chance: random.Random) -> Tree:
    """`size` of the nodes of a random binary tree."""
    nodes: list[Stretch] = [(0, len(words))]
    for start, end in nodes:
        if end - start > 1:
            split = chance.randrange(start + 1, end)
            nodes += [(start, split), (split, end)]
    return Tree.of(words, {n: [node] for n, node in enumerate(chance.sample(nodes[1:], min(size, len(nodes) - 1)))})
