import random
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import tree

from trigpoint.corpus.schemes import UD, UPOS
from trigpoint.corpus.sentence import NO_HEAD, Sentence
from trigpoint.corpus.to_ud.english import ENGLISH
from trigpoint.corpus.to_ud.german import GERMAN
from trigpoint.formats.conllu import format_sentence, parse_sentence

# Words are form/UPOS/head/label, with +XPOS after the UPOS where a rule needs it; then each word's UD head/relation.
ENGLISH_CASES = {
    "passive": (
        "It/PRON/4/nsubjpass has/AUX/4/aux been/AUX/4/auxpass sold/VERB/0/ROOT by/ADP/4/agent us/PRON/5/pobj",
        "4/nsubj:pass 4/aux 4/aux:pass 0/root 6/case 4/obl:agent",
    ),
    "copula": (
        "She/PRON/2/nsubj was/AUX/0/ROOT cook/NOUN/2/attr of/ADP/3/prep it/PRON/4/pobj in/ADP/2/prep May/PROPN/6/pobj",
        "3/nsubj 3/cop 0/root 5/case 3/nmod 7/case 3/obl",
    ),
    "place": ("We/PRON/2/nsubj are/AUX/0/ROOT in/ADP/2/prep port/NOUN/3/pobj", "4/nsubj 4/cop 4/case 0/root"),
    "existence": ("There/PRON/2/expl is/VERB/0/ROOT fog/NOUN/2/attr", "2/expl 0/root 2/nsubj"),
    "coordination": (
        "tar/NOUN/0/ROOT ,/PUNCT/1/punct rope/NOUN/1/conj and/CCONJ/3/cc oars/NOUN/3/conj ./PUNCT/5/punct",
        "0/root 3/punct 1/conj 5/cc 1/conj 1/punct",
    ),
    "gerund": ("Pay/VERB/0/ROOT before/ADP/1/prep leaving/VERB/2/pcomp", "0/root 3/mark 1/advcl"),
    "fixed": ("Stop/VERB/0/ROOT because/SCONJ/1/prep of/ADP/2/pcomp ice/NOUN/2/pobj", "0/root 4/case 2/fixed 1/obl"),
    "dative": ("Sing/VERB/0/ROOT to/ADP/1/dative us/PRON/2/pobj", "0/root 3/case 1/obl"),
    "small clause": (
        "Want/VERB/0/ROOT her/PRON/4/nsubj to/PART/4/aux row/VERB+VB/1/ccomp",
        "0/root 1/obj 4/mark 1/xcomp",
    ),
    "finite clause": ("Say/VERB/0/ROOT she/PRON/3/nsubj rows/VERB+VBZ/1/ccomp", "0/root 3/nsubj 1/ccomp"),
    "addressee": (
        "Tell/VERB/0/ROOT him/PRON/1/dobj we/PRON/4/nsubj left/VERB/1/ccomp",
        "0/root 1/iobj 4/nsubj 1/ccomp",
    ),
    "run-on": ("Row/VERB/3/ccomp ;/PUNCT/3/punct bail/VERB/0/ROOT", "0/root 3/punct 1/parataxis"),
    "quotation": (
        "“/PUNCT/5/punct Row/VERB/5/ccomp ”/PUNCT/5/punct she/PRON/5/nsubj said/VERB/0/ROOT",
        "2/punct 5/ccomp 2/punct 5/nsubj 0/root",
    ),
    "extraposition": (
        "It/PRON/2/nsubj is/AUX/0/ROOT hard/ADJ/2/acomp to/PART/5/aux steer/VERB/2/xcomp",
        "3/expl 3/cop 0/root 5/mark 3/csubj",
    ),
    "name and amount": (
        "Ann/PROPN/2/compound Lee/PROPN/3/nsubj paid/VERB/0/ROOT $/SYM+$/5/nmod 5/NUM/3/dobj",
        "3/nsubj 1/flat 0/root 3/obj 4/nummod",
    ),
}
GERMAN_CASES = {
    "passive": (
        "Es/PRON/2/sb ist/AUX/0/ROOT von/ADP/5/sbp uns/PRON/3/nk verkauft/VERB+VVPP/6/oc worden/AUX+VAPP/2/oc",
        "5/nsubj:pass 5/aux 4/case 5/obl:agent 0/root 5/aux:pass",
    ),
    "future perfect": (
        "Er/PRON/2/sb wird/AUX/0/ROOT gerudert/VERB+VVPP/4/oc haben/AUX+VAINF/2/oc",
        "3/nsubj 3/aux 0/root 3/aux",
    ),
    "modal and copula": (
        "Es/PRON/2/sb muss/VERB+VMFIN/0/ROOT kalt/ADV/4/pd sein/AUX/2/oc",
        "3/nsubj 3/aux 0/root 3/cop",
    ),
    "place": ("Wir/PRON/2/sb sind/AUX/0/ROOT im/ADP/2/mo Hafen/NOUN/3/nk", "4/nsubj 4/cop 4/case 0/root"),
    "becoming": ("Es/PRON/2/sb wird/AUX/0/ROOT kalt/ADV/2/pd", "2/nsubj 0/root 2/xcomp"),
    "coordination": (
        "Teer/NOUN/0/ROOT ,/PUNCT/1/punct Tau/NOUN/1/cj und/CCONJ/3/cd Ruder/NOUN/4/cj",
        "0/root 3/punct 1/conj 5/cc 1/conj",
    ),
    "complementiser": (
        "Sag/VERB/0/ROOT dass/SCONJ/5/cp er/PRON/5/sb kommen/VERB/5/oc will/AUX+VMFIN/1/oc",
        "0/root 4/mark 4/nsubj 1/ccomp 4/aux",
    ),
    "infinitive": ("Versuch/VERB/0/ROOT zu/PART/3/pm rudern/VERB/1/oc", "0/root 3/mark 1/xcomp"),
    "correlate": (
        "Es/PRON/2/sb stimmt/VERB/0/ROOT dass/SCONJ/5/cp sie/PRON/5/sb rudert/VERB/1/re",
        "2/expl 0/root 5/mark 5/nsubj 2/csubj",
    ),
    "noun phrase": (
        "das/DET/3/nk alte/ADJ/3/nk Boot/NOUN/0/ROOT von/ADP/3/pg Ann/PROPN/6/pnc Lee/PROPN/4/nk",
        "3/det 3/amod 0/root 5/case 3/nmod 5/flat",
    ),
    "comparison": ("größer/ADJ/0/ROOT als/ADP/3/cm wir/PRON/1/cc", "0/root 3/case 1/obl"),
}


def tagged_tree(text):
    sentence = tree(text)
    upos, _, xpos = zip(*(tag.partition("+") for tag in sentence.upos), strict=True)
    return replace(sentence, upos=upos, xpos=tuple(tag or "_" for tag in xpos))


@pytest.mark.parametrize(
    ("convert", "text", "expected"),
    [pytest.param(ENGLISH, *case, id=f"en {name}") for name, case in ENGLISH_CASES.items()]
    + [pytest.param(GERMAN, *case, id=f"de {name}") for name, case in GERMAN_CASES.items()],
)
def test_constructions(convert, text, expected):
    sentence = convert(tagged_tree(text))
    assert " ".join(map("{}/{}".format, sentence.head, sentence.deprel, strict=True)) == expected


def test_the_two_languages_agree_on_a_passive():
    for convert, cases in ((ENGLISH, ENGLISH_CASES), (GERMAN, GERMAN_CASES)):
        sentence = convert(tagged_tree(cases["passive"][0]))
        found = [(sentence.upos[a.predicate], sentence.upos[a.word], a.function) for a in UD.arguments(sentence)]
        assert found == [("VERB", "PRON", "nsubj"), ("VERB", "PRON", "obl:agent")]


def test_an_auxiliary_that_governs_no_verb_is_a_verb():
    assert GERMAN(tree("Sie/PRON/2/sb hat/AUX/0/ROOT Mut/NOUN/2/oa")).upos[1] == "VERB"


def test_a_word_without_a_head_gets_none():
    sentence = GERMAN(tree("er/PRON/2/sb will/AUX/-1/_ gehen/VERB/2/oc ./PUNCT/-1/_"))
    assert (sentence.head, sentence.deprel) == ((3, 3, NO_HEAD, NO_HEAD), ("nsubj", "aux", "_", "_"))


@pytest.mark.parametrize("convert", [ENGLISH, GERMAN], ids=["en", "de"])
@given(st.integers(0, 10**6))
def test_any_tree_becomes_a_ud_tree(convert, seed):
    chance = random.Random(seed)
    for _ in range(20):
        size = chance.randint(1, 12)
        order = chance.sample(range(1, size + 1), size)
        heads = {word: chance.choice(order[:place] or [0]) for place, word in enumerate(order)}
        labels = chance.sample(sorted(convert.relations), 5)
        sentence = replace(
            Sentence.of(chance.choices(["is", "ist", "wird", "it", "because", "of", ";", "(", ")", "x"], k=size)),
            upos=tuple(chance.choices([*UPOS, "ADP", "AUX", "VERB", "PROPN", "CCONJ"], k=size)),
            xpos=tuple(chance.choices(["$", "VVPP", "VB", "_"], k=size)),
            head=tuple(heads[word] for word in sorted(heads)),
            deprel=tuple(chance.choices(labels, k=size)),
        )
        converted = convert(sentence)
        assert parse_sentence(format_sentence(converted).split("\n")[:-2], None, 1) == converted  # so it has no cycle
        assert converted.head.count(0) == converted.deprel.count("root") == 1
        assert {relation.partition(":")[0] for relation in converted.deprel} <= UD.labels
