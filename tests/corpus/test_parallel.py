from pathlib import Path

import pytest

from trigpoint import Sentence, TrigpointError
from trigpoint.corpus.parallel import Text, join


def text(name, *ids):
    sentences = [Sentence.of([f"{name}{sent_id or number}"]) for number, sent_id in enumerate(ids, 1)]
    named = [s.with_comment("sent_id", sent_id) if sent_id else s for s, sent_id in zip(sentences, ids, strict=True)]
    return Text(name, Path(name), named)


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        (("x", "y"), ("y", "x"), [["bx"], ["by"]]),
        ((None, None, None), ("1", "3"), [["b1"], [], ["b3"]]),
        ((None, None), ("1.1", "1.2", "2"), [["b1.1", "b1.2"], ["b2"]]),
        ((None, None), ("q", "p"), [["bq"], ["bp"]]),
        (("1.1", "1.2"), ("1.1", "1.2"), [["b1.1"], ["b1.2"]]),
        (("x", "y"), ("y", "z", "x"), [["bx"], ["by"]]),
    ],
)
def test_rows_are_joined(first, second, expected):
    _, side = join([text("a", *first), text("b", *second)])
    assert side.tokens().rows() == expected


@pytest.mark.parametrize(
    ("ids", "message"),
    [
        ([(None, None), (None,)], "a has 2 rows but b has 1"),
        ([(None, None), ("x", "y", "z")], "a has 2 rows but b has 3"),
        ([(None, None), ("0", "1")], "among them sent_id 0"),
        ([(None, None), ("1", "2", "3")], "among them sent_id 3"),
        ([(None, None), ("x", "y"), ("y", "x")], "different orders"),
        ([("x", "y"), ("x", "x")], "used again"),
    ],
)
def test_doubtful_joins_are_refused(ids, message):
    with pytest.raises(TrigpointError, match=message):
        join([text(name, *own) for name, own in zip("abc", ids, strict=False)])
