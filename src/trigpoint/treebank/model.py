"""What bootstrapping learns: a parser, an aligner, a phrase linker and a way to choose trees jointly."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import numpy as np

from trigpoint.alignment.aligner import Aligner
from trigpoint.alignment.storage import described, restored
from trigpoint.corpus.arrays import Floats, Ints
from trigpoint.corpus.brackets import Tree, TreeTuple
from trigpoint.corpus.choices import Bootstrapping
from trigpoint.execution.progress import track
from trigpoint.formats.stored import Arrays, open_model, prefixed, save_model, unprefixed
from trigpoint.models.encoder import Encoder
from trigpoint.models.lexical import Lexicon
from trigpoint.models.reader import Words, words_in
from trigpoint.treebank.agreement import agreed
from trigpoint.treebank.linker import Linker
from trigpoint.treebank.material import Material
from trigpoint.treebank.parser import BracketParser, Chart
from trigpoint.treebank.ranker import K_BEST, Forest, best_ranks, tree_pairs

KIND = "lean treebank"
_ROWS_AT_ONCE = 2_000


@dataclass
class LeanModel:
    method: Bootstrapping
    encoder: str | None
    parser: BracketParser
    aligner: Aligner
    linker: Linker
    joint: Floats  # the weights of `agreement`, or of the paper's rankers
    history: list[dict[str, float]] = field(default_factory=list)  # F on the development tuples, cycle by cycle

    def words(self, material: Material, rows: Ints) -> list[list[Words]]:
        """For each language, each row."""
        states = material.states if self.parser.state_size and material.states else [None] * len(material.tokens)
        return [
            words_in(self.parser.lexicon.by_type(tokens, language), tokens, own, rows)
            for language, tokens, own in zip(material.languages, material.tokens, states, strict=True)
        ]

    def charts(self, words: list[list[Words]], workers: int) -> list[tuple[Chart, ...]]:
        """For each row, each language."""
        return list(zip(*(self.parser.parse(own, workers) for own in words), strict=True))

    def alone(self, material: Material, row: int, charts: Sequence[Chart]) -> list[Tree]:
        return [
            self.parser.tree(bare, chart, chart.chosen())
            for bare, chart in zip(material.trees(row), charts, strict=True)
        ]

    def jointly(self, material: Material, row: int, charts: Sequence[Chart]) -> list[Tree]:
        if self.method == "agreement" or len(charts) == 1:
            return self.alone(material, row, agreed(material, row, charts, self.joint))
        forests = [Forest(*chart.k_best(K_BEST)) for chart in charts]
        ranks = best_ranks(tree_pairs(material, row, charts, forests, self.parser, self.linker), self.joint, forests)
        chosen = (np.flatnonzero(forest.members[rank]) for forest, rank in zip(forests, ranks, strict=True))
        return [self.parser.tree(*own) for own in zip(material.trees(row), charts, chosen, strict=True)]

    def material(self, tuples: Sequence[TreeTuple], encoder: Encoder | None, workers: int) -> Material:
        """The model's own word alignments are used if it has them for all these languages."""
        return Material.of(tuples, self.aligner.for_languages(list(tuples[0].trees)), encoder, workers, _ROWS_AT_ONCE)

    def annotate(self, material: Material, workers: int) -> Iterator[TreeTuple]:
        shards = np.array_split(np.arange(len(material.tuples)), len(material.tuples) // _ROWS_AT_ONCE + 1)
        for rows in track(shards, "Annotating", len(shards)):
            for row, charts in zip(rows.tolist(), self.charts(self.words(material, rows), workers), strict=True):
                yield material.linked(row, self.jointly(material, row, charts), self.linker)

    def save(self, folder: Path, progress: tuple[dict[str, Any], Arrays] | None = None) -> None:
        """`progress` is what an unfinished run needs in order to go on."""
        aligner, aligner_arrays = described(self.aligner)
        parser = {"lexicon": self.parser.lexicon.names} | {
            n: getattr(self.parser, n) for n in ("state_size", "labels", "seed")
        }
        description = {
            "method": self.method,
            "encoder": self.encoder,
            "history": self.history,
            "parser": parser,
            "aligner": aligner,
        }
        arrays = (
            prefixed("parser", self.parser.ensemble.arrays())
            | prefixed("aligner", aligner_arrays)
            | {"joint": self.joint}
        )
        arrays |= {} if self.linker.weights is None else {"linker": self.linker.weights}
        notes, more = progress or (None, {})
        save_model(folder, KIND, description | {"progress": notes}, arrays | prefixed("progress", more))

    @classmethod
    def load(cls, folder: Path) -> tuple[Self, dict[str, Any] | None, Arrays]:
        with open_model(folder, KIND) as (saved, arrays):
            parser = BracketParser(**saved["parser"] | {"lexicon": Lexicon(saved["parser"]["lexicon"])})
            parser.ensemble.load(unprefixed("parser", arrays))
            aligner, linker = restored(saved["aligner"], unprefixed("aligner", arrays)), Linker(arrays.get("linker"))
            model = cls(saved["method"], saved["encoder"], parser, aligner, linker, arrays["joint"], saved["history"])
            return model, saved["progress"], unprefixed("progress", arrays)
