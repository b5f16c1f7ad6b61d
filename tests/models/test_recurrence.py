import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from trigpoint.models.recurrence import both_ways


def one_by_one(rightward, leftward, inputs, lengths):
    rows = (row[:length] for row, length in zip(inputs, lengths, strict=True))
    return torch.cat([torch.cat([rightward(row)[0], leftward(row.flip(0))[0].flip(0)], 1) for row in rows])


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64])  # our kernels, and torch's
@given(st.lists(st.integers(1, 12), min_size=1, max_size=5), st.integers(1, 40), st.sampled_from([1, 30]))
def test_states_and_gradients_are_those_of_each_sentence_alone(dtype, lengths, units, loudness):
    torch.manual_seed(units)
    layers = torch.nn.ModuleList(torch.nn.LSTM(7, units, batch_first=True, dtype=dtype) for _ in range(2))
    inputs = (loudness * torch.randn(len(lengths), 12, 7, dtype=dtype)).requires_grad_()
    is_word = torch.arange(12) < torch.tensor(lengths)[:, None]
    found, expected = both_ways(*layers, inputs, torch.tensor(lengths))[is_word], one_by_one(*layers, inputs, lengths)
    torch.testing.assert_close(found, expected, atol=1e-4, rtol=0)
    slopes = torch.randn_like(found)
    gradients = (torch.autograd.grad(own, [inputs, *layers.parameters()], slopes) for own in (found, expected))
    torch.testing.assert_close(*gradients, atol=2e-4 * loudness, rtol=1e-3)
