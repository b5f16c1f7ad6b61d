"""What a source says about each of its rows, in the form that is projected."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

from trigpoint.corpus.errors import TrigpointError
from trigpoint.corpus.links import Links
from trigpoint.corpus.parallel import Side
from trigpoint.corpus.rows import merged
from trigpoint.corpus.schemes import Scheme, scheme_of
from trigpoint.corpus.sentence import BLANK, NO_HEAD, Row, Sentence, words_of
from trigpoint.corpus.spans import has_spans
from trigpoint.models.inventory import has_features
from trigpoint.projection.raw import Ballot
from trigpoint.text.retokenise import retokenised


@dataclass(frozen=True)
class Source:
    side: Side
    scheme: Scheme
    has_syntax: bool
    has_spans: bool
    has_features: bool
    teaches: bool  # a UD parser can learn from it

    @classmethod
    def of(cls, side: Side, functions: Mapping[str, str] | None = None) -> Self:
        scheme, sentences = scheme_of(side.text, functions), side.text.sentences
        has_syntax = scheme.reads_marks or any(s.has_heads or set(s.upos) - {BLANK} for s in sentences)
        teaches = scheme.is_ud and any(sentence.has_heads for sentence in sentences)
        source = cls(side, scheme, has_syntax, any(map(has_spans, sentences)), has_features(sentences), teaches)
        if not (source.has_syntax or source.has_spans):
            cause = "has no annotation to project; a source needs trees, tags, Arg marks or BIO spans"
            raise TrigpointError(f"{cause} (--parser LANG=MODEL parses plain text)", side.text.path)
        return source

    @property
    def language(self) -> str:
        return self.side.text.language

    def without_rows(self) -> Self:
        return replace(self, side=Side(replace(self.side.text, sentences=[]), [], []))

    def on_tokens_of(self, text: Side, losses: Counter[str]) -> Self:
        """A row without a parse keeps its words, which still help the aligner; it only casts no vote."""
        rows: list[Row] = []
        for analysed, row in zip(self.side.rows, text.rows, strict=True):
            words = words_of(row)
            moved = retokenised(merged(analysed), words) if analysed else None
            losses["analyses of other words than the text has"] += bool(analysed) and moved is None
            if moved is not None:
                lost = len(self.scheme.arguments(merged(analysed))) - len(self.scheme.arguments(moved))
                losses["arguments that fell into one token with their verb"] += max(lost, 0)
            rows.append((moved or Sentence.of(words),) if words else ())
        return replace(self, side=replace(self.side, rows=rows))

    def ballot(self, links: Links) -> Ballot:
        """`links` go from the target. A row without an analysis is not the same as one without arguments."""
        found = self.scheme.arguments_in(columns := self.side.columns)
        is_analysed = columns.rows_with(columns.head != NO_HEAD) | (found.pairs.lengths + found.unsure.lengths > 0)
        return Ballot(found, links.transposed(), is_analysed & (links.lengths > 0))

    @property
    def annotated_rows(self) -> int:
        columns = self.side.columns
        is_annotated = (columns.head != NO_HEAD) | columns.upos.mapped(BLANK.__ne__, bool) | self.has_spans
        return int((columns.rows_with(is_annotated) | (columns.marks.pairs.lengths > 0)).sum())
