"""NAACL 2003 `.wa` links: `sentence first second [S|P] [confidence]`, counted from 1, with 0 for no word."""

import re
from collections.abc import Iterator
from itertools import batched
from pathlib import Path

import numpy as np

from trigpoint.corpus.arrays import Ints
from trigpoint.corpus.errors import TrigpointError
from trigpoint.corpus.links import POSSIBLE, SURE, Links, link_keys
from trigpoint.formats.files import read_lines

_LINES_AT_ONCE = 20_000
_LINE = re.compile(r"0*([1-9]\d{0,6})\s+(\d{1,4})\s+(\d{1,4})(?:\s+([SP]))?(?:\s+(0?\.\d+|[01](?:\.0*)?))?")


def read_naacl(path: Path, *, rows: int = 0) -> Links:
    """The format has no line for a row without links, so `rows` says how many there are at least."""
    keys: list[Ints] = [np.zeros(0, np.int64)]
    scores = [np.zeros(0, np.float32)]
    for batch in batched(_lines(path), _LINES_AT_ONCE, strict=False):
        row, first, second, score = map(np.array, zip(*batch, strict=True))
        rows, is_link = max(rows, int(row.max()) + 1), (first >= 0) & (second >= 0)
        keys.append(link_keys(row, first, second)[is_link])
        scores.append(score[is_link].astype(np.float32))
    best_first = np.argsort(-(joined := np.concatenate(scores)), kind="stable")
    return Links.of_keys(rows, np.concatenate(keys)[best_first], joined[best_first])


def _lines(path: Path) -> Iterator[tuple[int, int, int, float]]:
    for number, line in enumerate(read_lines(path), 1):
        if not line.strip():
            continue
        if not (match := _LINE.fullmatch(line.strip())):
            raise TrigpointError("expected a sentence number from 1, two positions, and perhaps S or P", path, number)
        score = POSSIBLE if match[4] == "P" else float(match[5]) if match[5] and not match[4] else SURE
        yield int(match[1]) - 1, int(match[2]) - 1, int(match[3]) - 1, score


def line_of_row(path: Path, row: int, pair: tuple[int, int]) -> int | None:
    """Where a link stands, for messages."""
    wanted = [row + 1, pair[0] + 1, pair[1] + 1]
    return next((n for n, line in enumerate(read_lines(path), 1) if list(map(int, line.split()[:3])) == wanted), None)


def format_naacl(links: Links, first_row: int, *, marks: bool = False) -> Iterator[str]:
    columns = (links.row.tolist(), links.first.tolist(), links.second.tolist(), links.probability.tolist())
    for row, i, j, probability in zip(*columns, strict=True):
        yield f"{first_row + row + 1:04} {i + 1} {j + 1} {'P' if marks and probability < SURE else 'S'}\n"
