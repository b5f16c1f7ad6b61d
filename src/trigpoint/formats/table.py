"""Tables with a column for each language, separated by tabs or by `|||`."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from trigpoint.corpus.errors import TrigpointError
from trigpoint.formats.files import read_lines, write_chunks
from trigpoint.formats.records import Record, column_number, places_named

BARS = "|||"
_LINES_CHECKED = 200
_QUOTED = re.compile(r'"(?:[^"]|"")*+"')


def read_table(path: Path, language: str, column: str) -> Iterator[Record]:
    """The header names the columns, unless `column` is a number. A column `id` gives the rows' ids."""
    first_line, first = next(((n, line) for n, line in enumerate(read_lines(path), 1) if line.strip()), (0, ""))
    if not first:
        raise TrigpointError("is empty, so it has no columns", path)
    is_tabbed = path.name.lower().removesuffix(".gz").endswith(".tsv") or BARS not in first
    separator, is_quoted = "\t" if is_tabbed else BARS, is_tabbed and _is_quoted(path)

    def cells_of(line: str) -> list[str]:
        cells = line.split(separator)
        return [cell[1:-1].replace('""', '"') if is_quoted and cell[:1] == '"' else cell for cell in cells]

    names = [name.strip() for name in cells_of(first)]
    place, has_header = _column(names, language, column, path, first_line)
    key = next((n for n, name in enumerate(names) if has_header and name.lower() == "id" and n != place), None)
    if key is not None:  # id is also the code of Indonesian
        lines = filter(str.strip, islice(read_lines(path), first_line, first_line + _LINES_CHECKED))
        cells = ["".join(cells_of(line)[key : key + 1]) for line in lines]
        sentences = sum(len(cell.split()) > 1 and not re.search(r"\d", cell) for cell in cells)
        key = None if 2 * sentences > len(cells) else key
    blanks: list[Record] = []
    for number, line in islice(enumerate(read_lines(path), 1), first_line * has_header, None):
        cells = cells_of(line)
        if not line.strip() and len(cells) < max(len(names), 2):
            blanks.append(("", number, ""))  # rows only if they come before the end, and no ids keep the rest in place
        elif len(cells) < len(names) or any(cell.strip() for cell in cells[len(names) :]):
            raise TrigpointError(f"has {len(cells)} columns, but line {first_line} has {len(names)}", path, number)
        elif key is not None and not cells[key].strip():
            if line.strip():
                raise TrigpointError("this row has no id", path, number)
        else:
            yield from blanks if key is None else ()
            yield "" if key is None else "_".join(cells[key].split()), number, cells[place].strip(" ")
            blanks = []


def write_table(path: Path, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    write_chunks(path, ("\t".join(map(_cell, row)) + "\n" for part in ([header], rows) for row in part))


def _cell(text: str) -> str:
    """A space in front keeps a spreadsheet from running the text as a formula, or eating its quotation marks."""
    text = re.sub(r"[\t\r\n]", " ", text).strip(" ")
    return f" {text}" if text.startswith(("=", "+", "-", "@", '"')) else text


def _column(names: list[str], language: str, column: str, path: Path, line: int) -> tuple[int, bool]:
    """Its place, and whether the first line is a header."""
    if column.isdecimal():
        place = column_number(column, len(names), path)
        return place, bool(places_named(language, [names[place]])) or names[0].lower() == "id"
    if len(places := places_named(column or language, names)) != 1:
        shown = ", ".join(repr(name[:20]) for name in names[:6])
        raise TrigpointError(
            f"has {len(places) or 'no'} columns called {column or language} among {shown}; name each column's "
            f"language in the first line, or choose one by number, as in {language}={path.name}#1",
            path,
            line,
        )
    return places[0], True


def _is_quoted(path: Path) -> bool:
    """Spreadsheets put every cell that holds a quotation mark in quotes. In other files the marks are text."""
    cells = (cell for line in read_lines(path) if '"' in line for cell in line.split("\t") if '"' in cell)
    return all(map(_QUOTED.fullmatch, cells))
