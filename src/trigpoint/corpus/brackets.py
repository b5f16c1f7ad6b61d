"""Lean trees: brackets whose indices say which phrases of different languages correspond."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

Stretch = tuple[int, int]  # of words: the first, and the one after the last
Phrase = tuple[Stretch, ...]  # its pieces, in order; more than one if it is discontinuous

MAX_DEPTH = 200  # of nested brackets


class Bracket(NamedTuple):
    start: int
    end: int
    number: int  # the index that the file shows


@dataclass(frozen=True)
class Tree:
    """Brackets are in the order in which they open, and never cross.

    >>> Tree.of("a b c".split(), {2: [(0, 1), (2, 3)], 1: [(0, 3)]}).phrases
    {1: ((0, 3),), 2: ((0, 1), (2, 3))}
    """

    words: tuple[str, ...]
    brackets: tuple[Bracket, ...] = ()
    labels: Mapping[int, str] = field(default_factory=dict)  # by index
    tags: tuple[str, ...] = ()  # of the words, where they are known

    @classmethod
    def of(
        cls,
        words: Iterable[str],
        phrases: Mapping[int, Iterable[Stretch]],
        labels: Mapping[int, str] | None = None,
        tags: Iterable[str] = (),
    ) -> Self:
        """Of two phrases with the same words, the earlier is the outer."""
        brackets = (Bracket(start, end, number) for number, pieces in phrases.items() for start, end in pieces)
        return cls(tuple(words), tuple(sorted(brackets, key=lambda b: (b.start, -b.end))), labels or {}, tuple(tags))

    @property
    def phrases(self) -> dict[int, Phrase]:
        pieces = defaultdict(list)
        for start, end, number in self.brackets:
            pieces[number].append((start, end))
        return {number: tuple(own) for number, own in pieces.items()}

    def renumbered(self, numbers: Mapping[int, int]) -> Self:
        brackets = tuple(bracket._replace(number=numbers[bracket.number]) for bracket in self.brackets)
        return replace(
            self, brackets=brackets, labels={numbers[number]: label for number, label in self.labels.items()}
        )

    def text_of(self, phrase: Phrase) -> str:
        return " ... ".join(" ".join(self.words[start:end]) for start, end in phrase)


@dataclass(frozen=True)
class TreeTuple:
    """Translations of one sentence, by language."""

    trees: Mapping[str, Tree]
    comments: tuple[str, ...] = ()
    line: int = field(default=0, compare=False)

    def line_of(self, language: str) -> int:
        """Where a language stands in a `.lean` file, whose comments come first."""
        extras = sum(bool(tree.labels) + bool(tree.tags) for tree in self.trees.values())
        return self.line and self.line + len(self.comments) + extras + list(self.trees).index(language)

    def shared_numbers(self, first: str, second: str) -> set[int]:
        return self.trees[first].phrases.keys() & self.trees[second].phrases.keys()


def cross(one: Stretch, other: Stretch) -> bool:
    return one[0] < other[0] < one[1] < other[1] or other[0] < one[0] < other[1] < one[1]


def pieces_of(positions: Iterable[int]) -> Phrase:
    """
    >>> pieces_of([4, 0, 1])
    ((0, 2), (4, 5))
    """
    members = set(positions)
    starts, lasts = (sorted(p for p in members if p + step not in members) for step in (-1, 1))
    return tuple((start, last + 1) for start, last in zip(starts, lasts, strict=True))


def trimmed(stretch: Stretch, is_punctuation: Sequence[bool]) -> Stretch | None:
    """Without the punctuation at its edges, on which annotators do not agree."""
    words = [position for position in range(*stretch) if not is_punctuation[position]]
    return (words[0], words[-1] + 1) if words else None


def with_links(trees: Mapping[str, Tree], groups: Iterable[Mapping[str, int]]) -> dict[str, Tree]:
    """Number the phrases afresh, from 1, so that only the members of a group share an index."""
    group_of = {member: tuple(group.items()) for group in groups for member in group.items()}
    numbers: dict[object, int] = {}
    return {
        language: tree.renumbered(
            {
                old: numbers.setdefault(group_of.get((language, old), (language, old)), len(numbers) + 1)
                for old in tree.phrases
            }
        )
        for language, tree in trees.items()
    }


def side_by_side(trees: Sequence[Tree]) -> Tree:
    """Several sentences as one line. Their indices must differ."""
    brackets, start = list[Bracket](), 0
    for tree in trees:
        brackets += [Bracket(b.start + start, b.end + start, b.number) for b in tree.brackets]
        start += len(tree.words)
    words, tags = (tuple(item for tree in trees for item in getattr(tree, name)) for name in ("words", "tags"))
    labels = {number: label for tree in trees for number, label in tree.labels.items()}
    return Tree(words, tuple(brackets), labels, tags if len(tags) == len(words) else ())
