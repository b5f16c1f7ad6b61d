"""Pharaoh links: a line for each row. `i-j` is sure, `i?j` or `ipj` possible, and `i-j:0.8` has a score."""

import re
from functools import lru_cache
from itertools import batched, pairwise
from pathlib import Path

import numpy as np

from trigpoint.corpus.errors import TrigpointError
from trigpoint.corpus.links import POSSIBLE, SURE, Links
from trigpoint.corpus.sentence import MAX_WORDS
from trigpoint.formats.files import read_lines

_LINK = re.compile(r"(\d{1,4})([-?p])(\d{1,4})(?::(0?\.\d+|[01](?:\.0*)?))?")
_LOWEST_SCORE = 0.001
_ROWS_AT_ONCE = 5_000


def read_pharaoh(path: Path, *, base: int = 0) -> Links:
    rows = (parse_links(line, path, number, base) for number, line in enumerate(read_lines(path), 1))
    return Links.concatenate(list(map(Links.of, batched(rows, _ROWS_AT_ONCE, strict=False))))


def parse_links(line: str, path: Path, number: int, base: int = 0) -> list[tuple[int, int, float]]:
    links: dict[tuple[int, int], float] = {}
    for item in line.split():
        if not (link := _parsed(item, base)):
            raise TrigpointError(f"{item[:40]!r} is not a link such as 3-4, 3?4 or 3-4:0.8", path, number)
        pair, score = link
        if min(pair) < 0:
            raise TrigpointError(f"{item} has a 0, so the file does not count from 1", path, number)
        links[pair] = max(score, links.get(pair, 0))
    return [(*pair, score) for pair, score in links.items()]


@lru_cache(maxsize=1 << 14)  # few distinct links occur
def _parsed(item: str, base: int) -> tuple[tuple[int, int], float] | None:
    match = _LINK.fullmatch(item)
    if not match or max(pair := (int(match[1]) - base, int(match[3]) - base)) > MAX_WORDS:
        return None
    return pair, float(match[4]) if match[4] else SURE if match[2] == "-" else POSSIBLE


def format_pharaoh(links: Links, *, scores: bool = False, marks: bool = False) -> str:
    """With `marks`, links that are not sure are written as possible."""
    # Few distinct links occur, so each is spelled once.
    width = int(links.second.max(initial=0)) + 1
    cells = (links.first.astype(np.int64) * width + links.second) * 2 + (marks & (links.probability < SURE))
    used = np.flatnonzero(np.bincount(cells))
    spellings = np.empty(int(cells.max(initial=0)) + 1, object)
    spellings[used] = [f"{cell // 2 // width}{'-?'[cell % 2]}{cell // 2 % width}" for cell in used.tolist()]
    items = spellings[cells].tolist()
    if scores:
        items = [
            f"{item}:{max(p, _LOWEST_SCORE):.3f}" for item, p in zip(items, links.probability.tolist(), strict=True)
        ]
    edges = links.offsets.tolist()
    return "".join([" ".join(items[start:end]) + "\n" for start, end in pairwise(edges)])
