"""BIO files: a token and its tag on each line, and an empty line after each sentence."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from trigpoint.corpus.errors import TrigpointError
from trigpoint.corpus.sentence import Sentence
from trigpoint.corpus.spans import spans_of, tags_of, with_spans
from trigpoint.formats.files import read_blocks
from trigpoint.formats.plain import require_within_limit

_TAG = re.compile(r"O|[BIESLU]-[^\s|]+")


def read_bio(path: Path) -> Iterator[Sentence]:
    """Takes `token ... tag` (CoNLL 2002 and 2003), `number token tag ...` (Universal NER) and bare tokens."""
    for start, block in read_blocks(path):
        if not block[0].startswith("-DOCSTART-"):
            yield _sentence(list(enumerate(block, start)), path)


def format_bio(sentences: Iterable[Sentence]) -> Iterator[str]:
    return (line for number, sentence in enumerate(sentences, 1) for line in _lines(sentence, number))


def _lines(sentence: Sentence, number: int) -> Iterator[str]:
    if sentence.sent_id not in (None, str(number)):  # many tools know no comments, so only an id that is needed
        yield f"# sent_id = {sentence.sent_id}\n"
    for form, tag in zip(sentence.form, tags_of(sentence), strict=True):
        yield f"{form}\t{tag}\n"
    yield "\n"


def _sentence(block: list[tuple[int, str]], path: Path) -> Sentence:
    start, comments = block[0][0], []
    while block and _is_comment(block[0][1]):
        comments.append(block.pop(0)[1])
    rows = [[field.strip(" ") for field in line.strip(" \t").split("\t")] for _, line in block]
    rows = [row if len(row) > 1 else [field for field in row[0].split(" ") if field] for row in rows]
    if not rows:
        raise TrigpointError("these comments are followed by no tokens", path, start)
    require_within_limit(len(rows), path, start)
    if all(len(row) > 2 and row[0] == str(count) and _TAG.fullmatch(row[2]) for count, row in enumerate(rows, 1)):
        rows = [row[1:3] for row in rows]
    sentence = replace(Sentence.of((row[0] for row in rows), line=start), comments=tuple(comments))
    if all(len(row) == 1 for row in rows):
        return sentence
    for (number, line), row in zip(block, rows, strict=True):
        if len(row) == 1 or not _TAG.fullmatch(row[-1]):
            raise TrigpointError(f"expected a token and a tag such as O or B-PER, found {line!r}", path, number)
    return with_spans(sentence, spans_of([row[-1] for row in rows]))


def _is_comment(line: str) -> bool:
    """`# O` is the token `#` with its tag."""
    return line.startswith("# ") and ("=" in line or not _TAG.fullmatch(line.split()[-1]))
