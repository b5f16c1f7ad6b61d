"""Answering a query from the index."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from trigpoint.corpus.arrays import Bools, Ints
from trigpoint.corpus.errors import TrigpointError
from trigpoint.search.agreement import agreeing_sources
from trigpoint.search.collection import Collection
from trigpoint.search.concordance import Concordance
from trigpoint.search.layers import UNSURE
from trigpoint.search.query import ARGUMENT_KEYS, QUALITY_KEYS, SISTER_KEYS, VERB_KEYS, WORD_KEYS, Term, parse_query

_VERB = "verb"


def find(collection: Collection, query: str) -> Concordance:
    """Hits are arguments if the query speaks of them, or of nothing, and otherwise words."""
    terms = parse_query(query)
    language = next((term.value for term in terms if term.key == "lang"), collection.languages[0])
    if language not in collection.languages:
        raise TrigpointError(f"lang={language} is not open; the languages are {', '.join(collection.languages)}")
    keys, finder = {term.key for term in terms}, _Finder(collection, language, terms)
    if "agree" in keys and (language != collection.languages[0] or len(collection.languages) < 2):
        raise TrigpointError("agree is about the target's arguments, and needs its sources to be opened with it")
    if keys & set(ARGUMENT_KEYS) or not keys & set(WORD_KEYS):
        return Concordance(collection, language, query, *finder.find_arguments())
    return Concordance(collection, language, query, finder.find_words(), None)


class _Finder:
    def __init__(self, collection: Collection, language: str, terms: Sequence[Term]) -> None:
        self.collection, self.terms = collection, terms
        self.words, self.arguments = collection.words(language), collection.arguments(language)
        self.strings = collection.index(language).strings

    def find_words(self) -> Ints:
        holds = np.ones(self.words.offsets[-1], bool)
        for term in self._with(WORD_KEYS):
            holds &= self._allowed(term)[self.words[term.key]]
        places = np.flatnonzero(holds)
        return places[self._in_wanted_rows(np.searchsorted(self.words.offsets, places, "right") - 1)]

    def find_arguments(self) -> tuple[Ints, Ints]:
        """The places of their heads among the words, and their own among the arguments, in the order of the text."""
        functions, asked = self.arguments["function"], self._with(("function",))
        wants_unsure = any(UNSURE in term.value and not term.is_negated for term in asked)
        holds = (self._is_sure | wants_unsure) & self._in_wanted_rows(self.arguments.owner)
        for term in asked:
            holds &= self._allowed(term)[functions]
        chosen: Ints = np.flatnonzero(holds)
        for term in self._with((*WORD_KEYS, *VERB_KEYS)):
            places = self._verbs if term.key in VERB_KEYS else self._heads
            chosen = chosen[self._allowed(term)[self.words[term.key.rpartition(".")[2]][places[chosen]]]]
        # Agreement is dear, so it is worked out only for what is left without it.
        for term in self._with(SISTER_KEYS):
            chosen = chosen[self._has_sister(chosen, term, with_quality=False) != term.is_negated]
        chosen = self._of_quality(chosen)
        for term in self._with(SISTER_KEYS):
            if not term.is_negated and self._with(QUALITY_KEYS):
                chosen = chosen[self._has_sister(chosen, term, with_quality=True)]
        chosen = chosen[np.argsort(self._heads[chosen], kind="stable")]
        return self._heads[chosen], chosen

    def _has_sister(self, chosen: Ints, term: Term, *, with_quality: bool) -> Bools:
        """Whether the verb has another argument with the function, on the side that the term names."""
        verbs, heads = self._verbs[chosen], self._heads[chosen]
        is_wanted = np.zeros(self.words.offsets[-1], bool)
        is_wanted[verbs] = True
        is_named = term.names(self.strings["function"])[self.arguments["function"]]
        sisters: Ints = np.flatnonzero(is_named & is_wanted[self._verbs] & (self._is_sure | (UNSURE in term.value)))
        sisters = self._of_quality(sisters) if with_quality else sisters
        keys = (self._verbs[sisters] << 16) + self.arguments["head"][sisters]  # in order, as the arguments are
        own = (verbs << 16) + self.arguments["head"][chosen]
        follows = np.searchsorted(keys, own, "right") < np.searchsorted(keys, verbs + 1 << 16)
        precedes = np.searchsorted(keys, verbs << 16) < np.searchsorted(keys, own)
        if _VERB in term.value.lower().split("|"):
            follows, precedes = follows | (heads < verbs), precedes | (heads > verbs)
        return np.asarray({"before": follows, "after": precedes, "with": follows | precedes}[term.key])

    def _of_quality(self, chosen: Ints) -> Ints:
        for term in self._with(("score",)):
            chosen = chosen[term.compare(self.arguments["score"][chosen], np.float32(term.value))]
        if terms := self._with(("agree",)):
            counts, sources = agreeing_sources(self.collection, chosen), len(self.collection.languages) - 1
            holds = np.ones(len(chosen), bool)
            for term in terms:
                if term.value == "some":
                    holds &= term.compare((counts > 0) & (counts < sources), True)
                else:
                    holds &= term.compare(counts, int({"all": sources, "none": 0}.get(term.value, term.value)))
            chosen = chosen[holds]
        return chosen

    def _in_wanted_rows(self, rows: Ints) -> Bools:
        holds = np.ones(len(rows), bool)
        for term in self._with(("checked",)):
            holds &= term.compare(self.collection.checked()[rows], term.value == "yes")
        return holds

    def _with(self, keys: Sequence[str]) -> list[Term]:
        return [term for term in self.terms if term.key in keys]

    def _allowed(self, term: Term) -> Bools:
        """By code."""
        return np.asarray(term.names(self.strings[term.key.rpartition(".")[2]]) != term.is_negated)

    @cached_property
    def _is_sure(self) -> Bools:
        return np.asarray(self._allowed(Term("function", "!=", UNSURE))[self.arguments["function"]])

    @cached_property
    def _verbs(self) -> Ints:
        return np.asarray(self.words.offsets[self.arguments.owner] + self.arguments["predicate"])

    @cached_property
    def _heads(self) -> Ints:
        return np.asarray(self.words.offsets[self.arguments.owner] + self.arguments["head"])
