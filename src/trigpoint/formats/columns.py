"""Spooled CoNLL-U read straight into arrays, several times as fast as into sentences.

Only tidy text is read this way. The rest goes to `parse_sentence`, which mends it or names its fault.
"""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path

import numpy as np

from trigpoint.corpus.arguments import marks_in
from trigpoint.corpus.arrays import Ints, offsets_of, owners
from trigpoint.corpus.columns import Columns
from trigpoint.corpus.deferred import Deferred
from trigpoint.corpus.parallel import Side, Text
from trigpoint.corpus.sentence import MAX_WORDS, Column, Row
from trigpoint.formats.conllu import FIELDS, HEADS, set_extras_apart
from trigpoint.formats.numbering import tokens_at
from trigpoint.formats.plain import MAX_TOKEN
from trigpoint.formats.spool import Part

_TAB, _LINE_END, _SPACE, _COMMENT = b"\t\n #"


def side_in(part: Part, ids: list[str]) -> Side:
    """Checked at once, but with sentences that are made only if they are used."""
    own, parsed = part.reading, cache(lambda: part.side(ids))
    with suppress(ValueError):
        if not own.plain:
            columns = _columns(part, Deferred(lambda: parsed().rows))
            text = Text(own.language, own.path, Deferred(lambda: parsed().text.sentences), has_marks=own.has_marks)
            return Side(text, ids, columns.rows, columns)
    return parsed()


def _columns(part: Part, rows: Sequence[Row]) -> Columns:
    """Raises ValueError unless the text is tidy."""
    data = np.frombuffer(part.data, np.uint8)
    gaps, lines = _gaps(data)
    ids = tokens_at(data, gaps[0] + 1, gaps[1], lines)
    names = tuple(map(ids.types.__getitem__, ids.ids.tolist()))
    for start, end in pairwise(lines.tolist()):
        _require_order(names[start:end])
    is_word = ids.mapped(str.isdecimal, bool)
    gaps, edges = gaps if is_word.all() else gaps[:, is_word], offsets_of(is_word)[lines]
    form, upos, feats, deprel, misc, heads = (
        tokens_at(data, gaps[column] + 1, gaps[column + 1], edges[offsets_of(part.sizes)])
        for column in map(FIELDS.index, ("FORM", "UPOS", "FEATS", "DEPREL", "MISC", "HEAD"))
    )
    head, sentence = heads.mapped(lambda text: HEADS.get(text, MAX_WORDS + 1), np.int64), owners(edges)
    reach = np.maximum(head, misc.mapped(lambda items: min(marks_in(items).reach, MAX_WORDS + 1), np.int64))
    _require((reach <= np.diff(edges)[sentence]).all() and max(map(len, form.types)) <= MAX_TOKEN)
    columns = Columns(rows, form, upos, feats, deprel, misc, head, edges[sentence])
    ancestors = np.append(columns.governor, -1)
    for _ in range(int(np.diff(edges).max()).bit_length()):  # each step looks twice as far up
        ancestors = ancestors[ancestors]
    _require(ancestors.max() < 0)
    return columns


def _gaps(data: Ints) -> tuple[Ints, Ints]:
    """The bytes around the fields, [fields + 1, lines], and each sentence's offset among those lines."""
    gaps = np.r_[-1, np.flatnonzero(data <= _LINE_END)]
    _require(len(data) > 0)
    ends = np.flatnonzero(data[gaps] != _TAB)  # among the gaps; the last byte also stands before the first line
    is_word, is_last = data[gaps[ends[:-1]] + 1] != _COMMENT, data[gaps[ends[1:]]] == 0
    _require((is_last | (data[gaps[ends[1:]]] == _LINE_END)).all())
    _require(is_word[is_last].all() and (is_word[1:] | ~is_word[:-1] | is_last[:-1]).all())
    _require((np.diff(ends)[is_word] == len(FIELDS)).all())
    gaps = gaps[ends[:-1][is_word] + np.arange(len(FIELDS) + 1)[:, None]]
    _require(min(data[1:][gaps[1:-1]].min(), data[gaps[1:] - 1].min()) > _SPACE)  # so no field is empty either
    return gaps, np.r_[0, np.flatnonzero(is_last[is_word]) + 1]


@lru_cache(maxsize=1 << 10)
def _require_order(ids: Column) -> None:
    set_extras_apart(list(zip(ids)), range(1, len(ids) + 1), Path())


def _require(condition: object) -> None:
    if not condition:
        raise ValueError
