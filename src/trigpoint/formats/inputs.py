"""`LANG=FILE` inputs, and the reader that each one's format calls for."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from trigpoint.corpus.choices import Format
from trigpoint.corpus.errors import TrigpointError
from trigpoint.corpus.parallel import Text, join, require_equal_lengths
from trigpoint.corpus.sentence import Sentence
from trigpoint.corpus.tokens import Tokens
from trigpoint.formats.bio import read_bio, write_bio
from trigpoint.formats.conllu import read_conllu, write_conllu
from trigpoint.formats.files import write_chunks
from trigpoint.formats.plain import read_plain, read_words

LINK_FORMATS = ("pharaoh", "giza", "naacl")
TREE_FORMATS = ("lean", "penn", "tiger")

_ENDINGS: dict[Format, tuple[str, ...]] = {
    "conllu": (".conllu",),
    "bio": (".bio", ".iob", ".iob2", ".conll02", ".conll03"),
    "lean": (".lean",),
    "penn": (".penn", ".mrg", ".ptb"),
    "tiger": (".tiger", ".xml"),
    "pharaoh": (".links", ".pharaoh", ".align", ".talp"),
    "giza": (".a3.final", ".a3"),
    "naacl": (".wa", ".wa.nullalign", ".wa.nonullalign"),
}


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
        if not match and format_of(Path(spec)) in (*TREE_FORMATS, *LINK_FORMATS):  # these may hold several languages
            return cls("", Path(spec))
        if not match:
            raise TrigpointError(f"expected LANG=FILE, such as nl=text.txt, but got '{spec}'")
        return cls(match[1], Path(match[2]).expanduser())

    @property
    def kind(self) -> Format:
        return self.format or format_of(self.path)

    def read(self, *, pretokenized: bool = False) -> Text:
        if self.kind in (*LINK_FORMATS, *TREE_FORMATS):
            raise TrigpointError(f"is named as {self.kind}, but plain text, CoNLL-U or BIO is needed here", self.path)
        if self.kind == "text":
            return Text(
                self.language, self.path, list(read_plain(self.path, self.language, pretokenized=pretokenized)), True
            )
        return Text(self.language, self.path, list((read_bio if self.kind == "bio" else read_conllu)(self.path)))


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
