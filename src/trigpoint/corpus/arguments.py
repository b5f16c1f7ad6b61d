"""Verb arguments, and their place in CoNLL-U's MISC column."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from trigpoint.corpus.sentence import Sentence, attributes, with_attributes

UNKNOWN_FUNCTION = "arg"


class Argument(NamedTuple):
    """`word` heads an argument of `predicate`. Both are positions in a sentence, counted from 0."""

    predicate: int
    word: int
    function: str = UNKNOWN_FUNCTION
    score: float = 1.0

    def shifted(self, words: int) -> "Argument":
        return Argument(self.predicate + words, self.word + words, self.function, self.score) if words else self


def marked_arguments(sentence: Sentence) -> list[Argument]:
    """What `Arg` and `ArgScore` say. Raises ValueError where they are malformed."""
    arguments = []
    for word, misc in enumerate(sentence.misc):
        if "Arg=" in misc and "Arg" in (items := attributes(misc)):
            entries = items["Arg"].split(",")
            scores = [float(score) for score in items.get("ArgScore", ",".join("1" * len(entries))).split(",")]
            if len(scores) != len(entries) or not all(0 <= score <= 1 for score in scores):
                raise ValueError("ArgScore needs one number from 0 to 1 for each entry of Arg")
            for entry, score in zip(entries, scores, strict=True):
                verb, _, function = entry.partition(":")
                arguments.append(Argument(_position(verb, sentence), word, function or UNKNOWN_FUNCTION, score))
    return arguments


def marked_unsure(sentence: Sentence) -> list[tuple[int, int]]:
    """The (predicate, word) pairs that `ArgUnsure` names. Raises ValueError where it is malformed."""
    return [
        (_position(verb, sentence), word)
        for word, misc in enumerate(sentence.misc)
        if "ArgUnsure=" in misc and "ArgUnsure" in (items := attributes(misc))
        for verb in items["ArgUnsure"].split(",")
    ]


def with_arguments(
    sentence: Sentence, arguments: Iterable[Argument], unsure: Iterable[tuple[int, int]] = ()
) -> Sentence:
    """The sentence with these arguments in place of any that it had."""
    by_word, doubts = defaultdict(list), defaultdict(list)
    for argument in sorted(arguments):
        by_word[argument.word].append(argument)
    for predicate, word in sorted(unsure):
        doubts[word].append(str(predicate + 1))
    misc = list(sentence.misc)
    for word in {*by_word, *doubts, *(word for word, items in enumerate(misc) if "Arg" in items)}:
        changes = {
            "Arg": ",".join(f"{argument.predicate + 1}:{argument.function}" for argument in by_word[word]),
            "ArgScore": ",".join("1" if a.score == 1 else f"{a.score:.3f}" for a in by_word[word]),
            "ArgUnsure": ",".join(doubts[word]),
        }
        misc[word] = with_attributes(misc[word], changes)
    return replace(sentence, misc=tuple(misc))


def _position(word_id: str, sentence: Sentence) -> int:
    if not (word_id.isdecimal() and 1 <= int(word_id) <= len(sentence)):
        raise ValueError(f"{word_id!r} is not the id of a word in this sentence")
    return int(word_id) - 1
