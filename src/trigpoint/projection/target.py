"""Getting the target ready: what is the user's in it stays, and what an earlier run wrote goes."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from pathlib import Path

from trigpoint.corpus.arguments import marks_in
from trigpoint.corpus.errors import TrigpointError
from trigpoint.corpus.parallel import Side, Text
from trigpoint.corpus.provenance import CHECKED, checked, is_corrected, stamped, users_part
from trigpoint.corpus.sentence import Column, Row, Sentence
from trigpoint.formats.conllu import forms_in, read_records
from trigpoint.formats.inputs import Input
from trigpoint.text.rows import prepared_side

KEPT_TREES = "kept trees"


def users_sentences(text: Text) -> list[Sentence]:
    """The sentences that a person has annotated. Their heads will be kept, so they must fit one tree."""
    sentences = [sentence for sentence in map(users_part, text.sentences) if sentence.is_annotated]
    for sentence in sentences:
        if sentence.head.count(0) > 1:
            raise TrigpointError(
                "the sentence has several roots, so it cannot be kept as it is", text.path, sentence.line
            )
    return sentences


def require_corrections_kept(output: Path, target: Input, corrections: Sequence[Sentence] = ()) -> None:
    """An earlier output may have been corrected since. It is replaced only if the new one will have that work too."""
    lines: dict[Column, int] = {}  # of the checked sentences, by their words
    with suppress(TrigpointError):  # whatever else is there was named to be replaced
        for _, line, text in read_records(output) if output.is_file() else ():
            if f"{CHECKED} = yes" in text:
                lines[tuple(forms_in(text))] = line
    if lines:
        parts = () if target.is_plain else target.read_in_parts()
        for sentence in chain(corrections, (s for part in parts for s in part.sentences if is_corrected(s))):
            lines.pop(sentence.form, None)
    if lines:
        cause = f"has {len(lines)} checked sentences that would be lost; choose another output, or remove it"
        raise TrigpointError(cause, output, min(lines.values()))


def prepared_target(target: Side, corrections: Sequence[Sentence], *, split: bool) -> Side:
    """`corrections` replace the sentences with the same words. `split` applies to plain text only."""
    known = {sentence.form: sentence for sentence in corrections}
    if not target.text.plain:
        users_sentences(target.text)  # refuses what cannot be kept

    def corrected(sentence: Sentence) -> Sentence:
        if (better := known.get(sentence.form)) is None or is_corrected(sentence):
            return users_part(sentence)
        comments = (
            sentence.comments if better.surface() == sentence.surface() else sentence.without_comment("text").comments
        )
        return checked(replace(better, comments=comments).with_comment("text", better.surface()))

    ready = prepared_side(target, split=split)
    return (
        replace(ready, rows=[tuple(map(corrected, row)) for row in ready.rows])
        if known or not target.text.plain
        else ready
    )


def finished(before: Sequence[Row], after: Sequence[Row], counts: Counter[str]) -> Iterator[Sentence]:
    """The annotated sentences, each with its record of what was added. `counts` adds that up."""
    for old_row, row in zip(before, after, strict=True):
        for old, sentence in zip(old_row, row, strict=True):
            counts["sentences"] += 1
            marks = [marks_in(misc) for misc in sentence.misc if "Arg" in misc]
            counts["arguments"] += sum([len(own.entries) for own in marks])
            counts["unsure pairs"] += sum([len(own.unsure) for own in marks])
            counts[KEPT_TREES] += old.has_tree
            counts["spans"] += "|".join(sentence.misc).count("Span=B")
            counts["sentences whose own annotation was kept"] += old.is_annotated
            yield stamped(old, sentence)
