"""Lean brackets and their labels, derived from dependency trees."""

from collections.abc import Sequence

from trigpoint.corpus.brackets import Phrase, Tree, pieces_of, trimmed
from trigpoint.corpus.schemes import CORE_FUNCTIONS
from trigpoint.corpus.sentence import BLANK, Sentence

_OF_A_PREDICATE = {*CORE_FUNCTIONS, "obl", "advmod", "advcl", "dislocated", "vocative"}
_IF_A_CLAUSE = {"acl", "parataxis", "conj"}
_NOMINAL = {"NOUN", "PROPN", "PRON", "NUM"}


def heuristic_label(tags: Sequence[str]) -> str:
    """The paper's six categories, from a phrase's universal tags.

    >>> heuristic_label(["ADP", "DET", "NOUN"])
    'PP'
    """
    words = [tag for tag in tags if tag not in ("PUNCT", "CCONJ")] or ["X"]
    verb = next((place for place, tag in enumerate(words) if tag in ("VERB", "AUX")), None)
    noun = next((place for place, tag in enumerate(words) if tag in ("NOUN", "PROPN")), None)
    if verb is not None and (noun is None or verb < noun or words[0] in ("SCONJ", "PRON", "PART")):
        return "S"
    if "ADP" in (words[0], words[-1]) and len(words) > 1:
        return "PP"
    if _NOMINAL.intersection(words):
        return "NP"
    return "ADJP" if "ADJ" in words else "ADVP" if "ADV" in words else "X"


def phrases_of(sentence: Sentence) -> dict[int, Phrase]:
    """For each word that heads any, the words under it, less the punctuation at the edges of each piece."""
    under = [{word} for word in range(len(sentence))]
    for word in range(len(sentence)):
        head = sentence.head[word]
        while head > 0:
            under[head - 1].add(word)
            head = sentence.head[head - 1]
    is_mark = [tag == "PUNCT" for tag in sentence.upos]
    marks = {word for word, holds in enumerate(is_mark) if holds}
    spans = (filter(None, (trimmed(piece, is_mark) for piece in pieces_of(words | marks))) for words in under)
    return {word: phrase for word, phrase in enumerate(map(tuple, spans)) if phrase}


def lean_tree(sentence: Sentence) -> Tree:
    """Bracket what is an argument or modifier of a predicate, and clauses. The whole sentence is bracket 1."""
    relations = [relation.partition(":")[0] for relation in sentence.deprel]
    predicates = {
        word + 1
        for word, (tag, head) in enumerate(zip(sentence.upos, sentence.head, strict=True))
        if tag == "VERB" or head == 0
    }
    predicates.update(
        head for head, relation in zip(sentence.head, relations, strict=True) if relation in ("nsubj", "cop")
    )
    chosen = [
        phrase
        for word, phrase in phrases_of(sentence).items()
        if (relations[word] in _OF_A_PREDICATE and sentence.head[word] in predicates)
        or (relations[word] in _IF_A_CLAUSE and word + 1 in predicates)
    ]
    whole = [((0, len(sentence)),)] if sentence.has_heads else []
    phrases = dict(enumerate(whole + sorted(set(chosen), key=lambda phrase: (phrase[0][0], -phrase[-1][1])), 1))
    if set(sentence.upos) <= {BLANK}:
        return Tree.of(sentence.form, phrases)
    tags = {
        number: [tag for start, end in phrase for tag in sentence.upos[start:end]] for number, phrase in phrases.items()
    }
    labels = {number: "S" if number == 1 and "VERB" in own else heuristic_label(own) for number, own in tags.items()}
    return Tree.of(sentence.form, phrases, labels, sentence.upos)
