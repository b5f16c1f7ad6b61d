"""The 2008 paper's data points, one for each verb and each other word of its sentence, and their features (4.4)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, reduce
from typing import Self

import numpy as np
lazy import simplemma

from trigpoint.corpus.arguments import marked_unsure
from trigpoint.corpus.arrays import Bools, Ints, gather, offsets_of
from trigpoint.corpus.choices import FeatureSet
from trigpoint.corpus.provenance import is_corrected
from trigpoint.corpus.schemes import Scheme
from trigpoint.corpus.sentence import BLANK, Sentence, words_of
from trigpoint.models.maxent import codes, hashed
from trigpoint.projection.source_features import source_features
from trigpoint.text.spelling import folded, is_punctuation

SIZE = 1 << 20  # of the space of hashed features
UNSURE = -1
NOMINAL = ("NOUN", "PROPN", "PRON")

_STEPS = np.array([1, 2, 3, 4, 5, 7, 10, 15, 25])
_PROJECTED = ("Links", "Tag", "NounType", "PronType", "Case", "Person", "Number")
_PROJECTED_OF_VERBS = (
    "Links",
    "Tag",
    "Person",
    "Number",
    "Tense",
    "Passive",
    "Voice",
    "Aspect",
    "VerbType",
    "VerbForm",
    "ClauseType",
)
# Templates: + joins atomic features into a conjunction.
_SURFACE = (
    "form+side, form+distance, verb+side, form+verb, distance, distance+marks, length, place+distance, "
    "ending+side+marks"
)
_TARGET = (
    "lemma+side, verb_lemma+tag+side, lemma+verb_lemma, tag+distance, tag+side+before, tag+side+after, "
    "before+tag+after, tag+side+verbs+marks+linkers, tag+side+nouns+verbs, tag+side+before_verb, tag+side+after_verb,"
    " form+side+verbs+marks, tag+phrase_start+side, tag+phrase_start+verbs+marks, tag+side+previous_form, "
    "tag+after+verbs+marks, tag+side+auxiliaries+verbs+before_verb, tag+side+linkers+verbs+after_verb, "
    "tag+phrase_start+nouns+side"
)


@dataclass(frozen=True)
class Points:
    sentences: Sequence[Sentence]
    row: Ints  # the sentence of each point
    verb: Ints  # counted through all the sentences
    word: Ints
    offsets: Ints  # where each sentence starts

    @classmethod
    def of(cls, sentences: Sequence[Sentence], verbs_from: Sequence[Sentence] | None = None) -> Self:
        """For the words tagged as verbs, in these sentences or in another analysis of them."""
        offsets = offsets_of([len(sentence) for sentence in sentences])
        verbs = np.flatnonzero([tag == "VERB" for sentence in verbs_from or sentences for tag in sentence.upos])
        rows = np.searchsorted(offsets, verbs, "right") - 1
        starts, word = gather(offsets, rows)
        row, verb = np.repeat(rows, np.diff(starts)), np.repeat(verbs, np.diff(starts))
        return cls(sentences, row[word != verb], verb[word != verb], word[word != verb], offsets)

    def __len__(self) -> int:
        return len(self.row)

    def labels(self, annotated: Sequence[Sentence], scheme: Scheme) -> Ints:
        """1, 0 or UNSURE, by an annotation of the same sentences. Obliques, and unanalysed sentences, are unsure."""
        sure, unsure, is_analysed = list[int](), list[int](), []
        for start, sentence in zip(self.offsets.tolist(), annotated, strict=False):
            arguments, doubts = scheme.arguments(sentence), marked_unsure(sentence)
            for predicate, word, function, _ in arguments:
                (unsure if function.lower().startswith("obl") else sure).append(
                    (start + predicate << 32) + start + word
                )
            unsure += [(start + predicate << 32) + start + word for predicate, word in doubts]
            is_analysed.append(bool(arguments or doubts) or sentence.has_heads)
        keys = (self.verb << 32) + self.word
        return np.where(np.isin(keys, unsure) | ~np.array(is_analysed, bool)[self.row], UNSURE, np.isin(keys, sure))

    def lessons(self, annotated: Sequence[Sentence], labels: Ints) -> Ints:
        """The labels to learn from. A verb that raw projection gave no argument was mostly missed, so it is unsure."""
        is_whole = np.array([sentence.has_heads or is_corrected(sentence) for sentence in annotated], bool)
        return np.where(is_whole[self.row] | np.isin(self.verb, self.verb[labels == 1]), labels, UNSURE)

    def features(self, kind: FeatureSet, language: str, sources: Sequence[str] = ()) -> tuple[list[str], Ints]:
        """The names of the templates, and the hashed feature that each gives each point."""
        atoms, templates = self._surface(), _SURFACE.split(", ")
        if kind == "target":
            atoms, templates = atoms | self._target(language), templates + _TARGET.split(", ")
        elif kind == "sources":
            for name, column in self._projected(sources):
                atoms[name] = column
                templates += [f"{name}+distance", f"{name}+side+marks"]
            templates += ["+".join(f"{source}.{name}" for source in sources) + "+side" for name in ("Tag", "Case")]
        columns = np.empty((len(self), len(templates)), np.int64)
        for place, template in enumerate(templates):
            columns[:, place] = reduce(
                lambda mixed, name: mixed * 1_000_003 + atoms[name], template.split("+"), self.row * 0
            )
        return templates, hashed(columns, SIZE).astype(np.int32)

    def nearest_nominals(self, count: int = 3) -> Bools:
        """The paper's baseline."""
        distance = np.where(self._has_tag(*NOMINAL)[self.word], np.abs(self.word - self.verb), np.inf)
        order = np.lexsort((distance, self.verb))
        rank = np.arange(len(self)) - np.searchsorted(self.verb, self.verb)
        return np.isin(np.arange(len(self)), order[rank < count]) & np.isfinite(distance)

    def _has_tag(self, *tags: str) -> Bools:
        return np.array([tag in tags for sentence in self.sentences for tag in sentence.upos], bool)

    def _between(self, counted: Bools) -> Ints:
        running = offsets_of(counted)
        between: Ints = running[np.maximum(self.word, self.verb)] - running[np.minimum(self.word, self.verb) + 1]
        return np.minimum(between, 2)

    def _beside(self, values: Ints, words: Ints, step: int) -> Ints:
        is_inside = (words + step >= self.offsets[self.row]) & (words + step < self.offsets[self.row + 1])
        return values.take(words + step, mode="clip") * is_inside

    def _surface(self) -> dict[str, Ints]:
        words = list(map(folded, words_of(self.sentences)))
        forms, side = codes(words), np.sign(self.word - self.verb)
        return {
            "form": forms[self.word],
            "previous_form": self._beside(forms, self.word, -1),
            "ending": codes(word[-2:] for word in words)[self.word],
            "verb": forms[self.verb],
            "side": side,
            "distance": side * (1 + np.searchsorted(_STEPS, np.abs(self.word - self.verb))),
            "length": np.searchsorted(_STEPS, np.diff(self.offsets) // 2)[self.row],
            "place": np.minimum(self.word - self.offsets[self.row], 4),
            "marks": self._between(is_punctuation(words)),
        }

    def _target(self, language: str) -> dict[str, Ints]:
        tags = codes(tag for sentence in self.sentences for tag in sentence.upos)
        pairs = (pair for sentence in self.sentences for pair in zip(sentence.form, sentence.lemma, strict=True))
        lemmas = codes(_lemma(form, language) if lemma == BLANK else lemma.lower() for form, lemma in pairs)
        # The tag before a noun's determiners and adjectives tells an object from the object of a preposition.
        opening = np.maximum.accumulate(np.where(self._has_tag("DET", "ADJ", "NUM"), 0, np.arange(len(tags))))
        return {
            "lemma": lemmas[self.word],
            "verb_lemma": lemmas[self.verb],
            "tag": tags[self.word],
            "before": self._beside(tags, self.word, -1),
            "after": self._beside(tags, self.word, 1),
            "before_verb": self._beside(tags, self.verb, -1),
            "after_verb": self._beside(tags, self.verb, 1),
            "phrase_start": self._beside(tags[opening], self.word, -1),
            "verbs": self._between(self._has_tag("VERB")),
            "auxiliaries": self._between(self._has_tag("AUX")),
            "linkers": self._between(self._has_tag("SCONJ", "CCONJ")),
            "nouns": self._between(self._has_tag(*NOMINAL)),
        }

    def _projected(self, sources: Sequence[str]) -> Iterator[tuple[str, Ints]]:
        known = [source_features(misc) for sentence in self.sentences for misc in sentence.misc]
        for source in sources:
            for suffix, names, words in (("", _PROJECTED, self.word), ("_of_verb", _PROJECTED_OF_VERBS, self.verb)):
                for name in (f"{source}.{name}" for name in names):
                    yield name + suffix, codes(own.get(name, "") for own in known)[words]


@lru_cache(maxsize=1 << 18)
def _lemma(form: str, language: str) -> str:
    """For a language that simplemma does not know, the first five letters."""
    try:
        return simplemma.lemmatize(form, language).lower()
    except ValueError:
        return folded(form)[:5]
