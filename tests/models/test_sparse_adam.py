import pytest
import torch

from trigpoint.models.sparse_adam import SparseAdam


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
