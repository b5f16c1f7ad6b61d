"""A file's analyses, found by their words. Dependency trees stay on disk until they are asked for."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from trigpoint.corpus.brackets import Tree
from trigpoint.corpus.errors import TrigpointError
from trigpoint.corpus.rows import merged
from trigpoint.corpus.sentence import Column, Sentence
from trigpoint.formats.inputs import TREE_FORMATS, Input, open_corpus
from trigpoint.formats.spool import SHARD_ROWS
from trigpoint.formats.tree_files import read_tuples

Analysis = Sentence | Tree


class Analyses:
    def __init__(self, rows: int, read: Callable[[list[int]], Iterable[Sequence[Analysis]]]) -> None:
        """`read` gives the analyses of some rows. Of two with the same words, the later counts."""
        self._read, self._rows, digest = read, dict[int, int](), hashlib.sha256()
        self.has_trees = False
        for start in range(0, rows, SHARD_ROWS):
            for row, analyses in enumerate(read(list(range(start, min(start + SHARD_ROWS, rows)))), start):
                self._rows |= {hash(_words(own)): row for own in analyses}
                self.has_trees |= any(isinstance(own, Tree) or own.has_heads for own in analyses)
                digest.update(repr(analyses).encode())
        self.digest = digest.hexdigest()

    def __contains__(self, words: Column) -> bool:
        return hash(words) in self._rows

    def of(self, sentences: Sequence[Column]) -> list[Analysis | None]:
        rows = sorted({self._rows[hash(words)] for words in sentences if words in self})
        by_words = {_words(own): own for analyses in self._read(rows) for own in analyses} if rows else {}
        return list(map(by_words.get, sentences))


@contextmanager
def open_analyses(file: Input, output: Path | None) -> Iterator[Analyses]:
    if file.kind in TREE_FORMATS:
        trees = [own.trees[file.language] for own in read_tuples([file])]
        yield Analyses(len(trees), lambda rows: ([trees[row]] for row in rows))
        return
    with open_corpus([file], output, keeps_ids=True) as corpus:

        def read(rows: list[int]) -> Iterator[Sequence[Sentence]]:
            """A row of several sentences is found by each, and by all together."""
            return (
                (*row, merged(row)) if len(row) > 1 else row for row in corpus.shard(np.array(rows)).sides()[0].rows
            )

        if not (analyses := Analyses(len(corpus), read)).has_trees:
            raise TrigpointError("has no trees to take labels from", file.path)
        yield analyses


def _words(analysis: Analysis) -> Column:
    return analysis.words if isinstance(analysis, Tree) else analysis.form
