"""What a source says about each of its rows, in the form that is projected."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from trigpoint.corpus.arguments import Argument, marked_unsure
from trigpoint.corpus.errors import TrigpointError
from trigpoint.corpus.parallel import Side
from trigpoint.corpus.schemes import Scheme, scheme_of
from trigpoint.corpus.sentence import BLANK
from trigpoint.corpus.spans import has_spans


@dataclass(frozen=True, slots=True)
class RowArguments:
    """Positions count through the whole row, however many sentences it has."""

    arguments: list[Argument]
    unsure: list[tuple[int, int]]


@dataclass(frozen=True)
class Source:
    side: Side
    scheme: Scheme
    has_syntax: bool
    has_spans: bool

    @classmethod
    def of(cls, side: Side, functions: Mapping[str, str] | None = None) -> Self:
        scheme, sentences = scheme_of(side.text, functions), side.text.sentences
        has_syntax = scheme.reads_marks or any(s.has_heads or set(s.upos) - {BLANK} for s in sentences)
        source = cls(side, scheme, has_syntax, any(map(has_spans, sentences)))
        if not (source.has_syntax or source.has_spans):
            cause = "has no annotation to project; a source needs trees, tags, Arg marks or BIO spans"
            raise TrigpointError(f"{cause} (`trigpoint annotate` parses plain text)", side.text.path)
        return source

    @property
    def language(self) -> str:
        return self.side.text.language

    @property
    def teaches(self) -> bool:
        """Whether a UD parser can learn from it."""
        return self.scheme.is_ud and any(sentence.has_heads for sentence in self.side.text.sentences)

    def arguments(self, row: int) -> RowArguments | None:
        """None where the source has no analysis, which is not the same as finding no arguments."""
        found, start, is_analysed = RowArguments([], []), 0, False
        for sentence in self.side.rows[row]:
            arguments = self.scheme.arguments(sentence)
            unsure = marked_unsure(sentence) if self.scheme.reads_marks else []
            found.arguments.extend(argument.shifted(start) for argument in arguments)
            found.unsure.extend((predicate + start, word + start) for predicate, word in unsure)
            is_analysed = is_analysed or bool(arguments or unsure) or sentence.has_heads
            start += len(sentence)
        return found if is_analysed else None
