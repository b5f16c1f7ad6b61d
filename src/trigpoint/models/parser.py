"""The tagger and parser: one model for gold, projected and partial annotation, with or without an encoder."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Protocol, Self

import numpy as np
import torch

from trigpoint.corpus.arrays import Floats
from trigpoint.formats.stored import Arrays, open_model, save_model
from trigpoint.models.beliefs import Beliefs, Calibration
from trigpoint.models.biaffine import Biaffine, Lesson, Scores
from trigpoint.models.encoder import Encoder
from trigpoint.models.inventory import Annotation, Inventory
from trigpoint.models.lexical import Lexicon
from trigpoint.models.reader import Noise, Words, padded
from trigpoint.models.training import Ensemble, fast_arithmetic, run_batches
from trigpoint.models.trees import arc_probabilities, best_tree

_KIND = "parser"


class Advice(Protocol):
    """Evidence about one sentence from outside the network, such as its translations."""

    def on_words(self, arcs: Floats, tags: Floats, features: Floats) -> tuple[Floats, Floats, Floats]:
        """The network's odds, revised."""
        ...

    def on_tree(self, arcs: Floats) -> Floats:
        """What the tree is chosen by."""
        ...

    def on_relations(self, beliefs: Beliefs) -> Beliefs: ...


@dataclass
class Parser:
    languages: list[str]
    inventory: Inventory
    lexicon: Lexicon
    encoder: str | None
    state_size: int
    calibration: Calibration
    seed: int
    # Parsers of format 1 have neither of these.
    attention_heads: int = 0
    revises: bool = False
    ensemble: Ensemble[Biaffine] = field(init=False)

    def __post_init__(self) -> None:
        labels = len(self.inventory.relations), len(self.inventory.tags), len(self.inventory.features)
        shape = (len(self.lexicon.names), self.state_size, *labels)
        self.ensemble = Ensemble(
            lambda: Biaffine(*shape, self.attention_heads, self.revises),
            self.seed,
            dropout=0.25,
            decay=0.4,
            rate=2e-3 if self.state_size else 3e-3,
        )

    @classmethod
    def untrained(
        cls,
        languages: list[str],
        inventory: Inventory,
        lexicon: Lexicon,
        encoder: Encoder | None,
        calibration: Calibration,
        seed: int,
    ) -> Self:
        return cls(
            languages,
            inventory,
            lexicon,
            encoder.name if encoder else None,
            encoder.size if encoder else 0,
            calibration,
            seed,
            encoder.heads if encoder else 0,
            revises=bool(encoder),
        )

    def save(self, folder: Path) -> None:
        save_model(folder, _KIND, *self.described())

    def described(self) -> tuple[dict[str, Any], Arrays]:
        plain = "languages", "encoder", "state_size", "seed", "attention_heads", "revises"
        description = {name: getattr(self, name) for name in plain}
        description |= {"inventory": asdict(self.inventory), "lexicon": self.lexicon.names}
        return description | {"calibration": list(self.calibration)}, self.ensemble.arrays()

    @classmethod
    def load(cls, folder: Path) -> Self:
        with open_model(folder, _KIND) as saved:
            return cls.restored(*saved)

    @classmethod
    def restored(cls, saved: dict[str, Any], arrays: Arrays) -> Self:
        parts: dict[str, Any] = {"inventory": Inventory(**saved["inventory"]), "lexicon": Lexicon(saved["lexicon"])}
        parts["calibration"] = Calibration(*saved["calibration"])
        parser = cls(**saved | parts)
        parser.ensemble.load(arrays)
        return parser

    def fit(self, mixture: Sequence[tuple[Sequence[Lesson], float]], workers: int, rate: float = 1.0) -> None:
        self.ensemble.fit(Biaffine.loss, mixture, workers, rate)

    def lesson(self, words: Words, annotation: Annotation) -> Lesson:
        count = len(words.features)
        heads, weights = np.zeros((count, 2), np.int64), np.zeros((count, 2), np.float32)
        relations = np.zeros((count, len(self.inventory.relations)), np.float32)
        order = np.argsort(annotation.weights, kind="stable")  # of a word's arcs, the surest is written last
        dependents = annotation.dependents[order]
        heads[dependents, 0], weights[dependents, 0] = annotation.heads[order], annotation.weights[order]
        relations[dependents] = annotation.relations[order] * annotation.weights[order, None]
        tags = annotation.tags[:, None] == np.arange(len(self.inventory.tags))
        unknown = np.full((count, len(self.inventory.features)), -1, np.float16)
        features = unknown if annotation.features is None else annotation.features.astype(np.float16)
        return Lesson(words, heads, weights, relations, tags.astype(np.float32), features)

    def parse(
        self, sentences: Sequence[Words], workers: int, advise: Callable[[int], Advice] | None = None
    ) -> list[Beliefs]:
        """`advise` gives the advice for the sentence with a given number."""

        def work(batch: list[int]) -> list[Beliefs]:
            return self._parse([sentences[n] for n in batch], [advise(n) if advise else None for n in batch])

        return run_batches(work, sentences, workers)

    @torch.inference_mode()
    def _parse(self, batch: list[Words], advices: list[Advice | None]) -> list[Beliefs]:
        members = self.ensemble.members
        with fast_arithmetic():
            scores: list[Scores] = [member(batch, Noise(None)) for member in members]
        all_arcs, all_tags = (
            _mean([own.arcs.softmax(-1) for own in scores]),
            _mean([own.tags.softmax(-1) for own in scores]),
        )
        all_features = _mean([own.features.sigmoid() for own in scores])
        trees = []
        for place, (words, advice) in enumerate(zip(batch, advices, strict=True)):
            count = len(words.features)
            odds, tags, features = (
                all_arcs[place, :count, : count + 1],
                all_tags[place, :count],
                all_features[place, :count],
            )
            if advice:
                odds, tags, features = advice.on_words(odds, tags, features)
            arcs = arc_probabilities(odds)
            # The tree with the most arcs expected to be right.
            trees.append((arcs, best_tree(advice.on_tree(arcs) if advice else arcs), tags, features))
        heads = torch.from_numpy(padded([tree[1] for tree in trees]))
        with fast_arithmetic():
            relations = _mean(
                [member.relations(own, heads).softmax(-1) for member, own in zip(members, scores, strict=True)]
            )
        beliefs = [
            Beliefs(arcs, own_heads, relations[place, : len(arcs)], tags, features)
            for place, (arcs, own_heads, tags, features) in enumerate(trees)
        ]
        return [advice.on_relations(own) if advice else own for own, advice in zip(beliefs, advices, strict=True)]


def _mean(tensors: list[torch.Tensor]) -> Floats:
    return torch.stack(tensors).mean(0).numpy()
