"""Labelled spans, such as named entities, and their BIO tags."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from trigpoint.corpus.sentence import Sentence, attributes, with_attributes

OUTSIDE = "O"
KEY = "Span"  # a word's BIO tag, in MISC


class Span(NamedTuple):
    start: int
    end: int  # exclusive
    label: str


def tags_of(sentence: Sentence) -> list[str]:
    return [attributes(misc).get(KEY, OUTSIDE) if KEY in misc else OUTSIDE for misc in sentence.misc]


def has_spans(sentence: Sentence) -> bool:
    """Whether the sentence was annotated for spans, even if it has none."""
    return any(KEY in misc and KEY in attributes(misc) for misc in sentence.misc)


def spans_of(tags: Sequence[str]) -> list[Span]:
    """Read IOB1, IOB2, BIOES or BILOU tags.

    >>> spans_of(["I-LOC", "O", "B-PER", "I-PER"])
    [Span(start=0, end=1, label='LOC'), Span(start=2, end=4, label='PER')]
    """
    spans: list[Span] = []
    for position, tag in enumerate(tags):
        if tag != OUTSIDE:
            label = tag[2:]
            is_open = spans and spans[-1][1:] == (position, label) and tags[position - 1][0] in "BI"
            start = spans.pop().start if is_open and tag[0] in "IEL" else position
            spans.append(Span(start, position + 1, label))
    return spans


def with_spans(sentence: Sentence, spans: Iterable[Span]) -> Sentence:
    tags = [OUTSIDE] * len(sentence)
    for start, end, label in spans:
        tags[start:end] = [f"B-{label}"] + [f"I-{label}"] * (end - start - 1)
    misc = (with_attributes(items, {KEY: tag}) for items, tag in zip(sentence.misc, tags, strict=True))
    return replace(sentence, misc=tuple(misc))
