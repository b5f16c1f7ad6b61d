from pathlib import Path

import pytest
from support import tree

from trigpoint import Argument, TrigpointError
from trigpoint.corpus.arguments import with_arguments
from trigpoint.corpus.parallel import Text
from trigpoint.corpus.schemes import scheme_of


def arguments(sentence, functions=None):
    scheme = scheme_of(Text("xx", Path("xx"), [sentence]), functions)
    return scheme.name, [argument[:3] for argument in scheme.arguments(sentence)]


@pytest.mark.parametrize(
    ("text", "name", "expected"),
    [
        ("it/PRON/2/nsubj:pass sank/VERB/0/root there/ADV/2/obl", "UD 2", [(1, 0, "nsubj")]),
        ("ihm/PRON/2/obl:arg hilft/VERB/0/root", "UD 2", [(1, 0, "obl:arg")]),
        ("it/PRON/3/nsubj is/AUX/3/cop red/ADJ/0/root", "UD 2", [(2, 0, "nsubj")]),
        ("idea/NOUN/0/root works/VERB/1/ccomp", "UD 2", []),
        ("take/VERB/0/root it/PRON/1/dobj", "UD 1", [(0, 1, "obj")]),
        ("give/VERB/0/ROOT me/PRON/1/dative", "spaCy English", [(0, 1, "iobj")]),
        ("er/PRON/2/sb hat/AUX/0/ROOT es/PRON/2/oa", "spaCy German", [(1, 0, "nsubj"), (1, 2, "obj")]),
        ("er/PRON/2/sb will/AUX/0/root gehen/VERB/2/oc", "spaCy German", [(2, 0, "nsubj")]),
        ("hit/VERB/0/ROOT by/ADP/1/agent us/PRON/2/pobj", "spaCy English", [(0, 2, "obl:agent")]),
    ],
)
def test_arguments_follow_from_the_scheme(text, name, expected):
    assert arguments(tree(text)) == (name, expected)


def test_an_unknown_scheme_needs_a_table():
    sentence = tree("han/PO/2/SS sover/VV/0/MAIN")
    with pytest.raises(TrigpointError, match="no known scheme"):
        arguments(sentence)
    assert arguments(sentence, {"SS": "nsubj"}) == ("unknown", [(1, 0, "nsubj")])


def test_marks_are_taken_at_their_word():
    sentence = with_arguments(tree("we/PRON/2/nsubj ran/VERB/0/root home/ADV/2/advmod"), [Argument(1, 2, "OBL")])
    assert arguments(sentence)[1] == [(1, 2, "OBL")]


def test_a_users_table_is_about_the_unconverted_tree():
    sentence = tree("er/PRON/2/sb will/AUX/0/ROOT gehen/VERB/2/oc")
    assert arguments(sentence, {"sb": "nsubj", "oc": "xcomp"})[1] == [(1, 0, "nsubj"), (1, 2, "xcomp")]
