"""Bootstrapping: parse the unlabelled tuples, keep what the languages agree on, learn from it, and go round again."""

import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from trigpoint.alignment.aligner import Aligner
from trigpoint.corpus.arrays import Ints
from trigpoint.corpus.brackets import TreeTuple
from trigpoint.corpus.choices import Bootstrapping
from trigpoint.corpus.errors import TrigpointError
from trigpoint.execution.progress import track
from trigpoint.formats.stored import Arrays
from trigpoint.models.distribution import initial_embeddings
from trigpoint.models.encoder import Encoder
from trigpoint.models.lexical import Lexicon
from trigpoint.scores.brackets import bracket_matches
from trigpoint.treebank.agreement import agreed, learn_agreement
from trigpoint.treebank.material import Material
from trigpoint.treebank.model import LeanModel
from trigpoint.treebank.network import Lesson, Spans
from trigpoint.treebank.parser import LONGEST, BracketParser, Chart
from trigpoint.treebank.ranker import K_BEST, Forest, learn_rankers, oracle, passed_filter, tree_pairs

log = logging.getLogger(__name__)

LEAST_SEED = 20  # tuples
MOST_UNLABELLED = 12_000  # tuples
_DEVELOPMENT_SHARE = {"agreement": 0.2, "paper": 0.5}
_SEED_PASSES, _LEAST_SEED_WORDS, _MOST_SEED_WORDS = 30, 40_000, 1_000_000
_ROWS_A_CYCLE = 2_500
_SEED_SHARE = 0.25  # of the words that a cycle learns from
_CYCLE_RATE, _LAST_RATE = 0.7, 0.3
_SHARPENING = 2.0


class Bootstrap:
    """The seed's tuples come first in the material. Some of them are held out, to weigh evidence and pick a cycle."""

    def __init__(
        self,
        seed_tuples: Sequence[TreeTuple],
        unlabelled: Sequence[TreeTuple],
        method: Bootstrapping,
        encoder: Encoder | None,
        workers: int,
        seed: int,
    ) -> None:
        self.workers, self.seed = workers, seed
        random, languages = np.random.default_rng(seed), list(seed_tuples[0].trees)
        tuples = [*seed_tuples, *(unlabelled[row] for row in random.permutation(len(unlabelled)))]
        used = min(len(tuples), len(seed_tuples) + MOST_UNLABELLED)
        aligner = Aligner(languages, seed, encoder=encoder.name if encoder else None)
        self.material = Material.of(tuples, aligner, encoder, workers, used)
        order = random.permutation(len(seed_tuples))
        self.development, self.training = np.split(order, [round(_DEVELOPMENT_SHARE[method] * len(order))])
        self.unlabelled = np.arange(len(seed_tuples), used)
        lexicon = Lexicon.of(
            (language, [w for own in tuples[:used] for w in own.trees[language].words]) for language in languages
        )
        labels = sorted({label for own in seed_tuples for tree in own.trees.values() for label in tree.labels.values()})
        parser = BracketParser(lexicon, encoder.size if encoder else 0, labels, seed)
        self.model = LeanModel(
            method, aligner.encoder, parser, aligner, self.material.learn_linker(self.training.tolist()), np.zeros(0)
        )
        self.best: Arrays = {}  # the parser of the best cycle so far

    def run(self, cycles: int, after_cycle: Callable[[], None]) -> LeanModel:
        """Cycle 0 learns from the seed alone. Cycles that the model's history already has are not run again."""
        model, gold = self.model, self._gold(self.training)
        for cycle in range(len(model.history), cycles + 1):
            model.parser.ensemble.reseed(self.seed, cycle)
            if cycle == 0:
                model.parser.ensemble.fit_scale([lesson.words for lesson in gold[:200]])
                if cycles and not model.parser.state_size:
                    corpus = list(zip(self.material.languages, self.material.tokens, strict=True))
                    model.parser.ensemble.start_from(
                        initial_embeddings(model.parser.lexicon, corpus, self.material.links, self.workers)
                    )
                words = np.clip(_SEED_PASSES * _size(gold), _LEAST_SEED_WORDS, _MOST_SEED_WORDS)
                model.parser.ensemble.fit(Spans.loss, [(gold, float(words))], self.workers)
            else:
                self._learn(gold, self._agreed_lessons(cycle), _CYCLE_RATE)
            model.history.append(self._assess())
            log.info("Cycle %d: development F %.1f alone, %.1f jointly", cycle, *model.history[-1].values())
            if self.best_cycle == cycle:
                self.best = model.parser.ensemble.arrays()
            after_cycle()
        return self._finish()

    def save_progress(self, folder: Path, fingerprint: str) -> None:
        self.model.save(folder, ({"fingerprint": fingerprint}, self.best))

    def resume(self, folder: Path, fingerprint: str, cycles: int) -> None:
        """Take up an unfinished run, if it had the same inputs and settings and is not past `cycles`."""
        with suppress(TrigpointError):  # there is none, or it is damaged: start afresh
            model, progress, best = LeanModel.load(folder)
            if progress == {"fingerprint": fingerprint} and len(model.history) <= cycles + 1:
                self.model, self.best = model, best
                log.info("Resuming after cycle %d", len(model.history) - 1)

    @property
    def best_cycle(self) -> int:
        return int(np.argmax([sum(figures.values()) for figures in self.model.history]))

    def _finish(self) -> LeanModel:
        """Go back to the best cycle, then let the model learn the held-out tuples too."""
        self.model.parser.ensemble.load(self.best)
        self.model.parser.ensemble.reseed(self.seed, len(self.model.history))
        self._assess()
        rows = np.concatenate([self.training, self.development])
        self._learn(self._gold(rows), self._agreed_lessons(self.best_cycle + 1) if self.best_cycle else [], _LAST_RATE)
        self.model.linker = self.material.learn_linker(rows.tolist())
        log.info("Keeping cycle %d", self.best_cycle)
        return self.model

    def _learn(self, gold: list[Lesson], agreed_lessons: list[Lesson], rate: float) -> None:
        mixture = [
            (agreed_lessons, float(_size(agreed_lessons))),
            (gold, max(_SEED_SHARE * _size(agreed_lessons), 4 * _size(gold))),
        ]
        self.model.parser.ensemble.fit(Spans.loss, mixture, self.workers, rate)

    def _gold(self, rows: Ints) -> list[Lesson]:
        by_row = zip(rows.tolist(), zip(*self.model.words(self.material, rows), strict=True), strict=True)
        pairs = (pair for row, words in by_row for pair in zip(words, self.material.trees(row), strict=True))
        return [
            self.model.parser.lesson(words, tree)
            for words, tree in pairs
            if tree.brackets and len(tree.words) <= LONGEST
        ]

    def _assess(self) -> dict[str, float]:
        """Learn from the development tuples how to choose trees jointly, and score the parser on them."""
        model, material, rows = self.model, self.material, self.development.tolist()
        charts = model.charts(model.words(material, self.development), self.workers)
        if model.method == "agreement":
            model.joint = learn_agreement(material, rows, charts)
        else:
            examples = []
            for row, own in zip(rows, charts, strict=True):
                forests = [Forest(*chart.k_best(K_BEST)) for chart in own]
                wanted = [
                    oracle(f, chart.holds(tree))
                    for f, chart, tree in zip(forests, own, material.trees(row), strict=True)
                ]
                examples += [
                    (f, wanted[a], wanted[b])
                    for a, b, f in tree_pairs(material, row, own, forests, model.parser, model.linker)
                ]
            model.joint = learn_rankers(examples)
        gold = [tree for row in rows for tree in material.trees(row)]
        return {
            name: bracket_matches(
                gold, [t for row, own in zip(rows, charts, strict=True) for t in choose(material, row, own)]
            ).f
            or 0.0
            for name, choose in (("alone", model.alone), ("joint", model.jointly))
        }

    def _agreed_lessons(self, cycle: int) -> list[Lesson]:
        """Each cycle takes the next stretch of the unlabelled tuples."""
        rows = np.roll(self.unlabelled, -(cycle - 1) * _ROWS_A_CYCLE)[:_ROWS_A_CYCLE]
        words = self.model.words(self.material, rows)
        by_row = zip(rows.tolist(), zip(*words, strict=True), self.model.charts(words, self.workers), strict=True)
        return [
            Lesson(own[language], chart.spans, weights.astype(np.float32), np.full(len(weights), -1))
            for row, own, charts in track(by_row, "Comparing languages", len(rows))
            for language, weights in self._wanted(row, charts).items()
            if 0 < (chart := charts[language]).length <= LONGEST
        ]

    def _wanted(self, row: int, charts: Sequence[Chart]) -> dict[int, np.ndarray]:
        """For the languages that are to be learned from, the weight of each candidate bracket."""
        model = self.model
        if model.method == "paper":
            forests = [Forest(*chart.k_best(K_BEST)) for chart in charts]
            passed = passed_filter(
                tree_pairs(self.material, row, charts, forests, model.parser, model.linker), model.joint
            )
            return {language: forests[language].members[rank] for language, rank in passed.items()}
        return {
            language: (sharper := chart.probabilities**_SHARPENING)
            / (sharper + (1 - chart.probabilities) ** _SHARPENING)
            for language, chart in enumerate(agreed(self.material, row, charts, model.joint))
        }


def _size(lessons: Sequence[Lesson]) -> int:
    return sum(len(lesson.words.features) for lesson in lessons)
