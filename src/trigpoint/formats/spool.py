"""The working copies of parallel inputs, joined so that any rows can be read back in bounded memory."""

import hashlib
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from trigpoint.corpus.arrays import Ints, offsets_of, runs
from trigpoint.corpus.joining import Rows, joined_rows
from trigpoint.corpus.links import Links
from trigpoint.corpus.parallel import Side, Text, rows_of
from trigpoint.execution.progress import track
from trigpoint.formats.copies import Copy, Original, working_copies
from trigpoint.formats.records import Reading
lazy from trigpoint.execution.processes import Descriptor
lazy from trigpoint.execution.shards import in_order

WHOLE_ROWS = 30_000  # a corpus up to this size is worked on in memory
SHARD_ROWS = 5_000
_RUN = 100  # rows; a sample is drawn in runs, so that slipped stretches show in it


class Part(NamedTuple):
    """One input's records in a shard."""

    reading: Reading
    data: bytes  # the records' texts, each ended by a zero byte, which no input holds
    ids: list[str]
    lines: Ints
    sizes: Ints  # the records of each row
    stretches: list[tuple[int, int]]  # the starts and lengths of the data in the working copy

    @property
    def texts(self) -> list[str]:
        return self.data.decode().split("\0")[:-1]

    def text(self) -> Text:
        own, records = self.reading, zip(self.ids, self.lines.tolist(), self.texts, strict=True)
        return Text(own.language, own.path, list(map(own.sentence, records)), own.plain, own.has_marks)

    def side(self, ids: list[str]) -> Side:
        return Side(text := self.text(), ids, rows_of(text, offsets_of(self.sizes)[:-1], self.sizes))


@dataclass(frozen=True)
class Shard:
    ids: list[str]
    parts: list[Part]
    links: Mapping[int, Links] = field(default_factory=dict)  # that the user supplied for some inputs

    def sides(self) -> list[Side]:
        return [part.side(self.ids) for part in self.parts]

    def without_data(self) -> Shard:
        return replace(self, parts=[part._replace(data=b"") for part in self.parts])

    def with_data(self, copies: Sequence[Descriptor]) -> Shard:
        parts = [
            part._replace(data=b"".join(os.pread(copy.number, length, start) for start, length in part.stretches))
            for part, copy in zip(self.parts, copies, strict=True)
        ]
        return replace(self, parts=parts)

    def digest(self) -> str:
        """Of the content alone: where it stands in its files changes no result."""
        digest = hashlib.sha256("\0".join(self.ids).encode())
        for part in self.parts:
            digest.update(part.sizes.astype(np.int64).tobytes())
            digest.update(part.data)
        for links in self.links.values():
            digest.update(links.keys.tobytes() + links.probability.tobytes())
        return digest.hexdigest()


class _Spool:
    def __init__(self, reading: Reading, copy: Copy) -> None:
        self.reading = reading
        self._file, (self.listing, self._offsets, self.noted) = copy

    @property
    def lengths(self) -> Ints:
        return np.diff(self._offsets)

    def descriptor(self) -> Descriptor:
        number = self._file.fileno()  # which moves a small copy from memory to disk
        self._file.flush()
        return Descriptor(number)

    def part(self, starts: Ints, sizes: Ints) -> Part:
        entries = runs(starts, sizes)
        pieces, stretches = [], []
        for run in np.split(entries, np.flatnonzero(np.diff(entries) != 1) + 1) if len(entries) else []:
            start, end = self._offsets[[run[0], run[-1] + 1]].tolist()
            self._file.seek(start)
            pieces.append(self._file.read(end - start))
            stretches.append((start, end - start))
        ids, lines = self.listing.ids[entries].tolist(), self.listing.lines[entries]
        return Part(self.reading, b"".join(pieces), ids, lines, sizes, stretches)


class Corpus:
    """The rows of the first input, in all inputs."""

    def __init__(self, spools: Sequence[_Spool], rows: Sequence[Rows]) -> None:
        self._spools, self._rows = spools, rows
        self.links: dict[int, Links] = {}

    def __len__(self) -> int:
        return len(self._rows[0].ids)

    @property
    def is_large(self) -> bool:
        return len(self) > WHOLE_ROWS

    def descriptors(self) -> list[Descriptor]:
        return [spool.descriptor() for spool in self._spools]

    def shard(self, rows: Ints | None = None) -> Shard:
        chosen = slice(None) if rows is None else rows
        pairs = zip(self._spools, self._rows, strict=True)
        parts = [spool.part(own.starts[chosen], own.sizes[chosen]) for spool, own in pairs]
        links = {number: own if rows is None else own.select(rows) for number, own in self.links.items()}
        return Shard(self._rows[0].ids[chosen].tolist(), parts, links)

    @property
    def shard_count(self) -> int:
        return max(len(self) // SHARD_ROWS, 1)

    def shard_rows(self) -> Iterator[Ints]:
        """The last shard takes what is left over, so that none is too small to show how words behave."""
        edges = [*range(0, self.shard_count * SHARD_ROWS, SHARD_ROWS), len(self)]
        return (np.arange(start, end) for start, end in pairwise(edges))

    def shards(self) -> Iterator[Shard]:
        return map(self.shard, self.shard_rows())

    def sample(self, size: int, seed: int) -> Ints:
        """About so many rows, in order; a smaller sample is part of a larger one. Rows that are empty do not count."""
        order = np.random.default_rng(seed).permutation(-(-len(self) // _RUN))
        lead = self._spools[0].lengths[self._rows[0].starts] > 1
        filled = np.cumsum(np.add.reduceat(lead, np.arange(0, len(self), _RUN), dtype=np.int64)[order])
        rows = (order[: np.searchsorted(filled, size) + 1, None] * _RUN + np.arange(_RUN)).ravel()
        rows = rows[rows < len(self)]
        noted = [np.flatnonzero(np.isin(own.starts, s.noted)) for s, own in zip(self._spools, self._rows, strict=True)]
        return np.unique(np.concatenate([rows[lead[rows]], *noted]))

    def shards_of(self, rows: Ints) -> Iterator[Shard]:
        pieces = np.array_split(rows, len(rows) // SHARD_ROWS + 1)
        return map(self.shard, track(pieces, "Reading", len(pieces)))

    def digests(self, rows: Ints, workers: int) -> list[str]:
        return list(in_order(Shard.digest, self.shards_of(rows), workers))


@contextmanager
def spooled(
    inputs: Sequence[Original], output: Path | None, keeps_ids: bool = False, workers: int = 1
) -> Iterator[Corpus]:
    with working_copies(inputs, output, workers) as copies:
        spools = [_Spool(one.reading, copy) for one, copy in zip(inputs, copies, strict=True)]
        listings = [spool.listing for spool in spools]
        if len(spools) == 1 and not (listings[0].plain or keeps_ids):  # with nothing to join, ids may be anything
            listings[0] = listings[0]._replace(ids=np.zeros_like(listings[0].ids))
        yield Corpus(spools, joined_rows(listings))
