"""The words of spooled inputs as numbers, for the aligner, without ever holding their annotation."""

from collections.abc import Iterable

import numpy as np

from trigpoint.corpus.arrays import Ints, gather, offsets_of
from trigpoint.corpus.tokens import Tokens
from trigpoint.execution.compiled import kernel
from trigpoint.execution.shards import in_order
from trigpoint.formats.plain import MAX_TOKEN
from trigpoint.formats.spool import Part, Shard

_SPACE = 32


def tokens_in(shards: Iterable[Shard], *, checked: bool = False, workers: int = 1) -> list[Tokens]:
    """Each input's words. Unless `checked`, faults in its annotation go unseen."""
    pieces = list(in_order(lambda shard: [_rows(part, checked) for part in shard.parts], shards, workers))
    return [Tokens.concatenate(own) for own in zip(*pieces, strict=True)]


def _rows(part: Part, checked: bool) -> Tokens:
    if part.reading.plain and part.reading.pretokenized:
        entries = _pretokenized(part)
    elif checked and not part.reading.plain:
        entries = Tokens.of(sentence.form for sentence in part.text().sentences)
    else:
        entries = Tokens.of(map(part.reading.words, part.texts, part.lines.tolist()))
    return Tokens(entries.types, entries.ids, entries.offsets[offsets_of(part.sizes)])


def _pretokenized(part: Part) -> Tokens:
    """Makes a string of each type only, since a string for each word would hold up the aligner's threads."""
    data = np.frombuffer(part.data, np.uint8)
    gaps = np.flatnonzero((data == 0) | (data == _SPACE))
    lengths, is_last = np.diff(gaps, prepend=-1) - 1, data[gaps] == 0
    for entry in np.flatnonzero(np.diff(edges := np.r_[0, gaps[is_last] + 1]) > MAX_TOKEN):  # may be past a limit
        part.reading.words(part.data[edges[entry] : edges[entry + 1] - 1].decode(), int(part.lines[entry]))
    ends, starts = gaps[lengths > 0], (gaps - lengths)[lengths > 0]
    ids, firsts = _numbered(data, starts, ends, np.full(2 << len(ends).bit_length(), -1, np.int32))
    spelled = data[gather(np.stack([starts, ends + 1], 1).ravel(), 2 * firsts)[1]].tobytes()
    types = spelled.replace(b"\0", b" ").decode().split(" ")[:-1]
    return Tokens(types, ids, np.asarray(np.searchsorted(starts, edges)))


@kernel
def _numbered(data: Ints, starts: Ints, ends: Ints, table: Ints) -> tuple[Ints, Ints]:
    """Each word's type, and each type's first word. `table` is an empty hash table."""
    ids, firsts, types = np.empty(len(starts), np.int32), np.empty(len(starts), np.int64), 0
    for word in range(len(starts)):
        start, size, code = starts[word], ends[word] - starts[word], 0
        for step in range(size):
            code = (code + data[start + step]) * 0x5851F42D4C957F2D
        slot = (code >> 32) & (len(table) - 1)
        while table[slot] >= 0:
            first = firsts[table[slot]]
            differences = ends[first] - starts[first] - size
            for step in range(0 if differences else size):
                differences |= data[starts[first] + step] ^ data[start + step]
            if not differences:
                break
            slot = (slot + 1) & (len(table) - 1)
        if table[slot] < 0:
            table[slot] = types
            firsts[types] = word
            types += 1
        ids[word] = table[slot]
    return ids, firsts[:types]
