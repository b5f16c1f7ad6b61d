"""The little of Prolog that XLE writes: one term, with no operators."""

import re
from pathlib import Path
from typing import Any

from trigpoint.corpus.brackets import MAX_DEPTH
from trigpoint.corpus.errors import TrigpointError

# A compound is a tuple that starts with its functor, a list is a list, a number is an int, and the rest are strings.
Term = Any


class Name(str):
    """A bare name, such as a variable or `-`, as opposed to a quoted atom."""

    __slots__ = ()


_TOKEN = re.compile(r"(?:\s|%[^\n]*)*+(?:'((?:[^'\\]|\\.|'')*+)'(\(?)|([\w.+-]+)(\(?)|(.)|\Z)", re.DOTALL)
_CLOSING = {")": True, "]": False}  # whether it ends a compound


def read_term(text: str, start: int, path: Path) -> Term:
    """The compound that begins at `start`. What follows it is not read."""
    unclosed: list[tuple[bool, list[Term]]] = []
    is_value_due = True
    for token in _TOKEN.finditer(text, start):
        quoted, quoted_opens, name, name_opens, mark = token.groups()
        cause = ""
        value: Term = None
        if mark == "," and not is_value_due:
            is_value_due = True
            continue
        if mark in _CLOSING and unclosed and unclosed[-1][0] == _CLOSING[mark]:  # a list may end with a comma
            is_compound, items = unclosed.pop()
            value = tuple(items) if is_compound else items
        elif token.lastindex is None or mark == "'":
            cause = "the file ends inside a term, so it was cut off"
        elif not is_value_due or mark not in (None, "["):
            cause = f"unexpected {token[0].strip()[-30:]!r}"
        elif mark or quoted_opens or name_opens:
            unclosed.append((not mark, [] if mark else [name or quoted]))
            cause = f"terms are nested deeper than the limit of {MAX_DEPTH}" * (len(unclosed) > MAX_DEPTH)
        elif name:
            value = int(name) if name.isascii() and name.isdigit() and len(name) < 19 else Name(name)
        else:
            value = re.sub(r"\\(.)|'(')", r"\1\2", quoted) if "'" in quoted or "\\" in quoted else quoted
        if cause:
            raise TrigpointError(cause, path, text.count("\n", 0, min(token.end(), len(text.rstrip()))) + 1)
        if value is not None:
            if not unclosed:
                return value
            unclosed[-1][1].append(value)
            is_value_due = False
    raise AssertionError("the last token is always the end of the text")
