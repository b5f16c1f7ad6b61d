"""Learning from projection: a parser and the sources' votes teach each other.

The parser first learns from the source trees. Its beliefs about the target, revised by the votes,
are then its next lessons, round after round. Between rounds, each source is weighed by how well the parser agrees
with it.
"""

from collections.abc import Sequence
from itertools import chain, cycle, islice
from math import ceil
from typing import NamedTuple

import numpy as np

from trigpoint.corpus.arrays import Floats
from trigpoint.corpus.rows import stretches
from trigpoint.corpus.sentence import Sentence, words_of
from trigpoint.models.beliefs import Calibration
from trigpoint.models.biaffine import Lesson
from trigpoint.models.compatibility import Compatibility
from trigpoint.models.distribution import initial_embeddings
from trigpoint.models.inventory import Inventory
from trigpoint.models.lexical import Lexicon
from trigpoint.models.parser import Parser
from trigpoint.models.reader import padded
from trigpoint.models.supervised import LONGEST_LESSON, lessons_of
from trigpoint.models.training import run_batches
from trigpoint.projection.ballots import Tally, lesson_from
from trigpoint.projection.evidence import LEARNING_ROWS, Evidence
from trigpoint.projection.voting import Piece, Voting, taught_scheme


class Schedule(NamedTuple):
    first: tuple[float, float]  # words of the target and of the sources in the first round, in passes over the target
    later: tuple[float, float]
    raw_arcs: float  # the weight of projected arcs in the first round
    alone: Calibration  # of the saved model, on other text


# With an encoder, the source trees alone are a better start than the raw votes, whose mistakes are systematic.
WITH_ENCODER = Schedule((0, 16), (2, 1.5), 0, Calibration(0.5, -0.3, 0.96))
WITHOUT_ENCODER = Schedule((4, 9), (3, 2.5), 0.3, Calibration(0.55, -0.8, 0.96))
_ROUNDS = 4
_LATER_RATE = 0.6
_LEAST_WORDS, _MOST_WORDS = 2_000, 70_000  # of a pass
_WEIGHED_ROWS = 500


class Learner(Voting):
    def __init__(
        self, evidence: Evidence, corrections: Sequence[Sentence], workers: int, seed: int, *, hurried: bool
    ) -> None:
        """Without an encoder, networks are most of the work, so a `hurried` learner has only a narrow one."""
        self._teachers = [number for number, source in enumerate(evidence.sources) if source.teaches]
        self._encoder = evidence.states[0].encoder if evidence.states else None
        self._schedule = WITH_ENCODER if self._encoder else WITHOUT_ENCODER
        given = {s.form: s for s in chain(*evidence.target.rows, corrections) if s.has_heads or s.has_marks}
        self._gold = [sentence for sentence in given.values() if len(sentence) <= LONGEST_LESSON][:LEARNING_ROWS]
        sides = {0: evidence.target} | {number + 1: evidence.sources[number].side for number in self._teachers}
        samples = {n: [s for row in evidence.learning_rows for s in side.rows[row]] for n, side in sides.items()}
        samples[0] += self._gold
        inventory = Inventory.universal(taught_scheme(evidence).functions, chain(*samples.values()))
        lexicon = Lexicon.of((sides[n].text.language, words_of(sample)) for n, sample in samples.items())
        languages = list(dict.fromkeys(side.text.language for side in sides.values()))
        parser = Parser.untrained(
            languages,
            inventory,
            lexicon,
            self._encoder,
            self._schedule.alone,
            seed,
            light=hurried and not self._encoder,
        )
        super().__init__(evidence, parser, [1.0] * len(evidence.sources), workers)
        if not self._encoder:
            rows = evidence.learning_rows
            texts = [(side.text.language, evidence.tokens[n].select(rows)) for n, side in sides.items()]
            links = {(0, place): evidence.links[n].select(rows) for place, n in enumerate(self._teachers, 1)}
            self.parser.ensemble.start_from(initial_embeddings(lexicon, texts, links, workers))

    def learn(self) -> None:
        schedule, rows = self._schedule, self.evidence.learning_rows
        pieces = [piece for piece in self._pieces(rows) if len(piece.sentence) <= LONGEST_LESSON]
        sources = {number: self._source_lessons(number) for number in self._teachers}
        gold = lessons_of(self.parser, self.evidence.target.text.language, self._gold, self._scheme, self._encoder)
        self.parser.ensemble.fit_scale([piece.words for piece in pieces[:200]])
        words = sum(len(piece.sentence) for piece in pieces)
        size = float(np.clip(words, _LEAST_WORDS, _MOST_WORDS))
        gold_size = min(size, 3 * len(words_of(self._gold)))

        def fit(lessons: list[Lesson], own_passes: float, source_passes: float, rate: float) -> None:
            share = source_passes * size / sum(self.weights[number] for number in sources)
            mixture = [(own, share * self.weights[number]) for number, own in sources.items()]
            self.parser.fit(
                [(lessons, own_passes * size), (gold, max(own_passes, 2) * gold_size), *mixture], self.workers, rate
            )

        fit(self._raw_lessons(pieces) if schedule.raw_arcs else [], *schedule.first, 1.0)
        # A round parses only as much as it will learn from, and the next goes on from there.
        in_turn, a_round = cycle(pieces), min(len(pieces), ceil(len(pieces) * schedule.later[0] * size / max(words, 1)))
        for _ in range(_ROUNDS):
            self._weigh_sources(pieces[:_WEIGHED_ROWS])
            taught = list(islice(in_turn, a_round))
            beliefs = self._parse(taught)
            lessons = [lesson_from(piece.words, own) for piece, own in zip(taught, beliefs, strict=True)]
            fit(lessons, *schedule.later, _LATER_RATE)
        # Only now: round after round, it would teach the parser to avoid every label that has rivals.
        self.parser.compatibility = Compatibility.of([*chain(*sources.values()), *gold], self.parser.inventory)

    def _raw_lessons(self, pieces: list[Piece]) -> list[Lesson]:
        words = [piece.words for piece in pieces]

        def work(batch: list[int]) -> list[Lesson]:
            votes = self._votes([pieces[number] for number in batch])
            return list(votes.raw_lessons([words[number] for number in batch], self._schedule.raw_arcs))

        return run_batches(work, words, self.workers)

    def _source_lessons(self, number: int) -> list[Lesson]:
        lessons, rows = [], self.evidence.learning_rows
        for row, words in zip(rows.tolist(), self._words(number + 1, rows), strict=True):
            whole = self.parser.lesson(words, self._annotations[number][row])
            for sentence, start, end in stretches(self.evidence.sources[number].side.rows[row]):
                if len(sentence) <= LONGEST_LESSON and (
                    whole.head_weights[start:end].any() or whole.tags[start:end].any()
                ):
                    heads = np.maximum(whole.heads[start:end] - start, 0)
                    lessons.append(Lesson(words.cut(start, end), heads, *(part[start:end] for part in whole[2:])))
        return lessons

    def _weigh_sources(self, pieces: list[Piece]) -> None:
        """A source's weight follows the share of its votes that the parser, on its own, agrees with."""
        words = [piece.words for piece in pieces]
        beliefs = self.parser.parse(words, self.workers)

        def counted(batch: list[int]) -> list[Floats]:
            votes = self._votes([pieces[number] for number in batch])
            arcs = np.stack([Tally.of(ballot).arcs for ballot in votes.ballots], 1)
            agreed = np.take_along_axis(arcs, padded([beliefs[number].heads for number in batch])[:, None, :, None], 3)
            return list(np.stack([agreed.sum((2, 3)), arcs.sum((2, 3))], 1))

        agreed, cast = sum(run_batches(counted, words, self.workers), np.zeros((2, len(self.weights))))
        agreement = agreed / (cast + 1e-9)
        self.weights = np.maximum((agreement / max(agreement.max(), 1e-6)) ** 3, 1e-3).tolist()
