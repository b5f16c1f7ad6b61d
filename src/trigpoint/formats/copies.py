"""Working copies of inputs: their records, unparsed, in scratch files."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import batched, chain
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np

from trigpoint.corpus.arrays import Ints, offsets_of
from trigpoint.corpus.errors import TrigpointError
from trigpoint.corpus.joining import Listing, strings
from trigpoint.execution.progress import track
from trigpoint.formats.files import scratch_file, scratch_folder
from trigpoint.formats.records import Reading, Record
lazy from trigpoint.execution.processes import CAN_SHARE_FILES, Descriptor, in_processes

_WORTH_A_PROCESS = 1 << 26  # bytes, which take about as long to copy as one takes to start
_BATCH = 250  # records; few enough to stay in the processor's cache
# So many entries with each of these are in every sample: corrections, and any kind of annotation, however rare.
_RARE_MARKS, _NOTED = (b"checked = yes", b"Arg=", b"Span=", b"\t0\t"), 500


class Original(NamedTuple):
    reading: Reading
    records: Callable[[], Iterable[Record]]


class Contents(NamedTuple):
    listing: Listing
    offsets: Ints  # of the records' texts, each ended by a zero byte
    noted: list[int]  # the entries with rare marks


type Copy = tuple[IO[bytes], Contents]


@contextmanager
def working_copies(inputs: Sequence[Original], output: Path | None, workers: int) -> Iterator[list[Copy]]:
    with ExitStack() as stack:
        try:
            files = [stack.enter_context(scratch_file(output)) for _ in inputs]
            if workers > 1 and _suit_processes([one.reading.path for one in inputs]):
                build = partial(_Copier, inputs, [Descriptor(file.fileno()) for file in files])
                copied = in_processes(build, range(len(inputs)), min(workers, len(inputs)), None)
                contents = list(track(copied, "Reading the inputs", len(inputs)))
            else:
                contents = list(map(_copy, inputs, files, strict=True))
        except OSError as error:
            raise TrigpointError(
                f"cannot hold a working copy of the inputs ({error.strerror})", scratch_folder(output)
            ) from error
        yield list(zip(files, contents, strict=True))


def _suit_processes(paths: list[Path]) -> bool:
    """Not pipes, nor names such as /dev/stdin, which mean something else in another process."""
    if not all(path.is_file() and path.parts[1:2] not in [("dev",), ("proc",)] for path in paths):
        return False
    sizes = [path.stat().st_size for path in paths]
    return sum(sizes) - max(sizes) >= _WORTH_A_PROCESS and CAN_SHARE_FILES


class _Copier:
    def __init__(self, inputs: Sequence[Original], descriptors: list[Descriptor]) -> None:
        self._inputs, self._descriptors = inputs, descriptors

    def __call__(self, number: int) -> Contents:
        with os.fdopen(self._descriptors[number].number, "wb") as file:
            return _copy(self._inputs[number], file)


def _copy(original: Original, file: IO[bytes]) -> Contents:
    reading = original.reading
    ids, lines, sizes = [strings([])], [np.zeros(0, np.int64)], [np.zeros(0, np.int64)]
    noted: dict[bytes, list[int]] = {} if reading.plain else {mark: [] for mark in _RARE_MARKS}
    for batch in track(batched(original.records(), _BATCH, strict=False), f"Reading {reading.path.name}"):
        own_ids, own_lines, texts = zip(*batch, strict=True)
        encoded = list(map(str.encode, texts))
        file.write(whole := b"\0".join([*encoded, b""]))
        for mark, found in noted.items():
            if len(found) < _NOTED and mark in whole:
                found += [(len(ids) - 1) * _BATCH + n for n, text in enumerate(encoded) if mark in text]
                del found[_NOTED:]
        sizes.append(np.fromiter(map(len, encoded), np.int64) + 1)
        ids.append(strings(own_ids))
        lines.append(np.array(own_lines))
    file.flush()
    listing = Listing(reading.path, np.concatenate(ids), np.concatenate(lines), reading.plain)
    return Contents(listing, offsets_of(np.concatenate(sizes)), list(chain(*noted.values())))
