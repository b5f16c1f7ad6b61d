"""The ClearNLP labels of spaCy's English pipelines."""

from trigpoint.corpus.to_ud.conversion import MODIFIER, Conversion, attach_conjunction, flatten_coordination
from trigpoint.corpus.to_ud.words import Word, always, both, has, is_clause, modifies_noun, tagged

_BE = {"be", "am", "is", "are", "was", "were", "been", "being", "'s", "'re", "'m", "’s", "’re", "’m"}
_FIXED = {("because", "of"), ("instead", "of"), ("according", "to"), ("due", "to"), ("such", "as"), ("prior", "to")}
_PLACES = {"here", "there", "where", "how", "back", "away"}
_TELLING = {"told", "tells", "asked", "asks"}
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
        places += [one for one in word.children("advmod") if one.form in _PLACES]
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


def _run_on(word: Word) -> None:
    """The first of two main clauses is labelled as a complement. It is one only if the second can be *she said*."""
    first = word.child("ccomp")
    if word.is_top and first and first.position < word.position and word.form not in _TELLING:
        is_complete = word.child("cop", "dobj", "obj", "xcomp", "auxpass", "expl")
        if is_complete or any(one.form == ";" for one in word.dependents):
            first.attach(first)
            word.attach(first, "parataxis")


def _extraposition(word: Word) -> None:
    """In *it is clear that*, the clause is the subject."""
    subject = word.child("nsubj", "nsubjpass")
    clause = word.child("ccomp", "xcomp")
    if subject and subject.form == "it" and clause and clause.position > word.position and word.child("cop"):
        subject.attach(word, "expl")
        clause.attach(word, "csubj")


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


def _is_addressee(word: Word) -> bool:
    """As in *told her that*."""
    return any(clause.position > word.position for clause in word.head.children("ccomp"))


ENGLISH = Conversion(
    steps=(
        flatten_coordination,
        attach_conjunction,
        _preposition,
        _copula,
        _small_clause,
        _run_on,
        _extraposition,
        _amount,
        _name,
    ),
    relations={
        "acl": "acl",
        "acomp": "xcomp",
        "advcl": "advcl",
        "advmod": "advmod",
        "agent": "obl:agent",
        "amod": "amod",
        "appos": "appos",
        "attr": ((lambda word: word.head.child("expl"), "nsubj"), (always, "xcomp")),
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
        "dobj": ((_is_addressee, "iobj"), (always, "obj")),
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
