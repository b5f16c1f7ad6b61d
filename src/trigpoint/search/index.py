"""What a sheet's units hold, as columns of numbers. A unit is parsed again only when its text has changed."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count, islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from trigpoint.corpus.arrays import Ints, gather, offsets_of, owners
from trigpoint.execution.progress import track
from trigpoint.formats.cache import digest, keep, packed, recall, unpacked
from trigpoint.formats.stored import Arrays, prefixed, unprefixed
from trigpoint.search.sheet import Sheet

Schema = Mapping[str, Mapping[str, type]]  # for each table, the type of each column; `str` is stored as a code
Record = Mapping[str, Sequence[Sequence[Any]]]  # one unit: for each table, its columns; none if it has no items

_UNITS_AT_ONCE = 1_000
_LONG_RUN = 20  # rows, from which copying slices beats picking items


@dataclass(frozen=True)
class Table:
    """Items `offsets[r]:offsets[r + 1]` of each column belong to unit, or row, `r`."""

    offsets: Ints
    columns: Arrays

    def __getitem__(self, name: str) -> NDArray[Any]:
        return self.columns[name]

    @cached_property
    def owner(self) -> Ints:
        return owners(self.offsets)

    @property
    def lengths(self) -> Ints:
        return np.diff(self.offsets)

    def of(self, row: int, name: str) -> list[Any]:
        return list(self.columns[name][self.offsets[row] : self.offsets[row + 1]].tolist())

    def select(self, rows: Ints) -> Table:
        breaks = np.flatnonzero(np.diff(rows) != 1) + 1
        if len(rows) == len(self.offsets) - 1 and not len(breaks):
            return self
        if len(breaks) < len(rows) // _LONG_RUN:  # as after some edits
            runs = [slice(*self.offsets[[run[0], run[-1] + 1]]) for run in np.split(rows, breaks)]
            columns = {name: np.concatenate([own[run] for run in runs]) for name, own in self.columns.items()}
            return Table(offsets_of(self.lengths[rows]), columns)
        offsets, places = gather(self.offsets, rows)
        return Table(offsets, {name: column[places] for name, column in self.columns.items()})

    @staticmethod
    def concatenate(parts: Sequence[Table]) -> Table:
        columns = {name: np.concatenate([part[name] for part in parts]) for name in parts[0].columns}
        return Table(offsets_of(np.concatenate([part.lengths for part in parts])), columns)


class Index:
    """`settings` is whatever else the records depend on."""

    def __init__(self, sheet: Sheet, schema: Schema, describe: Callable[[int], Record], settings: object = ()) -> None:
        self._sheet, self._schema, self._describe = sheet, schema, describe
        name = ("index", sheet.path.resolve(), schema, settings)
        self.strings: defaultdict[str, list[str]] = defaultdict(list)  # by column
        self._digests: Ints = np.zeros(0, np.int64)
        self._tables, self._revision = self._built([], {}), -1
        if known := recall(name):
            self._digests = known["digests"]
            self.strings |= {column: unpacked(text) for column, text in unprefixed("strings", known).items()}
            for table in schema:
                columns = unprefixed(table, known)
                self._tables[table] = Table(columns.pop("offsets"), columns)
        if self._catch_up():
            arrays = {"digests": self._digests} | prefixed("strings", {c: packed(s) for c, s in self.strings.items()})
            for table, own in self._tables.items():
                arrays |= prefixed(table, own.columns | {"offsets": own.offsets})
            keep(name, arrays, len(sheet))

    def __getitem__(self, table: str) -> Table:
        self._catch_up()
        return self._tables[table]

    def _catch_up(self) -> bool:
        if self._revision == self._sheet.revision:
            return False
        digests = self._sheet.digests.copy()
        digests[list(self._sheet.edits)] = [digest(text.encode()) for text in self._sheet.edits.values()]
        if differs := not np.array_equal(digests, self._digests):
            places = self._places(digests)
            fresh = np.flatnonzero(places < 0)
            places[fresh] = len(self._digests) + np.arange(len(fresh))
            parts = [self._tables, *self._parsed(fresh.tolist())]
            self._tables = {t: Table.concatenate([part[t] for part in parts]).select(places) for t in self._schema}
        self._digests, self._revision = digests, self._sheet.revision
        return differs

    def _places(self, digests: Ints) -> Ints:
        """Where each unit is in the present tables, or -1."""
        if not len(self._digests):
            return np.full(len(digests), -1)
        order = np.argsort(self._digests)
        places = order[np.minimum(np.searchsorted(self._digests[order], digests), len(order) - 1)]
        return np.where(self._digests[places] == digests, places, -1)

    @cached_property
    def _codes(self) -> dict[str, dict[str, int]]:
        """For each column of strings, their codes. A new string gets the next."""
        coded = {name for columns in self._schema.values() for name, kind in columns.items() if kind is str}
        return {
            name: defaultdict(count(len(self.strings[name])).__next__, zip(self.strings[name], count()))
            for name in coded
        }

    def _parsed(self, units: list[int]) -> list[dict[str, Table]]:
        starts = range(0, len(units), _UNITS_AT_ONCE)
        parts = [
            self._built(map(self._describe, units[start : start + _UNITS_AT_ONCE]), self._codes)
            for start in track(starts, f"Indexing {self._sheet.path.name}", len(starts))
        ]
        for name, known in self._codes.items():
            self.strings[name] += islice(known, len(self.strings[name]), None)
        return parts

    def _built(self, records: Iterable[Record], codes: Mapping[str, Mapping[str, int]]) -> dict[str, Table]:
        lengths: dict[str, list[int]] = {table: [] for table in self._schema}
        values: dict[str, list[list[Any]]] = {table: [[] for _ in own] for table, own in self._schema.items()}
        for record in records:
            for table, columns in values.items():
                lengths[table].append(len(record[table][0]) if record[table] else 0)
                for column, items in zip(columns, record[table], strict=False):
                    column += items

        def array(name: str, kind: type, items: list[Any]) -> NDArray[Any]:
            if kind is str:
                return np.fromiter(map(codes.get(name, {}).__getitem__, items), np.int32)
            return np.array(items, kind)

        return {
            table: Table(
                offsets_of(lengths[table]),
                {name: array(name, own[name], items) for name, items in zip(own, values[table], strict=True)},
            )
            for table, own in self._schema.items()
        }
