"""Precision, recall and F from counts that add up over sentences."""

from collections.abc import Hashable, Set
from typing import NamedTuple

Figures = dict[str, float | None]  # percentages; None where there is nothing to divide by


def percent(part: float, whole: float) -> float | None:
    return 100 * part / whole if whole else None


class Matches(NamedTuple):
    """
    >>> Matches().plus({1, 2}, {2, 3, 4}).f
    40.0
    """

    right: int = 0
    expected: int = 0
    found: int = 0

    def plus(self, expected: Set[Hashable], found: Set[Hashable]) -> Matches:
        return Matches(self.right + len(expected & found), self.expected + len(expected), self.found + len(found))

    @property
    def precision(self) -> float | None:
        return percent(self.right, self.found)

    @property
    def recall(self) -> float | None:
        return percent(self.right, self.expected)

    @property
    def f(self) -> float | None:
        return percent(2 * self.right, self.expected + self.found)

    def figures(self, prefix: str = "") -> Figures:
        return {f"{prefix}P": self.precision, f"{prefix}R": self.recall, f"{prefix}F": self.f}
