"""Learning from gold links: a small classifier that reconsiders the likely links and the cells around them."""

import warnings
from dataclasses import dataclass
from itertools import product
from typing import Self

import numpy as np
from scipy.special import expit
lazy from sklearn.exceptions import ConvergenceWarning
lazy from sklearn.neural_network import MLPClassifier

from trigpoint.alignment.posteriors import Posteriors
from trigpoint.corpus.arrays import Floats, Ints, offsets_of
from trigpoint.corpus.links import SURE, Links

LEAST_GOLD_ROWS = 20
_AROUND = [(0, 0), (0, 1), (0, -1), (1, 0), (-1, 0), (0, 2), (0, -2), (2, 0), (-2, 0), (0, 3), (0, -3), (3, 0), (-3, 0)]
_NEIGHBOURS = sorted({*_AROUND, *product((-1, 1), repeat=2)})
_MEMBERS, _HIDDEN = 4, 24


@dataclass(frozen=True)
class Candidates:
    links: Links
    features: Floats

    @classmethod
    def of(cls, found: Posteriors, plain: Links, sides: list[tuple[Floats, Ints]], factors: Floats | None) -> Self:
        """`plain` is the answer without gold links; `sides` have traits of each running word, and row offsets."""
        lengths = [np.diff(offsets) for _, offsets in sides]
        seeds = np.concatenate([found.links.keys[found.links.probability > 0.1], plain.keys])
        keys = np.concatenate([seeds + (down << 16) + right for down, right in _AROUND])
        row = np.clip(keys >> 32, 0, len(plain) - 1)
        keys = keys[(keys >= 0) & (keys >> 16 & 0xFFFF < lengths[0][row]) & (keys & 0xFFFF < lengths[1][row])]
        links = Links.of_keys(len(plain), keys, np.zeros(len(keys), np.float32))
        keys, row = links.keys, links.row
        columns = [found.links.probability_at(keys + (down << 16) + right) for down, right in _NEIGHBOURS]
        columns += [found.weighted(found.forward).probability_at(keys), plain.probability_at(keys)]
        for name, (traits, offsets) in zip(("first", "second"), sides, strict=True):
            linked = np.bincount(
                offsets[found.links.row] + getattr(found.links, name), found.links.probability, offsets[-1]
            )
            word = offsets[row] + getattr(links, name)
            columns += [linked[np.clip(word + step, 0, len(linked) - 1)] for step in (-1, 0, 1)] + list(traits[word].T)
        if factors is not None:
            cell = offsets_of(lengths[0] * lengths[1])[row] + links.first * lengths[1][row] + links.second
            columns.append(np.log(factors[cell] + 1e-6) / 4)
        return cls(links, np.stack(columns, axis=1, dtype=np.float32))


@dataclass(frozen=True)
class Refiner:
    """A few one-layer networks, averaged."""

    hidden: Floats  # [members, features + 1, units]
    output: Floats  # [members, units + 1]

    @classmethod
    def fit(cls, candidates: Candidates, gold: Links, seed: int) -> Self:
        truth = gold.probability_at(candidates.links.keys)
        decided = (truth == 0) | (truth == SURE)  # a possible link is right either way
        members = []
        for member in range(_MEMBERS):
            network = MLPClassifier(
                (_HIDDEN,), alpha=0.02, learning_rate_init=0.005, max_iter=40, random_state=seed + member
            )
            with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                members.append(network.fit(candidates.features[decided], truth[decided] == SURE))
        hidden, output = (np.stack([np.vstack([m.coefs_[n], m.intercepts_[n]]) for m in members]) for n in (0, 1))
        return cls(hidden, output[..., 0])

    def links(self, candidates: Candidates) -> Links:
        units = np.maximum(candidates.features @ self.hidden[:, :-1] + self.hidden[:, -1:], 0)
        probability = expit(np.einsum("mcu,mu->mc", units, self.output[:, :-1]) + self.output[:, -1:]).mean(0)
        links = candidates.links
        return Links(links.offsets, links.first, links.second, probability.astype(np.float32)).keep(probability > 0.45)
