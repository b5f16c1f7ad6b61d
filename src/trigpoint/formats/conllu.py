"""CoNLL-U, read and written without loss."""

import re
from collections.abc import Iterable, Iterator
from itertools import repeat
from operator import itemgetter
from pathlib import Path

from trigpoint.corpus.arguments import marks_in
from trigpoint.corpus.errors import TrigpointError
from trigpoint.corpus.sentence import BLANK, MAX_WORDS, NO_HEAD, Column, Sentence
from trigpoint.formats.files import read_blocks, read_paragraphs, write_chunks
from trigpoint.formats.plain import require_within_limits

FIELDS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
_IDS = tuple(str(number) for number in range(1, MAX_WORDS + 1))
HEADS = {BLANK: NO_HEAD, "0": 0} | {word_id: int(word_id) for word_id in _IDS}
_HEAD_TEXTS = {head: text for text, head in HEADS.items()}
_SENT_ID = re.compile(r"(?:[^\S\n]*#.*\n)*?[^\S\n]*#[^\S\n]*sent_id[^\S\n]*=(.*)")
_FORM = re.compile(r"\n *\d+ *\t([^\t\n]*)")
_STRAY_SPACE = re.compile(r"(^|\t) | (\t|$)")


def read_conllu(path: Path) -> Iterator[Sentence]:
    """Harmless deviations, such as stray spaces or extra empty lines, are read; the rest is refused with its line."""
    return (parse_sentence(block, path, start) for start, block in read_blocks(path))


def read_records(path: Path) -> Iterator[tuple[str, int, str]]:
    for start, text in read_paragraphs(path):
        yield found[1].strip() if (found := _SENT_ID.match(text)) else "", start, text


def forms_in(text: str) -> list[str]:
    return [form.strip(" ") for form in _FORM.findall("\n" + text)]


def write_conllu(path: Path, sentences: Iterable[Sentence]) -> None:
    write_chunks(path, map(format_sentence, sentences))


def format_sentence(sentence: Sentence) -> str:
    s, heads = sentence, map(_HEAD_TEXTS.__getitem__, sentence.head)
    rows = zip(_IDS, s.form, s.lemma, s.upos, s.xpos, s.feats, heads, s.deprel, s.deps, s.misc, strict=False)
    lines = list(map("\t".join, rows))
    for position, fields in reversed(s.extras):
        lines.insert(position, "\t".join(fields))
    return "\n".join([*s.comments, *lines, "\n"])


def parse_sentence(block: list[str], path: Path, start: int) -> Sentence:
    first = next((index for index, line in enumerate(block) if not line.lstrip().startswith("#")), None)
    if first is None:
        raise TrigpointError("these comments are followed by no words", path, start)
    lines: list[int] | range = range(start + first, start + len(block))
    extras: tuple[tuple[int, Column], ...] = ()
    columns = _columns(block[first:], path, start + first)
    if columns[0] != _IDS[: len(lines)]:
        rows, lines, extras = set_extras_apart(list(zip(*columns, strict=True)), lines, path)
        columns = list(zip(*rows, strict=True))
    _, form, lemma, upos, xpos, feats, heads, deprel, deps, misc = columns
    head = tuple(map(HEADS.get, heads, repeat(MAX_WORDS + 1)))
    if (word := _faulty_head(head)) is not None:
        fault = "is not the id of a word in this sentence" if head[word] > len(head) else "makes a cycle"
        raise TrigpointError(f"HEAD {heads[word]} {fault}", path, lines[word])
    require_within_limits(form, len("".join(form)), path, start)
    comments = tuple(map(str.lstrip, block[:first]))
    sentence = Sentence(form, lemma, upos, xpos, feats, head, deprel, deps, misc, comments, extras, start)
    if "Arg" in "".join(misc):
        _check_arguments(sentence, lines, path)
    return sentence


def _columns(lines: list[str], path: Path, start: int) -> list[Column]:
    text = "\t\n\t".join(lines)
    fields = tuple(text.split("\t"))
    is_even = len(fields) == 11 * len(lines) - 1 and fields[10::11].count("\n") == len(lines) - 1
    if is_even and all(fields) and (" " not in text or not _STRAY_SPACE.search(text)):
        return [fields[column::11] for column in range(10)]
    rows = [[field.strip(" ") for field in line.rstrip(" \t").split("\t")] for line in lines]
    for number, row in enumerate(rows, start):
        if row[0].startswith("#"):
            raise TrigpointError("a comment must come before the words of its sentence", path, number)
        if len(row) == 2 and all(len(other) == 2 for other in rows):  # nothing but ID and FORM
            continue
        if len(row) != 10:
            raise TrigpointError(f"expected 10 tab-separated fields, found {len(row)}", path, number)
        if "" in row:
            raise TrigpointError(f"{FIELDS[row.index('')]} is empty; write _ for no value", path, number)
    return list(zip(*(row + [BLANK] * (10 - len(row)) for row in rows), strict=True))


def set_extras_apart(
    rows: list[Column], lines: list[int] | range, path: Path
) -> tuple[list[Column], list[int], tuple[tuple[int, Column], ...]]:
    words, word_lines, extras = list[Column](), list[int](), list[tuple[int, Column]]()
    covered, empty_nodes, range_line = 0, 0, -1
    for row, line in zip(rows, lines, strict=True):
        if row[0] == str(len(words) + 1):
            if len(words) == MAX_WORDS:
                raise TrigpointError(f"the sentence is longer than the limit of {MAX_WORDS} words", path, line)
            words.append(row)
            word_lines.append(line)
            empty_nodes = 0
            continue
        span = re.fullmatch(rf"{len(words) + 1}-([1-9]\d{{0,5}})", row[0])
        if span and covered <= len(words) < int(span[1]):
            covered, range_line = int(span[1]), line
        elif row[0] == f"{len(words)}.{empty_nodes + 1}" and range_line != line - 1:
            empty_nodes += 1
        else:
            raise TrigpointError(f"ID {row[0]} is malformed or out of place: word {len(words) + 1} is next", path, line)
        extras.append((len(words), row))
    if covered > len(words) or not words:
        raise TrigpointError("the sentence lacks words that its IDs call for", path, max(range_line, lines[0]))
    return words, word_lines, tuple(extras)


def _faulty_head(heads: tuple[int, ...]) -> int | None:
    """A word whose head is outside the sentence, or that is its own ancestor."""
    if (highest := max(heads)) > len(heads):
        return heads.index(highest)
    ancestors = (0, *heads, 0)  # the last is for NO_HEAD
    for _ in range(len(heads).bit_length()):  # each step looks twice as far up
        if not any(ancestors := itemgetter(*ancestors)(ancestors)):
            return None
    return min(filter(None, ancestors)) - 1


def _check_arguments(sentence: Sentence, lines: list[int] | range, path: Path) -> None:
    for word, misc in enumerate(sentence.misc):
        if "Arg" in misc:
            try:
                if (reach := marks_in(misc).reach) > len(sentence.misc):
                    raise ValueError(f"'{reach}' is not the id of a word in this sentence")
            except ValueError as error:
                raise TrigpointError(f"malformed arguments in {misc}: {error}", path, lines[word]) from error
