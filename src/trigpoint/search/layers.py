"""Each kind of file as a sheet with an index: sentences, lean tuples and word links."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np

from trigpoint.corpus.arguments import marked_arguments, marked_unsure
from trigpoint.corpus.brackets import Phrase, TreeTuple
from trigpoint.corpus.errors import TrigpointError
from trigpoint.corpus.joining import Listing, strings
from trigpoint.corpus.parallel import Text
from trigpoint.corpus.provenance import CHECKED, is_corrected
from trigpoint.corpus.schemes import Scheme, scheme_of
from trigpoint.corpus.sentence import BLANK, Sentence
from trigpoint.formats.cache import digest
from trigpoint.formats.conllu import format_sentence, parse_sentence
from trigpoint.formats.inputs import Input
from trigpoint.formats.lean import format_tuple, parse_tuple
from trigpoint.formats.pharaoh import parse_links
from trigpoint.formats.tree_files import read_tuples
from trigpoint.search.index import Index, Record, Schema
from trigpoint.search.scene import Link
from trigpoint.search.sheet import Sheet

UNSURE = "?"  # the function under which the index holds the pairs of `ArgUnsure`

_WORDS = {"word": str, "lemma": str, "tag": str}
_ARGUMENTS = {"predicate": np.int16, "head": np.int16, "function": str, "score": np.float32}
_FACTS = {"id": str, "checked": bool}
_NO_WORDS = "# empty row"  # CoNLL-U has no way to say it
_SCHEME_SAMPLE = 300


class Sentences:
    """One language. A file that is not CoNLL-U is converted as it is opened, and cannot be edited."""

    def __init__(self, file: Input, functions: Mapping[str, str] | None, *, pretokenized: bool) -> None:
        self.file, content, has_marks, lines = file, None, False, None
        if file.kind != "conllu":
            text = file.read(pretokenized=pretokenized, functions=functions)
            tabless = (replace(s, form=tuple(" ".join(w.split()) or BLANK for w in s.form)) for s in text.sentences)
            content = (format_sentence(s) if len(s) else "\n".join([*s.comments, _NO_WORDS, "\n"]) for s in tabless)
            has_marks, lines = text.has_marks, np.array([sentence.line for sentence in text.sentences], np.int64)
        self.sheet = Sheet(file.path, blocks=True, content=content)
        self._line_numbers = self.sheet.line_numbers if lines is None else lines
        if not len(self.sheet):
            raise TrigpointError("holds no sentences", file.path)
        sample = [self[unit] for unit in range(0, len(self.sheet), len(self.sheet) // _SCHEME_SAMPLE + 1)]
        scheme = scheme_of(Text(file.language, file.path, sample, has_marks=has_marks), functions)
        self._by_tree = replace(scheme, reads_marks=False)
        schema: Schema = {"words": _WORDS, "marked": _ARGUMENTS, "derived": _ARGUMENTS, "facts": _FACTS}
        self.index = Index(self.sheet, schema, self._record, (scheme.name, functions))
        reads_marks = bool(len(self.index["marked"]["head"])) or not any(sentence.has_heads for sentence in sample)
        self.scheme: Scheme = replace(scheme, reads_marks=reads_marks and (has_marks or functions is None))

    def __getitem__(self, unit: int) -> Sentence:
        lines = self.sheet.lines(unit)
        if lines[-1] == _NO_WORDS and self.file.kind != "conllu":
            return replace(Sentence.of([]), comments=tuple(lines[:-1]))
        return parse_sentence(lines, self.file.path, int(self._line_numbers[unit]))

    def listing(self) -> Listing:
        ids = strings(self.index.strings["id"])[self.index["facts"]["id"]]
        return Listing(self.file.path, ids, self._line_numbers, self.file.is_plain)

    def _record(self, unit: int) -> Record:
        sentence = self[unit]
        marked = [*marked_arguments(sentence), *((*pair, UNSURE, 0) for pair in marked_unsure(sentence))]
        return {
            "words": (sentence.form, sentence.lemma, sentence.upos),
            "marked": list(zip(*sorted(marked), strict=True)),
            "derived": list(zip(*sorted(self._by_tree.arguments(sentence)), strict=True)),
            "facts": ([sentence.sent_id or ""], [is_corrected(sentence)]),
        }


class Tuples:
    """A treebank. One that is not a `.lean` file is converted as it is opened, and cannot be edited."""

    def __init__(self, file: Input) -> None:
        self.file = file
        is_lean = file.kind == "lean" and not file.language
        self.sheet = Sheet(file.path, blocks=True, content=None if is_lean else map(format_tuple, read_tuples([file])))
        if not len(self.sheet):
            raise TrigpointError("holds no sentences", file.path)
        self.languages = list(self[0].trees)
        schema = {f"words {language}": _WORDS for language in self.languages}
        self.index = Index(self.sheet, schema | {"facts": _FACTS | {"shape": np.int64}}, self._record)

    def __getitem__(self, unit: int) -> TreeTuple:
        return _parsed_tuple(tuple(self.sheet.lines(unit)), self.file.path, int(self.sheet.line_numbers[unit]))

    def _record(self, unit: int) -> Record:
        trees = self[unit]
        if trees.trees.keys() != set(self.languages):
            cause = f"the tuple has {', '.join(trees.trees)}, but the first has {', '.join(self.languages)}"
            raise TrigpointError(cause, self.file.path, trees.line)
        shape = sorted(map(sorted, groups_of(trees).values()))
        facts = [commented(trees).comment("id") or ""], [is_checked(trees)], [digest(repr(shape).encode())]
        return {"facts": facts} | {
            f"words {language}": (tree.words, blank, tree.tags or blank)
            for language, tree in trees.trees.items()
            for blank in [(BLANK,) * len(tree.words)]
        }


class WordLinks:
    """A Pharaoh file from a source to the target, with a line for each row."""

    def __init__(self, path: Path, content: Iterable[str] | None = None) -> None:
        self.sheet = Sheet(path, blocks=False, content=content)

    @cached_property
    def index(self) -> Index:
        schema = {"links": {"source": np.int16, "target": np.int16, "probability": np.float32}}
        return Index(self.sheet, schema, lambda row: {"links": list(zip(*self[row], strict=True))})

    def __getitem__(self, row: int) -> list[Link]:
        return parse_links(self.sheet.text(row), self.sheet.path, row + 1)


@lru_cache(4)  # showing a row asks for it once for each language
def _parsed_tuple(lines: tuple[str, ...], path: Path, start: int) -> TreeTuple:
    return parse_tuple(list(lines), path, start)


def commented(trees: TreeTuple) -> Sentence:
    """A tuple's comments, where CoNLL-U's ways of reading and changing them apply."""
    return replace(Sentence.of([]), comments=trees.comments)


def is_checked(trees: TreeTuple) -> bool:
    return commented(trees).comment(CHECKED) == "yes"


def groups_of(trees: TreeTuple) -> dict[int, frozenset[tuple[str, Phrase]]]:
    """The phrases under each index. Two annotators agree if they have the same groups, whatever their indices."""
    groups = defaultdict(set)
    for language, tree in trees.trees.items():
        for number, phrase in tree.phrases.items():
            groups[number].add((language, phrase))
    return {number: frozenset(members) for number, members in groups.items()}
