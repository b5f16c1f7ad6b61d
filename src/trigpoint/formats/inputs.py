"""`LANG=FILE` inputs, and the reader that each one's format calls for."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import chain, count, islice
from pathlib import Path

from trigpoint.corpus.choices import Format
from trigpoint.corpus.errors import TrigpointError
from trigpoint.corpus.fstructure import LFG_FUNCTIONS
from trigpoint.corpus.parallel import Text
from trigpoint.corpus.sentence import Sentence
from trigpoint.formats.alpino import ALPINO_FUNCTIONS, read_alpino
from trigpoint.formats.bio import format_bio, read_bio
from trigpoint.formats.conll import read_conll
from trigpoint.formats.conllu import format_sentence, read_conllu, read_records
from trigpoint.formats.copies import Original
from trigpoint.formats.files import read_lines, write_chunks
from trigpoint.formats.folders import files_in, read_folder
from trigpoint.formats.plain import read_plain
from trigpoint.formats.records import Reading, Record
from trigpoint.formats.spool import SHARD_ROWS, Corpus, spooled
from trigpoint.formats.table import BARS, read_table
from trigpoint.formats.tmx import read_tmx
from trigpoint.formats.verses import read_keyed, read_usfm
from trigpoint.formats.xces import read_xces
from trigpoint.formats.xle import OPENING, read_xle
from trigpoint.formats.xml import root_name

LINK_FORMATS = ("pharaoh", "giza", "naacl")
PLAIN_FORMATS = ("text", "table", "keyed", "usfm", "tmx", "xces")
TREE_FORMATS = ("lean", "penn", "tiger", "mmax2")

_ENDINGS: dict[Format, tuple[str, ...]] = {
    "table": (".tsv", ".bitext", ".src-tgt"),
    "keyed": (".keyed", ".vpl", "_vpl.txt"),
    "usfm": (".usfm", ".sfm"),
    "tmx": (".tmx",),
    "xces": (".xces",),
    "conllu": (".conllu",),
    "bio": (".bio", ".iob", ".iob2", ".conll02", ".conll03"),
    "conll": (".conll", ".conllx", ".conll06", ".conll09"),
    "lean": (".lean",),
    "penn": (".penn", ".mrg", ".ptb"),
    "tiger": (".tiger", ".xml"),
    "mmax2": (".mmax",),
    "pharaoh": (".links", ".pharaoh", ".align", ".talp"),
    "giza": (".a3.final", ".a3"),
    "naacl": (".wa", ".wa.nullalign", ".wa.nonullalign"),
}
_READERS = {"conllu": read_conllu, "conll": read_conll, "bio": read_bio}
_RECORD_READERS = {"text": read_plain, "keyed": read_keyed, "conllu": read_records}
_FOLDERS: dict[Format, tuple[str, ...]] = {"xle": (".pl",), "alpino": (".xml",), "usfm": (".usfm", ".sfm")}
_XML_ROOTS: dict[str, Format] = {"alpino_ds": "alpino", "cesAlign": "xces", "tmx": "tmx"}
_LINES_CHECKED = 200


def format_of(path: Path, default: Format = "text") -> Format:
    name = path.name.lower().removesuffix(".gz")
    return next((kind for kind, endings in _ENDINGS.items() if name.endswith(endings)), default)


@dataclass(frozen=True)
class Input:
    """A file and its language. The format follows from the name unless it is given.

    In a file of several languages, `column` chooses one by name or number, as `nl=table.tsv#2` does.

    >>> Input.of("nl=debate.conllu.gz").kind
    'conllu'
    """

    language: str
    path: Path
    format: Format | None = None
    column: str = ""

    @classmethod
    def of(cls, spec: str | Input) -> Input:
        if isinstance(spec, Input):
            return replace(spec, path=Path(spec.path))
        match = re.fullmatch(r"([\w-]+)=(.+)", str(spec), re.DOTALL)
        if not match and format_of(Path(spec)) in (*TREE_FORMATS, *LINK_FORMATS):  # several languages
            return cls("", Path(spec))
        if not match:
            raise TrigpointError(f"expected LANG=FILE, such as nl=text.txt, but got '{spec}'")
        path, (name, _, column) = Path(match[2]).expanduser(), match[2].rpartition("#")
        if name and not path.exists() and Path(name).expanduser().is_file():
            return cls(match[1], Path(name).expanduser(), column=column)
        return cls(match[1], path)

    @cached_property
    def kind(self) -> Format:
        """Where a name can mean two formats, the content decides: `.pl` is Prolog or Polish."""
        name = self.path.name.lower().removesuffix(".gz")
        if self.format:
            return self.format
        if self.path.is_dir():
            held = (kind for kind, endings in _FOLDERS.items() if files_in(self.path, endings))
            return next(held, "xle")
        if name.endswith(".pl") and any(OPENING in line for line in islice(read_lines(self.path), _LINES_CHECKED)):
            return "xle"
        kind = format_of(self.path, "table" if self.column else "text")
        return _XML_ROOTS.get(root_name(self.path), kind) if name.endswith(".xml") else kind

    @property
    def is_plain(self) -> bool:
        """Whether it holds running text, which has to be tokenised."""
        return self.kind in PLAIN_FORMATS

    def read(self, *, pretokenized: bool = False, functions: Mapping[str, str] | None = None) -> Text:
        """`functions` replaces the table of arguments of the formats that are read as `Arg` marks."""
        first, *others = self.read_in_parts(pretokenized, functions)
        return replace(first, sentences=[sentence for part in (first, *others) for sentence in part.sentences])

    def read_in_parts(self, pretokenized: bool = False, functions: Mapping[str, str] | None = None) -> Iterator[Text]:
        """A shard's worth of sentences at a time. There is always a first part."""
        reading = self.reading(pretokenized)
        sentences = map(reading.sentence, self.records()) if self.is_plain else iter(self._analysed(functions))
        for number in count():
            if not (part := list(islice(sentences, SHARD_ROWS))) and number:
                return
            yield Text(self.language, self.path, part, reading.plain, reading.has_marks)

    def reading(self, pretokenized: bool) -> Reading:
        if self.kind in (*LINK_FORMATS, *TREE_FORMATS):
            raise TrigpointError(f"is named as {self.kind}, but sentences are needed here", self.path)
        if self.column and self.kind not in ("table", "tmx", "xces"):
            raise TrigpointError(f"is {self.kind}, which has no column {self.column} to choose", self.path)
        return Reading(self.language, self.path, self.is_plain, pretokenized, self.kind in ("xle", "alpino"))

    def records(self, functions: Mapping[str, str] | None = None) -> Iterable[Record]:
        if self.kind in ("table", "xces"):
            return (read_table if self.kind == "table" else read_xces)(self.path, self.language, self.column)
        if self.kind == "tmx":
            return read_tmx(self.path, self.column or self.language)
        if self.kind == "usfm":
            books = files_in(self.path, _FOLDERS["usfm"]) if self.path.is_dir() else [self.path]
            return chain.from_iterable(map(read_usfm, books))
        if self.kind in _RECORD_READERS:
            return _RECORD_READERS[self.kind](self.path)
        return ((s.sent_id or "", s.line, format_sentence(s).rstrip("\n")) for s in self._analysed(functions))

    def _analysed(self, functions: Mapping[str, str] | None) -> Iterable[Sentence]:
        if self.kind in _READERS:
            return _READERS[self.kind](self.path)
        if self.kind == "xle":
            read = partial(read_xle, language=self.language, functions=functions or LFG_FUNCTIONS)
        else:
            read = partial(read_alpino, functions=functions or ALPINO_FUNCTIONS)
        if not self.path.is_dir():
            return [read(self.path)]
        if not (files := files_in(self.path, _FOLDERS[self.kind])):
            cause = "holds no parses and no USFM; a folder of documents is for `trigpoint align-sentences`"
            raise TrigpointError(cause, self.path)
        return read_folder(self.path, files, read)


def open_corpus(
    inputs: Sequence[Input],
    output: Path | None = None,
    *,
    pretokenized: bool | Sequence[bool] = False,
    functions: Mapping[str, Mapping[str, str]] | None = None,
    keeps_ids: bool = False,
    workers: int = 1,
) -> AbstractContextManager[Corpus]:
    """Join inputs of any size. Their working copies go beside the output."""
    _require_columns(inputs)
    splits = [pretokenized] * len(inputs) if isinstance(pretokenized, bool) else pretokenized
    sources = [
        Original(one.reading(split), partial(one.records, (functions or {}).get(one.language)))
        for one, split in zip(inputs, splits, strict=True)
    ]
    return spooled(sources, output, keeps_ids, workers)


def formatted(sentences: Iterable[Sentence], kind: Format) -> Iterator[str]:
    if kind == "text":
        return (f"{sentence.comment('text') or sentence.surface()}\n" for sentence in sentences)
    return format_bio(sentences) if kind == "bio" else map(format_sentence, sentences)


def write_sentences(path: Path, sentences: Iterable[Sentence], kind: Format) -> None:
    write_chunks(path, formatted(sentences, kind))


def _require_columns(inputs: Sequence[Input]) -> None:
    """A bitext that is given for both its languages would be aligned with itself."""
    for one in inputs:
        is_shared = any(other.path == one.path and other.language != one.language for other in inputs)
        if is_shared and one.kind == "text" and any(BARS in line for line in islice(read_lines(one.path), 1)):
            raise TrigpointError(
                f"has columns; choose one for each language, as in {one.language}={one.path}#1", one.path
            )
