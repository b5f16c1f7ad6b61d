"""Where the words, arcs and brackets of a drawing go. No font is read, so widths are estimates on the generous side."""

import unicodedata
from collections.abc import Sequence
from functools import cache
from itertools import accumulate

from trigpoint.corpus.arguments import Argument
from trigpoint.search.scene import Line

Interval = tuple[float, float]  # its left and right end

WORD_SIZE, SMALL_SIZE = 15, 10
_PADDING, _MOST_PADDING = 10, 34  # around a word
_EMS = dict.fromkeys("iIjl.,:;'|!’‘ ", 0.3) | dict.fromkeys('frt()[]-/"', 0.4) | dict.fromkeys("mwMW%@—", 0.93)


def text_width(text: str, size: float) -> float:
    return size * sum(map(_ems, text))


@cache
def _ems(letter: str) -> float:
    if unicodedata.category(letter) in ("Mn", "Me", "Cf"):
        return 0
    if unicodedata.east_asian_width(letter) in "WF":
        return 1
    return _EMS.get(letter, 0.7 if letter.isupper() or letter > "\u08ff" else 0.59)


def placed_words(lines: Sequence[Line]) -> tuple[list[list[Interval]], float]:
    """The room of each line's words, and the width of all. Shorter lines are spread out, which keeps links steep."""
    widths = list(map(_widths, lines))
    total, placed = max(map(sum, widths), default=0), []
    for line, own in zip(lines, widths, strict=True):
        spare = min((total - sum(own)) / max(len(own) - 1, 1), _MOST_PADDING)
        starts = accumulate((width + spare for width in own), initial=0.0)
        rooms = [(start, start + width) for start, width in zip(starts, own, strict=False)]
        placed.append([(total - right, total - left) for left, right in rooms] if line.is_right_to_left else rooms)
    return placed, total


def _widths(line: Line) -> list[float]:
    words, tags = line.tree.words, line.tree.tags or [""] * len(line.tree.words)
    widths = [
        max(text_width(word, WORD_SIZE), text_width(tag, SMALL_SIZE - 1), 8) + _PADDING
        for word, tag in zip(words, tags, strict=True)
    ]
    for argument in line.arguments:  # neighbours move apart, or their arc would vanish behind its label
        if abs(argument.predicate - argument.word) == 1:
            needed = text_width(label_of(argument), SMALL_SIZE) + 2 * _PADDING
            lack = needed - (widths[argument.predicate] + widths[argument.word]) / 2
            for word in argument[:2]:
                widths[word] += max(lack, 0)
    return widths


def label_of(argument: Argument) -> str:
    return argument.function + f" {argument.score:.2f}" * (argument.score < 0.995)


def levels(intervals: Sequence[Interval]) -> list[int]:
    """Each lies beyond the shorter ones that it overlaps; of two equal ones, the earlier is the outer.

    >>> levels([(0, 9), (0, 3), (4, 9), (5, 6)])
    [3, 1, 2, 1]
    """
    found: dict[int, int] = {}
    for place in sorted(range(len(intervals)), key=lambda own: (intervals[own][1] - intervals[own][0], -own)):
        left, right = intervals[place]
        under = (level for other, level in found.items() if intervals[other][0] < right and left < intervals[other][1])
        found[place] = max(under, default=0) + 1
    return [found[place] for place in range(len(intervals))]
