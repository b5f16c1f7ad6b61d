"""Working through a large corpus shard by shard, so that memory is bounded and an interrupted run resumes.

Finished shards wait in a hidden folder beside the output, each under a hash of its input and of the settings.
"""

import json
import logging
import shutil
import tempfile
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from importlib.metadata import version
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from trigpoint.corpus.choices import Format
from trigpoint.corpus.deferred import Deferred
from trigpoint.corpus.errors import TrigpointError
from trigpoint.corpus.sentence import Sentence
from trigpoint.execution.processes import CAN_SHARE_FILES, Build, Descriptor, in_processes
from trigpoint.execution.progress import track
from trigpoint.formats.conllu import read_conllu
from trigpoint.formats.files import is_stream, write_chunks, write_encoded, writing
from trigpoint.formats.fingerprints import fingerprint
from trigpoint.formats.inputs import Input, write_sentences
from trigpoint.formats.spool import Corpus, Shard
from trigpoint.formats.stored import Arrays, open_model, save_model

log = logging.getLogger(__name__)


class HasDigest(Protocol):
    def digest(self) -> str: ...


Stored = tuple[dict[str, Any], Arrays]
_KIND = "unfinished"


class Result(NamedTuple):
    texts: list[str]  # the shard's part of each output
    notes: Any  # anything that JSON can hold


class Run:
    def __init__(self, folder: Path, settings: str) -> None:
        self._folder, self._settings = folder, settings
        self._shards: list[str] = []

    def learned(self, learn: Callable[[], Stored]) -> Stored:
        """What an interrupted run with the same settings had learned, or else the result of `learn`."""
        with suppress(TrigpointError), open_model(self._folder / "model", _KIND) as (saved, arrays):
            if saved["settings"] == self._settings:
                return saved["learned"], arrays
        for stale in self._folder.glob("*.shard*"):
            stale.unlink()
        description, arrays = learn()
        save_model(self._folder / "model", _KIND, {"settings": self._settings, "learned": description}, arrays)
        return description, arrays

    def scratch(self, name: str) -> Path:
        """For a file that goes when the run ends."""
        return self._folder / name

    def work_through(
        self, corpus: Corpus, build: Build[Shard, Result], workers: int, scheduler: str | None
    ) -> list[Any]:
        """Workers on this machine read the working copies themselves, which is several times as fast as a pipe."""

        def do(shards: Iterable[Shard]) -> Iterator[Result]:
            if scheduler or workers == 1 or not CAN_SHARE_FILES:
                return in_processes(build, shards, workers, scheduler)
            with writing(self._folder):
                reading = partial(_with_data, build, corpus.descriptors())
            return in_processes(reading, map(Shard.without_data, shards), workers, None)

        return self.work(corpus.shards(), corpus.shard_count, do)

    def work[Piece: HasDigest](
        self, shards: Iterable[Piece], count: int | None, do: Callable[[Iterable[Piece]], Iterable[Result]]
    ) -> list[Any]:
        """Do the shards that are not done yet. Gives each shard's notes."""
        started: deque[str] = deque()

        def undone() -> Iterator[Piece]:
            for shard in track(shards, "Working through the corpus", count):
                self._shards.append(name := fingerprint(self._settings, shard.digest()))
                if not self._path(name, "").exists():
                    started.append(name)
                    yield shard

        fresh = 0
        for texts, notes in do(undone()):
            name, fresh = started.popleft(), fresh + 1
            for part, text in enumerate(texts):
                write_chunks(self._path(name, part), [text])
            write_chunks(self._path(name, ""), [json.dumps(notes)])  # last, because it says that the shard is whole
        if fresh < len(self._shards):
            log.info("%d of %d shards were taken from an interrupted run", len(self._shards) - fresh, len(self._shards))
        return [json.loads(self._path(name, "").read_bytes()) for name in self._shards]

    def paths(self, part: int) -> list[Path]:
        return [self._path(name, part) for name in self._shards]

    def write(self, part: int, path: Path) -> None:
        write_encoded(path, map(Path.read_bytes, self.paths(part)))

    def sentences(self, output: Path | None, kind: Format) -> Sequence[Sentence]:
        """Put the shards' CoNLL-U together."""
        sentences = chain.from_iterable(map(read_conllu, self.paths(0)))
        if output is None:
            return list(sentences)
        if kind == "conllu":
            self.write(0, output)
        else:
            write_sentences(output, sentences, kind)
        return Deferred(lambda: Input("", output, kind).read().sentences)

    def _path(self, name: str, part: int | str) -> Path:
        return self._folder / f"{name}.shard{part}"


def _with_data(build: Build[Shard, Result], copies: list[Descriptor]) -> Callable[[Shard], Result]:
    work = build()
    return lambda shard: work(shard.with_data(copies))


@contextmanager
def resumable(output: Path | None, *settings: object) -> Iterator[Run]:
    """`settings` are all that results depend on, apart from a shard's own rows."""
    key = fingerprint(version("trigpoint"), *settings)
    if output is None or is_stream(output):
        with tempfile.TemporaryDirectory() as scratch:
            yield Run(Path(scratch), key)
        return
    folder = output.resolve().with_name(f".{output.resolve().name}.unfinished")
    with writing(folder):
        folder.mkdir(0o700, exist_ok=True)
    yield Run(folder, key)
    shutil.rmtree(folder)
