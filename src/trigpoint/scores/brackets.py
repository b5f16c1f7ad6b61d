"""Scores for brackets and phrase links. Punctuation at a bracket's edges, and the whole sentence, do not count."""

import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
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


class BracketCounts:
    """Kappa is F measured from the F of random brackets, as in the paper's footnote 3."""

    def __init__(self) -> None:
        self.matches = self.labelled = self.by_chance = Matches()
        self.trees = self.complete = self.crossing = 0
        self.has_labels, self.chance = (False, False), random.Random(0)

    def add(self, gold: Tree, found: Tree) -> None:
        expected, own = scored_phrases(gold), scored_phrases(found)
        self.matches = self.matches.plus(expected.keys(), own.keys())
        self.labelled = self.labelled.plus(
            *({(p, tree.labels.get(n)) for p, n in side.items()} for side, tree in ((expected, gold), (own, found)))
        )
        self.has_labels = self.has_labels[0] or bool(gold.labels), self.has_labels[1] or bool(found.labels)
        self.trees += 1
        self.complete += expected.keys() == own.keys()
        pieces = [piece for phrase in expected for piece in phrase]
        self.crossing += sum(any(cross(piece, other) for piece in phrase for other in pieces) for phrase in own)
        for _ in range(_RANDOM_DRAWS):
            drawn = scored_phrases(_random_tree(gold.words, len(own), self.chance))
            self.by_chance = self.by_chance.plus(expected.keys(), drawn.keys())

    def figures(self) -> Figures:
        figures = self.matches.figures() | (self.labelled.figures("labelled ") if all(self.has_labels) else {})
        return figures | {
            "complete match": percent(self.complete, self.trees),
            "average crossing": self.crossing / self.trees if self.trees else None,
            "random F": self.by_chance.f,
            "kappa": percent((self.matches.f or 0) - (self.by_chance.f or 0), 100 - (self.by_chance.f or 0)),
        }


def score_brackets(gold: Sequence[Tree], found: Sequence[Tree]) -> Figures:
    counts = BracketCounts()
    for expected, own in zip(gold, found, strict=True):
        counts.add(expected, own)
    return counts.figures()


def score_tuples(pairs: Iterable[tuple[TreeTuple, TreeTuple]]) -> Figures:
    """Of references and outputs: over all the output's languages, then for each, then for the links between them."""
    counts, links = defaultdict[str, BracketCounts](BracketCounts), Matches()
    for gold, found in pairs:
        for language, tree in found.trees.items():
            for prefix in ("", f"{language} ") if len(found.trees) > 1 else ("",):
                counts[prefix].add(gold.trees[language], tree)
        for languages in combinations(found.trees, 2):
            links = links.plus(_linked_phrases(gold, languages), _linked_phrases(found, languages))
    figures = {prefix + name: value for prefix, own in counts.items() for name, value in own.figures().items()}
    return figures | (links.figures("link ") if len(counts) > 1 else {})


def _linked_phrases(own: TreeTuple, languages: tuple[str, str]) -> set[tuple[Phrase, Phrase]]:
    """So a link is right only if both its phrases are."""
    first, second = (scored_phrases(own.trees[language]) for language in languages)
    return {(p, q) for p, m in first.items() for q, n in second.items() if m == n}


def _random_tree(words: tuple[str, ...], size: int, chance: random.Random) -> Tree:
    """`size` of the nodes of a random binary tree."""
    nodes: list[Stretch] = [(0, len(words))]
    for start, end in nodes:
        if end - start > 1:
            split = chance.randrange(start + 1, end)
            nodes += [(start, split), (split, end)]
    return Tree.of(words, {n: [node] for n, node in enumerate(chance.sample(nodes[1:], min(size, len(nodes) - 1)))})
