"""Damaged files are read or refused with a message; nothing else may happen."""
# ruff: noqa: E501

import gzip
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import write

import trigpoint
from trigpoint import Input, TrigpointError
from trigpoint.formats.documents import read_document
from trigpoint.formats.files import read_blocks, read_lines

SEEDS = {
    "a.conllu": "# sent_id = 1\n1-2\tab\t_\t_\t_\t_\t_\t_\t_\t_\n1\ta\t_\tX\t_\t_\t2\tobj\t_\tArg=2:obj\n2\tb\t_\tVERB\t_\t_\t0\troot\t_\t_\n\n",
    "a.conll": "1\ta\ta\tN\tN\t_\t2\tSBJ\t_\t_\n2\tb\tb\tV\tV\t_\t0\tROOT\t_\t_\n",
    "a.conll09": "1\ta\ta\ta\tN\tN\t_\t_\t2\t2\tSBJ\tSBJ\t_\t_\tA0\n2\tb\tb\tb\tV\tV\t_\t_\t0\t0\tROOT\tROOT\tY\tb.01\t_\n",
    "a.bio": "# sent_id = 2\nAda\tB-PER\nran\tO\n\n",
    "a.tsv": 'id\ten\n1\t"a ""b"""\n2\tc\n',
    "a.vpl": "GEN 1:1 a b\nx1\tc\n",
    "a.usfm": "\\id GEN\n\\c 1\n\\v 1 a\\f + n\\f* \\w b|x\\w*\n\\v 2 c\n",
    "a.tmx": '<tmx><body><tu><tuv xml:lang="en"><seg>a<ph>b</ph></seg></tuv></tu></body></tmx>',
    "a.lean": "# id = 1\nen\t[1 [2 a ] b\\s ]\nde\t[1 c [2 d ] ]\n\n",
    "a.penn": "( (S (NP (N a)) (VP (V b) (-NONE- *))))\n",
    "a.tiger": '<corpus><body><s id="s"><graph root="n"><terminals><t id="t" word="a"/></terminals><nonterminals><nt id="n" cat="S"><edge idref="t" label="-"/></nt></nonterminals></graph></s></body></corpus>',
    "a.links": "0-1 2?3 1-1:0.5\n\n",
    "a.wa": "0001 1 2 S\n0002 0 1 P\n",
    "a.A3": "# Sentence pair (1) source length 1 target length 2 alignment score : 1\nx y\nNULL ({ 2 }) a ({ 1 })\n",
    "a.pl": "fstructure('a b',[],[choice([A1,A2],1)],[select(A1,1)],[cf(A1,eq(attr(var(0),'PRED'),semform('b',1,[var(1)],[])))],[cf(1,surfaceform(1,'a',1,2))]).",
}
EDITS = st.lists(
    st.tuples(st.floats(0, 1), st.integers(0, 4), st.text("\t\n []()\\\"'#|=:-.,_019²aé<>/", max_size=3)), max_size=3
)


@pytest.mark.parametrize("name", SEEDS)
@settings(max_examples=150)
@given(EDITS)
def test_damaged_files(tmp_path_factory, name, edits):
    text, folder = SEEDS[name], tmp_path_factory.getbasetemp()
    for place, removed, added in edits:
        text = text[: int(place * len(text))] + added + text[int(place * len(text)) + removed :]
    output = folder / ("out.links" if name.endswith((".links", ".wa", ".A3")) else "out.conllu")
    output.unlink(missing_ok=True)
    with suppress(TrigpointError):
        trigpoint.convert(Input("en", write(folder / name, text)), output)
    assert edits or output.exists()


@given(st.text("a \t\n\r\u2028", max_size=30))
def test_blocks_are_the_runs_of_filled_lines(tmp_path_factory, text):
    path = write(tmp_path_factory.getbasetemp() / "blocks", f"{text}\nthe last line")
    found = {start + n: line for start, block in read_blocks(path) for n, line in enumerate(block)}
    assert found == {number: line for number, line in enumerate(read_lines(path), 1) if line.strip()}


@given(st.text('aB .!?"(<>P\n', max_size=30))
def test_splitting_a_document_loses_no_letter(tmp_path_factory, text):
    document = read_document(write(tmp_path_factory.getbasetemp() / "text", f"Start {text}"), "en", presplit=False)
    assert "".join("".join(document.texts).split()) == "".join(f"Start {text}".split())


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.txt", b"ab " * 400_000, "line is longer"),
        ("a.txt", b"a " * 5_000, "limit of 4096"),
        ("a.txt", b"a" * 900_000, "token is longer"),
        ("a.conllu", b"1\tsome words\n" * 700_000, "no empty line"),
        ("a.tsv.gz", gzip.compress(b"en\n" + (b" " * 999_999 + b"\n") * 80), "unpacks to more"),
        ("a.lean", b"en\t" + b"".join(b"[%d " % n for n in range(1, 5_001)) + b"a" + b" ]" * 5_000, "nested"),
        ("a.penn", b"(S " * 5_000 + b"a" + b")" * 5_000, "nested"),
        ("a.pl", b"fstructure(" + b"[" * 100_000, "nested"),
        ("a.tmx", b"<tmx>" + b"<hi>" * 100_000, "depth"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_input_past_a_limit_is_refused(tmp_path, name, data, message):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(TrigpointError, match=message):
        trigpoint.convert(Input("en", tmp_path / name), tmp_path / "out.conllu")
