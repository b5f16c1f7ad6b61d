"""NAACL 2003 `.wa` links: `sentence first second [S|P] [confidence]`, counted from 1, with 0 for no word."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from trigpoint.corpus.errors import TrigpointError
from trigpoint.corpus.links import POSSIBLE, SURE, Links
from trigpoint.formats.files import read_lines

_LINE = re.compile(r"0*([1-9]\d{0,6})\s+(\d{1,4})\s+(\d{1,4})(?:\s+([SP]))?(?:\s+(0?\.\d+|[01](?:\.0*)?))?")


def read_naacl(path: Path, *, rows: int = 0) -> Links:
    """The format has no line for a row without links, so `rows` says how many there are at least."""
    table: defaultdict[int, dict[tuple[int, int], float]] = defaultdict(dict)
    for number, line in enumerate(read_lines(path), 1):
        if not line.strip():
            continue
        if not (match := _LINE.fullmatch(line.strip())):
            raise TrigpointError("expected a sentence number from 1, two positions, and perhaps S or P", path, number)
        links, pair = table[int(match[1]) - 1], (int(match[2]) - 1, int(match[3]) - 1)
        if min(pair) >= 0:
            score = POSSIBLE if match[4] == "P" else float(match[5]) if match[5] and not match[4] else SURE
            links[pair] = max(score, links.get(pair, 0))
    count = max(rows, max(table, default=-1) + 1)
    return Links.of([(*pair, score) for pair, score in table.get(row, {}).items()] for row in range(count))


def line_of_row(path: Path, row: int, pair: tuple[int, int]) -> int | None:
    """Where a link stands, for messages."""
    wanted = [row + 1, pair[0] + 1, pair[1] + 1]
    return next((n for n, line in enumerate(read_lines(path), 1) if list(map(int, line.split()[:3])) == wanted), None)


def format_naacl(links: Links, first_row: int, *, marks: bool = False) -> Iterator[str]:
    columns = (links.row.tolist(), links.first.tolist(), links.second.tolist(), links.probability.tolist())
    for row, i, j, probability in zip(*columns, strict=True):
        yield f"{first_row + row + 1:04} {i + 1} {j + 1} {'P' if marks and probability < SURE else 'S'}\n"
