"""Plain text, with one row a line."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from trigpoint.corpus.errors import TrigpointError
from trigpoint.corpus.sentence import MAX_WORDS
from trigpoint.formats.files import read_lines

MAX_TOKEN = 2_000  # characters
_NOT_TEXT = {
    "markup": re.compile(r"\s*(<(\?xml|!doctype|html|tmx|corpus|cesalign)\b|{\\rtf|%PDF)", re.I),
    "a Europarl day file (align it with `trigpoint align-sentences`)": re.compile(r"\s*<(CHAPTER|SPEAKER) ID", re.I),
    "USFM (name it .usfm, or use --format usfm)": re.compile(r"\\id \w{3}\b"),
    "XLE output (name it .pl, or use --format xle)": re.compile(r"fstructure\("),
    "CoNLL-U (name it .conllu, or use --format conllu)": re.compile(r"1(\t[^\t]+){9}$"),
}
_LINES_CHECKED = 20
_NAACL_LINE = re.compile(r"<s snum=\d+>(.*)</s>\s*")


def read_plain(path: Path) -> Iterator[tuple[str, int, str]]:
    """A record for each line, even an empty one."""
    for number, line in require_text(enumerate(read_lines(path), 1), path):
        wrapped = line.startswith("<s snum=") and _NAACL_LINE.fullmatch(line)
        yield "", number, wrapped[1] if wrapped else line


def format_words(words: list[str]) -> str:
    """A line that splits at spaces into as many tokens: a space inside a word becomes a no-break space."""
    return " ".join(word.replace(" ", "\u00a0") for word in words) + "\n"


def require_within_limit(words: int, path: Path, line: int) -> None:
    if words > MAX_WORDS:
        raise TrigpointError(f"{words} words are more than the limit of {MAX_WORDS} in a row", path, line)


def require_within_limits(words: Sequence[str], characters: int, path: Path, line: int) -> None:
    if characters > MAX_TOKEN:
        require_within_limit(len(words), path, line)
        if max(map(len, words), default=0) > MAX_TOKEN:
            raise TrigpointError(f"a token is longer than the limit of {MAX_TOKEN:,} characters", path, line)


def require_text(lines: Iterable[tuple[int, str]], path: Path) -> Iterator[tuple[int, str]]:
    for number, line in lines:
        if number <= _LINES_CHECKED:
            for kind, pattern in _NOT_TEXT.items():
                if pattern.match(line):
                    raise TrigpointError(f"expected plain text, but this is {kind}", path, number)
        yield number, line
