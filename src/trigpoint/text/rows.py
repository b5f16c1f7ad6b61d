"""Making rows of input ready to be annotated and written."""

import logging
from dataclasses import replace

from trigpoint.corpus.parallel import Row, Text
from trigpoint.corpus.sentence import BLANK, Sentence
from trigpoint.text.sentences import split_row

log = logging.getLogger(__name__)


def prepared(row: Row, row_id: str, *, split: bool) -> Row:
    """Each sentence with the `sent_id` and `text` that CoNLL-U requires. `split` is for plain text only."""
    sentences = [part for sentence in row for part in (split_row(sentence) if split else [sentence])]
    ids = [row_id] if len(sentences) == 1 else [f"{row_id}.{number}" for number in range(1, len(sentences) + 1)]
    return tuple(_labelled(sentence, sent_id) for sentence, sent_id in zip(sentences, ids, strict=True))


def prepared_sentences(text: Text, *, split: bool) -> list[Sentence]:
    """Rows without a `sent_id` are numbered. Empty ones are counted and left out: CoNLL-U cannot hold them."""
    if empty := sum(not len(sentence) for sentence in text.sentences):
        log.warning("%s: %d empty rows are left out; the sent_ids keep the rest in place", text.path, empty)
    numbered = ((number, sentence) for number, sentence in enumerate(text.sentences, 1) if len(sentence))
    return [part for number, row in numbered for part in prepared((row,), str(number), split=split and text.plain)]


def _labelled(sentence: Sentence, sent_id: str) -> Sentence:
    joined = "".join(sentence.form)
    if joined.split() != [joined]:  # pretokenised text can hold what a FORM cannot: a tab, or white space at an edge
        forms = (form if "\t" not in form and "\r" not in form else " ".join(form.split()) for form in sentence.form)
        sentence = replace(sentence, form=tuple(form.strip() or BLANK for form in forms))
    sentence = sentence.with_comment("sent_id", sent_id)
    return sentence if sentence.comment("text") is not None else sentence.with_comment("text", sentence.surface())
