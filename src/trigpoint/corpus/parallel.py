"""Texts, and the join that puts translations of one row side by side."""

import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from trigpoint.corpus.errors import TrigpointError
from trigpoint.corpus.sentence import Sentence, words_of
from trigpoint.corpus.tokens import Tokens

log = logging.getLogger(__name__)

Row = tuple[Sentence, ...]  # the sentences under one id; none where a text lacks the row


@dataclass(frozen=True)
class Text:
    """One input. A plain text has one sentence for each line, the empty ones included."""

    language: str
    path: Path
    sentences: list[Sentence]
    plain: bool = False
    has_marks: bool = False  # its reader has already turned its own functions into `Arg`


@dataclass(frozen=True)
class Side:
    """A text's rows, in the order of a join."""

    text: Text
    ids: list[str]
    rows: list[Row]

    def tokens(self) -> Tokens:
        return Tokens.of(map(words_of, self.rows))


def join(texts: Sequence[Text]) -> list[Side]:
    """Give each text the rows of the first, by `sent_id` or, where ids have nothing in common, by position."""
    ids = [[sentence.sent_id for sentence in text.sentences] for text in texts]
    # Treebanks that number all their sentences "document.sentence" alike are parallel sentence by sentence.
    alike = len(texts) > 1 and all(own == ids[0] for own in ids) and all("." in (one or "") for one in ids[0])
    tables = [_rows_by_id(text, own, regroup=not alike) for text, own in zip(texts, ids, strict=True)]
    numbered = [not any(own) for own in ids]
    require_equal_lengths([(t.path, len(t.sentences)) for t, plain in zip(texts, numbered, strict=True) if plain])
    lead = tables[0]
    strangers = [number for number, table in enumerate(tables) if number and lead.keys().isdisjoint(table)]
    _require_one_order([(texts[number], tables[number]) for number in strangers])
    sides = []
    for number, (text, table) in enumerate(zip(texts, tables, strict=True)):
        if number in strangers:
            lengths = [(texts[0].path, len(lead)), (text.path, len(table))]
            require_equal_lengths(lengths, "their sent_ids have nothing in common, so they are joined by position")
            rows = list(table.values())
        else:
            _report_unshared(texts[0], lead, text, table, lead_numbered=numbered[0], own_numbered=numbered[number])
            rows = [table.get(row_id, ()) for row_id in lead]
        sides.append(Side(text, list(lead), rows))
    return sides


def require_equal_lengths(lengths: Sequence[tuple[Path, int]], why: str = "they must be parallel row by row") -> None:
    for path, length in lengths[1:]:
        if length != lengths[0][1]:
            raise TrigpointError(f"{lengths[0][0]} has {lengths[0][1]} rows but {path} has {length}; {why}")


def _rows_by_id(text: Text, sent_ids: list[str | None], *, regroup: bool) -> dict[str, Row]:
    ids = [sent_id or str(number) for number, sent_id in enumerate(sent_ids, 1)]
    seen: dict[str, int] = {}
    for sent_id, sentence in zip(ids, text.sentences, strict=True):
        if sent_id in seen:
            cause = f"sent_id {sent_id} is used again (first on line {seen[sent_id]})"
            raise TrigpointError(cause, text.path, sentence.line)
        seen[sent_id] = sentence.line
    pairs = list(zip(ids, text.sentences, strict=True))
    if regroup and all(re.fullmatch(r"\d+(\.\d+)?", sent_id) for sent_id in ids):
        rows = groupby(pairs, lambda pair: pair[0].partition(".")[0])
        grouped = [(row_id, tuple(sentence for _, sentence in parts if len(sentence))) for row_id, parts in rows]
        if len(table := dict(grouped)) == len(grouped):
            return table
    return {sent_id: (sentence,) if len(sentence) else () for sent_id, sentence in pairs}


def _require_one_order(strangers: list[tuple[Text, dict[str, Row]]]) -> None:
    for number, (text, table) in enumerate(strangers):
        for other, other_table in strangers[:number]:
            if len(table) == len(other_table) and table.keys() & other_table and list(table) != list(other_table):
                raise TrigpointError(
                    f"{other.path} and {text.path} have their sent_ids in different orders, so a join by position "
                    "is ambiguous; give every file the same sent_ids"
                )


def _report_unshared(
    lead: Text, lead_rows: dict[str, Row], text: Text, rows: dict[str, Row], *, lead_numbered: bool, own_numbered: bool
) -> None:
    extra = [row_id for row_id in rows if row_id not in lead_rows]
    missing = [row_id for row_id in lead_rows if row_id not in rows]
    # A file without ids has all its rows, so an id that it lacks means that the files do not belong together.
    for numbered, other, lacking in (
        (lead, text, extra if lead_numbered else []),
        (text, lead, missing * own_numbered),
    ):
        if lacking:
            raise TrigpointError(
                f"{numbered.path} has {len(numbered.sentences)} rows, numbered from 1, but {other.path} has "
                f"{len(rows if other is text else lead_rows)} rows, among them sent_id {lacking[0]}"
            )
    if extra:
        log.warning(
            "%s: %d rows are not in %s and are left out (first: %s)", text.path, len(extra), lead.path, extra[0]
        )
    if missing:
        log.warning("%s lacks %d of the rows of %s (first: %s)", text.path, len(missing), lead.path, missing[0])
