"""The labels that a parser can give."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Self

import numpy as np

from trigpoint.corpus.arguments import marked_arguments
from trigpoint.corpus.arrays import Bools, Floats
from trigpoint.corpus.schemes import UD_RELATIONS, UPOS, Scheme
from trigpoint.corpus.sentence import BLANK, Column, Sentence

UNKNOWN = -1
OTHER = "dep"
_MOST_FEATURES = 200
_REMEMBERED = 1 << 14  # labels
_UD_FEATURE = re.compile(r"[A-Z][A-Za-z0-9]*(\[[a-z0-9]+\])?=[A-Z0-9][A-Za-z0-9]*(,[A-Z0-9][A-Za-z0-9]*)*")


@dataclass(frozen=True)
class Inventory:
    relations: list[str]
    functions: list[str]  # of each relation; empty for those that are no argument
    root: str
    tags: list[str]
    features: list[str]  # as Name=Value

    @classmethod
    def universal(cls, functions: Mapping[str, str], sentences: Iterable[Sentence]) -> Self:
        """UD's universal relations, and only the subtypes that make an argument: the rest belong to one language."""
        relations = [*UD_RELATIONS, *sorted(r for r in functions if ":" in r and r.partition(":")[0] in UD_RELATIONS)]
        return cls(relations, [functions.get(r, "") for r in relations], "root", list(UPOS), _features(sentences))

    @classmethod
    def observed(cls, scheme: Scheme, sentences: Sequence[Sentence]) -> Self:
        """The labels as a treebank has them."""
        roots = Counter(
            r for s in sentences for r, head in zip(s.deprel, s.head, strict=True) if not head and r != BLANK
        )
        root = "root" if scheme.is_ud or not roots else roots.most_common(1)[0][0]
        marked = {a.function for sentence in sentences for a in marked_arguments(sentence)} & scheme.functions.keys()
        relations = sorted({r for sentence in sentences for r in sentence.deprel} - {BLANK} | marked | {root, OTHER})
        tags = sorted({tag for sentence in sentences for tag in sentence.upos} - {BLANK}) or ["X"]
        return cls(relations, [scheme.function(r) or "" for r in relations], root, tags, _features(sentences))

    @cached_property
    def is_argument(self) -> Bools:
        return np.array([bool(function) for function in self.functions])

    @cached_property
    def relation_number(self) -> Callable[[str], int]:
        """Of a relation, or else of its main type, or else UNKNOWN."""
        numbers = {name: number for number, name in enumerate(self.relations)}
        return lru_cache(_REMEMBERED)(lambda name: numbers.get(name, numbers.get(name.partition(":")[0], UNKNOWN)))

    def feats(self, probabilities: Floats) -> Column:
        """The FEATS column: for each name, its likeliest value, if that is likelier than not."""
        words, features = np.divmod(np.flatnonzero(probabilities > 0.5), max(len(self.features), 1))
        order = np.lexsort((probabilities[words, features], words))
        chosen, edges = tuple(features[order].tolist()), np.searchsorted(words, np.arange(len(probabilities) + 1))
        return tuple([self._feats_field(chosen[start:end]) for start, end in pairwise(edges.tolist())])

    @cached_property
    def _feats_field(self) -> Callable[[tuple[int, ...]], str]:
        """Of two values for one name, the later counts."""

        def field(numbers: tuple[int, ...]) -> str:
            items = {item.partition("=")[0]: item for item in map(self.features.__getitem__, numbers)}
            return "|".join(sorted(items.values(), key=str.lower)) or BLANK

        return lru_cache(_REMEMBERED)(field)


def has_features(sentences: Iterable[Sentence]) -> bool:
    return any(set(sentence.feats) - {BLANK} for sentence in sentences)


def _features(sentences: Iterable[Sentence]) -> list[str]:
    columns = Counter(items for sentence in sentences for items in sentence.feats)
    counts: Counter[str] = Counter()
    for items, words in columns.items():
        counts.update(dict.fromkeys(filter(_UD_FEATURE.fullmatch, items.split("|")), words))
    return sorted(item for item, _ in counts.most_common(_MOST_FEATURES))
