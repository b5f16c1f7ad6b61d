import pytest
from support import write

from trigpoint import TrigpointError
from trigpoint.corpus.spans import tags_of
from trigpoint.formats.bio import read_bio
from trigpoint.formats.inputs import write_sentences


@pytest.mark.parametrize(
    "text",
    [
        "#\tO\nNorth\tB-LOC\nSea\tI-LOC\n",
        "-DOCSTART- -X- O\n\n# SYM O\nNorth NNP I-LOC\nSea NNP I-LOC\n\n",
        "# sent_id = 1\n1\t#\tO\t-\t-\n2\tNorth\tB-LOC\t-\t-\n3\tSea\tE-LOC\t-\t-\n",
    ],
)
def test_layouts_and_tag_schemes(tmp_path, text):
    write_sentences(tmp_path / "b", read_bio(write(tmp_path / "a", text)), "bio")
    (sentence,) = read_bio(tmp_path / "b")
    assert (sentence.form, tags_of(sentence)) == (("#", "North", "Sea"), ["O", "B-LOC", "I-LOC"])


def test_a_bad_tag_names_its_line(tmp_path):
    with pytest.raises(TrigpointError, match="line 2"):
        list(read_bio(write(tmp_path / "a", "a\tO\nb\tLOC\n")))
