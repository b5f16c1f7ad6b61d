from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from trigpoint import TrigpointError
from trigpoint.formats.copies import Original
from trigpoint.formats.records import Reading
from trigpoint.formats.spool import spooled
from trigpoint.formats.words import tokens_in
from trigpoint.text.tokenizer import split_at_spaces


def read(lines):
    records = [("", number, line) for number, line in enumerate(lines, 1)]
    with spooled([Original(Reading("xx", Path("text"), True, True), lambda: records)], None) as corpus:
        return tokens_in(corpus.shards())[0]


@given(st.lists(st.text("ab  é字\t\u00a0", max_size=30), min_size=1, max_size=20))
def test_pretokenized_words_are_those_between_spaces(lines):
    tokens = read(lines)
    assert tokens.rows() == list(map(split_at_spaces, lines))
    assert len(set(tokens.types)) == len(tokens.types)


@pytest.mark.parametrize("line", ["a " * 5_000, "a" * 2_001])
def test_limits_hold(line):
    with pytest.raises(TrigpointError, match=r"line 2: .*limit"):
        read(["a", line])
