"""A sentence, stored column by column under CoNLL-U's own field names."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

Column = tuple[str, ...]

BLANK = "_"
NO_HEAD = -1
MAX_WORDS = 4096  # in a row; alignment and parsing need memory for the square of this


@dataclass(frozen=True, slots=True)
class Sentence:
    """The syntactic words of a sentence. `head` counts from 1, with 0 for the root and `NO_HEAD` for unknown.

    >>> Sentence.of(["We", "agree"]).with_comment("sent_id", "7").sent_id
    '7'
    """

    form: Column
    lemma: Column
    upos: Column
    xpos: Column
    feats: Column
    head: tuple[int, ...]
    deprel: Column
    deps: Column
    misc: Column
    comments: Column = ()
    # Multiword tokens and empty nodes: the number of words before each, and its ten fields.
    extras: tuple[tuple[int, Column], ...] = ()
    line: int = field(default=0, compare=False)  # where it starts in its file

    @classmethod
    def of(cls, words: Iterable[str], *, line: int = 0) -> Self:
        """A sentence with no annotation."""
        form = tuple(words)
        blank = (BLANK,) * len(form)
        return cls(form, blank, blank, blank, blank, (NO_HEAD,) * len(form), blank, blank, blank, line=line)

    def __len__(self) -> int:
        return len(self.form)

    @property
    def sent_id(self) -> str | None:
        return self.comment("sent_id")

    @property
    def has_heads(self) -> bool:
        return self.head.count(NO_HEAD) < len(self.head)

    @property
    def has_tree(self) -> bool:
        return self.has_heads and NO_HEAD not in self.head and BLANK not in self.deprel

    @property
    def has_marks(self) -> bool:
        """Whether any word has `Arg`."""
        return "|Arg=" in "|".join(["", *self.misc])

    @property
    def is_annotated(self) -> bool:
        """Whether it has any head, tag or argument."""
        return self.has_heads or self.upos.count(BLANK) < len(self) or self.has_marks

    def comment(self, key: str) -> str | None:
        """The value of the first `# key = value` comment."""
        for comment in self.comments:
            if key in comment and _comment_key(comment) == key:
                return comment.partition("=")[2].strip()
        return None

    def with_comment(self, key: str, value: str) -> Self:
        """Add a `# key = value` comment, unless there is one with that key."""
        if self.comment(key) is not None:
            return self
        return self._with(self.misc, (*self.comments, f"# {key} = {value}"))

    def with_misc(self, misc: Column) -> Self:
        return self._with(misc, self.comments)

    def _with(self, misc: Column, comments: Column) -> Self:
        """Several times as fast as `replace`, and done for every sentence of a corpus."""
        tree = self.form, self.lemma, self.upos, self.xpos, self.feats, self.head, self.deprel, self.deps
        return type(self)(*tree, misc, comments, self.extras, self.line)

    def without_comment(self, key: str) -> Self:
        kept = tuple(comment for comment in self.comments if key not in comment or _comment_key(comment) != key)
        return self if len(kept) == len(self.comments) else replace(self, comments=kept)

    def surface(self) -> str:
        """The running text, from the tokens and `SpaceAfter=No`."""
        if not self.extras and self.misc.count(BLANK) == len(self.misc):
            return " ".join(self.form).rstrip()
        tokens: list[tuple[str, str] | None] = list(zip(self.form, self.misc, strict=True))
        for start, fields in self.extras:
            if "-" in fields[0]:
                end = int(fields[0].partition("-")[2])
                tokens[start:end] = [(fields[1], fields[9])] + [None] * (end - start - 1)
        return "".join(form + " " * ("SpaceAfter=No" not in misc) for form, misc in filter(None, tokens)).rstrip()

    def cut(self, start: int, end: int) -> Sentence:
        """The words and spacing of a stretch of plain text."""
        return Sentence.of(self.form[start:end], line=self.line).with_misc(self.misc[start:end])


Row = tuple[Sentence, ...]  # the sentences under one id; none where a text lacks the row


def attributes(value: str) -> dict[str, str]:
    """The `Name=Value` items of a FEATS or MISC field."""
    return dict(item.split("=", 1) for item in value.split("|") if "=" in item)


def with_attributes(misc: str, changes: Mapping[str, str]) -> str:
    """A MISC field with some items replaced; an empty value removes its item."""
    kept = [] if misc == BLANK else [item for item in misc.split("|") if item.partition("=")[0] not in changes]
    return "|".join(kept + [f"{name}={value}" for name, value in changes.items() if value]) or BLANK


def words_of(sentences: Sequence[Sentence]) -> list[str]:
    return [form for sentence in sentences for form in sentence.form]


def _comment_key(comment: str) -> str | None:
    match = re.match(r"#\s*([^=]*?)\s*=", comment)
    return match[1] if match else None
