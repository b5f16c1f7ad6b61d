"""Running text that is not aligned yet: plain documents and Europarl's day files, alone or in folders."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path

from trigpoint.corpus.errors import TrigpointError
from trigpoint.formats.files import read_lines
from trigpoint.formats.folders import files_in
from trigpoint.formats.plain import require_text, require_within_limits
from trigpoint.formats.records import places_named
from trigpoint.text.sentences import split_row
from trigpoint.text.tokenizer import tokenizer_for

_TAG = re.compile(r"<(CHAPTER|SPEAKER) ID=\"?([\w-]+)[^<>]*>|<P>")
_WRAPPED = 0.25  # the share of lines that start in lower case, above which lines are not paragraphs


@dataclass
class Document:
    """Its sentences that are not blank."""

    texts: list[str] = field(default_factory=list)
    words: list[list[str]] = field(default_factory=list)
    numbers: list[int] = field(default_factory=list)  # from 0; the lines, in a file that was split already
    marks: dict[str, int] = field(default_factory=dict)  # the sentence after each chapter and speaker mark


def documents_in(path: Path, language: str) -> dict[str, Path]:
    """A folder's files, by their names less the language's code. A single file has no name."""
    if not path.is_dir():
        return {"": path}
    documents: dict[str, Path] = {}
    for file in _files_under(path):
        pieces = re.split(r"([._/-])", file.relative_to(path).as_posix().removesuffix(".gz").removesuffix(".txt"))
        codes = places_named(language, pieces[::2]) if len(pieces) > 1 else []
        for place in codes[-1:]:
            del pieces[max(2 * place - 1, 0) : max(2 * place + 1, 2)]
        if (name := "".join(pieces)) in documents:
            raise TrigpointError(f"and {documents[name]} are both the document {name}; keep one", file)
        documents[name] = file
    if not documents:
        raise TrigpointError("holds no documents", path)
    return documents


def read_document(path: Path, language: str, *, presplit: bool) -> Document:
    lines, tokenizer = list(enumerate(read_lines(path), 1)), tokenizer_for(language)
    has_tags = any(tag[1] for _, line in lines if "<" in line for tag in _TAG.finditer(line))
    document, chapter = Document(), ""
    for number, line in lines if has_tags else require_text(lines, path) if presplit else _paragraphs(lines, path):
        pieces = _TAG.split(line) if has_tags else [line]
        for text, kind, name in zip(pieces[::3], [*pieces[1::3], None], [*pieces[2::3], None], strict=True):
            if presplit:
                sentences = [(text.strip(), tokenizer.words(text))]
            else:
                sentences = [(s.surface(), list(s.form)) for s in split_row(tokenizer.sentence(text, number), language)]
            for sentence, words in sentences:
                if words:
                    require_within_limits(words, len(sentence), path, number)
                    document.numbers.append(number - 1 if presplit else len(document.texts))
                    document.texts.append(sentence)
                    document.words.append(words)
            if kind and name:
                chapter = name if kind == "CHAPTER" else chapter
                document.marks[f"{chapter} {kind} {name}"] = len(document.texts)
    return document


def _files_under(folder: Path) -> Iterator[Path]:
    for path in files_in(folder, ("",)):
        yield from _files_under(path) if path.is_dir() and not path.is_symlink() else [path]


def _paragraphs(lines: list[tuple[int, str]], path: Path) -> Iterable[tuple[int, str]]:
    """Each line is one, unless the text is wrapped: then each run of lines is."""
    starts = [line.lstrip()[0].islower() for _, line in require_text(lines, path) if line.strip()]
    if sum(starts) <= _WRAPPED * len(starts) or all(starts):
        return lines
    runs = (list(run) for is_filled, run in groupby(lines, lambda line: bool(line[1].strip())) if is_filled)
    return [(run[0][0], " ".join(line for _, line in run)) for run in runs]
