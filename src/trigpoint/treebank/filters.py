"""The paper's Study A: word links lifted to phrases, and filters on how many phrases of a tuple align."""

from collections.abc import Sequence
from typing import NamedTuple

from trigpoint.corpus.arrays import Floats
from trigpoint.corpus.brackets import Tree
from trigpoint.scores.brackets import scored_phrases
from trigpoint.treebank.linker import Phrases
from trigpoint.treebank.material import Material


class Consensus(NamedTuple):
    number: float  # of aligned phrases, on average over the pairs of languages
    share: float  # of all phrases


def aligned_phrases(one: Tree, other: Tree, links: Floats) -> tuple[int, int, int]:
    """How many phrases of each tree align, and how many the two have. Phrases align if they share all their links."""
    sides = [Phrases.of(tree, list(scored_phrases(tree))) for tree in (one, other)]
    sure = (links > 0.5) * sides[0].is_word[:, None] * sides[1].is_word
    shared = sides[0].members @ sure @ sides[1].members.T
    own, others = sides[0].members @ sure.sum(1), sides[1].members @ sure.sum(0)
    aligned = (shared > 0) & (shared == own[:, None]) & (shared == others)
    return int(aligned.any(1).sum()), int(aligned.any(0).sum()), len(own) + len(others)


def consensus(material: Material, row: int, trees: Sequence[Tree]) -> Consensus:
    counts = [aligned_phrases(trees[a], trees[b], material.matrix((a, b), row)) for a, b in material.links]
    aligned = sum(first + second for first, second, _ in counts)
    return Consensus(aligned / max(2 * len(counts), 1), aligned / max(sum(total for *_, total in counts), 1))
