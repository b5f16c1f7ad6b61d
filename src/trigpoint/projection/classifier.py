"""The 2008 paper's maximum-entropy classifier of argument status."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from scipy.special import expit

from trigpoint.corpus.arguments import Argument, with_arguments
from trigpoint.corpus.arrays import Floats, Ints
from trigpoint.corpus.choices import FeatureSet
from trigpoint.corpus.provenance import is_corrected, restamped
from trigpoint.corpus.sentence import Sentence
from trigpoint.formats.stored import open_model, save_model
from trigpoint.models.maxent import fit_maxent, indicators
from trigpoint.projection.points import SIZE, Points

_KIND = "argument classifier"


def fit_weights(features: Ints, labels: Ints) -> Floats:
    """Only the features that occur are fitted, which is far quicker than the whole hashed space."""
    is_used = np.bincount(features.ravel(), minlength=SIZE) > 0
    dense = (np.cumsum(is_used) - 1)[features]
    weights = np.zeros(SIZE + 1, np.float32)
    weights[np.append(is_used, True)] = fit_maxent(indicators(dense, int(is_used.sum())), labels == 1)
    return weights


def probabilities(weights: Floats, features: Ints) -> Floats:
    return np.asarray(expit(weights[features].sum(1) + weights[-1]))


@dataclass(frozen=True)
class Classifier:
    language: str
    kind: FeatureSet
    sources: list[str]  # whose projected features it reads
    weights: Floats

    def save(self, folder: Path) -> None:
        used = np.flatnonzero(self.weights)
        description = {"language": self.language, "features": self.kind, "sources": self.sources}
        save_model(folder, _KIND, description, {"used": used, "weights": self.weights[used]})

    @classmethod
    def load(cls, folder: Path) -> Self:
        with open_model(folder, _KIND) as (saved, arrays):
            weights = np.zeros(SIZE + 1, np.float32)
            weights[arrays["used"]] = arrays["weights"]
            return cls(saved["language"], saved["features"], saved["sources"], weights)

    def annotate(self, sentences: Sequence[Sentence]) -> tuple[list[Sentence], Floats]:
        """The sentences with arguments of unknown function, and for each the expected share of wrong decisions."""
        points = Points.of(sentences)
        chances = probabilities(self.weights, points.features(self.kind, self.language, self.sources)[1])
        found: list[list[Argument]] = [[] for _ in sentences]
        for point in np.flatnonzero(chances > 0.5).tolist():
            start = points.offsets[row := points.row[point]]
            found[row].append(
                Argument(
                    int(points.verb[point] - start),
                    int(points.word[point] - start),
                    score=min(float(chances[point]), 0.999),
                )
            )
        errors, counts = (
            np.bincount(points.row, own, len(sentences)) for own in (np.minimum(chances, 1 - chances), None)
        )
        pairs = zip(sentences, found, strict=True)
        written = [s if is_corrected(s) else restamped(with_arguments(s, own), "arguments") for s, own in pairs]
        return written, errors / np.maximum(counts, 1)
