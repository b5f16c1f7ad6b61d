import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import shared, write

from trigpoint import Input, TrigpointError
from trigpoint.formats.documents import documents_in, read_document
from trigpoint.formats.table import write_table

TMX = """<tmx><body>
<tu><tuv xml:lang="eN-uS"><seg>A <bpt>&lt;b></bpt>big<ept>&lt;/b></ept> <hi>dog</hi></seg></tuv>
<tuv lang="nl"><seg>Een hond</seg></tuv></tu>
<tu><tuv xml:lang="nl"><seg>Alleen</seg></tuv></tu></body></tmx>"""
USFM = r"""\id JON a sample
\h Jonah
\c 1
\s1 A heading
\p
\v 1 The \w ship|lemma="ship"\w* left\f + \fr 1:1 \ft A note
over two lines.\f*, and
\q1 it \it rained\it*.
\s1 Another heading
\v 2-3 They slept. \c 2 \v 1 \wj Wake \+nd up\+nd*!\wj*
"""


def rows(path, language="nl", column=""):
    return [(key, text.strip()) for key, _, text in Input.of(f"{language}={path}{column}").records()]


@pytest.mark.parametrize(
    ("name", "text", "column", "expected"),
    [
        ("a.tsv", "en\tNL\nyes\tja\n\nno\t\n", "", [("", "ja"), ("", ""), ("", "")]),
        ("a.tsv", "id\tnld\nv 1\tja\n\nv2\tnee\n", "", [("v_1", "ja"), ("v2", "nee")]),
        ("a.tsv", 'nl\ten\n"ze zei ""ja"", toch"\tx\n', "", [("", 'ze zei "ja", toch')]),
        ("a.tsv", 'nl\ten\n"Ja"\t"Yes", she said\n', "", [("", '"Ja"')]),
        ("a.tsv", "nl\tid\nja\tv1\n\n", "", [("v1", "ja")]),
        ("a.tsv", "id\tnl\nselamat pagi\tgoedemorgen\n\n", "", [("", "goedemorgen")]),
        ("a.tsv", "yes\tja\n", "#2", [("", "ja")]),
        ("a.tsv", "English\tDutch\nyes\tja\n", "#dutch", [("", "ja")]),
        ("a.txt", "yes  |||ja\n ||| nee\n", "#2", [("", "ja"), ("", "nee")]),
        (
            "a.vpl",
            "Gen 01:2 Ja\n\n1 Sam.3.4\tNee\nq7\tMisschien\n",
            "",
            [("GEN.1.2", "Ja"), ("1SAM.3.4", "Nee"), ("q7", "Misschien")],
        ),
        ("a.tmx", TMX, "", [("", "Een hond"), ("", "Alleen")]),
        ("a.tmx", TMX, "#en", [("", "A big dog"), ("", "")]),
        (
            "a.usfm",
            USFM,
            "",
            [("JON.1.1", "The ship left, and it rained."), ("JON.1.2-3", "They slept."), ("JON.2.1", "Wake up!")],
        ),
    ],
)
def test_rows(tmp_path, name, text, column, expected):
    assert rows(write(tmp_path / name, text), column=column) == expected


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.tsv", "yes\tja\n", "line 1: has no columns called nl"),
        ("a.tsv", "en\tnl\nyes\n", "line 2: has 1 columns"),
        ("a.tsv", "en\tnl\nyes\tja\tzeker\n", "line 2: has 3 columns"),
        ("a.vpl", "GEN 1:1 Ja\nen verder\n", "line 2: expected an id"),
        ("a.usfm", "\\c 1\n\\v 1 Ja\n", "line 2: this verse comes before"),
        ("a.tmx", TMX.replace('"nl"', '"de"'), "its languages are en-us, de"),
        ("a.tmx", TMX.replace("eN-uS", "nl-be").replace('"nl"', '"nl-nl"'), "nl-be and nl-nl"),
        ("a.tmx", '<!DOCTYPE tmx [<!ENTITY e SYSTEM "a.tsv">]>' + TMX, "never expanded"),
    ],
)
def test_faults(tmp_path, name, text, message):
    with pytest.raises(TrigpointError, match=message):
        rows(write(tmp_path / name, text))


@given(st.lists(st.tuples(*[st.text('ab "=-@|,é', max_size=6).map(str.strip)] * 2), max_size=5))
def test_a_table_keeps_its_text_and_holds_no_formula(tmp_path_factory, cells):
    write_table(path := tmp_path_factory.mktemp("table") / "a.tsv", ["en", "nl"], cells)
    assert rows(path) == [("", text) for _, text in cells]
    assert not any(cell.startswith(tuple('=-@"')) for line in path.read_text().split("\n") for cell in line.split("\t"))


def test_xces(tmp_path):
    for language, body in (
        ("en", "<s id='1'><c><w>Yes</w></c><w>!</w></s><s id='2'>No.</s>"),
        ("nl", "<s id='a'>Ja</s>"),
    ):
        (tmp_path / language).mkdir()
        (tmp_path / language / "d.xml.gz").write_bytes(gzip.compress(f"<text>{body}</text>".encode()))
    links = "<link xtargets='1 2 ; a'/><link xtargets='2;'/>"
    path = write(
        tmp_path / "a.xml", f"<cesAlign><linkGrp fromDoc='en/d.xml' toDoc='nl/d.xml'>{links}</linkGrp></cesAlign>"
    )
    assert rows(path, "en") == [("", "Yes ! No."), ("", "No.")]
    assert rows(path) == [("", "Ja"), ("", "")]


def test_documents(tmp_path):
    day = write(tmp_path / "day.nl.txt", '<CHAPTER ID=1> Begin <SPEAKER ID=2 NAME="A "B"">Ik kom. Jij niet.<P>Goed\n')
    wrapped = write(tmp_path / "nl_book", "Het was een\nlange dag. We gingen\nnaar\nAmsterdam.\n\nEinde\n")
    assert documents_in(tmp_path, "nl") == {"day": day, "book": wrapped}
    document = read_document(day, "nl", presplit=False)
    assert document.texts == ["Begin", "Ik kom.", "Jij niet.", "Goed"]
    assert list(document.marks.values()) == [0, 1]
    assert read_document(wrapped, "nl", presplit=False).texts == [
        "Het was een lange dag.",
        "We gingen naar Amsterdam.",
        "Einde",
    ]
    assert read_document(wrapped, "nl", presplit=True).numbers == [0, 1, 2, 3, 5]


def test_real_files():
    for path in shared("samples/tmx").iterdir():
        found = rows(path, "en" if "europarl" in path.name or "1K" in path.name else "en-us")
        assert any(text for _, text in found) and not any("<b>" in text for _, text in found)
    german, english = (rows(shared("samples/xces/de-en.xml.gz"), language) for language in ("de", "en"))
    assert len(german) == len(english) > 100 and german[0][1].startswith("REGIERUNGS")
    for path in shared("samples/europarl").iterdir():
        document = read_document(path, "en", presplit=False)
        assert len(document.marks) > 2 and not any("<" in text for text in document.texts)
