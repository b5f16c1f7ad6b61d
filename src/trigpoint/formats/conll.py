"""CoNLL-U's forerunners: CoNLL-X, and CoNLL-2009 with its semantic roles."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path

from trigpoint.corpus.arguments import Argument, with_arguments
from trigpoint.corpus.errors import TrigpointError
from trigpoint.corpus.sentence import BLANK, Sentence
from trigpoint.formats.conllu import parse_sentence
from trigpoint.formats.files import read_lines

_FIXED_2009 = 14  # columns


def read_conll(path: Path) -> Iterator[Sentence]:
    """A sentence of ten columns is CoNLL-X, and one of fourteen or more is CoNLL-2009."""
    rows: list[list[str]] = []
    for number, line in enumerate(chain(read_lines(path), [""]), 1):
        if line.strip() and not line.startswith(("<s>", "</s>", "#")):  # some corpora mark sentences so
            rows.append([field.strip(" ") for field in line.strip().split("\t")])
        elif rows:
            yield _sentence(rows, path, number - len(rows))
            rows = []


def _sentence(rows: list[list[str]], path: Path, start: int) -> Sentence:
    if len(rows[0]) < _FIXED_2009:
        plain = parse_sentence(["\t".join([*row[:8], *[BLANK] * len(row[8:])]) for row in rows], path, start)
        return replace(plain, feats=tuple(feats.replace(" ", "|") for feats in plain.feats))
    predicates = [word for word, row in enumerate(rows) if row[12:13] == ["Y"]]
    for number, row in enumerate(rows, start):
        if len(row) != _FIXED_2009 + len(predicates):
            cause = f"expected {_FIXED_2009} fields and one for each of {len(predicates)} predicates, found {len(row)}"
            raise TrigpointError(cause, path, number)

    def fields(row: list[str]) -> str:
        lemma, tag, feats, head, relation = (
            row[n + 1] if row[n] == BLANK else row[n] for n in range(2, 12, 2)
        )  # else predicted
        return "\t".join([*row[:2], lemma, BLANK, tag, feats, head, relation, BLANK, BLANK])

    roles = [
        Argument(predicate, word, role.replace("|", "/").replace(",", "/"))
        for word, row in enumerate(rows)
        for predicate, role in zip(predicates, row[_FIXED_2009:], strict=True)
        if role != BLANK
    ]
    return with_arguments(parse_sentence(list(map(fields, rows)), path, start), roles)
