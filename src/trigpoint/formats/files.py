"""Reading lines from, and atomically writing, files that may be gzipped."""

import codecs
import gzip
import logging
import os
import re
import secrets
import shutil
import tempfile
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from io import BufferedIOBase
from itertools import chain
from pathlib import Path
from typing import IO

from charset_normalizer import from_bytes

from trigpoint.corpus.errors import TrigpointError

log = logging.getLogger(__name__)

MAX_LINE = 1 << 20  # characters
MAX_PACKING = 200  # text packs about 3 to 20 times
_ALWAYS_UNPACKED = 1 << 26  # bytes
_IN_MEMORY = 1 << 24  # bytes of a scratch file
_MAX_PARAGRAPH = 1 << 23  # characters
_EMPTY_LINES = re.compile(r"(\n(?=\s)\s*(?=\n))")  # the first look ahead only saves time
_RETURNS = re.compile(r"(?<!\r)\r++(?=\n)")
_BLOCK, _LATER_BLOCK = 1 << 22, 1 << 17  # bytes; the first shows the encoding, and the rest fit the processor's cache
# In rounds, or UTF-8 with many accents can lose to Latin-1. More 8-bit candidates make Western text guesswork.
_ENCODINGS = ["utf_8", "utf_16", "utf_32"], ["cp1252"]


def read_lines(path: Path) -> Iterator[str]:
    """The lines without their ends. No other character, such as U+2028 or a stray CR, ends a line."""
    for text in _whole_lines(path):
        yield from text[:-1].split("\n")


def read_paragraphs(path: Path) -> Iterator[tuple[int, str]]:
    """The runs of lines between empty ones, each with the number of its first line."""
    number, rest = 0, "\n"
    for text in chain(_whole_lines(path), ["\n"]):
        *pieces, rest = _EMPTY_LINES.split(rest + text)
        for paragraph, gap in zip(pieces[::2], pieces[1::2], strict=True):
            if paragraph:
                yield number + 1, paragraph[1:]
            number += paragraph.count("\n") + gap.count("\n")
        if len(rest) > _MAX_PARAGRAPH:
            raise TrigpointError(f"no empty line follows within {_MAX_PARAGRAPH:,} characters", path, number + 1)


def read_blocks(path: Path) -> Iterator[tuple[int, list[str]]]:
    return ((number, text.split("\n")) for number, text in read_paragraphs(path))


def _whole_lines(path: Path) -> Iterator[str]:
    """Stretches of lines that end in LF alone."""
    _require_no_journal(path)
    count, rest = 0, ""
    try:
        for block in _decoded_blocks(path):
            for start in range(0, len(block), MAX_LINE):  # so that only a stretch's first line can be too long
                text = rest + block[start : start + MAX_LINE]
                if len(text) > MAX_LINE and "\n" not in text[: MAX_LINE + 1]:
                    raise TrigpointError(
                        f"the line is longer than the limit of {MAX_LINE:,} characters", path, count + 1
                    )
                if "\0" in text:
                    number = count + text.count("\n", 0, text.index("\0")) + 1
                    raise TrigpointError("this is binary data, or UTF-16 without a byte order mark", path, number)
                end = text.rfind("\n") + 1
                text, rest = text[:end], text[end:]
                if text:
                    yield _RETURNS.sub("", text) if "\r" in text else text
                    count += text.count("\n")
    except UnicodeDecodeError as error:
        number = count + error.object[: error.start].count(b"\n") + 1
        raise TrigpointError(f"this is not {error.encoding} like the lines before it", path, number) from error
    if rest:
        yield rest.rstrip("\r").replace("\r", "\r" if count else "\n") + "\n"  # classic Mac OS has only CR


class _LimitedGzip(gzip.GzipFile):
    """Refuses data that unpacks to far more than text does."""

    def read(self, size: int | None = -1) -> bytes:
        allowed = max(_ALWAYS_UNPACKED, MAX_PACKING * Path(self.name).stat().st_size)
        data = super().read(allowed + 1 if size is None or size < 0 else size)
        if self.tell() > allowed:
            cause = f"unpacks to more than the limit of {MAX_PACKING} times its size; if that is right, unpack it first"
            raise TrigpointError(cause, Path(self.name))
        return data


@contextmanager
def open_bytes(path: Path) -> Iterator[BufferedIOBase]:
    try:
        with _LimitedGzip(path) if path.suffix.lower() == ".gz" else path.open("rb") as stream:
            yield stream
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise TrigpointError(f"the gzip data is damaged ({error})", path) from error
    except OSError as error:
        raise TrigpointError(f"cannot be read ({error.strerror})", path) from error


def _decoded_blocks(path: Path) -> Iterator[str]:
    with open_bytes(path) as stream:
        block = stream.read(_BLOCK)
        while not block[-2:].isascii() and len(block) < 2 * _BLOCK and (more := stream.read(4)):
            block += more  # so as not to end inside a character
        matches = (from_bytes(block, cp_isolation=names, preemptive_behaviour=False).best() for names in _ENCODINGS)
        if (match := next(filter(None, matches), None)) is None:
            raise TrigpointError("this is binary data, or text in a legacy encoding; save it as UTF-8", path)
        if match.encoding == "cp1252":
            log.warning(
                "%s is not Unicode, and is read as Latin-1 (Windows-1252); if it is not, save it as UTF-8", path
            )
        decoder = codecs.getincrementaldecoder(match.encoding)()
        yield decoder.decode(block).removeprefix("\ufeff")
        while block := stream.read(_LATER_BLOCK):
            yield decoder.decode(block)
        yield decoder.decode(b"", final=True)


def report_losses(path: Path, losses: Counter[str]) -> None:
    if +losses:
        log.warning(
            "%s: not carried over: %s", path, "; ".join(f"{count:,} {what}" for what, count in (+losses).items())
        )


def companion(path: Path, ending: str) -> Path:
    """A file that belongs with another, as nl.conllu.de.links does with nl.conllu or nl.conllu.gz."""
    return path.with_name(f"{path.name.removesuffix('.gz')}.{ending}")


def journal_of(path: Path) -> Path:
    """Where the workbench keeps edits until they are in the file."""
    return Path(f"{path.resolve()}.journal")


def _require_no_journal(path: Path) -> None:
    if journal_of(path).is_file():
        cause = f"has edits that are still in {journal_of(path).name}; `trigpoint open` writes them in as it closes"
        raise TrigpointError(cause, path)


def is_stream(path: Path) -> bool:
    """A pipe or a device, which can be neither replaced nor read back."""
    return path.exists() and not path.is_file() and not path.is_dir()


def require_writable(output: Path, inputs: Iterable[Path] = ()) -> None:
    """Refuse before the work what would fail, or destroy an input, after it."""
    _require_no_journal(output)
    if output.is_dir():
        raise TrigpointError("is a folder; the output must be a file", output)
    if not is_stream(output) and not os.access(output.absolute().parent, os.W_OK):
        raise TrigpointError("cannot be written: its folder does not exist or is read-only", output)
    if output.is_file() and any(path.exists() and output.samefile(path) for path in inputs):
        raise TrigpointError("is also an input, and would be overwritten", output)


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Blames the system's errors on this output."""
    try:
        yield
    except OSError as error:
        raise TrigpointError(f"cannot be written ({error.strerror})", path) from error


@contextmanager
def staged(path: Path) -> Iterator[Path]:
    """A temporary name beside `path`, for a file or folder that takes its place only once it is complete."""
    temporary = path.with_name(f".{path.name}.{secrets.token_hex(4)}.part")
    try:
        with writing(path):
            yield temporary
    finally:
        if temporary.is_dir():
            shutil.rmtree(temporary)
        temporary.unlink(missing_ok=True)


def scratch_folder(output: Path | None) -> Path:
    """Beside an output, there is known to be a disk."""
    return output.resolve().parent if output and not is_stream(output) else Path(tempfile.gettempdir())


@contextmanager
def scratch_file(output: Path | None) -> Iterator[IO[bytes]]:
    """It has no name, so nothing can be left behind."""
    file = tempfile.SpooledTemporaryFile(_IN_MEMORY, dir=str(scratch_folder(output)))  # noqa: SIM115 (see below)
    try:
        yield file
    finally:
        with suppress(OSError):  # on a full disk, closing tries once more to write
            file.close()


def write_chunks(path: Path, chunks: Iterable[str]) -> None:
    write_encoded(path, map(str.encode, chunks))


def write_encoded(path: Path, chunks: Iterable[bytes]) -> None:
    """Write so that `path` holds either what it did before or the whole of the new text."""
    if is_stream(path):
        with path.open("wb") as pipe:
            pipe.writelines(chunks)
        return
    with staged(path.resolve()) as temporary:
        with temporary.open("wb") as file:
            if path.suffix.lower() == ".gz":
                with gzip.GzipFile("", "wb", 3, file, mtime=0) as packed:
                    packed.writelines(chunks)
            else:
                file.writelines(chunks)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, temporary)
        temporary.replace(path.resolve())
