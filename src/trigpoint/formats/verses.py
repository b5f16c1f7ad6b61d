"""Text whose rows have ids: a key and a row on each line, or a Bible in USFM. Verses become ids such as GEN.1.1."""

import re
from collections.abc import Iterator
from pathlib import Path

from trigpoint.corpus.errors import TrigpointError
from trigpoint.formats.files import read_lines
from trigpoint.formats.records import Record

_VERSE = re.compile(r"\s*((?:\d\s?)?[^\W\d_]+)[\s.](\d+)[:.](\d+[a-z]?(?:-\d+[a-z]?)?)(?:\s+|$)")
_KEY = re.compile(r" *([^\t]*[^\t ]) *\t| *(\S*\d\S*)(?: +|$)")
_NOTE = re.compile(r"\\(f|fe|ef|x|ex|fig|va|vp|ca|rq|cat)\s.*?\\\1\*|\\esb\s.*?\\esbe", re.DOTALL)
_HEADING = r"id|ide|usfm|sts|rem|h\d?|toca?\d|i(?!t\b)[a-z]+\d?|mte?\d?|ms\d?|mr|s\d?|sr|sp|sd\d?|r|d|c[lpd]|qa|lit"
_ITEM = re.compile(
    rf"\\(?P<number>[cv])\s+(?P<value>[^\s\\]+)\s?|\\(?P<heading>{_HEADING})(?![\w*-])(?P<rest>(?:(?!\\[cv]\s).)*)"
    r"|\|[^\\]*(?=\\\+?[\w-]*\*)|\\\+?[\w-]*(?:\*|[ \n]?)|(?P<text>[^\\|]+|\|)"
)


def read_keyed(path: Path) -> Iterator[Record]:
    for number, line in enumerate(read_lines(path), 1):
        if match := _VERSE.match(line):
            key = _verse_id(match[1], match[2], match[3])
        elif match := _KEY.match(line):
            key = "_".join((match[1] or match[2]).split())
        elif line.strip():
            raise TrigpointError("expected an id and a tab, or a verse such as GEN 1:1, before the text", path, number)
        else:
            continue
        yield key, number, line[match.end() :]


def read_usfm(path: Path) -> Iterator[Record]:
    """The verses, without headings, notes and markup. A bridge keeps its range: GEN.1.1-2."""
    text = _NOTE.sub(lambda note: "\\*" + "\\-\n" * note[0].count("\n"), "\n".join(read_lines(path)))
    book, chapter, line, start, verse, parts = "", "1", 1, 0, "", list[str]()
    for item in _ITEM.finditer(text + "\n\\c end"):
        if item["number"] or item["heading"] == "id":
            if verse:
                joined = " ".join("".join(parts).replace("//", " ").split()).replace("~", "\u00a0")
                yield _verse_id(book, chapter, verse), start, joined
            verse, start, parts = item["value"] if item["number"] == "v" else "", line, []
            if verse and not book:
                raise TrigpointError("this verse comes before any \\id that names its book", path, line)
            if verse and not verse[0].isdigit():
                raise TrigpointError(f"expected a verse number after \\v, found {verse!r}", path, line)
            chapter = item["value"] if item["number"] == "c" else "1" if item["heading"] else chapter
            book = "".join(item["rest"].split()[:1]) if item["heading"] else book
        elif item["text"]:
            if not book and item["text"].strip():
                raise TrigpointError("expected USFM, which starts with \\id and a book's code", path, line)
            parts.append(item["text"])
        line += item[0].count("\n")


def _verse_id(book: str, chapter: str, verse: str) -> str:
    return ".".join(["".join(book.split()).upper(), chapter.lstrip("0") or "0", verse.lstrip("0") or "0"])
