"""The bracket parser. One model serves all the languages of a treebank, so that each learns from the others' seed."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import torch

from trigpoint.corpus.arrays import Bools, Floats, Ints
from trigpoint.corpus.brackets import Tree
from trigpoint.models.bracketings import best_bracketings, bracket_marginals
from trigpoint.models.lexical import Lexicon
from trigpoint.models.reader import Noise, Words
from trigpoint.models.training import Ensemble, fast_arithmetic, run_batches
from trigpoint.treebank.network import Lesson, Spans

LONGEST = 200  # words; a longer sentence is parsed in pieces, and is not learned from
_LEAST_CANDIDATE = 0.003
_LEAST_CHOSEN = 0.42  # about half the F that can be expected


class Chart(NamedTuple):
    """A sentence's likeliest brackets."""

    length: int
    spans: Ints  # [candidates, 2]
    scores: Floats
    probabilities: Floats
    labels: Ints

    def k_best(self, count: int) -> tuple[Floats, Bools]:
        """The likeliest trees: their scores, and [trees, candidates] of which brackets each has."""
        if self.length > LONGEST:
            return np.zeros(1), np.isin(np.arange(len(self.spans)), self.chosen())[None]
        return best_bracketings(self.spans, self.scores, count)

    def chosen(self) -> Ints:
        """The candidates that are expected to give the best F."""
        likely = np.flatnonzero(self.probabilities > _LEAST_CHOSEN)
        _, members = best_bracketings(self.spans[likely], self.probabilities[likely] - _LEAST_CHOSEN, 1)
        return np.compress(members[0], likely)

    def holds(self, tree: Tree) -> Bools:
        """Which candidates the tree has."""
        own = {bracket[:2] for bracket in tree.brackets}
        return np.array([tuple(span) in own for span in self.spans.tolist()], bool)


@dataclass
class BracketParser:
    lexicon: Lexicon
    state_size: int
    labels: list[str]
    seed: int
    ensemble: Ensemble[Spans] = field(init=False)

    def __post_init__(self) -> None:
        shape = len(self.lexicon.names), self.state_size, len(self.labels)
        self.ensemble = Ensemble(lambda: Spans(*shape), self.seed, dropout=0.35)

    def lesson(self, words: Words, tree: Tree) -> Lesson:
        """The pieces of a discontinuous constituent are learned as brackets of their own."""
        labels = {(start, end): tree.labels.get(number) for start, end, number in tree.brackets}
        numbers = [self.labels.index(label) if label in self.labels else -1 for label in labels.values()]
        return Lesson(
            words,
            np.array(list(labels), np.int64).reshape(-1, 2),
            np.ones(len(labels), np.float32),
            np.array(numbers, np.int64),
        )

    def tree(self, bare: Tree, chart: Chart, chosen: Ints) -> Tree:
        """Each bracket's index is its place among the chart's candidates."""
        order = sorted(chosen.tolist())
        labels = {number: self.labels[chart.labels[number]] for number in order} if self.labels else {}
        return Tree.of(
            bare.words, {number: [tuple(chart.spans[number].tolist())] for number in order}, labels, bare.tags
        )

    def parse(self, sentences: Sequence[Words], workers: int) -> list[Chart]:
        starts = [range(0, len(words.features), LONGEST) for words in sentences]
        pieces = [
            words.cut(start, start + LONGEST) for words, own in zip(sentences, starts, strict=True) for start in own
        ]
        charts = iter(run_batches(lambda batch: self._parse([pieces[n] for n in batch]), pieces, workers))
        return [_joined([next(charts) for _ in own]) for own in starts]

    @torch.inference_mode()
    def _parse(self, batch: list[Words]) -> list[Chart]:
        with fast_arithmetic():
            outputs = [member(batch, Noise(None)) for member in self.ensemble.members]
        all_scores, charts = torch.stack([output[0] for output in outputs]).mean(0).numpy(), []
        for words, table in zip(batch, all_scores, strict=True):
            length = len(words.features)
            marginals = bracket_marginals(np.ascontiguousarray(table[: length + 1, : length + 1]))
            likely = np.argwhere(marginals > _LEAST_CANDIDATE)
            likely = likely[np.sort(np.argsort(-marginals[tuple(likely.T)], kind="stable")[: 20 + length])]
            charts.append(
                Chart(
                    length, likely, table[tuple(likely.T)], marginals[tuple(likely.T)], np.zeros(len(likely), np.int64)
                )
            )
        if not self.labels:
            return charts
        sizes = [len(chart.spans) for chart in charts]
        rows, spans = np.repeat(np.arange(len(charts)), sizes), np.concatenate([chart.spans for chart in charts])
        with fast_arithmetic():
            votes = [
                member.labels(output[1:], rows, spans)
                for member, output in zip(self.ensemble.members, outputs, strict=True)
            ]
        labels = np.split(torch.stack(votes).sum(0).argmax(-1).numpy(), np.cumsum(sizes)[:-1])
        return [chart._replace(labels=own) for chart, own in zip(charts, labels, strict=True)]


def _joined(charts: list[Chart]) -> Chart:
    if len(charts) == 1:
        return charts[0]
    charts = charts or [
        Chart(0, np.zeros((0, 2), np.int64), np.zeros(0, np.float32), np.zeros(0), np.zeros(0, np.int64))
    ]
    spans = np.concatenate([chart.spans + LONGEST * place for place, chart in enumerate(charts)])
    scores, probabilities, labels = (np.concatenate([chart[part] for chart in charts]) for part in (2, 3, 4))
    return Chart(sum(chart.length for chart in charts), spans, scores, probabilities, labels)
