"""The edits of a lean tuple. Each gives a new tuple, and refuses what the format cannot hold."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from trigpoint.corpus.brackets import Bracket, Stretch, Tree, TreeTuple, cross
from trigpoint.corpus.errors import TrigpointError


def fresh_number(trees: Iterable[Tree]) -> int:
    return max((bracket.number for tree in trees for bracket in tree.brackets), default=0) + 1


def with_trees(trees: TreeTuple, changed: Mapping[str, Tree]) -> TreeTuple:
    return replace(trees, trees={**trees.trees, **changed})


def bracketed(trees: TreeTuple, language: str, stretch: Stretch, number: int) -> TreeTuple:
    """Pieces with this index that the stretch overlaps give way to it. With any others, it is discontinuous."""
    tree = trees.trees[language]
    kept = [b for b in tree.brackets if b.number != number or b.end <= stretch[0] or stretch[1] <= b.start]
    for other in kept:
        if cross(other[:2], stretch):
            raise TrigpointError(f"these words would cross bracket {other.number}")
    return _with_brackets(trees, language, [*kept, Bracket(*stretch, number)])


def removed(trees: TreeTuple, language: str, bracket: Bracket) -> TreeTuple:
    return _with_brackets(trees, language, [own for own in trees.trees[language].brackets if own != bracket])


def unlinked(trees: TreeTuple, language: str, number: int) -> TreeTuple:
    return _renumbered(trees, language, {number: fresh_number(trees.trees.values())})


def linked(trees: TreeTuple, language: str, number: int, wanted: int) -> TreeTuple:
    """A phrase takes another language's index, and the phrase that had it here is unlinked."""
    return _renumbered(trees, language, {wanted: fresh_number(trees.trees.values())} | {number: wanted})


def joined(trees: TreeTuple, language: str, number: int, wanted: int) -> TreeTuple:
    """Two phrases of a line become the pieces of one."""
    phrases = trees.trees[language].phrases
    if any(one[0] < other[1] and other[0] < one[1] for one in phrases[number] for other in phrases[wanted]):
        raise TrigpointError("a bracket cannot be a piece of one that it overlaps")
    return _renumbered(trees, language, {number: wanted})


def _renumbered(trees: TreeTuple, language: str, changes: Mapping[int, int]) -> TreeTuple:
    tree = trees.trees[language]
    return with_trees(trees, {language: tree.renumbered({old: changes.get(old, old) for old in tree.phrases})})


def _with_brackets(trees: TreeTuple, language: str, brackets: list[Bracket]) -> TreeTuple:
    tree, numbers = trees.trees[language], {bracket.number for bracket in brackets}
    ordered = tuple(sorted(brackets, key=lambda bracket: (bracket.start, -bracket.end)))
    labels = {number: label for number, label in tree.labels.items() if number in numbers}
    return with_trees(trees, {language: replace(tree, brackets=ordered, labels=labels)})
