"""Proposals from a model of `treebank bootstrap`. It stands apart because it loads torch."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from trigpoint.corpus.arrays import Floats
from trigpoint.corpus.brackets import Tree
from trigpoint.corpus.errors import TrigpointError
from trigpoint.execution.shards import worker_count
from trigpoint.models.states import reopen_encoder
from trigpoint.search.treebanks import Treebanks
from trigpoint.treebank.agreement import agreed
from trigpoint.treebank.linker import Pairs, Phrases
from trigpoint.treebank.material import Material
from trigpoint.treebank.model import LeanModel
from trigpoint.treebank.parser import Chart
from trigpoint.workbench.proposals import Proposer, Trees


class ModelProposer(Proposer):
    def __init__(self, model: LeanModel, material: Material, workers: int) -> None:
        self._model, self._material = model, material
        (self._charts,) = model.charts(model.words(material, np.zeros(1, np.int64)), workers)

    def _brackets(self, trees: Trees) -> dict[str, Tree]:
        """What has been bracketed counts as certain, and sways the other languages."""
        model, languages = self._model, self._material.languages
        pairs = zip(languages, self._charts, strict=True)
        charts = [_certain(trees[language]) if trees[language].brackets else chart for language, chart in pairs]
        charts = agreed(self._material, 0, charts, model.joint) if model.method == "agreement" else charts
        return {
            language: model.parser.tree(tree, chart, chart.chosen())
            for language, tree in trees.items()
            if not tree.brackets
            for chart in [charts[languages.index(language)]]
        }

    def _likeness(self, trees: Trees, language: str, other: str) -> Floats:
        first, second = map(self._material.languages.index, (language, other))
        if first > second:  # the linker has learned each pair in one order
            return self._likeness(trees, other, language).T
        sides = Phrases.in_tree(trees[language]), Phrases.in_tree(trees[other])
        return self._model.linker.probabilities(Pairs.of(*sides, self._word_links(first, second)))

    def _word_links(self, first: int, second: int) -> Floats:
        """Of many languages, not all pairs are aligned; the rest meet in the first."""
        if (first, second) in self._material.links:
            return self._material.matrix((first, second), 0)
        return np.minimum(self._material.matrix((first, 0), 0) @ self._material.matrix((0, second), 0), 1)


def proposers_from(folder: Path, collection: Treebanks) -> Callable[[Treebanks, int], Proposer]:
    model, workers = LeanModel.load(folder)[0], worker_count(collection.settings.workers)
    known = model.aligner.for_languages(collection.languages)
    if not set(collection.languages) <= set(model.aligner.languages) or (len(known.languages) > 1 and not known.models):
        raise TrigpointError(f"was not trained on {', '.join(collection.languages)} together", folder)
    encoder = reopen_encoder(model.encoder, collection.settings.encoder, model.parser.state_size, workers)
    return lambda own, row: ModelProposer(model, model.material([own.own[row]], encoder, workers), workers)


def _certain(tree: Tree) -> Chart:
    spans = np.array(sorted({bracket[:2] for bracket in tree.brackets}))
    ones = np.ones(len(spans), np.float32)
    return Chart(len(tree.words), spans, ones, ones, np.zeros(len(spans), np.int64))
