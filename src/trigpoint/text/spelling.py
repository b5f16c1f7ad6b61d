"""What a word's spelling alone says about it."""

import unicodedata
import zlib
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from anyascii import anyascii

from trigpoint.corpus.arrays import Bools, Ints

_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u2060\ufeff"))
_in_ascii = lru_cache(maxsize=1 << 16)(anyascii)


def folded(word: str) -> str:
    """Lower case, in NFC, and without characters that change nothing for a reader."""
    if word.isascii():
        return word.lower()
    return unicodedata.normalize("NFC", word).lower().translate(_INVISIBLE).replace("’", "'")


def romanised(word: str) -> str:
    return word.lower() if word.isascii() else _in_ascii(word).lower() or word


def is_punctuation(words: Sequence[str]) -> Bools:
    return np.array([not (word[:1].isalnum() or any(map(str.isalnum, word))) for word in words], bool)


def checksum(text: str) -> int:
    """A hash that is the same in every process."""
    return zlib.crc32(text.encode())


def signatures(words: Sequence[str]) -> Ints:
    """Each word's set of romanised letter pairs, as 128 bits: uint64 [words, 2]. Cognates share many."""
    spelled = [f"^{romanised(word)}$".encode() for word in words]
    letters = np.frombuffer(b"".join(spelled), np.uint8).astype(np.uint64)
    owner = np.repeat(np.arange(len(words)), [len(word) for word in spelled])
    inside = np.flatnonzero(owner[:-1] == owner[1:])
    bit = ((letters[inside] * 257 + letters[inside + 1]) * np.uint64(0x9E3779B97F4A7C15)) >> 57
    bits = np.zeros((len(words), 2), np.uint64)
    np.bitwise_or.at(bits, (owner[inside], bit >> 6), np.uint64(1) << (bit & 63))
    return bits
