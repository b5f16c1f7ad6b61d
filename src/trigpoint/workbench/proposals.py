"""Brackets and links proposed for the lines that have none yet, from the word links or from a trained model."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from itertools import count

import numpy as np

from trigpoint.corpus.arrays import Floats
from trigpoint.corpus.brackets import Tree
from trigpoint.corpus.links import Links
from trigpoint.search.collection import Collection
from trigpoint.treebank.linker import LINKED, Linker, Pairs, Phrases
from trigpoint.treebank.transfer import projected_tree
from trigpoint.workbench.bracketing import fresh_number

Trees = Mapping[str, Tree]  # by language


class Proposer(ABC):
    """For one row."""

    @abstractmethod
    def _brackets(self, trees: Trees) -> dict[str, Tree]:
        """For the lines that have none. Their indices mean nothing."""

    @abstractmethod
    def _likeness(self, trees: Trees, language: str, other: str) -> Floats:
        """How likely each phrase of one language is to be linked to each of the other."""

    def proposed(self, trees: Trees) -> dict[str, Tree]:
        """Each is linked to the bracketed lines and to the proposals above it."""
        found: dict[str, Tree] = {}
        for language, tree in self._brackets(trees).items():
            partners = self._partners({**trees, **found, language: tree}, language)
            unused = count(fresh_number([*trees.values(), *found.values()]))
            found[language] = tree.renumbered(
                {old: partners[old] if old in partners else next(unused) for old in tree.phrases}
            )
        return {language: tree for language, tree in found.items() if tree.brackets}

    def index_for(self, trees: Trees, language: str, number: int) -> int:
        """The index of the other lines that a new phrase should take, if no phrase of its own line has it."""
        wanted = self._partners(trees, language).get(number, number)
        return number if wanted in trees[language].phrases else wanted

    def _partners(self, trees: Trees, language: str) -> dict[int, int]:
        """One to one, surest first."""
        numbers, chances = list(trees[language].phrases), defaultdict(list)
        for other in (other for other, tree in trees.items() if other != language and tree.brackets and numbers):
            for index, column in zip(trees[other].phrases, self._likeness(trees, language, other).T, strict=True):
                chances[index].append(column)
        links = [
            (chance, number, index)
            for index, columns in chances.items()
            for number, chance in zip(numbers, np.mean(columns, axis=0).tolist(), strict=True)
        ]
        partners: dict[int, int] = {}
        for chance, number, index in sorted(links, reverse=True):
            if chance > LINKED and number not in partners and index not in partners.values():
                partners[number] = index
        return partners


class LinkProposer(Proposer):
    def __init__(self, collection: Collection, row: int) -> None:
        self._scene = collection.scene(row)

    def _brackets(self, trees: Trees) -> dict[str, Tree]:
        # A category need not survive translation, so labels are not carried over.
        done = {language: replace(tree, labels={}) for language, tree in trees.items() if tree.brackets}
        return {
            language: projected_tree(tree, [(done[other], self._matrix(trees, language, other)) for other in done])
            for language, tree in trees.items()
            if language not in done
        }

    def _likeness(self, trees: Trees, language: str, other: str) -> Floats:
        sides = Phrases.in_tree(trees[language]), Phrases.in_tree(trees[other])
        return Linker().probabilities(Pairs.of(*sides, self._matrix(trees, language, other)))

    def _matrix(self, trees: Trees, language: str, other: str) -> Floats:
        lengths = len(trees[language].words), len(trees[other].words)
        return Links.of([self._scene.between(language, other)]).matrix(0, *lengths)
