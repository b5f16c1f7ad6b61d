"""Reading lines from, and atomically writing, files that may be gzipped."""

import codecs
import gzip
import logging
import os
import secrets
import shutil
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from io import BufferedIOBase
from itertools import chain
from pathlib import Path

from charset_normalizer import from_bytes

from trigpoint.corpus.errors import TrigpointError

log = logging.getLogger(__name__)

MAX_LINE = 1 << 20  # characters
_BLOCK = 1 << 22  # bytes
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]  # more 8-bit candidates make Western text guesswork


def read_lines(path: Path) -> Iterator[str]:
    """The lines without their ends. No other character, such as U+2028 or a stray CR, ends a line."""
    count, rest = 0, ""
    try:
        for block in _decoded_blocks(path):
            *lines, rest = (rest + block).split("\n")
            if max(map(len, lines), default=0) > MAX_LINE or len(rest) > MAX_LINE:
                number = next(n for n, line in enumerate([*lines, rest], count + 1) if len(line) > MAX_LINE)
                raise TrigpointError(f"the line is longer than the limit of {MAX_LINE:,} characters", path, number)
            if "\0" in block:
                number = next(n for n, line in enumerate([*lines, rest], count + 1) if "\0" in line)
                raise TrigpointError("this is binary data, or UTF-16 without a byte order mark", path, number)
            count += len(lines)
            yield from (line.rstrip("\r") for line in lines)
    except UnicodeDecodeError as error:
        number = count + error.object[: error.start].count(b"\n") + 1
        raise TrigpointError(f"this is not {error.encoding} like the lines before it", path, number) from error
    if rest:
        yield from rest.rstrip("\r").split("\r") if count == 0 else [rest.rstrip("\r")]  # classic Mac OS has only CR


def read_blocks(path: Path) -> Iterator[tuple[int, list[str]]]:
    """The runs of lines between empty ones, each with the number of its first line."""
    block: list[str] = []
    for number, line in enumerate(chain(read_lines(path), [""]), 1):
        if line and not line.isspace():
            block.append(line)
        elif block:
            yield number - len(block), block
            block = []


@contextmanager
def open_bytes(path: Path) -> Iterator[BufferedIOBase]:
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as stream:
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
        match = from_bytes(block, cp_isolation=_ENCODINGS, preemptive_behaviour=False).best()
        if match is None:
            raise TrigpointError("this is binary data, or text in a legacy encoding; save it as UTF-8", path)
        if match.encoding == "cp1252":
            log.warning(
                "%s is not Unicode, and is read as Latin-1 (Windows-1252); if it is not, save it as UTF-8", path
            )
        decoder = codecs.getincrementaldecoder(match.encoding)()
        yield decoder.decode(block).removeprefix("\ufeff")
        while block := stream.read(_BLOCK):
            yield decoder.decode(block)
        yield decoder.decode(b"", final=True)


def report_losses(path: Path, losses: Counter[str]) -> None:
    if +losses:
        log.warning(
            "%s: not carried over: %s", path, "; ".join(f"{count:,} {what}" for what, count in (+losses).items())
        )


def require_writable(output: Path, inputs: Iterable[Path] = ()) -> None:
    """Refuse before the work what would fail, or destroy an input, after it."""
    if output.is_dir():
        raise TrigpointError("is a folder; the output must be a file", output)
    is_device = output.exists() and not output.is_file()
    if not is_device and not os.access(output.absolute().parent, os.W_OK):
        raise TrigpointError("cannot be written: its folder does not exist or is read-only", output)
    if output.is_file() and any(path.exists() and output.samefile(path) for path in inputs):
        raise TrigpointError("is also an input, and would be overwritten", output)


@contextmanager
def staged(path: Path) -> Iterator[Path]:
    """A temporary name beside `path`, for a file or folder that takes its place only once it is complete."""
    temporary = path.with_name(f".{path.name}.{secrets.token_hex(4)}.part")
    try:
        yield temporary
    except OSError as error:
        raise TrigpointError(f"cannot be written ({error.strerror})", path) from error
    finally:
        if temporary.is_dir():
            shutil.rmtree(temporary)
        temporary.unlink(missing_ok=True)


def write_chunks(path: Path, chunks: Iterable[str]) -> None:
    """Write UTF-8, so that `path` holds either what it did before or the whole of the new text."""
    if path.exists() and not path.is_file():  # a pipe or a device cannot be replaced
        with path.open("w", encoding="utf-8") as pipe:
            pipe.writelines(chunks)
        return
    with staged(path.resolve()) as temporary:
        with temporary.open("wb") as file:
            if path.suffix.lower() == ".gz":
                with gzip.GzipFile("", "wb", 3, file, mtime=0) as packed:
                    packed.writelines(chunk.encode() for chunk in chunks)
            else:
                file.writelines(chunk.encode() for chunk in chunks)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, temporary)
        temporary.replace(path.resolve())
