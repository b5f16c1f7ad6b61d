"""The TIGER labels of spaCy's German pipelines."""

import re

from trigpoint.corpus.to_ud.conversion import MODIFIER, Choices, Conversion, attach_conjunction, flatten_coordination
from trigpoint.corpus.to_ud.words import (
    NOMINAL,
    Word,
    always,
    both,
    has,
    is_clause,
    is_in_passive,
    modifies_noun,
    tagged,
)

_SEIN = re.compile(r"sein|bin|bist|ist|sind|seid|sei(e?st|e[nt])?|war(st|en|t)?|wär(e|e?st|en|e?t)?|gewesen")
_WERDEN = re.compile(r"w[euü]rde(n|s?t)?|wird|wirst|(ge)?worden")
_SUBJECTS = ("sb", "ep", "sp")


def _conjunct(word: Word) -> None:
    """TIGER chains a coordination through its conjunctions."""
    if word.label == "cd":
        for conjunct in word.children("cj"):
            conjunct.attach(word.head)
        word.attach(word.head, "cc")
    elif word.label == "cj":
        word.attach(word.head, "conj")


def _preposition(word: Word) -> None:
    """In *für Anna*, the noun becomes the head."""
    if word.upos == "ADP" and (kernel := word.children("nk")):
        word.give_way(next((one for one in kernel if one.upos in ("NOUN", "PROPN")), kernel[-1]), "case")


def _auxiliary(word: Word) -> None:
    """In *hat gesehen*, *kann sehen* and *wird gesehen*, the last verb of the chain becomes the head."""
    verbs = [one for one in word.children("oc", "pd") if _is_governed_verb(one)]
    if verbs and (word.upos == "AUX" or word.xpos.startswith(("VA", "VM"))):
        is_participle = verbs[0].xpos.endswith("PP")
        is_passive = is_participle and (_WERDEN.fullmatch(word.form) or verbs[0].label == "pd")
        word.give_way(verbs[0], "aux:pass" if is_passive else "aux")


def _is_governed_verb(word: Word) -> bool:
    return is_clause(word) and not word.xpos.endswith("FIN") and not word.child("cp")


def _copula(word: Word) -> None:
    """In *ist rot*, *ist ein Boot* and *ist im Hafen*, the predicate becomes the head."""
    if _SEIN.fullmatch(word.form):
        places = [one for one in word.children("mo") if one.child("case")]
        if heir := next((one for one in word.children("pd") + places[::-1] if not is_clause(one)), None):
            word.give_way(heir, "cop")


def _correlate(word: Word) -> None:
    """In *es freut mich, dass* and *denkt daran, dass*, the clause is the argument that the pronoun stands for."""
    clause = word.child("re")
    if clause and is_clause(clause) and not word.is_top and not modifies_noun(word):
        if word.label in ("sb", "oa"):
            clause.attach(word.head)
            clause.label, clause.is_of_clause = "sb" if word.label == "sb" else "oc", True
            word.attach(word.head, "expl")
        elif word.label in ("op", "mo"):
            clause.attach(word.head)
            clause.label, clause.is_of_clause = "oc" if word.label == "op" else "mo", True


def _name(word: Word) -> None:
    """The first word heads a name."""
    if (first := word.child("pnc", "uc")) and first.position < word.position:
        word.give_way(first, "flat")


def _has_own_subject(word: Word) -> bool:
    return bool(word.child(*_SUBJECTS, "cp")) or any(
        one.xpos.endswith("FIN") for one in (word, *word.children("aux", "aux:pass", "cop"))
    )


_SUBJECT: Choices = (
    (both(is_clause, is_in_passive), "csubj:pass"),
    (is_clause, "csubj"),
    (is_in_passive, "nsubj:pass"),
    (always, "nsubj"),
)
_COMPLEMENT: Choices = ((modifies_noun, "acl"), (_has_own_subject, "ccomp"), (always, "xcomp"))

GERMAN = Conversion(
    steps=(_conjunct, flatten_coordination, attach_conjunction, _preposition, _auxiliary, _copula, _correlate, _name),
    relations={
        "ac": "case",
        "adc": "compound",
        "ag": "nmod",
        "ams": MODIFIER,
        "app": "appos",
        "avc": "advmod",
        "cc": MODIFIER,
        "cd": "cc",
        "cj": "conj",
        "cm": ((lambda word: is_clause(word.head), "mark"), (always, "case")),
        "cp": "mark",
        "cvc": "obl",
        "da": ((modifies_noun, "nmod"), (always, "iobj")),
        "dep": "dep",
        "dm": "discourse",
        "ep": "expl",
        "ju": "cc",
        "mnr": MODIFIER,
        "mo": MODIFIER,
        "ng": "advmod",
        "nk": (
            (tagged("PPOSAT"), "det:poss"),
            (tagged("DET", "PRON"), "det"),
            (tagged("NUM"), "nummod"),
            (tagged("ADJ", "ADJA", "VERB"), "amod"),
            (tagged("ADV"), "advmod"),
            (has("case"), "nmod"),
            (tagged(*NOMINAL), "appos"),
            (always, "dep"),
        ),
        "nmc": "compound",
        "oa": "obj",
        "oa2": "obj",
        "oc": _COMPLEMENT,
        "og": "obj",
        "op": MODIFIER,  # not `obl:arg`, which English has no counterpart for
        "par": ((is_clause, "parataxis"), (modifies_noun, "appos"), (always, "parataxis")),
        "pd": _COMPLEMENT,
        "pg": "nmod",
        "ph": "expl",
        "pm": ((lambda word: word.form == "zu", "mark"), (always, "case")),
        "pnc": "flat",
        "punct": "punct",
        "rc": ((modifies_noun, "acl:relcl"), (always, "advcl")),
        "re": ((is_clause, "acl"), (always, "appos")),
        "rs": "parataxis",
        "sb": _SUBJECT,
        "sbp": "obl:agent",
        "sp": _SUBJECT,
        "svp": "compound:prt",
        "uc": "flat",
        "vo": "vocative",
    },
)
