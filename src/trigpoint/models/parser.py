"""The tagger and parser: one model for gold, projected and partial annotation, with or without an encoder."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Protocol, Self

import numpy as np
import torch

from trigpoint.corpus.arrays import Floats, Ints, normalised
from trigpoint.formats.stored import Arrays, open_model, prefixed, save_model, unprefixed
from trigpoint.models.annotations import Annotation
from trigpoint.models.beliefs import Beliefs, Calibration
from trigpoint.models.biaffine import Biaffine, Lesson, Scores, Sizes
from trigpoint.models.compatibility import CANDIDATES, Compatibility
from trigpoint.models.encoder import Encoder
from trigpoint.models.inventory import Inventory
from trigpoint.models.lexical import Lexicon
from trigpoint.models.reader import Noise, Words, padded
from trigpoint.models.training import PARSED_WORDS, USUAL_PACE, Ensemble, Pace, fast_arithmetic, run_batches
from trigpoint.models.trees import arc_probabilities, best_tree

_KIND, _COMPATIBILITY = "parser", "compatibility"
_DECAY = 0.4


class _Design(NamedTuple):
    sizes: Sizes
    dropout: float
    pace: Pace
    parsed_words: int = PARSED_WORDS


_WITH_ENCODER = _Design(Sizes(320, 128, 96, 128), 0.25, Pace(2e-3))
_WITHOUT_ENCODER = _Design(Sizes(192, 128, 96, 128), 0.25, USUAL_PACE)
# Projected lessons are too noisy to fill a wider network, and a large corpus has too many words to memorise.
_NARROW = _Design(Sizes(128, 96, 64, 64), 0.15, Pace(6e-3, 2.5e-3, 800), 4_800)


class Advice(Protocol):
    """Evidence about a batch of sentences from outside the network, such as their translations."""

    def on_words(self, arcs: Floats, tags: Floats, features: Floats) -> tuple[Floats, Floats, Floats]:
        """The network's odds, revised."""
        ...

    def on_tree(self, place: int, arcs: Floats) -> Floats:
        """What one sentence's tree is chosen by."""
        ...

    def on_relations(self, heads: Ints, relations: Floats) -> tuple[Floats, Floats]:
        """The relations under the chosen heads, revised, and the support for each as an argument."""
        ...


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
    single: bool = False  # one network instead of an ensemble, for speed
    narrow: bool = False  # likewise, and not before format 4
    compatibility: Compatibility | None = None  # counted when learning ends, and not before format 3
    ensemble: Ensemble[Biaffine] = field(init=False)

    def __post_init__(self) -> None:
        labels = len(self.inventory.relations), len(self.inventory.tags), len(self.inventory.features)
        shape = (len(self.lexicon.names), self.state_size, *labels)
        design = self._design = _WITH_ENCODER if self.state_size else _NARROW if self.narrow else _WITHOUT_ENCODER
        self.ensemble = Ensemble(
            lambda: Biaffine(*shape, self.attention_heads, design.sizes, self.revises),
            self.seed,
            design.dropout,
            _DECAY,
            design.pace,
            single=self.single,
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
        *,
        light: bool = False,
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
            single=light,
            narrow=light,
        )

    def save(self, folder: Path) -> None:
        save_model(folder, _KIND, *self.described())

    def described(self) -> tuple[dict[str, Any], Arrays]:
        plain = "languages", "encoder", "state_size", "seed", "attention_heads", "revises", "single", "narrow"
        description = {name: getattr(self, name) for name in plain}
        description |= {"inventory": asdict(self.inventory), "lexicon": self.lexicon.names}
        arrays = self.ensemble.arrays() | prefixed(
            _COMPATIBILITY, self.compatibility._asdict() if self.compatibility else {}
        )
        return description | {"calibration": list(self.calibration)}, arrays

    @classmethod
    def load(cls, folder: Path) -> Self:
        with open_model(folder, _KIND) as saved:
            return cls.restored(*saved)

    @classmethod
    def restored(cls, saved: dict[str, Any], arrays: Arrays) -> Self:
        parts: dict[str, Any] = {"inventory": Inventory(**saved["inventory"]), "lexicon": Lexicon(saved["lexicon"])}
        parts["calibration"] = Calibration(*saved["calibration"])
        if counted := unprefixed(_COMPATIBILITY, arrays):
            parts["compatibility"] = Compatibility(**counted)
        parser = cls(**saved | parts)
        parser.ensemble.load({name: array for name, array in arrays.items() if not name.startswith(_COMPATIBILITY)})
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
        self, sentences: Sequence[Words], workers: int, advise: Callable[[list[int]], Advice] | None = None
    ) -> list[Beliefs]:
        """`advise` gives the advice for the sentences with the given numbers."""

        def work(batch: list[int]) -> list[Beliefs]:
            return self._parse([sentences[n] for n in batch], advise(batch) if advise else None)

        return run_batches(work, sentences, workers, self._design.parsed_words)

    @torch.inference_mode()
    def _parse(self, batch: list[Words], advice: Advice | None) -> list[Beliefs]:
        members = self.ensemble.members
        with fast_arithmetic():
            scores: list[Scores] = [member(batch, Noise(None)) for member in members]
        odds, tags = _mean([own.arcs.softmax(-1) for own in scores]), _mean([own.tags.softmax(-1) for own in scores])
        features = _mean([own.features.sigmoid() for own in scores])
        if advice:
            odds, tags, features = advice.on_words(odds, tags, features)

        def advised(heads: Ints, found: Floats) -> tuple[Floats, Floats]:
            found = normalised(found)
            return advice.on_relations(heads, found) if advice else (found, np.zeros(heads.shape, np.float32))

        counts = np.array([len(words.features) for words in batch])
        families, relations_under = None, _Relations(members, scores, counts)
        if self.compatibility:
            likeliest = torch.from_numpy(odds).topk(CANDIDATES).indices.numpy()
            choices = np.stack([advised(own, relations_under(own))[0] for own in np.unstack(likeliest, axis=2)], 2)
            odds, families = self.compatibility.among_siblings(odds, likeliest, choices, counts)
        arcs = [arc_probabilities(own[:count, : count + 1]) for own, count in zip(odds, counts.tolist(), strict=True)]
        # The trees with the most arcs expected to be right.
        heads = padded([best_tree(advice.on_tree(place, own) if advice else own) for place, own in enumerate(arcs)])
        factors = families.factors(heads[..., None])[:, :, 0] if families else 1.0
        relations, support = advised(heads, relations_under(heads) * factors)
        if self.compatibility:
            tags = self.compatibility.tags_given(tags, relations)
        return [
            Beliefs._make([own, *(part[: len(own)] for part in parts)])
            for own, *parts in zip(arcs, heads, relations, tags, features, support, strict=True)
        ]


class _Relations:
    """The networks' relations for a batch under one choice of heads after another. No arc is scored twice."""

    def __init__(self, members: list[Biaffine], scores: list[Scores], counts: Ints) -> None:
        self._networks, self._counts = list(zip(members, scores, strict=True)), counts
        self._known: list[tuple[Ints, Floats]] = []

    def __call__(self, heads: Ints) -> Floats:
        is_word = np.arange(heads.shape[1]) < self._counts[:, None]
        new = np.flatnonzero(is_word & np.all([heads != earlier for earlier, _ in self._known], 0))
        if len(new) == is_word.sum():
            found = self._scored(heads, None)
        else:
            found = self._known[0][1].copy()
            for earlier, relations in self._known[1:]:
                found[heads == earlier] = relations[heads == earlier]
            if len(new):
                new = np.resize(new, 1 << len(new).bit_length())  # few shapes, as for batches
                found.reshape(heads.size, -1)[new] = self._scored(heads, torch.from_numpy(new))
        self._known.append((heads, found))
        return found

    def _scored(self, heads: Ints, only: torch.Tensor | None) -> Floats:
        with fast_arithmetic():
            found = [member.relations(own, torch.from_numpy(heads), only) for member, own in self._networks]
        return _mean([own.softmax(-1) for own in found])


def _mean(tensors: list[torch.Tensor]) -> Floats:
    return torch.stack(tensors).mean(0).numpy()
