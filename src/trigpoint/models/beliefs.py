"""A parser's beliefs about one sentence, and the annotation that follows from them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from trigpoint.corpus.arguments import Argument, with_arguments
from trigpoint.corpus.arrays import Floats, Ints
from trigpoint.corpus.provenance import is_corrected
from trigpoint.corpus.rows import stretches
from trigpoint.corpus.sentence import BLANK, NO_HEAD, Column, Sentence
from trigpoint.models.inventory import Inventory

_SENTENCES_AT_ONCE = 100
_LEAST_ARGUMENT = 0.33  # below this chance that both arc and relation are right, the word gets another relation


class Beliefs(NamedTuple):
    arcs: Floats  # [words, words + 1]
    heads: Ints  # the best tree
    relations: Floats  # [words, relations], given those heads
    tags: Floats
    features: Floats
    support: Floats  # the share of the sources' vote behind each word's arc as an argument


class Calibration(NamedTuple):
    """From a network's probability to the chance of being right, which other annotators' conventions keep under 1."""

    slope: float
    bias: float
    ceiling: float
    support: float = 0.0

    def __call__(self, probability: Floats, support: Floats) -> Floats:
        odds = self.slope * logit(np.clip(probability, 1e-4, 1 - 1e-4)) + self.bias
        scores: Floats = self.ceiling * expit(odds + self.support * support)
        return scores


OWN_LANGUAGE = Calibration(0.8, 0.0, 0.99)
OTHER_LANGUAGE = Calibration(0.7, 0.0, 0.95)


def annotated(
    sentences: Sequence[Sentence],
    beliefs: Sequence[Beliefs],
    inventory: Inventory,
    calibration: Calibration,
    least_score: float = 0.0,
) -> Iterator[Sentence]:
    """Fill in what the sentences lack. The believed heads must agree with those that they have."""
    for start in range(0, len(sentences), _SENTENCES_AT_ONCE):
        batch = beliefs[start : start + _SENTENCES_AT_ONCE]
        attached = [own._replace(arcs=own.arcs[np.arange(len(own.heads)), own.heads]) for own in batch]
        columns = _columns(
            Beliefs._make(map(np.concatenate, zip(*attached, strict=True))), inventory, calibration, least_score
        )
        for sentence, first, last in stretches(tuple(sentences[start : start + _SENTENCES_AT_ONCE])):
            yield _completed(sentence, _Columns._make(column[first:last] for column in columns), inventory)


class _Columns(NamedTuple):
    upos: Column
    feats: Column
    head: tuple[int, ...]
    deprel: Column
    scores: tuple[float, ...]


def _columns(words: Beliefs, inventory: Inventory, calibration: Calibration, least_score: float) -> _Columns:
    """For the words of many sentences. `words.arcs` has only the chosen arc of each."""
    relations = np.array(inventory.relations, object)
    choices = words.relations * (relations != inventory.root)
    as_argument = choices @ inventory.is_argument
    chance = as_argument * words.arcs
    scores = np.clip(calibration(chance, words.support), 0.001, 0.999)
    is_argument = (as_argument > 0.45) & (chance > _LEAST_ARGUMENT) & (scores >= least_score)
    best = np.where(inventory.is_argument == is_argument[:, None], choices + 1e-9, 0).argmax(1)
    return _Columns(
        tuple(map(inventory.tags.__getitem__, words.tags.argmax(1).tolist())),
        inventory.feats(words.features),
        tuple(words.heads.tolist()),
        tuple(np.where(words.heads > 0, relations[best], inventory.root).tolist()),
        tuple(scores.tolist()),
    )


def _completed(sentence: Sentence, found: _Columns, inventory: Inventory) -> Sentence:
    keeps_feats = sentence.feats.count(BLANK) < len(sentence) or is_corrected(sentence)
    whole = replace(
        sentence,
        upos=_filled(sentence.upos, found.upos),
        feats=sentence.feats if keeps_feats else found.feats,
        head=found.head,
        deprel=_filled(sentence.deprel, found.deprel),
    )
    if sentence.has_marks:
        return whole
    arguments = []
    for word, number in enumerate(map(inventory.relation_number, whole.deprel)):
        if number >= 0 and (function := inventory.functions[number]) and whole.head[word]:
            is_given = sentence.head[word] != NO_HEAD and sentence.deprel[word] != BLANK
            arguments.append(Argument(whole.head[word] - 1, word, function, 1.0 if is_given else found.scores[word]))
    return with_arguments(whole, arguments)


def _filled(given: Column, found: Column) -> Column:
    if given.count(BLANK) == len(given):
        return found
    return tuple(new if old == BLANK else old for old, new in zip(given, found, strict=True))
