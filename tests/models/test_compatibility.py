import numpy as np
import pytest
from support import sample

from trigpoint.corpus.schemes import UD
from trigpoint.models.beliefs import OWN_LANGUAGE
from trigpoint.models.compatibility import Compatibility, Families
from trigpoint.models.inventory import Inventory
from trigpoint.models.lexical import Lexicon
from trigpoint.models.parser import Parser
from trigpoint.models.supervised import lessons_of

INVENTORY = Inventory.universal(UD.functions, [])
SUBJECT, OBJECT = map(INVENTORY.relations.index, ("nsubj", "obj"))


@pytest.fixture(scope="module")
def compatibility():
    parser = Parser.untrained(["en"], INVENTORY, Lexicon([""]), None, OWN_LANGUAGE, 0)
    return Compatibility.of(lessons_of(parser, "en", sample("en"), UD, None), INVENTORY)


def test_of_two_subjects_the_less_likely_becomes_the_object(compatibility):
    odds = np.array([[[0.01, 0, 0.98, 0.01], [1, 0, 0, 0], [0.01, 0.01, 0.98, 0]]], np.float32)
    heads, relations = np.array([[[2, 0], [0, 1], [2, 0]]]), np.zeros((1, 3, 2, len(INVENTORY.relations)), np.float32)
    relations[0, 1, :, INVENTORY.relations.index("root")] = 1
    relations[0, 0, :, [SUBJECT, OBJECT]], relations[0, 2, :, [SUBJECT, OBJECT]] = [[0.95], [0.05]], [[0.6], [0.4]]
    _, families = compatibility.among_siblings(odds, heads, relations, np.array([3]))
    assert (relations * families.factors(heads))[0, [0, 2], 0].argmax(1).tolist() == [SUBJECT, OBJECT]


def test_a_relation_settles_a_doubtful_tag(compatibility):
    tags = np.isin(INVENTORY.tags, ["DET", "PRON"]) / 2
    relations = np.eye(len(INVENTORY.relations))[[INVENTORY.relations.index("det"), SUBJECT]]
    assert [INVENTORY.tags[tag] for tag in compatibility.tags_given(tags, relations).argmax(1)] == ["DET", "PRON"]


@pytest.mark.parametrize("seed", range(5))
def test_factors_count_every_other_word_under_the_head(seed):
    random = np.random.default_rng(seed)
    siblings, joint = -random.random((3, 3)), random.random((2, 4, 2, 3)) / 6
    heads, asked = np.argsort(random.random((2, 4, 5)))[..., :2], random.integers(0, 5, (2, 4, 1))
    found = Families(siblings, heads, joint).factors(asked)
    for sentence, word in np.ndindex(2, 4):
        is_sibling = (heads[sentence] == asked[sentence, word]) & (np.arange(4) != word)[:, None]
        assert found[sentence, word, 0] == pytest.approx(np.exp(joint[sentence][is_sibling].sum(0) @ siblings))
