"""A row of several sentences as one, and back."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import chain

from trigpoint.corpus.arguments import Argument, marked_arguments, marked_unsure, with_arguments
from trigpoint.corpus.sentence import Row, Sentence


def merged(row: Row) -> Sentence:
    """One sentence with all the row's words, and a root for each of its sentences. Comments are not kept."""
    if len(row) == 1:
        return row[0]
    heads, arguments, unsure = list[int](), list[Argument](), list[tuple[int, int]]()
    for sentence in row:
        start = len(heads)
        heads += [head + start if head > 0 else head for head in sentence.head]
        arguments += [argument.shifted(start) for argument in marked_arguments(sentence)]
        unsure += [(predicate + start, word + start) for predicate, word in marked_unsure(sentence)]
    form, lemma, upos, xpos, feats, deprel, misc = (
        tuple(chain.from_iterable(getattr(sentence, name) for sentence in row))
        for name in ("form", "lemma", "upos", "xpos", "feats", "deprel", "misc")
    )
    bare = Sentence.of(form, line=row[0].line if row else 0)
    whole = replace(bare, lemma=lemma, upos=upos, xpos=xpos, feats=feats, head=tuple(heads), deprel=deprel, misc=misc)
    return with_arguments(whole, arguments, unsure)


def stretches(row: Row) -> Iterable[tuple[Sentence, int, int]]:
    """Each sentence, with where it starts and ends in the row."""
    start = 0
    for sentence in row:
        yield sentence, start, start + len(sentence)
        start += len(sentence)
