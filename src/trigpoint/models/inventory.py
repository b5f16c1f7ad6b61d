"""The labels that a parser can give, and a sentence's annotation as numbers."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain, count, pairwise, repeat
from typing import NamedTuple, Self

import numpy as np

from trigpoint.corpus.arguments import marked_arguments
from trigpoint.corpus.arrays import Bools, Floats, Ints
from trigpoint.corpus.schemes import UD_RELATIONS, UPOS, Scheme, ud_function
from trigpoint.corpus.sentence import BLANK, NO_HEAD, Column, Sentence

UNKNOWN = -1
OTHER = "dep"
_MOST_FEATURES = 200
_REMEMBERED = 1 << 14  # labels
_UD_FEATURE = re.compile(r"[A-Z][A-Za-z0-9]*(\[[a-z0-9]+\])?=[A-Z0-9][A-Za-z0-9]*(,[A-Z0-9][A-Za-z0-9]*)*")


class Annotation(NamedTuple):
    """A partial analysis. A word may have no arc or several; an arc's relation is a distribution, or all zeros."""

    dependents: Ints  # counted from 0
    heads: Ints  # counted from 1, with 0 for the root
    weights: Floats
    relations: Floats  # [arcs, relations]
    tags: Ints  # of each word, or UNKNOWN
    features: Ints | None  # [words, features]: 0 or 1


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
    def _numbers(self) -> tuple[dict[str, int], ...]:
        return tuple({name: n for n, name in enumerate(names)} for names in (self.relations, self.tags))

    @cached_property
    def _relation_rows(self) -> Floats:
        """One row for each relation, then one for an argument of unknown function, then one for no relation."""
        any_argument = self.is_argument / max(self.is_argument.sum(), 1)
        return np.vstack([np.eye(len(self.relations)), any_argument, 0 * any_argument], dtype=np.float32)

    @cached_property
    def relation_number(self) -> Callable[[str], int]:
        """Of a relation, or else of its main type, or else UNKNOWN."""
        numbers = self._numbers[0]
        return lru_cache(_REMEMBERED)(lambda name: numbers.get(name, numbers.get(name.partition(":")[0], UNKNOWN)))

    @cached_property
    def _feature_row(self) -> Callable[[str], bytes]:
        return lru_cache(_REMEMBERED)(lambda items: bytes(map(set(items.split("|")).__contains__, self.features)))

    def annotation(self, sentence: Sentence, scheme: Scheme, *, whole: bool, with_features: bool) -> Annotation:
        """Unless the sentence's scheme is this inventory's (`whole`), only its arguments are taken."""
        arcs: list[tuple[int, int, float, int]] = []
        is_marked = not whole or (scheme.reads_marks and sentence.has_marks)
        arguments = scheme.arguments(sentence) if is_marked else []
        for predicate, word, function, score in arguments:
            function = ud_function(function)
            is_in_tree = (
                whole and sentence.head[word] == predicate + 1 and scheme.function(sentence.deprel[word]) == function
            )
            relation = self.relation_number(sentence.deprel[word] if is_in_tree else function)
            arcs.append((word, predicate + 1, score, len(self.relations) if relation == UNKNOWN else relation))
        if whole:
            taken, labels = {argument.word for argument in arguments}, set(sentence.deprel)
            numbers = {r: UNKNOWN if is_marked and scheme.function(r) else self.relation_number(r) for r in labels}
            tree = zip(count(), sentence.head, repeat(1.0), map(numbers.__getitem__, sentence.deprel))
            arcs += [arc for arc in tree if arc[1] != NO_HEAD and arc[0] not in taken]
        columns = np.fromiter(chain.from_iterable(arcs), np.float32).reshape(-1, 4).T
        dependents, heads, _, relations = columns.astype(int)
        tags = np.fromiter(map(self._numbers[1].get, sentence.upos, repeat(UNKNOWN)), np.int64)
        features = None
        if whole and with_features:
            features = np.frombuffer(b"".join(map(self._feature_row, sentence.feats)), np.uint8)
            features = features.reshape(len(sentence), len(self.features))
        return Annotation(dependents, heads, columns[2], self._relation_rows[relations], tags, features)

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
