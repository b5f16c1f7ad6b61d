"""Numbering the strings in some bytes. Only types become Python strings, which is fast and holds up no thread."""

import numpy as np

from trigpoint.corpus.arrays import Ints, offsets_of, runs
from trigpoint.corpus.tokens import Tokens
from trigpoint.execution.compiled import kernel


def tokens_at(data: Ints, starts: Ints, ends: Ints, offsets: Ints) -> Tokens:
    """The strings `data[start:end]` of some UTF-8, each of which is followed by another byte."""
    ids, firsts = _numbered(data, starts, ends, np.full(2 << len(ends).bit_length(), -1, np.int32))
    sizes = ends[firsts] - starts[firsts] + 1
    spelled = data[runs(starts[firsts], sizes)]
    spelled[offsets_of(sizes)[1:] - 1] = 0
    return Tokens(spelled.tobytes().decode().split("\0")[:-1], ids, offsets)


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
