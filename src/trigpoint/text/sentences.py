"""Splitting a paragraph, or a row such as a Bible verse, into its sentences."""

from itertools import accumulate, pairwise

import regex
import sentencex

from trigpoint.corpus.sentence import Sentence
from trigpoint.text.tokenizer import short_code

_TERMINAL = regex.compile(r"\p{Sentence_Terminal}+")
_CLOSING = regex.compile(r"[\p{Pe}\p{Pf}\p{Sentence_Terminal}]+")
_QUOTE = regex.compile(r"\p{Quotation_Mark}")
_ENCLOSING = regex.compile(r"[\p{Quotation_Mark}\p{Ps}\p{Pe}]+")


def split_row(row: Sentence, language: str) -> list[Sentence]:
    """Split where sentencex does, but not inside a token, before lower case, or after what may be an ordinal."""
    if not _TERMINAL.search("".join(row.form[:-1])):
        return [row]
    starts = [0]
    for position in _after_stops(row, language):
        while position < len(row) and _trails(row, position):
            position += 1
        first = next((word[0] for word in row.form[position:] if word[0].isalnum()), "")
        is_ordinal = (
            len(row.form[position - 2]) <= 2 and row.form[position - 2].isdigit() and row.form[position - 1] == "."
        )
        if first and not (first.islower() or row.form[position] in ",;:" or is_ordinal) and position > starts[-1] + 1:
            starts.append(position)
    return [row.cut(start, end) for start, end in pairwise([*starts, len(row)])] if len(starts) > 1 else [row]


def _after_stops(row: Sentence, language: str) -> list[int]:
    # sentencex never splits between quotation marks or brackets, so it is shown none.
    shown = [
        "" if _ENCLOSING.fullmatch(word) else word if _TERMINAL.fullmatch(word) else f" {word}" for word in row.form
    ]
    text, letters = "".join(shown), accumulate(len("".join(word.split())) for word in shown)
    ends = set(accumulate(len("".join(part.split())) for part in sentencex.segment(short_code(language), text)))
    return [
        n
        for n, (word, end) in enumerate(zip(shown, letters, strict=True), 1)
        if end in ends and _TERMINAL.fullmatch(word)
    ]


def _trails(row: Sentence, position: int) -> bool:
    """Whether a word is punctuation that belongs to the sentence before it."""
    is_attached = "SpaceAfter=No" in row.misc[position - 1]
    return bool(_CLOSING.fullmatch(row.form[position]) or (is_attached and _QUOTE.fullmatch(row.form[position])))
