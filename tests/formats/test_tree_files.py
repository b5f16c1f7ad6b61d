import random
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import shared, write

import trigpoint
from trigpoint import Input, Tree, TreeTuple, TrigpointError
from trigpoint.corpus.brackets import cross, with_links
from trigpoint.formats import tree_files
from trigpoint.formats.conllu import read_conllu
from trigpoint.formats.inputs import format_of
from trigpoint.formats.lean import format_tuple, read_lean
from trigpoint.formats.penn import read_penn
from trigpoint.formats.tiger import read_aligned
from trigpoint.formats.tree_files import read_tuples, stream_tuples, write_tuples

TUPLE = """\
# id = 1
# labels de = 2:NP
de\t[1 [2 Ein Boot ] sah [3 ich ] , [2 das \\[ sank \\] ] ]
en\t[1 [3 I ] saw [2 a\\sboat \\\\ ] [4 today ] ]

"""


def test_lean_is_read_and_written_back(tmp_path):
    (found,) = read_lean(write(tmp_path / "a", TUPLE))
    assert found.trees["de"].phrases[2] == ((0, 2), (5, 9))
    assert found.trees["en"].words == ("I", "saw", "a boat", "\\", "today")
    assert format_tuple(found) == TUPLE


def test_brackets_may_be_typed_tight(tmp_path):
    (found,) = read_lean(write(tmp_path / "a", "en: [1[2 We]row [3 boats,]]"))
    assert format_tuple(found) == "en\t[1 [2 We ] row [3 boats, ] ]\n\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("en\t[1 [2 a ]", "line 1, column 4: bracket 1 is never closed"),
        ("en\ta ]", "line 1, column 6: this ] closes no bracket"),
        ("# c\nen\ta [x b ]", r"line 2, column 6: '\[x' is no index"),
        ("en\t[1 ]", "holds no word"),
        ("en\ta\nen\tb", "line 2, column 1: the tuple has en twice"),
        ("en\ta\nde\tb\n\nen\tc", "line 4, column 1: the tuple lacks de"),
        ("en\t" + "".join(f"[{n} " for n in range(999)), "deeper than the limit"),
    ],
)
def test_faults_name_line_and_column(tmp_path, text, message):
    with pytest.raises(TrigpointError, match=message):
        list(read_lean(write(tmp_path / "a", text)))


@pytest.mark.parametrize(("name", "languages"), [("a.lean", "ab"), ("a.xml", "ab"), ("a.xml", "a"), ("a.penn", "a")])
@given(st.lists(st.text("ab[]()<&\\é", min_size=1, max_size=3), min_size=1, max_size=8), st.integers(0, 999))
def test_round_trip(tmp_path_factory, name, languages, words, seed):
    chance, trees = random.Random(seed), {}
    for language in languages:
        spans = []
        for _ in range(5):
            span = tuple(sorted(chance.sample(range(len(words) + 1), 2)))
            spans += [span] * (not any(cross(span, other) for other in spans))
        phrases = {number: [span] for number, span in enumerate(spans)}
        trees[language] = Tree.of(words, phrases, {0: "NP"}, ["T"] * len(words))
    tuples = [TreeTuple(with_links(trees, [dict.fromkeys(languages, 0)]), ("# id = 1",))]
    path = tmp_path_factory.getbasetemp() / name
    write_tuples(path, tuples, format_of(path), [])
    assert read_tuples([Input("" if len(languages) > 1 else "a", path)]) == tuples


def test_discontinuous_constituents_survive_tiger_and_are_counted_in_penn(tmp_path, caplog):
    trigpoint.convert(str(write(tmp_path / "a.lean", TUPLE)), tmp_path / "a.xml")
    trigpoint.convert(str(tmp_path / "a.xml"), tmp_path / "b.lean")
    assert (tmp_path / "b.lean").read_text() == TUPLE
    trigpoint.convert(f"de={tmp_path / 'a.lean'}", tmp_path / "a.penn")
    assert "1 discontinuous constituents" in caplog.text


def test_penn_traces_and_wrappers_are_left_out(tmp_path):
    losses = Counter()
    (tree,) = read_penn(write(tmp_path / "a", "( (S (NP-SBJ (-NONE- *))\n (VP (VB Row)(RB now))) )"), losses)
    assert (tree.words, tree.labels, losses["traces"]) == (("Row", "now"), {1: "S", 2: "VP"}, 1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('<!DOCTYPE corpus [<!ENTITY a "b">]><corpus>&a;</corpus>', "declares XML entities"),
        ("<corpus>\n<s></corpus>", "line 2: is not well-formed"),
        ('<corpus><s><nt id="a"><edge idref="a"/></nt></s></corpus>', "node a is in a cycle"),
    ],
)
def test_bad_xml(tmp_path, text, message):
    with pytest.raises(TrigpointError, match=message):
        read_tuples([Input("a", write(tmp_path / "a.xml", text))])


def test_a_real_parallel_treebank():
    aligned = read_aligned(shared("samples/tiger/nl-en_125.xml"), Counter())
    phrases = [phrase for tree in aligned.trees["nl"] for phrase in tree.phrases.values()]
    assert (len(aligned.links), len(phrases), sum(len(phrase) > 1 for phrase in phrases)) == (4118, 1723, 161)


@pytest.mark.parametrize("name", ["a.penn", "a.tiger"])
def test_trees_are_given_before_the_file_is_read_to_its_end(tmp_path, name):
    write_tuples(path := tmp_path / name, [TreeTuple({"a": Tree(("word",))})] * 2_000, format_of(path), [])
    stream = stream_tuples([Input("a", write(path, path.read_text() + "(<"))], None)
    assert next(stream).trees["a"].words == ("word",)
    with pytest.raises(TrigpointError, match=name):
        list(stream)


def test_words_of_trees_are_numbered_through_all_parts(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(tree_files, "SHARD_ROWS", 2)
    source = write(tmp_path / "a.penn", "".join(f"(S (X w{n}) (-NONE- *) (Y .))\n" for n in range(1, 6)))
    trigpoint.convert(f"a={source}", tmp_path / "a.conllu")
    written = [(own.sent_id, own.form[0]) for own in read_conllu(tmp_path / "a.conllu")]
    assert written == [(str(n), f"w{n}") for n in range(1, 6)]
    assert "5 traces" in caplog.text and "5 constituents" in caplog.text
