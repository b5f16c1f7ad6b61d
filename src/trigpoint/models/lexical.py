"""Word and character features: what a model sees of a word without an encoder."""

from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import repeat
from typing import Self

import numpy as np

from trigpoint.corpus.arrays import Ints
from trigpoint.corpus.tokens import Tokens
from trigpoint.text.spelling import folded

SLOTS = 15
ABSENT = 0
_LEAST_COUNT = 2
_REMEMBERED = 1 << 17  # words
_MOST_FEATURES = 200_000


def features_of(word: str, language: str) -> list[str]:
    """`SLOTS` names. Those without the language are shared, and carry what cognates teach."""
    plain = folded(word) or word
    shape = (
        "X"
        if word.isupper()
        else "Xx"
        if word[0].isupper()
        else "x"
        if word[0].isalpha()
        else "9"
        if word[0].isdigit()
        else "."
    )
    shared = [f"shape {shape}", f"word {plain}", f"start {plain[:4]}", f"end {plain[-3:]}"]
    own = [f"shape {shape}", f"word {plain}", *(f"start{size} {plain[:size]}" for size in (1, 2, 3, 5))]
    own += [f"end{size} {plain[-size:]}" for size in (1, 2, 3, 4)] + [f"length {min(len(plain), 8)}"]
    return shared + [f"{language} {name}" for name in own]


@dataclass(frozen=True)
class Lexicon:
    names: list[str]  # the first stands for every unknown feature

    @classmethod
    def of(cls, texts: Iterable[tuple[str, Sequence[str]]]) -> Self:
        """From the running words of each language."""
        counts: Counter[str] = Counter()
        for language, words in texts:
            for word, count in Counter(words).items():
                for name in features_of(word, language):
                    counts[name] += count
        return cls(["", *(name for name, count in counts.most_common(_MOST_FEATURES) if count >= _LEAST_COUNT)])

    @cached_property
    def _numbers(self) -> Callable[[str, str], bytes]:
        """Of a word in a language. The same words come up in shard after shard."""
        numbers = {name: number for number, name in enumerate(self.names)}

        def of_word(word: str, language: str) -> bytes:
            return array("i", map(numbers.get, features_of(word, language), repeat(ABSENT))).tobytes()

        return lru_cache(_REMEMBERED)(of_word)

    def by_type(self, tokens: Tokens, language: str) -> Ints:
        """[types, SLOTS]"""
        return np.frombuffer(b"".join(map(self._numbers, tokens.types, repeat(language))), np.intc).reshape(-1, SLOTS)
