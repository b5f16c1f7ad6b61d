"""The query language: conditions such as `function=obj before=nsubj agree=all`, all of which must hold."""

import operator
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from trigpoint.corpus.arrays import Bools
from trigpoint.corpus.errors import TrigpointError
from trigpoint.text.spelling import folded

WORD_KEYS = ("word", "lemma", "tag")
VERB_KEYS = tuple(f"verb.{key}" for key in WORD_KEYS)
SISTER_KEYS = ("before", "after", "with")
QUALITY_KEYS = ("score", "agree")
ARGUMENT_KEYS = ("function", *QUALITY_KEYS, *SISTER_KEYS, *VERB_KEYS)
KEYS = (*WORD_KEYS, *ARGUMENT_KEYS, "checked", "lang")
LONGEST_QUERY = 2_000  # characters

_TERM = re.compile(r'\s*(?:([a-zA-Z.]+)(!=|<=|>=|=|<|>))?(?:"((?:[^"]|"")+)"|([^\s"]+))(?!\S)')
_COMPARISONS = {
    "=": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
}  # fmt: skip
_VALUES = {
    "score": (r"0?\.[0-9]+|0|1(\.0*)?", "a number from 0 to 1"),
    "agree": (r"all|some|none|[0-9]{1,4}", "all, some, none or a number of sources"),
    "checked": (r"yes|no", "yes or no"),
}


class Term(NamedTuple):
    key: str
    comparison: str
    value: str
    is_literal: bool = False  # in quotes, `*` and `|` are themselves

    @property
    def is_negated(self) -> bool:
        return self.comparison == "!="

    def names(self, strings: Sequence[str]) -> Bools:
        """Which of the strings the value names, whatever the comparison. A function stands for its subtypes too.

        >>> Term("function", "=", "*subj|obj").names(["nsubj:pass", "iobj", "obj"]).tolist()
        [True, False, True]
        """
        value = folded(self.value)
        choices = [[value]] if self.is_literal else [choice.split("*") for choice in value.split("|")]
        subtypes = "(?::.*)?" if self.key in ("function", *SISTER_KEYS) else ""
        pattern = re.compile(f"(?:{'|'.join(map(_pattern, choices))}){subtypes}")
        return np.fromiter(map(bool, map(pattern.fullmatch, map(folded, strings))), bool, len(strings))

    def compare(self, values: NDArray[Any], wanted: Any) -> Bools:
        return np.asarray(_COMPARISONS[self.comparison](values, wanted))


def _pattern(parts: list[str]) -> str:
    """The parts between stars. Atomic groups keep many stars from taking exponential time."""
    first, *rest = map(re.escape, parts)
    return first + "".join(f"(?>.*?{part})" for part in rest[:-1]) + "".join(f".*{part}" for part in rest[-1:])


def parse_query(query: str) -> list[Term]:
    """
    >>> [term[:3] for term in parse_query("huis score<0.5")]
    [('word', '=', 'huis'), ('score', '<', '0.5')]
    """
    if len(query) > LONGEST_QUERY:
        raise TrigpointError(f"the query is longer than the limit of {LONGEST_QUERY:,} characters")
    terms, place = [], 0
    while rest := query[place:].strip():
        if not (match := _TERM.match(query, place)):
            raise TrigpointError(f"the query cannot be read from {rest[:30]!r} on; is a quotation mark missing?")
        if not match[1] and re.fullmatch(r"[a-zA-Z.]*(!=|<=|>=|=|<|>)", match[4] or ""):
            raise TrigpointError(f"{match[4]!r} is half a condition; write it without spaces, as in score<0.5")
        value = match[4] or match[3].replace('""', '"')
        terms.append(_sound(Term((match[1] or "word").lower(), match[2] or "=", value, not match[4])))
        place = match.end()
    return terms


def _sound(term: Term) -> Term:
    if term.key not in KEYS:
        raise TrigpointError(f"'{term.key}' cannot be searched by; the keys are {', '.join(KEYS)}")
    allowed = _COMPARISONS if term.key in QUALITY_KEYS and term.value != "some" else ("=", "!=")
    if term.comparison not in allowed or (term.key == "lang" and term.is_negated):
        raise TrigpointError(f"{term.key}{term.comparison}{term.value} cannot be asked; use {term.key}=")
    if term.key in _VALUES and not re.fullmatch(_VALUES[term.key][0], term.value):
        raise TrigpointError(f"{term.key} needs {_VALUES[term.key][1]}, not '{term.value}'")
    return term
