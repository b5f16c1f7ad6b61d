"""`LANG=FILE` inputs, and the reader that each one's format calls for."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import islice
from pathlib import Path

from trigpoint.corpus.choices import Format
from trigpoint.corpus.errors import TrigpointError
from trigpoint.corpus.fstructure import LFG_FUNCTIONS
from trigpoint.corpus.parallel import Text, join, require_equal_lengths
from trigpoint.corpus.sentence import Sentence
from trigpoint.corpus.tokens import Tokens
from trigpoint.formats.alpino import ALPINO_FUNCTIONS, read_alpino
from trigpoint.formats.bio import read_bio, write_bio
from trigpoint.formats.conll import read_conll
from trigpoint.formats.conllu import read_conllu, write_conllu
from trigpoint.formats.files import read_lines, write_chunks
from trigpoint.formats.folders import files_in, read_folder
from trigpoint.formats.plain import read_plain, read_words
from trigpoint.formats.xle import OPENING, read_xle
from trigpoint.formats.xml import root_name

LINK_FORMATS = ("pharaoh", "giza", "naacl")
TREE_FORMATS = ("lean", "penn", "tiger")

_ENDINGS: dict[Format, tuple[str, ...]] = {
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
_LINES_CHECKED = 200


def format_of(path: Path, default: Format = "text") -> Format:
    name = path.name.lower().removesuffix(".gz")
    return next((kind for kind, endings in _ENDINGS.items() if name.endswith(endings)), default)


@dataclass(frozen=True)
class Input:
    """A file and its language. The format follows from the name unless it is given.

    >>> Input.of("nl=debate.conllu.gz").kind
    'conllu'
    """

    language: str
    path: Path
    format: Format | None = None

    @classmethod
    def of(cls, spec: "str | Input") -> "Input":
        if isinstance(spec, Input):
            return replace(spec, path=Path(spec.path))
        match = re.fullmatch(r"([\w-]+)=(.+)", str(spec), re.DOTALL)
        if not match and format_of(Path(spec)) in (*TREE_FORMATS, *LINK_FORMATS, "mmax2"):  # several languages
            return cls("", Path(spec))
        if not match:
            raise TrigpointError(f"expected LANG=FILE, such as nl=text.txt, but got '{spec}'")
        return cls(match[1], Path(match[2]).expanduser())

    @cached_property
    def kind(self) -> Format:
        """Where a name can mean two formats, the content decides: `.pl` is Prolog or Polish."""
        name = self.path.name.lower().removesuffix(".gz")
        if self.format:
            return self.format
        if self.path.is_dir():
            return "alpino" if files_in(self.path, (".xml",)) and not files_in(self.path, (".pl",)) else "xle"
        if name.endswith(".pl") and any(OPENING in line for line in islice(read_lines(self.path), _LINES_CHECKED)):
            return "xle"
        return "alpino" if name.endswith(".xml") and root_name(self.path) == "alpino_ds" else format_of(self.path)

    def read(self, *, pretokenized: bool = False, functions: Mapping[str, str] | None = None) -> Text:
        """`functions` replaces the table of arguments of the formats that are read as `Arg` marks."""
        if self.kind in (*LINK_FORMATS, *TREE_FORMATS, "mmax2"):
            raise TrigpointError(f"is named as {self.kind}, but sentences are needed here", self.path)
        if self.kind == "text":
            return Text(
                self.language,
                self.path,
                list(read_plain(self.path, self.language, pretokenized=pretokenized)),
                plain=True,
            )
        if self.kind in _READERS:
            return Text(self.language, self.path, list(_READERS[self.kind](self.path)))
        if self.kind == "xle":
            read, ending = partial(read_xle, language=self.language, functions=functions or LFG_FUNCTIONS), ".pl"
        else:
            read, ending = partial(read_alpino, functions=functions or ALPINO_FUNCTIONS), ".xml"
        sentences = (
            read_folder(self.path, files_in(self.path, (ending,)), read) if self.path.is_dir() else [read(self.path)]
        )
        return Text(self.language, self.path, sentences, has_marks=True)


def read_parallel_words(inputs: Sequence[Input], *, pretokenized: bool) -> list[Tokens]:
    """Only the words, in the rows of the first input. Plain texts go straight into arrays."""
    if any(one.kind != "text" for one in inputs):
        return [side.tokens() for side in join([one.read(pretokenized=pretokenized) for one in inputs])]
    texts = [Tokens.of(read_words(one.path, one.language, pretokenized=pretokenized)) for one in inputs]
    require_equal_lengths([(one.path, len(text)) for one, text in zip(inputs, texts, strict=True)])
    return texts


def write_sentences(path: Path, sentences: Iterable[Sentence], kind: Format) -> None:
    if kind == "text":
        write_chunks(path, (f"{sentence.comment('text') or sentence.surface()}\n" for sentence in sentences))
    else:
        (write_bio if kind == "bio" else write_conllu)(path, sentences)
