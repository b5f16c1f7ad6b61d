"""Verb arguments, and their place in CoNLL-U's MISC column."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from trigpoint.corpus.sentence import Sentence, attributes, with_attributes

UNKNOWN_FUNCTION = "arg"


class Argument(NamedTuple):
    """`word` heads an argument of `predicate`. Both are positions in a sentence, counted from 0."""

    predicate: int
    word: int
    function: str = UNKNOWN_FUNCTION
    score: float = 1.0

    def shifted(self, words: int) -> Argument:
        return Argument(self.predicate + words, self.word + words, self.function, self.score) if words else self


class Marks(NamedTuple):
    """What one word's MISC says. Verbs are positions, counted from 0."""

    entries: tuple[tuple[int, str, float], ...]
    unsure: tuple[int, ...]
    reach: int  # the words that the sentence must have


@lru_cache(maxsize=1 << 16)
def marks_in(misc: str) -> Marks:
    """Raises ValueError where `Arg`, `ArgScore` or `ArgUnsure` is malformed."""
    items, entries = attributes(misc), []
    if "Arg" in items:
        written = items["Arg"].split(",")
        scores = [float(score) for score in items.get("ArgScore", ",".join("1" * len(written))).split(",")]
        if len(scores) != len(written) or not all(0 <= score <= 1 for score in scores):
            raise ValueError("ArgScore needs one number from 0 to 1 for each entry of Arg")
        for entry, score in zip(written, scores, strict=True):
            verb, _, function = entry.partition(":")
            entries.append((_position(verb), function or UNKNOWN_FUNCTION, score))
    unsure = tuple(map(_position, items["ArgUnsure"].split(","))) if "ArgUnsure" in items else ()
    return Marks(tuple(entries), unsure, max([-1, *unsure, *(entry[0] for entry in entries)]) + 1)


def marked_arguments(sentence: Sentence) -> list[Argument]:
    """What `Arg` and `ArgScore` say."""
    return [
        Argument(verb, word, function, score)
        for word, misc in enumerate(sentence.misc)
        if "Arg=" in misc
        for verb, function, score in marks_in(misc).entries
    ]


def marked_unsure(sentence: Sentence) -> list[tuple[int, int]]:
    """The (predicate, word) pairs that `ArgUnsure` names."""
    return [
        (verb, word)
        for word, misc in enumerate(sentence.misc)
        if "ArgUnsure=" in misc
        for verb in marks_in(misc).unsure
    ]


def with_arguments(
    sentence: Sentence, arguments: Iterable[Argument], unsure: Iterable[tuple[int, int]] = ()
) -> Sentence:
    """The sentence with these arguments in place of any that it had."""
    entries: dict[int, tuple[tuple[int, str, float], ...]] = {
        w: () for w, misc in enumerate(sentence.misc) if "Arg" in misc
    }
    doubts: dict[int, tuple[int, ...]] = {}
    for verb, word, function, score in sorted(arguments):
        entries[word] = (*entries.get(word, ()), (verb, function, score))
    for verb, word in sorted(unsure):
        doubts[word] = (*doubts.get(word, ()), verb)
    misc = list(sentence.misc)
    for word in entries.keys() | doubts:
        misc[word] = _marked(misc[word], entries.get(word, ()), doubts.get(word, ()))
    return sentence.with_misc(tuple(misc))


@lru_cache(maxsize=1 << 14)
def _marked(misc: str, entries: tuple[tuple[int, str, float], ...], unsure: tuple[int, ...]) -> str:
    changes = {
        "Arg": ",".join([f"{verb + 1}:{function}" for verb, function, _ in entries]),
        "ArgScore": ",".join(["1" if score == 1 else f"{score:.3f}" for _, _, score in entries]),
        "ArgUnsure": ",".join([str(verb + 1) for verb in unsure]),
    }
    return with_attributes(misc, changes)


def _position(word_id: str) -> int:
    if not (word_id.isdecimal() and int(word_id)):
        raise ValueError(f"{word_id!r} is not the id of a word in this sentence")
    return int(word_id) - 1
