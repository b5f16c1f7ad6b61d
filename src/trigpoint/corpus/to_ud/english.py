"""The ClearNLP labels of spaCy's English pipelines."""

from trigpoint.corpus.to_ud.conversion import MODIFIER, Conversion, attach_conjunction, flatten_coordination
from trigpoint.corpus.to_ud.words import Word, always, both, has, is_clause, modifies_noun, tagged

_BE = {"be", "am", "is", "are", "was", "were", "been", "being", "'s", "'re", "'m", "’s", "’re", "’m"}
_FIXED = {("because", "of"), ("instead", "of"), ("according", "to"), ("due", "to"), ("such", "as"), ("prior", "to")}
_FINITE = ("VBD", "VBP", "VBZ", "MD")


def _preposition(word: Word) -> None:
    """In *for Anna* and *for leaving*, the object becomes the head."""
    for other in word.dependents:
        if (word.form, other.form) in _FIXED and other.position == word.position + 1:
            for dependent in list(other.dependents):
                dependent.attach(word)
            other.attach(word, "fixed")
            break
    heir = word.child("pobj") or word.child("pcomp") or (word.child("prep") if word.upos == "ADP" else None)
    if heir:
        word.give_way(heir, "mark" if heir.label == "pcomp" and is_clause(heir) else "case")


def _copula(word: Word) -> None:
    """In *is red*, *is a boat* and *is in port*, the predicate becomes the head; *there is* keeps its verb."""
    if word.form in _BE and not word.child("expl"):
        places = [one for one in word.children("prep") if one.position > word.position and not is_clause(one)]
        if heir := next(iter(word.children("acomp", "attr")[-1:] + places), None):
            word.give_way(heir, "cop")


def _small_clause(word: Word) -> None:
    """In *let her go* and *want her to go*, the noun is the first verb's object, as it is in German."""
    is_finite = any(one.xpos in _FINITE for one in (word, *word.children("aux", "auxpass", "cop")))
    if word.label == "ccomp" and not is_finite and word.xpos != "_" and not word.child("mark"):
        subject = word.child("nsubj", "nsubjpass")
        if subject and word.head.position < subject.position and not word.head.child("dobj"):
            subject.attach(word.head, "obj")
            word.attach(word.head, "xcomp")


def _amount(word: Word) -> None:
    """In *$ 5*, the sign is the head."""
    if sign := next((one for one in word.children("nmod", "quantmod") if one.xpos == "$"), None):
        numbers = word.children("compound")
        word.give_way(sign, "nummod")
        for number in numbers:
            number.attach(word)


def _name(word: Word) -> None:
    """A name without an article is mostly a person's, and so has no inner structure."""
    parts = word.children("compound")
    if parts and not word.child("det", "poss") and all(one.upos == "PROPN" for one in (word, *parts)):
        for part in parts:
            parts += part.children("compound")
        first = min(parts, key=lambda part: part.position)
        first.attach(word)
        word.give_way(first, "flat")
        for part in parts:
            if part is not first:
                part.attach(first, "flat")


def _is_existential(word: Word) -> bool:
    return word.head.form in _BE or bool(word.head.child("expl"))


ENGLISH = Conversion(
    steps=(flatten_coordination, attach_conjunction, _preposition, _copula, _small_clause, _amount, _name),
    relations={
        "acl": "acl",
        "acomp": "xcomp",
        "advcl": "advcl",
        "advmod": "advmod",
        "agent": "obl:agent",
        "amod": "amod",
        "appos": "appos",
        "attr": ((_is_existential, "nsubj"), (always, "xcomp")),
        "aux": ((lambda word: word.form == "to", "mark"), (always, "aux")),
        "auxpass": "aux:pass",
        "case": "case",
        "cc": "cc",
        "ccomp": ((modifies_noun, "acl"), (always, "ccomp")),
        "compound": "compound",
        "conj": "conj",
        "csubj": "csubj",
        "csubjpass": "csubj:pass",
        "dative": ((has("case"), "obl"), (always, "iobj")),
        "dep": "dep",
        "det": "det",
        "dobj": "obj",
        "expl": "expl",
        "intj": "discourse",
        "mark": "mark",
        "meta": "dep",
        "neg": "advmod",
        "nmod": "compound",
        "npadvmod": ((modifies_noun, "nmod"), (always, "obl")),
        "nsubj": "nsubj",
        "nsubjpass": "nsubj:pass",
        "nummod": "nummod",
        "oprd": "xcomp",
        "parataxis": "parataxis",
        "pcomp": MODIFIER,
        "pobj": MODIFIER,
        "poss": "nmod:poss",
        "preconj": "cc:preconj",
        "predet": "det:predet",
        "prep": ((both(tagged("ADP"), modifies_noun), "nmod"), (tagged("ADP"), "obl"), *MODIFIER),
        "prt": "compound:prt",
        "punct": "punct",
        "quantmod": "advmod",
        "relcl": "acl:relcl",
        "xcomp": "xcomp",
    },
)
