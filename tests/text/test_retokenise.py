import pytest
from support import tree

from trigpoint.text.retokenise import retokenised, word_mapping


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("Hafen meister kommt", "Hafenmeister kommt", [0, 0, 1]),
        ("zu dem Boot", "zum Boot", [0, 0, 1]),
        ("in\u00a0front boats", "in front boats", [0, 2]),
        ("the ferry", "a different thing", None),
    ],
)
def test_words_map_by_position(old, new, expected):
    assert word_mapping(old.split(" "), new.split(" ")) == expected


def test_a_joined_word_takes_its_heads_analysis():
    moved = retokenised(tree("boat/NOUN/3/nsubj s/PART/1/case sink/VERB/0/root"), ["boats", "sink"])
    assert moved == tree("boats/NOUN/2/nsubj sink/VERB/0/root")
