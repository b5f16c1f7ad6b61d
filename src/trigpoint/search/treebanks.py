"""A treebank, opened alone or beside a second annotator's."""

import logging
from collections.abc import Sequence

import numpy as np

from trigpoint.corpus.arrays import Bools, Ints
from trigpoint.corpus.brackets import TreeTuple
from trigpoint.corpus.errors import TrigpointError
from trigpoint.corpus.joining import require_equal_lengths
from trigpoint.formats.inputs import Input
from trigpoint.search.collection import Collection, Settings
from trigpoint.search.index import Index, Table
from trigpoint.search.layers import Tuples, is_checked
from trigpoint.search.scene import Line
from trigpoint.search.sheet import Sheet

log = logging.getLogger(__name__)


class Treebanks(Collection):
    def __init__(self, files: Sequence[Input], settings: Settings) -> None:
        self.own = Tuples(files[0])
        self.languages, self.ids = self.own.languages, _ids(self.own)
        self.other = Tuples(files[1]) if len(files) > 1 else None
        self._partners = self._paired(self.other) if self.other else np.full(len(self), -1)
        super().__init__(files[0].path, settings)

    @property
    def sheets(self) -> list[Sheet]:
        return [self.own.sheet, *([self.other.sheet] if self.other else [])]

    def index(self, language: str) -> Index:
        return self.own.index

    def words(self, language: str) -> Table:
        return self.own.index[f"words {language}"]

    def arguments(self, language: str) -> Table:
        nothing = dict.fromkeys(("predicate", "head", "function", "score"), np.zeros(0, np.int64))
        return Table(np.zeros(len(self) + 1, np.int64), nothing)

    def checked(self) -> Bools:
        return self.own.index["facts"]["checked"]

    def units(self, row: int) -> list[tuple[Sheet, int]]:
        return [(self.own.sheet, row)]

    def is_checked(self, row: int) -> bool:
        return is_checked(self.own[row])

    def line(self, language: str, row: int) -> Line:
        return Line(language, self.own[row].trees[language])

    def second_opinion(self, row: int) -> TreeTuple | None:
        return self.other[int(self._partners[row])] if self.other and self._partners[row] >= 0 else None

    def disputed(self) -> Bools:
        """The rows that the two files bracket or link differently."""
        if not self.other:
            return np.zeros(len(self), bool)
        differs = self.own.index["facts"]["shape"] != self.other.index["facts"]["shape"][self._partners]
        return np.asarray(differs & (self._partners >= 0))

    def _paired(self, other: Tuples) -> Ints:
        """Each row's tuple in the other file, or -1: by id if ids tell, and otherwise by position."""
        if set(other.languages) != set(self.languages):
            cause = f"has {', '.join(other.languages)}, but {self.own.file.path} has {', '.join(self.languages)}"
            raise TrigpointError(cause, other.file.path)
        places = {name: unit for unit, name in enumerate(_ids(other))}
        if len(places) < len(other.sheet) or len(set(self.ids)) < len(self) or places.keys().isdisjoint(self.ids):
            lengths = [(own.file.path, len(own.sheet)) for own in (self.own, other)]
            require_equal_lengths(lengths, "their ids do not pair them, so they are compared by position")
            return np.arange(len(self))
        if lacking := [name for name in self.ids if name not in places]:
            log.warning("%s lacks %d of the tuples (first: %s)", other.file.path, len(lacking), lacking[0])
        if extra := len(places.keys() - set(self.ids)):
            log.warning("%s: %d tuples are not in %s and are not shown", other.file.path, extra, self.own.file.path)
        return np.array([places.get(name, -1) for name in self.ids])


def _ids(tuples: Tuples) -> list[str]:
    names = tuples.index.strings["id"]
    return [names[code] or str(number) for number, code in enumerate(tuples.index["facts"]["id"].tolist(), 1)]
