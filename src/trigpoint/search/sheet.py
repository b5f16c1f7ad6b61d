"""A file cut into units, its blocks or its lines, each of which is read or replaced without touching the rest."""

import codecs
import re
import tempfile
import threading
import weakref
from array import array
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import IO

import numpy as np

from trigpoint.corpus.errors import TrigpointError
from trigpoint.formats.cache import cached, digest
from trigpoint.formats.files import open_bytes, read_lines
from trigpoint.formats.stored import Arrays
from trigpoint.search.journal import Change, pending

Signature = tuple[int, int, int] | None  # none for a file that does not exist

_PIECE = 1 << 20  # bytes
_LONGEST_UNIT = 1 << 24
_BLOCK = re.compile(rb"\S[^\n]*+(?:\n[ \t\r]*+\S[^\n]*+)*+")
_LINE = re.compile(rb"[^\n]*+\n|[^\n]+")


def signature_of(path: Path) -> Signature:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns, status.st_ino


class Sheet:
    """The file as it was when it was opened, with `edits` laid over it.

    The open file outlives its replacement on disk, so the offsets hold however often the edits are written out.
    `content` stands in for a file that does not exist yet, or that is in another format.
    """

    def __init__(self, path: Path, *, blocks: bool, content: Iterable[str] | None = None) -> None:
        self.path, self.signature = path, signature_of(path)
        self.is_converted = content is not None and path.exists()  # and so cannot be written back
        self._pattern, self._lock = _BLOCK if blocks else _LINE, threading.Lock()
        waiting = pending(path)  # before the file, so that a change is in one or the other
        layout = self._laid_out() if content is None else self._from(content)
        self._starts, self._ends, self.line_numbers, self.digests = (
            layout[name] for name in ("starts", "ends", "lines", "digests")
        )
        self._newline = "\r\n" if b"\r\n" in self._read(0, 1 << 16) else "\n"
        self.edits: dict[int, str] = {}
        self.revision = 0  # counts the edits
        self.conflicts = [change for change in waiting if not self._replay(change, may_move=blocks)]

    def __len__(self) -> int:
        return len(self._starts)

    @property
    def size(self) -> int:
        """In bytes, unpacked."""
        return int(self._ends[-1])

    @property
    def is_stale(self) -> bool:
        return signature_of(self.path) != self.signature

    def text(self, unit: int) -> str:
        """Exactly as it stands, without its last line end."""
        if unit in self.edits:
            return self.edits[unit]
        return self._read(int(self._starts[unit]), int(self._ends[unit])).decode(errors="replace")

    def lines(self, unit: int) -> list[str]:
        return [line.rstrip("\r") for line in self.text(unit).split("\n")]

    def spelled(self, text: str) -> str:
        """A writer's output as the text of a unit, with this file's line ends."""
        return text.rstrip("\n").replace("\n", self._newline)

    def replace(self, unit: int, text: str) -> None:
        self.edits[unit] = text
        self.revision += 1

    def pieces(self, edits: Mapping[int, str]) -> Iterator[str]:
        """The whole file with these edits."""
        return codecs.iterdecode(self._spliced(edits), "utf-8")

    def _spliced(self, edits: Mapping[int, str]) -> Iterator[bytes]:
        start = 0
        for unit in sorted(edits):
            end = int(self._starts[unit])
            yield from (self._read(place, min(place + _PIECE, end)) for place in range(start, end, _PIECE))
            start = int(self._ends[unit])
            is_open_ended = not edits[unit] and not self._read(start, start + 1)  # an empty line needs its end
            yield (self._newline if is_open_ended else edits[unit]).encode()
        while piece := self._read(start, start + _PIECE):
            start += len(piece)
            yield piece

    def _read(self, start: int, end: int) -> bytes:
        with self._lock:
            self._file.seek(start)
            return self._file.read(end - start)

    def _replay(self, change: Change, *, may_move: bool) -> bool:
        """Apply a change from the journal, unless its unit has since become something else."""
        units = [change.unit] if change.unit < len(self) and self.text(change.unit) in change.states else []
        if may_move and not units:
            units = np.flatnonzero(np.isin(self.digests, [digest(text.encode()) for text in change.states])).tolist()
        if len(units) == 1 and self.text(units[0]) != change.states[-1]:
            self.replace(units[0], change.states[-1])
        return len(units) == 1

    def _laid_out(self) -> Arrays:
        try:
            with open_bytes(self.path) as stream:
                if self.path.suffix.lower() == ".gz":
                    self._copy(codecs.iterdecode(iter(lambda: stream.read(_PIECE), b""), "utf-8"))
                else:
                    self._use(self.path.open("rb", buffering=0))
            name = ("layout", self.path.resolve(), self._pattern.pattern)
            return cached(name, digest(repr(self.signature).encode()), self._scan)
        except UnicodeError:
            self.is_converted = True
            return self._from(f"{line}\n" for line in read_lines(self.path))

    def _from(self, content: Iterable[str]) -> Arrays:
        self._copy(content)
        return self._scan(is_checked=True)[0]

    def _copy(self, content: Iterable[str]) -> None:
        self._use(tempfile.TemporaryFile())  # noqa: SIM115  (closed with the sheet)
        self._file.writelines(text.encode() for text in content)

    def _use(self, file: IO[bytes]) -> None:
        self._file = file
        weakref.finalize(self, file.close)

    def _scan(self, *, is_checked: bool = False) -> tuple[Arrays, int]:
        found = {name: array("q") for name in ("starts", "ends", "lines", "digests")}
        base, line, buffer = 3 * (self._read(0, 3) == codecs.BOM_UTF8), 1, b""
        while True:
            buffer += (piece := self._read(base + len(buffer), base + len(buffer) + _PIECE))
            has_bare_return = line == 1 and b"\n" not in buffer and b"\r" in (buffer[:-1] if piece else buffer)
            if not is_checked and (b"\0" in piece or has_bare_return):
                raise UnicodeError  # the general reader knows what to make of it
            matches, done = list(self._pattern.finditer(buffer)), 0
            rest = matches.pop().start() if piece and matches else len(buffer)  # the last may go on
            for match in matches:
                text = match[0].rstrip(b"\r\n")
                text.decode()
                line += buffer.count(b"\n", done, done := match.start())
                values = base + done, base + done + len(text), line, digest(text)
                for column, value in zip(found.values(), values, strict=True):
                    column.append(value)
            if not piece:
                return {name: np.array(column, np.int64) for name, column in found.items()}, len(found["starts"])
            base, line, buffer = base + rest, line + buffer.count(b"\n", done, rest), buffer[rest:]
            if len(buffer) > _LONGEST_UNIT:
                raise TrigpointError(f"the row is longer than the limit of {_LONGEST_UNIT:,} bytes", self.path, line)
