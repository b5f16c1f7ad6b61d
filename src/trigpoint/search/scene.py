"""One row as it is shown: a line for each language, and the word links between the lines."""

import unicodedata
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from trigpoint.corpus.arguments import Argument, marked_unsure
from trigpoint.corpus.brackets import Tree
from trigpoint.corpus.errors import TrigpointError
from trigpoint.corpus.schemes import Scheme
from trigpoint.corpus.sentence import BLANK, Sentence

Link = tuple[int, int, float]  # two words and a probability


@dataclass(frozen=True)
class Line:
    language: str
    tree: Tree
    arguments: Sequence[Argument] = ()
    unsure: Sequence[tuple[int, int]] = ()
    is_proposal: bool = False  # its brackets are not in the file yet
    disputed: Collection[int] = ()  # the indices of the phrases that another annotator lacks, or links differently

    @classmethod
    def of(cls, language: str, sentence: Sentence, scheme: Scheme) -> Self:
        tree = Tree(sentence.form, tags=sentence.upos if set(sentence.upos) - {BLANK} else ())
        return cls(language, tree, scheme.arguments(sentence), marked_unsure(sentence))

    @property
    def is_right_to_left(self) -> bool:
        classes = Counter(map(unicodedata.bidirectional, "".join(self.tree.words)))
        return classes["R"] + classes["AL"] > classes["L"]


@dataclass(frozen=True)
class Scene:
    lines: Sequence[Line]
    links: Mapping[tuple[str, str], list[Link]] = field(default_factory=dict)  # each pair of languages in one order

    @property
    def languages(self) -> list[str]:
        return [line.language for line in self.lines]

    def between(self, first: str, second: str) -> list[Link]:
        return self.links.get((first, second)) or [(b, a, p) for a, b, p in self.links.get((second, first), ())]

    def only(self, languages: Sequence[str]) -> Scene:
        """These lines, in this order."""
        lines = {line.language: line for line in self.lines}
        if not languages or not lines.keys() >= set(languages):
            raise TrigpointError(f"the languages to draw must be among {', '.join(lines)}")
        return replace(self, lines=[lines[language] for language in languages])
