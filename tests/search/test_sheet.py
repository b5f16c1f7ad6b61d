import gzip

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from support import SAMPLE, SOURCES, write

import trigpoint
from trigpoint.formats import cache
from trigpoint.formats.files import read_blocks
from trigpoint.search import layers, sheet
from trigpoint.search.journal import entry, journal_of
from trigpoint.search.sheet import Sheet


@given(st.lists(st.sampled_from(["a", "é b", " c", "", "", "  "])), st.sampled_from(["\n", "\r\n"]), st.integers(5, 9))
@example(["é b", "a"], "\r\n", 5)
def test_blocks_are_those_of_the_reader_wherever_the_pieces_end(tmp_path_factory, lines, end, piece):
    path = write(tmp_path_factory.mktemp("sheet") / "a", text := end.join(lines))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sheet, "_PIECE", piece)
        opened = Sheet(path, blocks=True)
        blocks = [(opened.line_numbers[unit], opened.lines(unit)) for unit in range(len(opened))]
        assert "".join(opened.pieces({})) == text
    assert blocks == [(start, [block[0].lstrip(), *block[1:]]) for start, block in read_blocks(path)]


def test_an_edit_leaves_every_other_byte(tmp_path):
    (path := tmp_path / "a.gz").write_bytes(gzip.compress("\ufeffa\r\n\r\n\r\nb \r\n\r\nc".encode()))
    opened = Sheet(path, blocks=True)
    assert "".join(opened.pieces({1: opened.spelled("x\ny\n\n")})) == "\ufeffa\r\n\r\n\r\nx\r\ny\r\n\r\nc"


def test_a_journal_follows_its_block_but_never_replaces_another(tmp_path):
    path = write(tmp_path / "a", "new\n\na\n\nchanged\n")
    journal_of(path).write_bytes(entry(0, "a", "A") + entry(1, "b", "B") + entry(0, "A", "cut off")[:-3])
    opened = Sheet(path, blocks=True)
    assert opened.edits == {1: "A"} and [change.states[-1] for change in opened.conflicts] == ["B"]


def test_a_kept_index_parses_only_what_has_changed(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(cache, "LEAST_ROWS", 1)
    text = (SAMPLE / "nl.conllu").read_text(encoding="utf-8")
    files = [*SOURCES, f"nl={write(tmp_path / 'nl.conllu', text)}"]
    before = list(trigpoint.concordance("agree=all", files))
    parsed, record = [], layers.Sentences._record
    monkeypatch.setattr(layers.Sentences, "_record", lambda own, unit: parsed.append(unit) or record(own, unit))
    assert list(trigpoint.concordance("agree=all", files)) == before and not parsed
    write(tmp_path / "nl.conllu", text.replace("\tlerares\t", "\tjuf\t", 1))
    assert [hit.id for hit in trigpoint.concordance("juf", files)] == ["2"] and parsed == [1]
    for kept in (tmp_path / "trigpoint").iterdir():
        kept.write_bytes(b"damaged")
    assert len(trigpoint.concordance("juf", files)) == 1
