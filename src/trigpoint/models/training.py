"""The training loop that all of Trigpoint's networks share.

A model is a small ensemble. Each member trains in a thread of its own, which uses two cores better than splitting
small products does, and makes the result independent of the number of workers. A single network is trained by as many
copies, which share its lessons and are averaged every few steps (local SGD; Stich 2019).
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from copy import deepcopy
from itertools import islice
from typing import NamedTuple, Protocol

import numpy as np
import torch
from torch import Tensor, nn

from trigpoint.corpus.arrays import Floats
from trigpoint.execution.progress import track
from trigpoint.execution.shards import in_order
from trigpoint.formats.stored import Arrays
from trigpoint.models.adam import DenseAdam, SparseAdam
from trigpoint.models.linear import has_bfloat16, torch_threads
from trigpoint.models.reader import Noise, Words, padded_length

MEMBERS = 2
PARSED_WORDS = 1_200  # at once, with their padding
_STEPS_AT_ONCE = 25  # between reports of progress, and chances to interrupt
_WARM_UP = 20


class Pace(NamedTuple):
    """The peak rates of learning, and the most words in a batch, with their padding."""

    dense: float = 3e-3
    spelling: float = 1e-3  # faster embeddings memorise the words of small corpora
    words: int = 540


USUAL_PACE = Pace()


class HasWords(Protocol):
    @property
    def words(self) -> Words: ...


def fast_arithmetic() -> AbstractContextManager[object]:
    return torch.autocast("cpu", torch.bfloat16, enabled=has_bfloat16(torch.device("cpu")))


def _batches[Item](sentences: Iterable[tuple[int, Item]], words: int) -> list[list[Item]]:
    """From items and their lengths. A batch has one padded length, and starts where its first item stands."""
    batches, unfilled = list[list[Item]](), dict[int, list[Item]]()
    for length, item in sentences:
        if (size := padded_length(length)) not in unfilled:
            batches.append(unfilled.setdefault(size, []))
        unfilled[size].append(item)
        if (len(unfilled[size]) + 0.5) * size > words:
            del unfilled[size]
    return batches


def run_batches[Result](
    work: Callable[[list[int]], list[Result]], sentences: Sequence[Words], workers: int, size: int = PARSED_WORDS
) -> list[Result]:
    """Give `work` the numbers of sentences of like length, and collect its results in the sentences' order."""
    batches = _batches(((len(words.features), number) for number, words in enumerate(sentences)), size)
    found: dict[int, Result] = {}
    with torch_threads(1):
        for batch, results in zip(
            batches, track(in_order(work, batches, workers), "Parsing", len(batches)), strict=True
        ):
            found.update(zip(batch, results, strict=True))
    return [found[number] for number in range(len(sentences))]


class Ensemble[Network: nn.Module]:
    def __init__(
        self,
        build: Callable[[], Network],
        seed: int,
        dropout: float,
        decay: float = 0.05,
        pace: Pace = USUAL_PACE,
        *,
        single: bool = False,
    ) -> None:
        with torch.random.fork_rng([]):
            torch.manual_seed(seed)
            self.members = [build() for _ in range(1 if single else MEMBERS)]
        self._dropout, self._decay, self._pace = dropout, decay, pace
        self.reseed(seed)

    def reseed(self, *seeds: int) -> None:
        self._randoms = np.random.default_rng(seeds).spawn(MEMBERS)

    def arrays(self) -> Arrays:
        return {name: tensor.numpy().copy() for name, tensor in nn.ModuleList(self.members).state_dict().items()}

    def load(self, arrays: Arrays) -> None:
        nn.ModuleList(self.members).load_state_dict({name: torch.tensor(array) for name, array in arrays.items()})

    def fit_scale(self, sample: Sequence[Words]) -> None:
        """Encoders differ widely in the size of their states."""
        if states := [words.encoded.states for words in sample if words.encoded]:
            size = float(np.abs(np.concatenate(states)).mean(dtype=np.float32))
            for member in self.members:
                member.get_buffer("reader.state_scale").fill_(0.6 / (size + 1e-6))

    def start_from(self, embeddings: Floats) -> None:
        for member in self.members:
            member.get_parameter("reader.spelling.weight").data += torch.from_numpy(embeddings)

    def fit[Lesson: HasWords](
        self,
        loss: Callable[[Network, list[Lesson], Noise], Tensor],
        mixture: Sequence[tuple[Sequence[Lesson], float]],
        workers: int,
        rate: float = 1.0,
    ) -> None:
        """Train on the given number of words from each set of lessons, with a rate that falls to nothing."""
        copies = [deepcopy(self.members[0]) for _ in range(MEMBERS - len(self.members))]
        networks, ways = [*self.members, *copies], 1 + len(copies)
        shares = [(lessons, words / ways) for lessons, words in mixture]
        plans = [_plan(shares, random, self._pace.words) for random in self._randoms]
        noises = [Noise(random, self._dropout) for random in self._randoms]
        # Most spellings come up in only one of the copies.
        pace = self._pace._replace(dense=rate * self._pace.dense, spelling=rate * self._pace.spelling * ways)
        runs = [_steps(*own, loss, pace, self._decay) for own in zip(networks, plans, noises, strict=True)]
        rounds = range(-(-max(map(len, plans)) // _STEPS_AT_ONCE))
        with torch_threads(1):
            for _ in track(rounds, "Learning", len(rounds)):
                list(in_order(lambda run: list(islice(run, _STEPS_AT_ONCE)), runs, workers))
                if copies:
                    _average(networks)


@torch.no_grad()
def _average(networks: Sequence[nn.Module]) -> None:
    for first, *others in zip(*(network.parameters() for network in networks), strict=True):
        for count, other in enumerate(others, 2):
            first.lerp_(other, 1 / count)
        for other in others:
            other.copy_(first)


def _plan[Lesson: HasWords](
    mixture: Sequence[tuple[Sequence[Lesson], float]], random: np.random.Generator, most_words: int
) -> list[list[Lesson]]:
    drawn: list[tuple[float, Lesson]] = []
    for lessons, words in mixture:
        if len(lessons) and (count := round(words / np.mean([len(lesson.words.features) for lesson in lessons]))):
            order = np.concatenate([random.permutation(len(lessons)) for _ in range(-(-count // len(lessons)))])
            drawn += [(place / count, lessons[number]) for place, number in enumerate(order[:count].tolist())]
    stream = [lesson for _, lesson in sorted(drawn, key=lambda pair: pair[0])]
    # Small corpora get small batches, for enough steps.
    words = int(np.clip(sum(len(lesson.words.features) for lesson in stream) / 140, 110, most_words))
    return _batches(((len(lesson.words.features), lesson) for lesson in stream), words)


def _steps[Network: nn.Module, Lesson: HasWords](
    network: Network,
    plan: list[list[Lesson]],
    noise: Noise,
    loss: Callable[[Network, list[Lesson], Noise], Tensor],
    pace: Pace,
    decay: float,
) -> Iterator[None]:
    tables = [module.weight for module in network.modules() if isinstance(module, nn.EmbeddingBag)]
    dense = [weight for weight in network.parameters() if not any(weight is table for table in tables)]
    optimiser, of_tables = DenseAdam(dense, decay), list(map(SparseAdam, tables))
    for step, batch in enumerate(plan):
        with fast_arithmetic():
            cost = loss(network, batch, noise)
        (cost / pace.words).backward()
        share = min((step + 1) / _WARM_UP, 1 - step / len(plan))
        optimiser.step(share * pace.dense)
        for own in of_tables:
            own.step(share * pace.spelling)
        yield
