"""The words of spooled inputs as numbers, for the aligner, without ever holding their annotation."""

from collections.abc import Iterable

import numpy as np

from trigpoint.corpus.arrays import offsets_of
from trigpoint.corpus.tokens import Tokens
from trigpoint.execution.shards import in_order
from trigpoint.formats.columns import side_in
from trigpoint.formats.numbering import tokens_at
from trigpoint.formats.plain import MAX_TOKEN
from trigpoint.formats.spool import Part, Shard

_SPACE = 32


def tokens_in(shards: Iterable[Shard], workers: int = 1) -> list[Tokens]:
    """Each input's words."""
    pieces = list(in_order(lambda shard: [_rows(part, shard.ids) for part in shard.parts], shards, workers))
    return [Tokens.concatenate(own) for own in zip(*pieces, strict=True)]


def _rows(part: Part, ids: list[str]) -> Tokens:
    if not part.reading.plain:
        return side_in(part, ids).columns.form
    if part.reading.pretokenized:
        entries = _pretokenized(part)
    else:
        entries = Tokens.of(map(part.reading.words, part.texts, part.lines.tolist(), strict=True))
    return entries.regrouped(entries.offsets[offsets_of(part.sizes)])


def _pretokenized(part: Part) -> Tokens:
    data = np.frombuffer(part.data, np.uint8)
    gaps = np.flatnonzero((data == 0) | (data == _SPACE))
    lengths, is_last = np.diff(gaps, prepend=-1) - 1, data[gaps] == 0
    for entry in np.flatnonzero(np.diff(edges := np.r_[0, gaps[is_last] + 1]) > MAX_TOKEN):  # may be past a limit
        part.reading.words(part.data[edges[entry] : edges[entry + 1] - 1].decode(), int(part.lines[entry]))
    ends, starts = gaps[lengths > 0], (gaps - lengths)[lengths > 0]
    return tokens_at(data, starts, ends, np.asarray(np.searchsorted(starts, edges)))
