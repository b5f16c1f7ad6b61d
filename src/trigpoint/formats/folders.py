"""A folder with a file for each sentence, as parsers write them, with gaps where parsing failed."""

import logging
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from trigpoint.corpus.errors import TrigpointError
from trigpoint.corpus.sentence import Sentence
from trigpoint.execution.progress import track

log = logging.getLogger(__name__)


def files_in(folder: Path, endings: tuple[str, ...]) -> list[Path]:
    """In the order of the numbers in their names."""
    files = [
        path
        for path in folder.iterdir()
        if path.name.lower().removesuffix(".gz").endswith(endings) and path.name[0] != "."
    ]
    return sorted(files, key=lambda path: re.sub(r"\d+", lambda number: number[0].zfill(20), path.name))


def read_folder(folder: Path, files: Sequence[Path], read: Callable[[Path], Sentence]) -> Iterator[Sentence]:
    """The last number in a file's name is its row; if one of them is 0, they count from 0."""
    numbers = [int(found[-1]) for path in files if (found := re.findall(r"[0-9]{1,18}", path.name))]
    is_numbered = len(set(numbers)) == len(files)
    shift = 0 in numbers
    ids = (
        [str(number + shift) for number in numbers] if is_numbered else [path.name.partition(".")[0] for path in files]
    )
    first_error, failures = None, 0
    for path, sent_id in track(zip(files, ids, strict=True), "Reading", len(files)):
        try:
            yield read(path).with_comment("sent_id", sent_id)
        except TrigpointError as error:
            first_error, failures = first_error or error, failures + 1
    if first_error and failures == len(files):
        raise first_error
    if first_error:
        message = "%s: %d of %d files cannot be read, and are left out; the first is %s"
        log.warning(message, folder, failures, len(files), first_error)
