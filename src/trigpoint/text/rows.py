"""Making rows of input ready to be annotated and written."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path

from trigpoint.corpus.joining import part_ids
from trigpoint.corpus.parallel import Side, Text
from trigpoint.corpus.sentence import BLANK, Row, Sentence
from trigpoint.text.sentences import split_row

log = logging.getLogger(__name__)


def _prepared(row: Row, row_id: str, language: str, split: bool) -> Row:
    """Each sentence with the `sent_id` and `text` that CoNLL-U requires."""
    sentences = [part for sentence in row for part in (split_row(sentence, language) if split else [sentence])]
    ids = [row_id] if len(sentences) == 1 else part_ids(row_id, len(sentences))
    return tuple(_labelled(sentence, sent_id) for sentence, sent_id in zip(sentences, ids, strict=True))


def prepared_parts(parts: Iterable[Text], *, split: bool) -> Iterator[Text]:
    """A text part by part, with its rows numbered throughout. Reports the empty ones at the end."""
    rows = empty = 0
    for part in parts:
        yield replace(part, sentences=prepared_sentences(part, split=split, first_number=rows + 1))
        rows, empty = rows + len(part.sentences), empty + sum(not len(sentence) for sentence in part.sentences)
    report_empty(part.path, empty)


def prepared_sentences(text: Text, *, split: bool, first_number: int = 1) -> list[Sentence]:
    """Rows without a `sent_id` are numbered. Empty ones are left out: CoNLL-U cannot hold them."""
    ids = [sentence.sent_id or str(number) for number, sentence in enumerate(text.sentences, first_number)]
    side = Side(text, ids, [(sentence,) if len(sentence) else () for sentence in text.sentences])
    return list(chain(*prepared_side(side, split=split).rows))


def prepared_side(side: Side, *, split: bool) -> Side:
    """Only plain text is split."""
    text, rows = side.text, zip(side.rows, side.ids, strict=True)
    return replace(side, rows=[_prepared(row, row_id, text.language, split and text.plain) for row, row_id in rows])


def report_empty(path: Path, count: int) -> None:
    if count:
        log.warning("%s: %d empty rows are left out; the sent_ids keep the rest in place", path, count)


def _labelled(sentence: Sentence, sent_id: str) -> Sentence:
    joined = "".join(sentence.form)
    if joined.split() != [joined]:  # pretokenised text can hold what a FORM cannot: a tab, or white space at an edge
        forms = (form if "\t" not in form and "\r" not in form else " ".join(form.split()) for form in sentence.form)
        sentence = replace(sentence, form=tuple(form.strip() or BLANK for form in forms))
    sentence = sentence.with_comment("sent_id", sent_id)
    return sentence if sentence.comment("text") is not None else sentence.with_comment("text", sentence.surface())
