"""A folder with a file for each sentence, as parsers write them, with gaps where parsing failed."""

import logging
import re
from collections.abc import Callable, Sequence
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


def read_folder(folder: Path, files: Sequence[Path], read: Callable[[Path], Sentence]) -> list[Sentence]:
    """The last number in a file's name is its row; if one of them is 0, they count from 0."""
    numbers = [int(found[-1]) for path in files if (found := re.findall(r"[0-9]{1,18}", path.name))]
    is_numbered = len(set(numbers)) == len(files)
    shift = 0 in numbers
    ids = (
        [str(number + shift) for number in numbers] if is_numbered else [path.name.partition(".")[0] for path in files]
    )
    sentences, errors = [], []
    for path, sent_id in track(zip(files, ids, strict=True), "Reading", len(files)):
        try:
            sentences.append(read(path).with_comment("sent_id", sent_id))
        except TrigpointError as error:
            errors.append(error)
    if not sentences:
        raise errors[0] if errors else TrigpointError("holds no parses", folder)
    if errors:
        log.warning(
            "%s: %d of %d files cannot be read, and are left out; the first is %s",
            folder,
            len(errors),
            len(files),
            errors[0],
        )
    return sentences
