"""Texts, and their rows side by side."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from trigpoint.corpus.arrays import Ints
from trigpoint.corpus.columns import Columns
from trigpoint.corpus.joining import Listing, joined_rows, strings
from trigpoint.corpus.joining import require_equal_lengths as require_equal_lengths
from trigpoint.corpus.sentence import Row, Sentence, words_of
from trigpoint.corpus.tokens import Tokens


@dataclass(frozen=True)
class Text:
    """One input. A plain text has one sentence for each line, the empty ones included."""

    language: str
    path: Path
    sentences: Sequence[Sentence]
    plain: bool = False
    has_marks: bool = False  # its reader has already turned its own functions into `Arg`


@dataclass(frozen=True)
class Side:
    """A text's rows, in the order of a join."""

    text: Text
    ids: list[str]
    rows: Sequence[Row]
    as_read: Columns | None = None  # void once `rows` are replaced

    @cached_property
    def columns(self) -> Columns:
        return self.as_read if self.as_read and self.as_read.rows is self.rows else Columns.of(self.rows)

    def tokens(self) -> Tokens:
        return Tokens.of(row[0].form if len(row) == 1 else words_of(row) for row in self.rows)


def join(texts: Sequence[Text]) -> list[Side]:
    """Give each text the rows of the first, by `sent_id` or, where ids have nothing in common, by position."""
    listings = [
        Listing(
            text.path,
            strings(sentence.sent_id or "" for sentence in text.sentences),
            np.array([sentence.line for sentence in text.sentences], np.int64),
            text.plain,
        )
        for text in texts
    ]
    joined = zip(texts, joined_rows(listings), strict=True)
    return [Side(text, rows.ids.tolist(), rows_of(text, rows.starts, rows.sizes)) for text, rows in joined]


def rows_of(text: Text, starts: Ints, sizes: Ints) -> list[Row]:
    places = zip(starts.tolist(), sizes.tolist(), strict=True)
    return [tuple(filter(len, text.sentences[start : start + size])) for start, size in places]
