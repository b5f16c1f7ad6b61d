"""Moving an analysis onto another tokenisation of the same text."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import accumulate

from trigpoint.corpus.arguments import marked_arguments, marked_unsure, with_arguments
from trigpoint.corpus.sentence import BLANK, NO_HEAD, Sentence
from trigpoint.corpus.spans import Span, has_spans, spans_of, tags_of, with_spans
from trigpoint.text.spelling import folded

_LEAST_LIKENESS = 0.6  # of the two texts' letters; below it they are different sentences


def word_mapping(old: Sequence[str], new: Sequence[str]) -> list[int] | None:
    """For each old word, the new word where it starts; None if the two are not the same text."""
    letters = [["".join(folded(word).split()) or " " for word in side] for side in (old, new)]
    owners = [[place for place, word in enumerate(side) for _ in word] for side in letters]
    texts = ["".join(side) for side in letters]
    blocks = (
        [(0, 0, len(texts[0]))]
        if texts[0] == texts[1]
        else SequenceMatcher(None, texts[0], texts[1], autojunk=False).get_matching_blocks()
    )
    if not (old and new) or 2 * sum(size for *_, size in blocks) < _LEAST_LIKENESS * sum(map(len, texts)):
        return None
    found: dict[int, int] = {}
    for start, other_start, size in blocks:
        for offset in range(size):
            found.setdefault(owners[0][start + offset], owners[1][other_start + offset])
    # A word that left no letter, such as the article in a contraction, goes with the word before it.
    return list(accumulate((found.get(place, 0) for place in range(len(old))), max))


def retokenised(sentence: Sentence, words: Sequence[str]) -> Sentence | None:
    """A word made of several takes the features of their head. A multiword expression goes to its first word."""
    if (mapping := word_mapping(sentence.form, words)) is None:
        return None
    arguments = marked_arguments(sentence)
    involved = Counter(word for argument in arguments for word in argument[:2])

    def depth(word: int) -> int:
        steps = 0
        while (word := sentence.head[word] - 1) >= 0:
            steps += 1
        return steps

    # The part nearest the root, then one that has to do with an argument, then the last, as in a compound.
    ranked = sorted(
        range(len(sentence)), key=lambda word: (-depth(word), involved[word], sentence.upos[word] != BLANK, word)
    )
    source = {mapping[word]: word for word in ranked}

    def column(values: Sequence[str]) -> tuple[str, ...]:
        return tuple(values[source[place]] if place in source else BLANK for place in range(len(words)))

    heads = [sentence.head[source[place]] if place in source else NO_HEAD for place in range(len(words))]
    moved = replace(
        Sentence.of(words, line=sentence.line),
        lemma=column(sentence.lemma), upos=column(sentence.upos), xpos=column(sentence.xpos),
        feats=column(sentence.feats), deprel=column(sentence.deprel),
        head=tuple(mapping[head - 1] + 1 if head > 0 else head for head in heads),
    )  # fmt: skip
    if has_spans(sentence):
        spans = spans_of(tags_of(sentence))
        ends = [*mapping[1:], len(words)]
        moved = with_spans(
            moved, [Span(mapping[s.start], max(ends[s.end - 1], mapping[s.end - 1] + 1), s.label) for s in spans]
        )
    pairs = {(mapping[a.predicate], mapping[a.word]): a for a in arguments}
    unsure = {(mapping[predicate], mapping[word]) for predicate, word in marked_unsure(sentence)}
    return with_arguments(moved, [a._replace(predicate=p, word=w) for (p, w), a in pairs.items() if p != w], unsure)
