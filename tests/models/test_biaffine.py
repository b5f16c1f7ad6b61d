import numpy as np
import pytest
import torch

from trigpoint.models.attention import GLANCES
from trigpoint.models.biaffine import Biaffine, Sizes
from trigpoint.models.lexical import SLOTS
from trigpoint.models.parser import _Relations
from trigpoint.models.reader import Noise, Words
from trigpoint.models.states import Encoded

HEADS = 4


def words(random, count):
    """Some glances leave the sentence, as they do where a row was cut."""
    shape = count, HEADS, GLANCES
    offsets = random.permuted(np.broadcast_to([-3, -2, -1, 1, 2, 3], (*shape[:2], 6)), axis=2)[..., :GLANCES]
    glances = np.stack([offsets, random.integers(0, 128, shape)], -1).astype(np.int8)
    states = random.normal(size=(count, 1, 8)).astype(np.float16)
    return Words(random.integers(1, 9, (count, SLOTS), np.int32), Encoded(states, glances))


@pytest.fixture
def network():
    torch.manual_seed(0)
    network = Biaffine(9, 8, 3, 2, 1, HEADS, Sizes(32, 16, 12, 8), revises=True).requires_grad_(False)
    for weight in network.parameters():
        weight.normal_(std=0.1)
    return network


@pytest.mark.parametrize("count", [1, 2, 7])
def test_a_sentence_scores_the_same_in_any_batch(network, count):
    random = np.random.default_rng(count)
    own, longer = words(random, count), words(random, 30)
    alone, together = (network(batch, Noise(None)).arcs[-1, :count, : count + 1] for batch in ([own], [longer, own]))
    assert together.numpy() == pytest.approx(alone.numpy(), abs=1e-3)


def test_a_glance_bears_on_both_arcs_between_its_words_and_on_no_other(network):
    own = words(np.random.default_rng(0), 6)
    own.encoded.glances[:] = 0
    before = network([own], Noise(None)).first_arcs[0]
    own.encoded.glances[1, 2, 0] = 3, 100
    changed = ~torch.isclose(network([own], Noise(None)).first_arcs[0], before)
    assert changed.nonzero().tolist() == [[1, 5], [4, 2]]


def test_relations_that_are_remembered_are_those_of_the_network(network):
    random, counts = np.random.default_rng(0), np.array([5, 2, 8])
    scores = network([words(random, count) for count in counts], Noise(None))
    relations_under, is_word = _Relations([network], [scores], counts), np.arange(8) < counts[:, None]
    for heads in random.integers(0, 3, (12, 3, 8)):
        expected = network.relations(scores, torch.from_numpy(heads)).softmax(-1).numpy()
        assert relations_under(heads)[is_word] == pytest.approx(expected[is_word], abs=5e-3)
