import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import shared, write, write_lines

from trigpoint import Links, TrigpointError
from trigpoint.corpus.tokens import Tokens
from trigpoint.formats import giza, naacl
from trigpoint.formats.link_files import read_links, read_links_between, write_links

FIRST, SECOND = Tokens.of([["a", "({", "c"]] * 2), Tokens.of([["x", "y"]] * 2)


def contents(links):
    return [links.pairs(row) for row in range(len(links))], links.probability.tolist()


@pytest.mark.parametrize("kind", ["pharaoh", "naacl"])
@given(st.lists(st.dictionaries(st.tuples(st.integers(0, 300), st.integers(0, 300)), st.sampled_from([0.5, 1.0]))))
def test_round_trip(tmp_path_factory, kind, rows):
    links = Links.of([(*pair, mark) for pair, mark in row.items()] for row in rows)
    path = tmp_path_factory.getbasetemp() / "round"
    write_links(path, [links], kind, None, scores=False, marks=True)
    assert contents(read_links(path, kind, rows=len(rows))) == contents(links)


def test_giza_is_read_in_either_direction(tmp_path):
    links, path = Links.of([[(1, 0, 1), (1, 1, 1)], []]), tmp_path / "a.A3.final"
    write_links(
        path, [links], "giza", lambda rows: [FIRST.select(rows), SECOND.select(rows)], scores=False, marks=False
    )
    assert contents(read_links_between(path, FIRST, SECOND)) == contents(links)
    assert contents(read_links_between(path, SECOND, FIRST)) == contents(links.transposed())


def test_rows_may_stand_in_any_order_across_batches(tmp_path, monkeypatch):
    monkeypatch.setattr(giza, "_PAIRS_AT_ONCE", 1)
    monkeypatch.setattr(naacl, "_LINES_AT_ONCE", 2)
    header = "# Sentence pair ({}) source length 1 target length 2"
    pairs = [header.format(7), "x y", "NULL ({ 1 }) a ({ 2 })", header.format(3), "z x", "NULL ({ 2 }) b ({ 1 })"]
    links, source, target = giza.read_giza(write_lines(tmp_path / "a", pairs))
    assert contents(links) == ([[(0, 0)], [(0, 1)]], [1, 1])
    assert (source.rows(), target.rows()) == ([["b"], ["a"]], [["z", "x"], ["x", "y"]])
    links = read_links(write_lines(tmp_path / "a.wa", ["2 1 1 P", "3 0 1", "1 2 1 P", "2 1 1 S", "2 1 1 P"]))
    assert contents(links) == ([[(1, 0)], [(0, 0)], []], [0.5, 1])


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a", "0-0\n0-1 x\n", "line 2: 'x' is not a link"),
        ("a", "0-0\n", "links for 1 rows, but the texts have 2"),
        ("a", "0-0\n7-0\n", "line 2: link 7-0 is outside a pair of 3 and 2 words$"),
        ("a", "1-1\n3-2\n", "line 2: .* looks 1-based"),
        ("a", "0-0\n1-2\n", "sides swapped"),
        ("a.wa", "1 1 1 S\n2 1 1\n2 9 1 P\n", "line 3: link 9-1"),
        ("a.A3.final", "# Sentence pair (1) source length 1 target length 2\nx\n", "line 1: the two lines"),
    ],
)
def test_faults_name_their_line(tmp_path, name, text, message):
    with pytest.raises(TrigpointError, match=message):
        read_links_between(write(tmp_path / name, text), FIRST, SECOND)


def test_real_files_agree_across_formats():
    samples = shared("samples")
    gold = read_links(samples / "pharaoh/enfr.gold", base=1)
    assert contents(read_links(samples / "naacl/test.wa.nullalign")) == contents(gold)
    one, other = (read_links(samples / f"giza/{name}.A3.final.gz") for name in ("trg-src", "src-trg"))
    both = one.keep(other.transposed().probability_at(one.keys) > 0)
    assert contents(both) == contents(read_links(samples / "pharaoh/europarl-en-nl.intersect"))
