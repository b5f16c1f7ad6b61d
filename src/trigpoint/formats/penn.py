"""Penn Treebank brackets."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from trigpoint.corpus.brackets import MAX_DEPTH, Bracket, Tree
from trigpoint.corpus.errors import TrigpointError
from trigpoint.formats.files import read_lines
from trigpoint.formats.plain import require_within_limit

_ITEM = re.compile(r"[()]|[^ \t()]+")
_BRACKET_NAMES = {"(": "-LRB-", ")": "-RRB-"}
_UNLABELLED, _WRAPPERS, _TRACE = "X", ("", "ROOT", "TOP"), "-NONE-"


def read_penn(path: Path, losses: Counter[str]) -> Iterator[Tree]:
    """A node over a single word is that word's tag. Traces, and an outermost ROOT, are left out."""
    words, tags, brackets, labels = list[str](), list[str](), list[tuple[int, Bracket]](), dict[int, str]()
    unclosed: list[tuple[int, int, list[str], tuple[int, int]]] = []  # number, first word, own items, place
    numbers, is_label_next = count(1), False
    for line_number, line in enumerate(read_lines(path), 1):
        for item in _ITEM.finditer(line):
            place = line_number, item.start() + 1
            if item[0] == "(":
                if len(unclosed) == MAX_DEPTH:
                    raise TrigpointError(f"brackets are nested deeper than the limit of {MAX_DEPTH}", path, *place)
                unclosed.append((next(numbers), len(words), [], place))
            elif not unclosed:
                raise TrigpointError(f"'{item[0][:20]}' is outside any bracket", path, *place)
            elif is_label_next and item[0] != ")":
                labels[unclosed[-1][0]] = item[0]
            elif item[0] != ")" and labels.get(unclosed[-1][0]) == _TRACE:
                losses["traces"] += 1
            elif item[0] != ")":
                unclosed[-1][2].append(item[0])
                words.append(item[0].replace("-LRB-", "(").replace("-RRB-", ")"))
                tags.append(_UNLABELLED)
            else:
                number, start, own, _ = unclosed.pop()
                if len(own) == len(words) - start == 1:
                    tags[start] = labels.get(number, _UNLABELLED)
                elif len(words) > start and (unclosed or labels.get(number, "") not in _WRAPPERS):
                    brackets.append((number, Bracket(start, len(words), number)))
                if not unclosed:
                    require_within_limit(len(words), path, line_number)
                    fresh = {old: new for new, (old, _) in enumerate(sorted(brackets), 1)}
                    named = {old: labels[old] for old in fresh if labels.get(old, _UNLABELLED) != _UNLABELLED}
                    known_tags = tuple(tags) if set(tags) != {_UNLABELLED} else ()
                    yield Tree(tuple(words), tuple(b for _, b in sorted(brackets)), named, known_tags).renumbered(fresh)
                    words, tags, brackets, labels = [], [], [], {}
            is_label_next = item[0] == "("
    if unclosed:
        raise TrigpointError("this bracket is never closed", path, *unclosed[0][3])


def format_penn(tree: Tree, losses: Counter[str]) -> str:
    losses["discontinuous constituents, written piece by piece"] += sum(len(p) > 1 for p in tree.phrases.values())
    tags = tree.tags or (_UNLABELLED,) * len(tree.words)
    items = [f"({_escaped(tag)} {_escaped(word)})" for tag, word in zip(tags, tree.words, strict=True)]
    for start, end, number in reversed(tree.brackets):
        items[start] = f"({_escaped(tree.labels.get(number, _UNLABELLED))} {items[start]}"
        items[end - 1] += ")"
    return f"(ROOT {' '.join(items)})\n"


def _escaped(text: str) -> str:
    return re.sub(r"[() \t]", lambda match: _BRACKET_NAMES.get(match[0], "\u00a0"), text)
