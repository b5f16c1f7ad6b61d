"""Tuples as an MMAX2 project that shows a line for each language."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import count
from pathlib import Path

from trigpoint.corpus.brackets import Phrase, TreeTuple
from trigpoint.corpus.errors import TrigpointError
from trigpoint.corpus.sentence import Row
from trigpoint.formats.mmax2_folder import PHRASES, SENTENCES, namespace, save_project
from trigpoint.formats.mmax2_words import words_of_line
from trigpoint.formats.xml import child


def write_mmax2(path: Path, tuples: Sequence[TreeTuple], rows: Mapping[str, Sequence[Row]]) -> None:
    """`rows` has the sentences of those languages that came as text or CoNLL-U."""
    export = _Export()
    for place, own in enumerate(tuples):
        try:
            export.add(own, place + 1, {language: sentences[place] for language, sentences in rows.items()})
        except TrigpointError as error:
            raise TrigpointError(f"in row {place + 1} of the input, {error}", path) from error
    export.words.set("spellings", "\t".join(sorted(export.names)))
    save_project(path, export.words, export.levels)


class _Export:
    def __init__(self) -> None:
        self.words = child(None, "words")
        self.levels = {level: child(None, "markables", xmlns=namespace(level)) for level in (SENTENCES, PHRASES)}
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
                child(self.words, "word", text, id=f"word_{self._size}", **attributes, **comments)
                comments = {}
            self.names |= {language, *tree.labels.values()}

    def _mark(self, level: str, phrase: Phrase, /, **attributes: str) -> None:
        """The phrase counts from the next word to be added."""
        ends = (dict.fromkeys(f"word_{self._size + place}" for place in (start + 1, end)) for start, end in phrase)
        name, span = f"markable_{next(self._markables)}", ",".join(map("..".join, ends))
        child(self.levels[level], "markable", id=name, span=span, mmax_level=level, **attributes)
