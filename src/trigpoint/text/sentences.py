"""Splitting a row of plain text, such as a Bible verse, into its sentences."""

from collections.abc import Sequence
from itertools import pairwise

import regex

from trigpoint.corpus.sentence import Sentence

_TERMINAL = regex.compile(r"\p{Sentence_Terminal}+")
_CLOSING = regex.compile(r"[\p{Pe}\p{Pf}\p{Sentence_Terminal}]+")
_QUOTE = regex.compile(r"\p{Quotation_Mark}")
_LONGEST_ABBREVIATION = 3


def split_row(row: Sentence) -> list[Sentence]:
    """Split after sentence-final punctuation that is followed by a word that is not in lower case."""
    starts, position = [0], 0
    while position < len(row):
        position += 1
        if _ends_sentence(row.form, position - 1, starts[-1]):
            while position < len(row) and _trails(row, position):
                position += 1
            letters = (word[0] for word in row.form[position:] if word[0].isalnum())
            if (first := next(letters, "")).isalpha() and not first.islower() and row.form[position] not in ",;:":
                starts.append(position)
    return [row.cut(start, end) for start, end in pairwise([*starts, len(row)])] if len(starts) > 1 else [row]


def _ends_sentence(words: Sequence[str], position: int, start: int) -> bool:
    if not _TERMINAL.fullmatch(words[position]) or position == start:
        return False
    before = words[position - 1]
    is_short = len(before) == 1 or (before[0].isupper() and len(before) <= _LONGEST_ABBREVIATION)
    is_abbreviation = (is_short and before.isalpha()) or (before.isdigit() and len(before) <= 2)  # or an ordinal
    return not (words[position] == "." and is_abbreviation)


def _trails(row: Sentence, position: int) -> bool:
    """Whether a word is punctuation that belongs to the sentence before it."""
    is_attached = "SpaceAfter=No" in row.misc[position - 1]
    return bool(_CLOSING.fullmatch(row.form[position]) or (is_attached and _QUOTE.fullmatch(row.form[position])))
