"""Parallel sentences made ready for parsing and linking: what the network reads, and the word links."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

import numpy as np

from trigpoint.alignment.aligner import Aligner, Alignment, Pair
from trigpoint.corpus.arrays import Floats
from trigpoint.corpus.brackets import Tree, TreeTuple, with_links
from trigpoint.corpus.links import Links
from trigpoint.corpus.tokens import Tokens
from trigpoint.models.states import States
from trigpoint.treebank.linker import Linker, Pairs, Phrases, gold_links, greedy_groups

if TYPE_CHECKING:
    from trigpoint.models.encoder import Encoder


@dataclass(frozen=True)
class Material:
    languages: list[str]
    tuples: Sequence[TreeTuple]
    tokens: list[Tokens]
    states: list[States]  # none without an encoder
    links: dict[Pair, Links]
    aligner: Aligner

    @classmethod
    def of(
        cls, tuples: Sequence[TreeTuple], aligner: Aligner, encoder: Encoder | None, workers: int, kept: int = 0
    ) -> Self:
        """The languages are the aligner's. The encoder's states are kept for the first `kept` tuples."""
        tokens = [Tokens.of(own.trees[language].words for own in tuples) for language in aligner.languages]
        states = [States(encoder, text, range(kept)) for text in tokens] if encoder else []
        links = Alignment(aligner, tokens, states, workers).soft_links() if len(tokens) > 1 else {}
        return cls(aligner.languages, tuples, tokens, states, links, aligner)

    def trees(self, row: int) -> list[Tree]:
        return [self.tuples[row].trees[language] for language in self.languages]

    def matrix(self, pair: Pair, row: int) -> Floats:
        """Word links, in either order of the two languages."""
        if pair[0] > pair[1]:
            return self.matrix((pair[1], pair[0]), row).T
        lengths = [len(self.tuples[row].trees[self.languages[own]].words) for own in pair]
        return self.links[pair].matrix(row, *lengths)

    def phrase_pairs(self, row: int, trees: Sequence[Tree]) -> dict[Pair, Pairs]:
        phrases = [Phrases.in_tree(tree) for tree in trees]
        return {(a, b): Pairs.of(phrases[a], phrases[b], self.matrix((a, b), row)) for a, b in self.links}

    def learn_linker(self, rows: Sequence[int]) -> Linker:
        return Linker.fit(
            (pairs, gold_links(trees[a], trees[b]))
            for row, trees in zip(rows, map(self.trees, rows), strict=True)
            for (a, b), pairs in self.phrase_pairs(row, trees).items()
        )

    def linked(self, row: int, trees: Sequence[Tree], linker: Linker) -> TreeTuple:
        """The row with these trees, whose phrases share an index only where the linker joins them."""
        members = [
            [(language, number) for number in tree.phrases]
            for language, tree in zip(self.languages, trees, strict=True)
        ]
        links = [
            (float(matrix[i, j]), members[a][i], members[b][j])
            for (a, b), pairs in self.phrase_pairs(row, trees).items()
            for matrix in [linker.probabilities(pairs)]
            for i, j in np.argwhere(matrix > 0.02).tolist()
        ]
        by_language = dict(zip(self.languages, trees, strict=True))
        ordered = {language: by_language[language] for language in self.tuples[row].trees}
        return replace(self.tuples[row], trees=with_links(ordered, greedy_groups(links)))
