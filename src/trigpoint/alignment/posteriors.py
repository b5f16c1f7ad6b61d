"""What the two directions of an alignment model believe about each link."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from trigpoint.corpus.arrays import Bools, Floats
from trigpoint.corpus.links import Links


@dataclass(frozen=True)
class Posteriors:
    """`links.probability` is the mean of the two directions.

    `forward` is the probability that the second word translates the first, and adds up to at most 1 for each second
    word. `backward` is the reverse.
    """

    links: Links
    forward: Floats

    @classmethod
    def concatenate(cls, parts: Sequence[Posteriors]) -> Self:
        forward = np.concatenate([np.zeros(0, np.float32), *(part.forward for part in parts)])
        return cls(Links.concatenate([part.links for part in parts]), forward)

    @property
    def backward(self) -> Floats:
        return np.maximum(2 * self.links.probability - self.forward, 0)

    def weighted(self, probability: Floats) -> Links:
        return replace(self.links, probability=probability)

    def keep(self, chosen: Bools) -> Posteriors:
        return Posteriors(self.links.keep(chosen), self.forward[chosen])
