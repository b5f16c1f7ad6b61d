import pytest
import torch

from trigpoint.models.adam import DenseAdam, SparseAdam


def test_steps_are_those_of_torch():
    torch.manual_seed(0)
    own = torch.nn.EmbeddingBag(30, 8, mode="sum", padding_idx=0, sparse=True)
    other, start = torch.nn.EmbeddingBag(30, 8, mode="sum", padding_idx=0, sparse=True), own.weight.detach().clone()
    other.load_state_dict(own.state_dict())
    optimiser, reference = SparseAdam(own.weight), torch.optim.SparseAdam([other.weight], 0.01)
    for _ in range(20):
        features = torch.randint(25, (4, 5))
        for table in (own, other):
            table(features).square().sum().backward()
        optimiser.step(0.01)
        reference.step()
        reference.zero_grad()
    assert own.weight.detach().numpy() == pytest.approx(other.weight.detach().numpy(), abs=1e-4)
    assert (own.weight != start).any(1).tolist() == [False] + [True] * 24 + [False] * 5


def test_dense_steps_are_those_of_torchs_class():
    torch.manual_seed(0)
    ours, theirs = ([torch.ones(5, requires_grad=True) for _ in range(2)] for _ in range(2))
    own, reference = DenseAdam(ours, 0.4), torch.optim.AdamW(theirs, 0.01, (0.9, 0.95), weight_decay=0.4)
    for step, wanted in enumerate(torch.randn(9, 5)):
        for weights in (ours, theirs):
            sum((weight - wanted).square().sum() for weight in weights[: 1 + step % 2]).backward()
        own.step(0.01)
        reference.step()
        reference.zero_grad()
    torch.testing.assert_close(ours, theirs)
