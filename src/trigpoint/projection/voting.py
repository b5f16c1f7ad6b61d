"""A parser at work on a target, with the sources' votes as its advice."""

from dataclasses import dataclass, replace

import numpy as np

from trigpoint.corpus.arguments import with_arguments
from trigpoint.corpus.arrays import Ints
from trigpoint.corpus.columns import Columns
from trigpoint.corpus.rows import stretches
from trigpoint.corpus.schemes import UPOS, Scheme
from trigpoint.corpus.sentence import Row, Sentence
from trigpoint.execution.progress import track
from trigpoint.models.annotations import Annotation, Annotations
from trigpoint.models.beliefs import Beliefs, Calibration, annotated
from trigpoint.models.parser import Parser
from trigpoint.models.reader import Words, padded, padded_length, words_in
from trigpoint.projection.ballots import Ballot, Votes
from trigpoint.projection.evidence import Evidence
from trigpoint.projection.plausibility import UsualTags, head_links

_WITH_ENCODER, _WITHOUT_ENCODER = Calibration(0.5, -0.85, 0.96, 0.8), Calibration(0.55, -0.85, 0.97, 0.5)
_LEAST_SCORE = 0.45  # with an encoder; an argument adds to F only if its chance is over about half of F
_ROWS_AT_ONCE = {True: 2_000, False: 6_000}  # with an encoder, whose states are large, and without


@dataclass
class Piece:
    """A target sentence, and where it stands in its row."""

    row: int
    start: int
    sentence: Sentence
    words: Words


def taught_scheme(evidence: Evidence) -> Scheme:
    return replace(next(source.scheme for source in evidence.sources if source.teaches), reads_marks=True)


class Voting:
    def __init__(self, evidence: Evidence, parser: Parser, weights: list[float], workers: int) -> None:
        usual = UsualTags.of(evidence)
        self.evidence, self._types, self._usual_tags = (
            head_links(evidence, usual, hard=False),
            usual.types,
            usual.by_type(UPOS),
        )
        self.parser, self.weights, self.workers = parser, weights, workers
        self._scheme = taught_scheme(evidence)
        self._annotations = [
            Annotations.of(
                s.side.columns, s.scheme, parser.inventory, whole=s.scheme.is_ud, with_features=s.has_features
            )
            for s in evidence.sources
        ]
        self._has_vote = [own.says_anything() for own in self._annotations]
        self._spellings: dict[int, Ints] = {}

    def annotate(self) -> list[Row]:
        count = len(self.evidence.target.rows)
        inventory, calibration = self.parser.inventory, _WITH_ENCODER if self.parser.encoder else _WITHOUT_ENCODER
        least_score = _LEAST_SCORE if self.parser.encoder else 0
        written: list[Row] = [()] * count
        shards = np.array_split(np.arange(count), count // _ROWS_AT_ONCE[bool(self.parser.encoder)] + 1)
        for rows in track(shards, "Annotating", len(shards)):
            pieces = self._pieces(rows)
            beliefs = self._parse(pieces)
            sentences = annotated([piece.sentence for piece in pieces], beliefs, inventory, calibration, least_score)
            for piece, sentence in zip(pieces, sentences, strict=True):
                written[piece.row] += (sentence,)
        return written

    def _words(self, text: int, rows: Ints) -> list[Words]:
        if text not in self._spellings:
            language = self.evidence.sources[text - 1].language if text else self.evidence.target.text.language
            self._spellings[text] = self.parser.lexicon.by_type(self.evidence.tokens[text], language)
        states = self.evidence.states[text] if self.evidence.states else None
        return words_in(self._spellings[text], self.evidence.tokens[text], states, rows)

    def _pieces(self, rows: Ints) -> list[Piece]:
        return [
            Piece(row, start, sentence, words.cut(start, end))
            for row, words in zip(rows.tolist(), self._words(0, rows), strict=True)
            for sentence, start, end in stretches(self.evidence.target.rows[row])
        ]

    def _ballot(self, number: int, rows: Ints, starts: Ints, lengths: Ints) -> Ballot:
        annotation, found = self._annotations[number].batch(rows), self.evidence.links[number].select(rows)
        row = found.row
        words = found.first - starts[row]
        inside = (words >= 0) & (words < lengths[row])
        links = np.zeros((*annotation.tags.shape, padded_length(int(lengths.max()))), np.float32)
        links[row[inside], found.second[inside], words[inside]] = found.probability[inside]
        weights = (self._has_vote[number][rows] * self.weights[number]).astype(np.float32)[:, None, None]
        return Ballot(annotation, links / np.maximum(links.sum(1, keepdims=True), 1), weights)

    def _votes(self, pieces: list[Piece]) -> Votes:
        rows, starts, lengths = np.array([(piece.row, piece.start, len(piece.sentence)) for piece in pieces]).T
        ballots = [self._ballot(number, rows, starts, lengths) for number in range(len(self.weights))]
        firsts = self.evidence.tokens[0].offsets[rows] + starts
        types = padded([self._types[first : first + length] for first, length in zip(firsts, lengths, strict=True)])
        return Votes(ballots, self._usual_tags[types], self._given(pieces), self.parser.inventory)

    def _given(self, pieces: list[Piece]) -> dict[int, Annotation]:
        """What a person has annotated. Their heads never move, so marks count only where there are none."""
        if not (given := {place: piece.sentence for place, piece in enumerate(pieces) if piece.sentence.is_annotated}):
            return {}
        columns = Columns.of([(with_arguments(own, []) if own.has_heads else own,) for own in given.values()])
        annotations = Annotations.of(columns, self._scheme, self.parser.inventory, whole=True, with_features=False)
        return {place: annotations[number] for number, place in enumerate(given)}

    def _parse(self, pieces: list[Piece]) -> list[Beliefs]:
        words = [piece.words for piece in pieces]
        return self.parser.parse(words, self.workers, lambda batch: self._votes([pieces[number] for number in batch]))
