"""The words of a whole corpus at four bytes each."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import batched, chain, count
from typing import Any, Self

import numpy as np
from numpy.typing import DTypeLike, NDArray

from trigpoint.corpus.arrays import Bools, Ints, gather, offsets_of


@dataclass(frozen=True)
class Tokens:
    """Row `r` has the words `types[ids[offsets[r]:offsets[r + 1]]]`.

    >>> Tokens.of([["a", "b"], [], ["b"]]).words(2)
    ['b']
    """

    types: list[str]
    ids: Ints
    offsets: Ints

    @classmethod
    def of(cls, rows: Iterable[Sequence[str]]) -> Self:
        numbers: defaultdict[str, int] = defaultdict(count().__next__)
        ids, lengths = [np.zeros(0, np.int32)], list[int]()
        for batch in batched(rows, 256, strict=False):  # few enough strings to stay in the processor's cache
            lengths += map(len, batch)
            ids.append(np.fromiter(map(numbers.__getitem__, chain.from_iterable(batch)), np.int32))
        return cls(list(numbers), np.concatenate(ids), offsets_of(lengths))

    @classmethod
    def concatenate(cls, parts: Sequence[Tokens]) -> Self:
        types = cls.of(part.types for part in parts)
        ids = [types.ids[start + part.ids] for start, part in zip(types.offsets, parts, strict=False)]
        return cls(types.types, np.concatenate(ids), offsets_of(np.concatenate([part.lengths for part in parts])))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @property
    def lengths(self) -> Ints:
        return np.diff(self.offsets)

    def lengths_of(self, rows: Ints) -> Ints:
        return self.offsets[rows + 1] - self.offsets[rows]

    def words(self, row: int) -> list[str]:
        return [self.types[number] for number in self.ids[self.offsets[row] : self.offsets[row + 1]].tolist()]

    def rows(self) -> list[list[str]]:
        return [self.words(row) for row in range(len(self))]

    def mapped(self, value_of: Callable[[str], object], dtype: DTypeLike) -> NDArray[Any]:
        """A value for each running word, worked out once for each type."""
        return np.fromiter(map(value_of, self.types), dtype, len(self.types))[self.ids]

    def regrouped(self, offsets: Ints) -> Tokens:
        return Tokens(self.types, self.ids, offsets)

    def keep(self, chosen: Bools) -> Tokens:
        """The same rows with only the chosen words."""
        return Tokens(self.types, self.ids[chosen], offsets_of(chosen)[self.offsets])

    def select(self, rows: Ints) -> Tokens:
        offsets, places = gather(self.offsets, rows)
        return Tokens(self.types, self.ids[places], offsets)
