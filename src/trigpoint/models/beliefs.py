"""A parser's beliefs about one sentence, and the annotation that follows from them."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from trigpoint.corpus.arguments import Argument, with_arguments
from trigpoint.corpus.arrays import Floats, Ints
from trigpoint.corpus.provenance import is_corrected
from trigpoint.corpus.sentence import BLANK, NO_HEAD, Sentence
from trigpoint.models.inventory import Inventory

_LEAST_ARGUMENT = 0.33  # below this chance that both arc and relation are right, the word gets another relation


class Beliefs(NamedTuple):
    arcs: Floats  # [words, words + 1]
    heads: Ints  # the best tree
    relations: Floats  # [words, relations], given those heads
    tags: Floats
    features: Floats
    support: Floats | None = None  # the share of the sources' vote behind each word's arc as an argument


class Calibration(NamedTuple):
    """From a network's probability to the chance of being right, which other annotators' conventions keep under 1."""

    slope: float
    bias: float
    ceiling: float
    support: float = 0.0

    def __call__(self, probability: Floats, support: Floats | None) -> Floats:
        odds = self.slope * logit(np.clip(probability, 1e-4, 1 - 1e-4)) + self.bias
        scores: Floats = self.ceiling * expit(odds if support is None else odds + self.support * support)
        return scores


OWN_LANGUAGE = Calibration(0.8, 0.0, 0.99)
OTHER_LANGUAGE = Calibration(0.7, 0.0, 0.95)


def annotated(
    sentence: Sentence, beliefs: Beliefs, inventory: Inventory, calibration: Calibration, least_score: float = 0.0
) -> Sentence:
    """Fill in what the sentence lacks. `beliefs.heads` must agree with the heads that it has."""
    words, heads = np.arange(len(sentence)), beliefs.heads
    choices = beliefs.relations * (np.array(inventory.relations) != inventory.root)
    as_argument = choices @ inventory.is_argument
    chance = as_argument * beliefs.arcs[words, heads]
    calibrated = np.clip(calibration(chance, beliefs.support), 0.001, 0.999)
    is_argument = (as_argument > 0.45) & (chance > _LEAST_ARGUMENT) & (calibrated >= least_score)
    best = np.where(inventory.is_argument == is_argument[:, None], choices + 1e-9, 0).argmax(1)
    relations = [
        inventory.relations[n] if head else inventory.root
        for n, head in zip(best.tolist(), heads.tolist(), strict=True)
    ]
    deprel = _filled(sentence.deprel, relations)
    scores = calibrated.tolist()
    feats = (
        sentence.feats
        if set(sentence.feats) != {BLANK} or is_corrected(sentence)
        else tuple(inventory.feats(beliefs.features))
    )
    upos = _filled(sentence.upos, [inventory.tags[number] for number in beliefs.tags.argmax(1).tolist()])
    whole = replace(sentence, upos=upos, feats=feats, head=tuple(heads.tolist()), deprel=deprel)
    if sentence.has_marks:
        return whole
    is_given = [head != NO_HEAD and label != BLANK for head, label in zip(sentence.head, sentence.deprel, strict=True)]
    arguments = [
        Argument(head - 1, word, function, 1.0 if is_given[word] else scores[word])
        for word, (head, number) in enumerate(zip(whole.head, map(inventory.relation_number, deprel), strict=True))
        if head and number >= 0 and (function := inventory.functions[number])
    ]
    return with_arguments(whole, arguments)


def _filled(given: tuple[str, ...], found: list[str]) -> tuple[str, ...]:
    return tuple(new if old == BLANK else old for old, new in zip(given, found, strict=True))
