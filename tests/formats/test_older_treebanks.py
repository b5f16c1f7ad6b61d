import pytest
from support import shared, write

from trigpoint import Input, TrigpointError, marked_arguments

ROLES = """\
1\tWe\twe\t_\tPRP\t_\t_\t_\t2\t_\tSBJ\t_\t_\t_\tA0
2\trow\t_\trow\tVBP\t_\t_\t_\t0\t_\tROOT\t_\tY\trow.01\t_"""
ALPINO = """\
<alpino_ds><node cat="smain">
  <node rel="hd" pos="verb" word="wil" begin="1"/><node rel="su" index="1" pos="pron" word="Ik" begin="0"/>
  <node rel="vc" cat="inf"><node rel="su" index="1"/><node rel="hd" pos="verb" word="wachten" begin="2"/>
    <node rel="pc" cat="pp"><node rel="hd" word="op" begin="3"/><node rel="obj1" word="post" begin="4"/></node>
  </node>
</node></alpino_ds>"""


def first(path):
    return Input("xx", path).read().sentences[0]


def test_conll_x(tmp_path):
    sentence = first(write(tmp_path / "a.conll", "<s>\n1\tJa\tja\tN\tNN\tNom Sg\t0\tmain\t0\tmain\n</s>\n"))
    assert (sentence.form, sentence.feats, sentence.head, sentence.deps) == (("Ja",), ("Nom|Sg",), (0,), ("_",))


def test_conll_2009_roles_are_arguments(tmp_path):
    sentence = first(write(tmp_path / "a.conll", ROLES))
    assert (sentence.lemma, marked_arguments(sentence)) == (("we", "row"), [(1, 0, "A0", 1)])
    with pytest.raises(TrigpointError, match="line 1: expected 14 fields and one for each of 0"):
        first(write(tmp_path / "a.conll", ROLES.replace("Y", "_")))


def test_alpino_resolves_shared_subjects_and_prepositions(tmp_path):
    found = sorted(argument[:3] for argument in marked_arguments(first(write(tmp_path / "a.xml", ALPINO))))
    assert found == [(1, 0, "nsubj"), (1, 2, "xcomp"), (2, 0, "nsubj"), (2, 4, "obl:arg")]


@pytest.mark.parametrize(
    ("name", "count"), [("alpino", 30), ("conllx/finntreebank.conll", 2), ("conll2009/en-trial-2-sentences.conll", 2)]
)
def test_real_files(name, count):
    assert len(Input("xx", shared(f"samples/{name}")).read().sentences) == count
