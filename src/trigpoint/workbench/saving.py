"""Saving edits. Each goes into a journal that is flushed to disk, and from there into its ordinary file."""

import fcntl
import glob
import logging
import os
import shutil
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

from trigpoint.corpus.errors import TrigpointError
from trigpoint.formats.files import journal_of, staged, write_chunks, writing
from trigpoint.search.journal import entry
from trigpoint.search.sheet import Sheet, signature_of

log = logging.getLogger(__name__)

SMALL_FILE = 1 << 20  # bytes; a smaller file is rewritten before an edit is acknowledged
_LEAST_PAUSE = 0.5  # seconds before a larger one is
_PAUSE_FACTOR = 10  # times as long as the last rewrite took


class Conflict(TrigpointError):
    """Someone else has changed what an edit was made on."""


class StaleFile(Conflict):
    def __init__(self, path: Path) -> None:
        super().__init__("has been changed by another program, and nothing is saved until it is read again", path)


class Rewrite(NamedTuple):
    sheet: Sheet
    unit: int
    text: str


class Saver:
    """A journal exists, and is locked against other workbenches, only while its file lacks some edit."""

    def __init__(self, lock: threading.RLock) -> None:
        self._lock = lock  # held by whoever reads or changes the sheets
        self._journals: dict[Sheet, BinaryIO] = {}
        self._timer: threading.Timer | None = None
        self._pause = _LEAST_PAUSE
        self.trouble = ""  # why the last rewrite failed

    def recover(self, sheet: Sheet) -> str | None:
        """Finish what an earlier run left in the journal. Says so if some of it no longer fits the file."""
        if sheet.is_converted or not journal_of(sheet.path).exists() or not self._claim(sheet):
            return None
        target, notice = sheet.path.resolve(), None
        for leftover in target.parent.glob(f".{glob.escape(target.name)}.*.part/*{glob.escape(sheet.path.name)}*"):
            shutil.rmtree(leftover.parent, ignore_errors=True)
        if sheet.conflicts:
            aside = Path(f"{target}.conflicts")
            earlier = aside.read_text(encoding="utf-8", errors="replace") if aside.exists() else ""
            versions = (f"# was number {unit + 1} in its file\n{states[-1]}\n\n" for unit, states in sheet.conflicts)
            write_chunks(aside, [earlier, *versions])
            count = len(sheet.conflicts)
            notice = f"{sheet.path} was changed where {count} of your edits were waiting; your versions are in {aside}"
            log.warning("%s", notice)
        if sheet.edits:
            self._fold(sheet)
        else:
            self._drop_journal(sheet)
        return notice

    def save(self, rewrites: Sequence[Rewrite]) -> None:
        """Once this returns, the edits outlive a crash. If it raises, none of them is made."""
        sheets, sizes = {rewrite.sheet for rewrite in rewrites}, dict[Sheet, int]()
        try:
            for sheet in sheets:
                sizes[sheet] = self._journal(sheet).tell()
            for sheet, unit, text in rewrites:
                _append(self._journals[sheet], entry(unit, sheet.text(unit), text), sheet.path)
        except TrigpointError:
            for sheet, size in sizes.items():
                self._journals[sheet].truncate(self._journals[sheet].seek(size))
                if not size:
                    self._drop_journal(sheet)
            raise
        for sheet, unit, text in rewrites:
            sheet.replace(unit, text)
        self._try_folding([sheet for sheet in sheets if sheet.size < SMALL_FILE])
        self._schedule()

    def close(self) -> None:
        """Write out what can be. The rest stays in the journals for the next run."""
        with self._lock:
            if self._timer:
                self._timer.cancel()
            self._try_folding([sheet for sheet in self._journals if not sheet.is_stale])
            for sheet, journal in self._journals.items():
                log.warning("%s holds edits that go into the file when it is next opened", journal_of(sheet.path))
                journal.close()
            self._journals.clear()

    def _journal(self, sheet: Sheet) -> BinaryIO:
        if sheet.is_converted:
            cause = "only CoNLL-U, .lean and .links files in UTF-8 can be edited; `trigpoint convert` makes one"
            raise TrigpointError(cause, sheet.path)
        if sheet.path.exists() and not os.access(sheet.path, os.W_OK):
            raise TrigpointError("is read-only", sheet.path)
        if sheet not in self._journals:
            if not self._claim(sheet):
                raise Conflict("is being saved by another `trigpoint open`; close one of the two", sheet.path)
            if self._journals[sheet].tell():  # edits that this run has never seen
                self._journals.pop(sheet).close()
                raise StaleFile(sheet.path)
        return self._journals[sheet]

    def _claim(self, sheet: Sheet) -> bool:
        path = journal_of(sheet.path)
        with writing(path):
            path.touch(sheet.path.stat().st_mode & 0o666 if sheet.path.exists() else 0o666)  # as private as its file
            journal = path.open("ab", buffering=0)
            _flush_folder(path.parent)
        try:
            fcntl.flock(journal, fcntl.LOCK_EX | fcntl.LOCK_NB)
            if os.path.samestat(os.fstat(journal.fileno()), path.stat()):  # its last owner may just have removed it
                self._journals[sheet] = journal
                return True
        except BlockingIOError, FileNotFoundError:
            pass
        journal.close()
        return False

    def _drop_journal(self, sheet: Sheet) -> None:
        journal_of(sheet.path).unlink(missing_ok=True)
        self._journals.pop(sheet).close()

    def _schedule(self) -> None:
        if self._journals and not self._timer:
            self._timer = threading.Timer(self._pause, self._fold_in_background)
            self._timer.daemon = True
            self._timer.start()

    def _fold_in_background(self) -> None:
        start = time.monotonic()
        self._try_folding(list(self._journals))
        with self._lock:
            self._pause, self._timer = max(_LEAST_PAUSE, _PAUSE_FACTOR * (time.monotonic() - start)), None
            if not self.trouble:
                self._schedule()

    def _try_folding(self, sheets: Sequence[Sheet]) -> None:
        """A failure loses nothing, since the journal stays."""
        failures = []
        for sheet in sheets:
            try:
                self._fold(sheet)
            except TrigpointError as error:
                failures.append(f"{error}. Your edits are safe in {journal_of(sheet.path)}")
        if sheets:
            self.trouble = " ".join(failures)

    def _fold(self, sheet: Sheet) -> None:
        """The copy is made without the lock, so that editing goes on meanwhile."""
        with self._lock:
            edits, revision, signature = dict(sheet.edits), sheet.revision, sheet.signature
        target = sheet.path.resolve()
        with staged(target) as folder:
            folder.mkdir(0o700)
            write_chunks(copy := folder / sheet.path.name, sheet.pieces(edits))
            with self._lock:
                if sheet not in self._journals or sheet.signature != signature:  # another rewrite came first
                    return
                if sheet.is_stale:
                    raise StaleFile(sheet.path)
                if signature:
                    shutil.copymode(target, copy)
                    # Freeing a large file takes long, so this link puts it off until the lock is released.
                    with suppress(OSError):
                        (folder / "replaced").hardlink_to(target)
                signature = signature_of(copy)
                copy.replace(target)
                sheet.signature = signature
                _flush_folder(target.parent)
                if sheet.revision == revision:
                    self._drop_journal(sheet)


def _append(journal: BinaryIO, data: bytes, path: Path) -> None:
    try:
        while data:
            data = data[journal.write(data) :]
        os.fsync(journal.fileno())
    except OSError as error:
        raise TrigpointError(f"the edit cannot be saved ({error.strerror})", path) from error


def _flush_folder(folder: Path) -> None:
    handle = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(handle)
    finally:
        os.close(handle)
