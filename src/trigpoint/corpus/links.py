"""Word links between two texts, row by row."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from trigpoint.corpus.arrays import Bools, Floats, Ints, gather, offsets_of, owners

SURE = 1.0
POSSIBLE = 0.5  # the probability that stands for a reference file's "possible" mark

_ROWS_IN_A_PIECE = 5_000


def link_keys(rows: Ints, first: Ints, second: Ints | int) -> Ints:
    """One number for each link, which sorts by row and then by its two words."""
    return np.asarray((rows.astype(np.int64) << 32) + (first.astype(np.int64) << 16) + second)


@dataclass(frozen=True)
class Links:
    """Links `offsets[r]:offsets[r + 1]` join words `first` and `second` of row `r`, counted from 0.

    >>> Links.of([[(0, 1, 0.9)], []]).pairs(0)
    [(0, 1)]
    """

    offsets: Ints
    first: Ints
    second: Ints
    probability: Floats

    @classmethod
    def of(cls, rows: Iterable[Iterable[tuple[int, int, float]]]) -> Self:
        ordered = [sorted(row) for row in rows]
        first, second, probability = np.array([link for row in ordered for link in row]).reshape(-1, 3).T
        offsets = offsets_of([len(row) for row in ordered])
        return cls(offsets, first.astype(np.int16), second.astype(np.int16), probability.astype(np.float32))

    @classmethod
    def of_keys(cls, rows: int, keys: Ints, probability: Floats) -> Self:
        """The reverse of `keys`. Of two equal keys, the first counts."""
        keys, places = np.unique(keys, return_index=True)
        offsets = np.searchsorted(keys, np.arange(rows + 1) << 32)
        return cls(
            offsets, (keys >> 16 & 0xFFFF).astype(np.int16), (keys & 0xFFFF).astype(np.int16), probability[places]
        )

    @classmethod
    def concatenate(cls, parts: Sequence[Links]) -> Self:
        parts = parts or [cls.of([])]
        return cls(
            offsets_of(np.concatenate([part.lengths for part in parts])),
            np.concatenate([part.first for part in parts]),
            np.concatenate([part.second for part in parts]),
            np.concatenate([part.probability for part in parts]),
        )

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @property
    def lengths(self) -> Ints:
        return np.diff(self.offsets)

    @property
    def row(self) -> Ints:
        """The row of each link."""
        return owners(self.offsets)

    @property
    def keys(self) -> Ints:
        return link_keys(self.row, self.first, self.second)

    def probability_at(self, keys: Ints) -> Floats:
        """The probability of the link with each key, and 0 where there is none."""
        own = np.append(self.keys, np.iinfo(np.int64).max)
        places = np.searchsorted(own, keys)
        return np.where(own[places] == keys, np.append(self.probability, np.float32(0))[places], np.float32(0))

    def pairs(self, row: int) -> list[tuple[int, int]]:
        span = slice(self.offsets[row], self.offsets[row + 1])
        return list(zip(self.first[span].tolist(), self.second[span].tolist(), strict=True))

    def matrix(self, row: int, first_length: int, second_length: int) -> Floats:
        span = slice(self.offsets[row], self.offsets[row + 1])
        matrix = np.zeros((first_length, second_length), np.float32)
        matrix[self.first[span], self.second[span]] = self.probability[span]
        return matrix

    def keep(self, chosen: Bools) -> Links:
        """The same rows with only the chosen links."""
        return self._at(offsets_of(chosen)[self.offsets], chosen)

    def select(self, rows: Ints) -> Links:
        return self._at(*gather(self.offsets, rows))

    def in_pieces(self) -> Iterator[Links]:
        """Runs of rows, for work that needs many times the links' own memory."""
        return map(self.select, np.array_split(np.arange(len(self)), len(self) // _ROWS_IN_A_PIECE + 1))

    def transposed(self) -> Links:
        swapped = Links(self.offsets, self.second, self.first, self.probability)
        return swapped._at(self.offsets, np.argsort(swapped.keys, kind="stable"))

    def _at(self, offsets: Ints, places: Ints | Bools) -> Links:
        return Links(offsets, self.first[places], self.second[places], self.probability[places])
