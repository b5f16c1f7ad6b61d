"""GIZA++ `A3.final`: three lines for each pair. Links go from the words of the third line to those of the second."""

import re
from collections.abc import Iterator
from itertools import batched, zip_longest
from pathlib import Path

import numpy as np

from trigpoint.corpus.errors import TrigpointError
from trigpoint.corpus.links import SURE, Links
from trigpoint.corpus.tokens import Tokens
from trigpoint.formats.files import read_lines
from trigpoint.formats.plain import format_words, require_within_limit
from trigpoint.text.tokenizer import split_at_spaces

_HEADER = re.compile(r"# Sentence pair \((\d{1,12})\) source length (\d{1,9}) target length (\d{1,9})\b")
_PAIRS_AT_ONCE = 5_000
_WORD = re.compile(r"([^ ]+) +\(\{((?: +\d{1,9})*) +\}\)")


def read_giza(path: Path) -> tuple[Links, Tokens, Tokens]:
    """The links and both texts, in the order of the pairs' numbers."""
    numbers, links, sources, targets = list[int](), list[Links](), [Tokens.of([])], [Tokens.of([])]
    for batch in batched(_pairs(path), _PAIRS_AT_ONCE, strict=False):
        own_numbers, own_links, source, target = zip(*batch, strict=True)
        numbers += own_numbers
        links.append(Links.of(own_links))
        sources.append(Tokens.of(source))
        targets.append(Tokens.of(target))
    order = np.argsort(numbers)
    first, second = (Tokens.concatenate(own).select(order) for own in (sources, targets))
    return Links.concatenate(links).select(order), first, second


def _pairs(path: Path) -> Iterator[tuple[int, list[tuple[int, int, float]], list[str], list[str]]]:
    lines, seen = read_lines(path), set[int]()
    for index, (header, target_line, source_line) in enumerate(zip_longest(lines, lines, lines, fillvalue="")):
        line = 3 * index + 1
        if not (header + target_line + source_line).strip():
            continue
        if not (match := _HEADER.match(header.strip())):
            raise TrigpointError("expected '# Sentence pair (N) source length ...'", path, line)
        number, source_length, target_length = map(int, match.groups())
        require_within_limit(max(source_length, target_length), path, line)
        target, source = split_at_spaces(target_line), _WORD.findall(source_line)[1:]
        if (len(source), len(target)) != (source_length, target_length):
            raise TrigpointError("the two lines that follow do not have the lengths stated here", path, line)
        links = [(i, int(j) - 1, SURE) for i, (_, positions) in enumerate(source) for j in positions.split()]
        if not all(0 <= j < target_length for _, j, _ in links):
            raise TrigpointError(f"a position is outside 1 to {target_length}", path, line + 2)
        if number in seen:
            raise TrigpointError(f"sentence pair {number} occurs twice", path, line)
        seen.add(number)
        yield number, links, [word for word, _ in source], target


def format_giza(links: Links, source: Tokens, target: Tokens, first_row: int) -> Iterator[str]:
    for row in range(len(links)):
        words, others, pairs = source.words(row), target.words(row), links.pairs(row)
        positions: list[list[int]] = [[] for _ in words]
        for i, j in pairs:
            positions[i].append(j)
        unlinked = sorted(set(range(len(others))) - {j for _, j in pairs})
        entries = zip(["NULL", *split_at_spaces(format_words(words)[:-1])], [unlinked, *positions], strict=True)
        lengths = f"source length {len(words)} target length {len(others)}"
        yield f"# Sentence pair ({first_row + row + 1}) {lengths} alignment score : 1\n"
        yield format_words(others)
        yield " ".join(f"{word} ({{ {''.join(f'{j + 1} ' for j in own)}}})" for word, own in entries) + "\n"
