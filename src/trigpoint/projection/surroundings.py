"""What the target's own word order says against a projected argument, judged by the tags that its words usually get."""

from typing import NamedTuple, Self

import numpy as np

from trigpoint.corpus.arrays import Bools, Floats, Ints
from trigpoint.corpus.links import Links
from trigpoint.corpus.tokens import Tokens
from trigpoint.projection.plausibility import UsualTags
from trigpoint.text.spelling import is_punctuation

_NO_HEADS = ("ADP", "ADV", "AUX", "CCONJ", "DET", "PART", "PUNCT", "SCONJ", "ADJ")
_MODIFIERS, _MOST_MODIFIERS = ("DET", "ADJ", "NUM"), 3
_NOMINAL_FUNCTIONS = ("nsubj", "obj", "iobj")
_OBLIQUE, _NO_HEAD, _VERBS_BETWEEN = 4.0, 1.2, 0.7  # what each takes from the logarithm of a share


class Surroundings(NamedTuple):
    """The last three arrays have a value for each running word."""

    offsets: Ints  # of the rows
    is_oblique: Floats  # the chance that an adposition governs it
    is_no_head: Floats
    is_verb: Floats

    @classmethod
    def of(cls, text: Tokens, usual: UsualTags) -> Self:
        is_mark = is_punctuation(text.types)[text.ids]
        is_last = np.isin(np.arange(1, len(text.ids) + 1), text.offsets)
        # A preposition hardly ever ends a clause, and a postposition hardly ever begins one.
        at_edge = 1.0 * (np.roll(is_mark | is_last, 1)) - (np.roll(is_mark, -1) | is_last)
        comes_first = np.bincount(usual.types, at_edge)[usual.types] >= 0
        adposition = usual.share("ADP") * (usual.counts.sum(1) / np.maximum(usual.totals, 1))[usual.types] ** 0.5
        modifier = usual.share(*_MODIFIERS)
        after = _reached(adposition * comes_first, modifier, np.roll(is_last, 1))
        before = _reached((adposition * ~comes_first)[::-1], modifier[::-1], is_last[::-1])[::-1]
        return cls(text.offsets, np.maximum(after, before), usual.share(*_NO_HEADS), usual.share("VERB"))

    def fit(self, pairs: Links, functions: Tokens) -> Floats:
        """From 0 to 1, for each pair of a predicate and a word."""
        predicate, word = self.offsets[pairs.row] + [pairs.first, pairs.second]
        verbs = np.r_[0, np.cumsum(self.is_verb)]
        between = verbs[np.maximum(predicate, word)] - verbs[np.minimum(predicate, word) + 1]
        doubt = _NO_HEAD * self.is_no_head[word] + _VERBS_BETWEEN * between**0.5
        is_nominal = functions.mapped(lambda function: function.startswith(_NOMINAL_FUNCTIONS), bool)
        return np.asarray(np.exp(-doubt - _OBLIQUE * self.is_oblique[word] * is_nominal))


def _reached(adposition: Floats, modifier: Floats, is_first: Bools) -> Floats:
    """The chance that an adposition stands before each word, with nothing but modifiers between them."""
    reached = np.zeros(len(adposition))
    for _ in range(_MOST_MODIFIERS + 1):
        reached = np.roll(adposition + modifier * reached, 1) * ~is_first
    return reached
