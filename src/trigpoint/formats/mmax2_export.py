"""Tuples as an MMAX2 project that shows a line for each language."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack
from itertools import count
from pathlib import Path

from trigpoint.corpus.brackets import Phrase, TreeTuple
from trigpoint.corpus.errors import TrigpointError
from trigpoint.corpus.sentence import Row
from trigpoint.formats.mmax2_folder import PHRASES, SENTENCES, namespace, require_place, save_project
from trigpoint.formats.mmax2_words import words_of_line
from trigpoint.formats.xml import Element, Growing, child, growing


def write_mmax2(path: Path, tuples: Iterable[tuple[TreeTuple, Mapping[str, Row]]]) -> None:
    """Each tuple has the sentences of those languages that came as text or CoNLL-U."""
    require_place(path)
    with ExitStack() as stack:
        export = _Export(lambda root: stack.enter_context(growing(root, path)))
        for number, (own, rows) in enumerate(tuples, 1):
            try:
                export.add(own, number, rows)
            except TrigpointError as error:
                raise TrigpointError(f"in row {number} of the input, {error}", path) from error
            for document in (export.words, *export.levels.values()):
                document.flush()
        export.words.parent.set("spellings", "\t".join(sorted(export.names)))
        save_project(path, export.words, export.levels)


class _Export:
    def __init__(self, begin: Callable[[Element], Growing]) -> None:
        self.words = begin(child(None, "words"))
        self.levels = {level: begin(child(None, "markables", xmlns=namespace(level))) for level in (SENTENCES, PHRASES)}
        self.names = set[str]()
        self._size, self._markables, self._sets = 0, count(1), count(1)

    def add(self, own: TreeTuple, number: int, rows: Mapping[str, Row]) -> None:
        members = Counter(index for tree in own.trees.values() for index in tree.phrases)
        links = {index: f"set_{next(self._sets)}" for index, size in members.items() if size > 1}
        comments = {"comments": "\n".join(own.comments)}  # on the first word, which also tells the style to leave a gap
        for language, tree in own.trees.items():
            words = words_of_line(tree, rows.get(language, ()))
            self._mark(SENTENCES, ((0, len(words)),), language=language, tuple=str(number))
            for index, phrase in tree.phrases.items():
                order = " ".join(str(rank) for rank, bracket in enumerate(tree.brackets, 1) if bracket.number == index)
                label, link = tree.labels.get(index, ""), links.get(index, "empty")
                self._mark(PHRASES, phrase, link=link, label=label, index=str(index), order=order)
            for text, attributes in words:
                self._size += 1
                child(self.words.parent, "word", text, id=f"word_{self._size}", **attributes, **comments)
                comments = {}
            self.names |= {language, *tree.labels.values()}

    def _mark(self, level: str, phrase: Phrase, /, **attributes: str) -> None:
        """The phrase counts from the next word to be added."""
        ends = (dict.fromkeys(f"word_{self._size + place}" for place in (start + 1, end)) for start, end in phrase)
        name, span = f"markable_{next(self._markables)}", ",".join(map("..".join, ends))
        child(self.levels[level].parent, "markable", id=name, span=span, mmax_level=level, **attributes)
