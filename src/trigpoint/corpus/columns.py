"""The annotation of many rows as arrays, for work that would be slow sentence by sentence."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise
from typing import NamedTuple, Self

import numpy as np

from trigpoint.corpus.arguments import Argument, marks_in
from trigpoint.corpus.arrays import Bools, Floats, Ints, gather, offsets_of, owners
from trigpoint.corpus.links import Links
from trigpoint.corpus.sentence import Row
from trigpoint.corpus.tokens import Tokens


class Arguments(NamedTuple):
    """Of many rows. A link goes from a predicate to a word, both counted through the whole row."""

    pairs: Links  # with their scores
    functions: Tokens  # of those pairs
    unsure: Links

    def by_row(self) -> Iterator[tuple[list[Argument], list[tuple[int, int]]]]:
        """Each row's arguments and unsure pairs."""
        pairs, functions, unsure = self
        names = map(functions.types.__getitem__, functions.ids.tolist())
        arguments = list(
            map(Argument, pairs.first.tolist(), pairs.second.tolist(), names, pairs.probability.tolist(), strict=True)
        )
        doubts = list(zip(unsure.first.tolist(), unsure.second.tolist(), strict=True))
        for own, other in zip(pairwise(pairs.offsets.tolist()), pairwise(unsure.offsets.tolist()), strict=True):
            yield arguments[slice(*own)], doubts[slice(*other)]


@dataclass(frozen=True)
class Columns:
    """Each array has a value for each running word of the `rows`."""

    rows: Sequence[Row]
    form: Tokens
    upos: Tokens
    feats: Tokens
    deprel: Tokens
    misc: Tokens
    head: Ints  # as in its own sentence
    sentence_start: Ints  # among the running words

    @classmethod
    def of(cls, rows: Sequence[Row]) -> Self:
        sentences = list(chain.from_iterable(rows))
        edges = offsets_of([len(sentence) for sentence in sentences])
        offsets = edges[offsets_of([len(row) for row in rows])]
        form, upos, feats, deprel, misc = (
            Tokens.of(getattr(sentence, name) for sentence in sentences).regrouped(offsets)
            for name in ("form", "upos", "feats", "deprel", "misc")
        )
        head = np.fromiter(chain.from_iterable(sentence.head for sentence in sentences), np.int64)
        return cls(rows, form, upos, feats, deprel, misc, head, edges[owners(edges)])

    @cached_property
    def row(self) -> Ints:
        return owners(self.form.offsets)

    @property
    def governor(self) -> Ints:
        """Each word's head among the running words, or -1."""
        return np.where(self.head > 0, self.sentence_start + self.head - 1, -1)

    def rows_with(self, words: Bools) -> Bools:
        return np.diff(offsets_of(words)[self.form.offsets]) > 0

    def links(self, first: Ints, second: Ints, probability: Floats) -> Links:
        """Between running words of the same rows, which are in order."""
        rows = self.row[second]
        offsets, starts = np.searchsorted(rows, np.arange(len(self.form) + 1)), self.form.offsets[rows]
        return Links(offsets, first - starts, second - starts, probability)

    @cached_property
    def marks(self) -> Arguments:
        """What `Arg`, `ArgScore` and `ArgUnsure` say. Raises ValueError where they are malformed."""
        marks = [marks_in(misc) for misc in self.misc.types]
        verbs, names, scores = list(zip(*chain(*(own.entries for own in marks)), strict=True)) or [(), (), ()]
        predicates, words, entries = self._marked([len(own.entries) for own in marks], verbs)
        pairs = self.links(predicates, words, np.array(scores)[entries])
        functions = Tokens.of([names])
        doubted = self._marked([len(own.unsure) for own in marks], list(chain(*(own.unsure for own in marks))))
        unsure = self.links(*doubted[:2], np.ones(len(doubted[0])))
        return Arguments(pairs, Tokens(functions.types, functions.ids[entries], pairs.offsets), unsure)

    def _marked(self, counts: list[int], verbs: Sequence[int]) -> tuple[Ints, Ints, Ints]:
        """From so many `verbs` for each type of MISC: each mark's verb and word, and its place among the `verbs`."""
        offsets, entries = gather(offsets_of(counts), self.misc.ids)
        words = owners(offsets)
        return self.sentence_start[words] + np.array(verbs, np.int64)[entries], words, entries
