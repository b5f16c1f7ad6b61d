"""Plain text, with one row a line."""

import re
from collections.abc import Iterator
from pathlib import Path

from trigpoint.corpus.errors import TrigpointError
from trigpoint.corpus.sentence import MAX_WORDS, Sentence
from trigpoint.formats.files import read_lines
from trigpoint.text.tokenizer import Tokenizer, split_at_spaces

_NOT_TEXT = {
    "markup": re.compile(r"\s*(<(\?xml|!doctype|html|tmx|chapter id|speaker id|corpus|cesalign)\b|{\\rtf|%PDF)", re.I),
    "XLE output (name it .pl, or use --format xle)": re.compile(r"fstructure\("),
    "CoNLL-U (name it .conllu, or use --format conllu)": re.compile(r"1(\t[^\t]+){9}$"),
}
_LINES_CHECKED = 20
_NAACL_LINE = re.compile(r"<s snum=\d+>(.*)</s>\s*")


def read_words(path: Path, language: str, *, pretokenized: bool) -> Iterator[list[str]]:
    split = split_at_spaces if pretokenized else Tokenizer(language).words
    for number, line in _text_lines(path):
        words = split(line)
        require_within_limit(len(words), path, number)
        yield words


def read_plain(path: Path, language: str, *, pretokenized: bool) -> Iterator[Sentence]:
    """One sentence for each line, even an empty one."""
    tokenizer = Tokenizer(language)
    for number, line in _text_lines(path):
        sentence = Sentence.of(split_at_spaces(line), line=number) if pretokenized else tokenizer.sentence(line, number)
        require_within_limit(len(sentence), path, number)
        yield sentence


def format_words(words: list[str]) -> str:
    """A line that splits at spaces into as many tokens: a space inside a word becomes a no-break space."""
    return " ".join(word.replace(" ", "\u00a0") for word in words) + "\n"


def require_within_limit(words: int, path: Path, line: int) -> None:
    if words > MAX_WORDS:
        raise TrigpointError(f"{words} words are more than the limit of {MAX_WORDS} in a row", path, line)


def _text_lines(path: Path) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(read_lines(path), 1):
        if number <= _LINES_CHECKED:
            for kind, pattern in _NOT_TEXT.items():
                if pattern.match(line):
                    raise TrigpointError(f"expected one sentence a line, but this is {kind}", path, number)
        wrapped = line.startswith("<s snum=") and _NAACL_LINE.fullmatch(line)
        yield number, wrapped[1] if wrapped else line
