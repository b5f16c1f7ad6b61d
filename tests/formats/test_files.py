import gzip

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from trigpoint import TrigpointError
from trigpoint.formats import files
from trigpoint.formats.files import read_lines, write_chunks

LINES = ["Één café, s'il vous plaît.", "", "Der Bürgermeister grüßt die Fähre."]
TEXT = "\n".join(LINES) + "\n"


@pytest.mark.parametrize(
    "data",
    [
        TEXT.encode(),
        TEXT.rstrip().encode(),
        TEXT.replace("\n", "\r\n").encode(),
        TEXT.replace("\n", "\r").encode(),
        *(TEXT.encode(name) for name in ("utf-8-sig", "utf-16", "utf-32", "latin-1")),
        b"\xfe\xff" + TEXT.encode("utf-16-be"),
    ],
)
def test_files_as_people_save_them(tmp_path, data):
    (tmp_path / "a").write_bytes(data)
    (tmp_path / "a.gz").write_bytes(gzip.compress(data))
    assert list(read_lines(tmp_path / "a")) == list(read_lines(tmp_path / "a.gz")) == LINES


@given(st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\0\r\n\ufeff"))))
@example(["a", "a", "é b", "é b", " c", "", "", "", "  ", "é b", "a", "  "])
def test_utf8_is_never_taken_for_anything_else(tmp_path_factory, lines):
    (path := tmp_path_factory.getbasetemp() / "utf8").write_bytes("".join(f"{line}\r\n" for line in lines).encode())
    assert list(read_lines(path)) == lines


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_characters_survive_the_edges_of_blocks(tmp_path, monkeypatch, encoding):
    monkeypatch.setattr(files, "_BLOCK", 256)
    monkeypatch.setattr(files, "_LATER_BLOCK", 255)
    lines = [f"{'漢字 𐌰𐌱' * (number % 7)} {number}\u2028x\ry" for number in range(300)]
    (tmp_path / "a").write_bytes("\n".join(lines).encode(encoding))
    assert list(read_lines(tmp_path / "a")) == lines


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a", bytes(range(256)) * 20, "binary"),
        ("a.gz", gzip.compress(TEXT.encode())[:-9], "damaged"),
        ("a.gz", gzip.compress(b"ok\n" + b"a" * 9_000_000), "line 2: the line is longer"),
    ],
    ids=["binary", "truncated", "endless"],
)
def test_what_is_not_text_is_refused(tmp_path, name, data, message):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(TrigpointError, match=message):
        list(read_lines(tmp_path / name))


def test_a_failed_write_leaves_the_earlier_output(tmp_path):
    def chunks():
        yield "new"
        raise OSError(28, "No space left on device")

    write_chunks(tmp_path / "out", ["old"])
    with pytest.raises(TrigpointError, match="No space left"):
        write_chunks(tmp_path / "out", chunks())
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out", "old")]
