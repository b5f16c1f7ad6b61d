import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from trigpoint.text.sentences import split_row
from trigpoint.text.tokenizer import Tokenizer, split_at_spaces


@pytest.mark.parametrize(
    ("language", "line", "expected"),
    [
        ("yo", "Ọ̀rẹ́ mi lọ sí ọjà.", "Ọ̀rẹ́ mi lọ sí ọjà ."),
        ("quc", "K'o jun tz'i' pa ja, q'ij.", "K'o jun tz'i' pa ja , q'ij ."),
        ("wo", "Mu ne 'dem na' tey.", "Mu ne ' dem na ' tey ."),
        ("en", "Mr. Reed paid 3.50 for A&B|cc.", "Mr. Reed paid 3.50 for A & B | cc ."),
        ("fra", "L’eau est là.", "L’ eau est là ."),
        ("de", "Wasser\u00adturm (alt)", "Wasser\u00adturm ( alt )"),
        ("hi", "नाव आती है।", "नाव आती है ।"),
        ("zh", "船来了。", "船 来 了 。"),
    ],
)
def test_words(language, line, expected):
    assert Tokenizer(language).words(line) == unicodedata.normalize("NFC", expected).split(" ")


@pytest.mark.parametrize("language", ["en", "qaa"])
@given(st.text(st.characters(codec="utf-8") | st.sampled_from("a.' ,")))
def test_no_character_is_lost(language, line):
    assert Tokenizer(language).sentence(line, 1).surface() == " ".join(unicodedata.normalize("NFC", line).split())


def test_only_ascii_spaces_split_pretokenised_text():
    assert split_at_spaces(" a\tb  ||| c\u00a0d \u200b \u00ad ") == ["a\tb", "|||", "c\u00a0d", "\u200b", "\u00ad"]


@pytest.mark.parametrize(
    "sentences",
    [
        ['She asked, "Is it late?"', "Nobody knew."],
        ["Dr. Reed and J. Lane came on 3. May."],
        ["Stop! she said."],
        ["船来了。", "我们走吧。"],
    ],
)
def test_sentences(sentences):
    assert [part.surface() for part in split_row(Tokenizer("qaa").sentence(" ".join(sentences), 1), "qaa")] == sentences
