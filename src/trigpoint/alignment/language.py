"""What the statistical model knows about one of its two languages."""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count, repeat
from typing import Self

import numpy as np

from trigpoint.alignment import hmm
from trigpoint.corpus.arrays import Bools, Floats, Ints
from trigpoint.corpus.tokens import Tokens
from trigpoint.text.spelling import folded, is_punctuation, signatures

# A word is counted as three units: two prefixes, which pool its inflections, and itself.
PREFIXES = (3, 5, None)
STEM, WORD = 1, 2
UNKNOWN = 0  # the unit of anything unseen
JUMP_KINDS = 129  # the commonest words have jumps of their own; the rest share kind 0

_COMMON = 1_000  # types, which make up two thirds of the pairs of words in a row
_EMPTY_SCORE = 0.07
_EMPTY_SMOOTHING = 3.0
_JUMP_SMOOTHING = 30.0
_RARE = 3.2  # occurrences


@dataclass(frozen=True)
class Spelled:
    """A text's words as units of a language."""

    tokens: Tokens
    units: Ints  # [types, levels]
    signature: Ints
    is_punctuation: Bools
    names: list[str]  # of the units
    commonest: Ints  # types

    @classmethod
    def of(cls, tokens: Tokens) -> Self:
        words, numbers = [folded(word) for word in tokens.types], defaultdict(count(1).__next__, {"": UNKNOWN})
        levels = [[numbers[level + word[:size]] for word in words] for level, size in zip("012", PREFIXES, strict=True)]
        units = np.ascontiguousarray(np.array(levels, np.int32).T)
        commonest = np.argsort(-np.bincount(tokens.ids), kind="stable")[: min(_COMMON, int(len(tokens.ids) ** 0.5))]
        return cls(tokens, units, signatures(words), is_punctuation(words), list(numbers), commonest.astype(np.int32))

    def by_unit(self, ids: Ints, size: int, weights: Floats | None = None) -> Floats:
        """Add up something about running words for each unit."""
        by_type = np.bincount(ids, weights, len(self.units))
        return np.bincount(self.units.ravel(), np.repeat(by_type, len(PREFIXES)), size).astype(np.float64)


@dataclass(frozen=True)
class Language:
    units: list[str]
    levels: Ints  # of each unit
    occurrences: Floats  # of each unit, in the rows last learned from
    unlinked: Floats  # how many of those translated nothing
    at_edge: Floats  # [2, units]: how often each stands before, and after, punctuation; 1 is as often as any word
    jumps: Floats  # counts, [JUMP_KINDS, 2 * NEAR + 1]
    jump_kind: Ints  # of each unit

    @classmethod
    def untrained(cls, text: Spelled, rows: Ints) -> Self:
        units, sample = text.names, text.tokens.select(rows)
        occurrences = text.by_unit(sample.ids, len(units))
        words = np.unique(text.units[:, WORD])
        commonest = words[np.argsort(-occurrences[words], kind="stable")[: JUMP_KINDS - 1]]
        jump_kind = np.zeros(len(units), np.int32)
        jump_kind[commonest] = np.arange(1, len(commonest) + 1)
        is_mark = text.is_punctuation[sample.ids]
        is_last, is_first = np.roll(is_mark, -1), np.roll(is_mark, 1)
        filled = sample.lengths > 0
        is_last[sample.offsets[1:][filled] - 1] = is_first[sample.offsets[:-1][filled]] = True
        at_edge = np.stack([text.by_unit(sample.ids[edge & ~is_mark], len(units)) for edge in (is_last, is_first)])
        at_edge = (at_edge + 1) / (occurrences * at_edge.sum(1, keepdims=True) / np.maximum(occurrences.sum(), 1) + 1)
        levels = np.zeros(len(units), np.int32)
        levels[text.units] = np.arange(len(PREFIXES))
        jumps = np.zeros((JUMP_KINDS, 2 * hmm.NEAR + 1))
        return cls(units, levels, occurrences, occurrences * 0, at_edge, jumps, jump_kind)

    def __add__(self, other: Self) -> Self:
        """The counts of both, which are from different rows."""
        names = "occurrences", "unlinked", "jumps"
        return replace(self, **{name: getattr(self, name) + getattr(other, name) for name in names})

    def check(self) -> None:
        """Raises ValueError unless the arrays fit one another."""
        per_unit = (self.levels, self.occurrences, self.unlinked, self.jump_kind, *self.at_edge)
        is_shaped = all(array.shape == (len(self.units),) for array in per_unit)
        if not (is_shaped and self.jumps.shape == (JUMP_KINDS, 2 * hmm.NEAR + 1)):
            raise ValueError("its arrays have the wrong shapes")
        if not (self.jump_kind.min() >= 0 and self.jump_kind.max() < JUMP_KINDS):
            raise ValueError("its arrays have values out of range")

    def words(self, text: Spelled) -> hmm.Words:
        """The text with this language's parameters, as the kernels take it."""
        word = text.units[:, WORD]
        usual = (self.unlinked.sum() + 1) / (self.occurrences.sum() + 2)
        rate = (self.unlinked[word] + _EMPTY_SMOOTHING * usual) / (self.occurrences[word] + _EMPTY_SMOOTHING)
        empty = _EMPTY_SCORE * (rate / usual if self.unlinked.any() else np.ones(len(word)))
        rarity = np.sqrt(_RARE / (_RARE + self.occurrences[text.units[:, STEM]]))
        rank = np.zeros(len(word), np.int32)
        rank[text.commonest] = np.arange(1, len(text.commonest) + 1)
        return hmm.Words(
            text.tokens.ids,
            text.tokens.offsets,
            text.units,
            text.signature,
            text.is_punctuation,
            rarity.astype(np.float32),
            rank,
            empty.astype(np.float32),
            self.jump_kind[word],
            self._jump_tables,
        )

    def spelled(self, text: Spelled) -> Spelled:
        """The text in this language's units instead of its own."""
        numbers = np.fromiter(map(self._numbers.get, text.names, repeat(UNKNOWN)), np.int32)
        return replace(text, units=numbers[text.units], names=self.units)

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.units)}

    @cached_property
    def _jump_tables(self) -> Floats:
        expected = (1 / (1 + np.abs(np.arange(hmm.JUMP_ROW) - hmm.CENTRE - 1)) ** 2).astype(np.float32)
        expected += np.float32(1e-6)  # even the longest jump must stay above float32's rounding of the running sums
        near = slice(hmm.CENTRE - hmm.NEAR, hmm.CENTRE + hmm.NEAR + 1)
        shared = self.jumps.sum(0) + 200 * expected[near] / expected[near].sum()
        own = self.jumps + _JUMP_SMOOTHING * shared / shared.sum()
        tables = np.empty((3, JUMP_KINDS, hmm.JUMP_ROW), np.float32)
        tables[0] = expected / expected.sum() / 4
        tables[0, :, near] = own / own.sum(1, keepdims=True) + 1e-6
        tables[1] = tables[0, :, ::-1]
        np.cumsum(tables[0], axis=1, out=tables[2])
        return tables.ravel()
