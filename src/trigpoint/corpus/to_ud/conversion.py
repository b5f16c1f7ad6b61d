"""Applying a scheme's tables of rules."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from trigpoint.corpus.sentence import Sentence
from trigpoint.corpus.to_ud.punctuation import attach_punctuation
from trigpoint.corpus.to_ud.words import (
    Test,
    Word,
    always,
    both,
    is_clause,
    is_nominal,
    modifies_noun,
    top_down,
    words_of_tree,
)

Choices = Sequence[tuple[Test, str]]  # the first test that a word passes gives its relation

MODIFIER: Choices = (
    (both(is_clause, modifies_noun), "acl"),
    (is_clause, "advcl"),
    (both(is_nominal, modifies_noun), "nmod"),
    (is_nominal, "obl"),
    (always, "advmod"),
)
_TAG_OF_RELATION = {"aux": "AUX", "aux:pass": "AUX", "cop": "AUX"}


@dataclass(frozen=True)
class Conversion:
    """Each step sees every word, heads first. Then `relations` names what the steps have left unnamed."""

    steps: Sequence[Callable[[Word], None]]
    relations: Mapping[str, str | Choices]

    def __call__(self, sentence: Sentence) -> Sentence:
        """Only HEAD, DEPREL and UPOS change. A word without a head keeps its place above its dependents."""
        words = words_of_tree(sentence)
        tops = {word: sentence.head[word.position] for word in words if word.is_top}
        for step in self.steps:
            for word in top_down(words):
                step(word)
        relations = [self._relation(word) for word in words]  # all at once, since tests look at the old labels
        for word, relation in zip(words, relations, strict=True):
            word.label = relation
        if sentence.has_tree:
            attach_punctuation(words)
        heads = [word.head.position + 1 for word in words]
        for word, head in tops.items():
            while not word.is_top:
                word = word.head
            heads[word.position], word.label = head, "root" if head == 0 else "_"
        return replace(
            sentence, head=tuple(heads), deprel=tuple(word.label for word in words), upos=tuple(map(_tag, words))
        )

    def _relation(self, word: Word) -> str:
        rule = word.label if word.is_settled else self.relations.get(word.label, "dep")
        return rule if isinstance(rule, str) else next(relation for test, relation in rule if test(word))


def flatten_coordination(word: Word) -> None:
    """Conjuncts hang from the first, not each from the one before."""
    if word.label == "conj" and word.head.label == "conj":
        word.attach(word.head.head)


def attach_conjunction(word: Word) -> None:
    """To the conjunct after it. The tag keeps out TIGER's `cc`, which is a comparison."""
    if word.label == "cc" and word.upos == "CCONJ" and not word.is_top:
        first = word.head.head if word.head.label == "conj" else word.head
        later = (one for one in first.children("conj") if word.head.position < word.position < one.position)
        word.attach(next(later, word.head), "cc")


def _tag(word: Word) -> str:
    """A verb that still heads something is no auxiliary, and so counts as a predicate."""
    return _TAG_OF_RELATION.get(word.label) or ("VERB" if word.upos == "AUX" else word.upos)
