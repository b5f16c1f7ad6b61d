"""A parser at work on a target, with the sources' votes as its advice."""

from dataclasses import dataclass, replace

import numpy as np

from trigpoint.corpus.arrays import Ints
from trigpoint.corpus.parallel import Row
from trigpoint.corpus.rows import merged, stretches
from trigpoint.corpus.schemes import UPOS, Scheme
from trigpoint.corpus.sentence import Sentence
from trigpoint.execution.progress import track
from trigpoint.models.beliefs import Beliefs, Calibration, annotated
from trigpoint.models.inventory import Annotation
from trigpoint.models.parser import Parser
from trigpoint.models.reader import Words, padded, padded_length, words_in
from trigpoint.projection.ballots import Ballot, Votes
from trigpoint.projection.evidence import Evidence
from trigpoint.projection.plausibility import UsualTags, head_links

_WITH_ENCODER, _WITHOUT_ENCODER = Calibration(0.5, -0.85, 0.96, 0.8), Calibration(0.55, -0.85, 0.97, 0.5)
_LEAST_SCORE = 0.45  # with an encoder; an argument adds to F only if its chance is over about half of F
_ROWS_AT_ONCE = 2_000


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
        self._spellings: dict[int, Ints] = {}

    def annotate(self) -> list[Row]:
        count = len(self.evidence.target.rows)
        inventory, calibration = self.parser.inventory, _WITH_ENCODER if self.parser.encoder else _WITHOUT_ENCODER
        least_score = _LEAST_SCORE if self.parser.encoder else 0
        written: list[Row] = [()] * count
        shards = np.array_split(np.arange(count), count // _ROWS_AT_ONCE + 1)
        for rows in track(shards, "Annotating", len(shards)):
            pieces = self._pieces(rows)
            beliefs = self._parse(pieces, self._annotations(rows))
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

    def _annotations(self, rows: Ints) -> dict[int, list[Annotation]]:
        """For each row, what each source says."""
        return {
            row: [
                self.parser.inventory.annotation(
                    merged(source.side.rows[row]),
                    source.scheme,
                    whole=source.scheme.is_ud,
                    with_features=source.has_features,
                )
                for source in self.evidence.sources
            ]
            for row in rows.tolist()
        }

    def _ballot(self, pieces: list[Piece], number: int, annotations: dict[int, list[Annotation]]) -> Ballot:
        said = [annotations[piece.row][number] for piece in pieces]
        whole = Annotation._make(None if column[0] is None else padded(column) for column in zip(*said, strict=True))
        rows, starts, lengths = np.array([(piece.row, piece.start, len(piece.sentence)) for piece in pieces]).T
        found = self.evidence.links[number].select(rows)
        words = found.first - starts[found.row]
        inside = (words >= 0) & (words < lengths[found.row])
        links = np.zeros((*whole.tags.shape, padded_length(int(lengths.max()))), np.float32)
        links[found.row[inside], found.second[inside], words[inside]] = found.probability[inside]
        votes = np.array([len(own.heads) > 0 or (own.tags >= 0).any() for own in said])
        weights = (votes * self.weights[number]).astype(np.float32)[:, None, None]
        return Ballot(whole, links / np.maximum(links.sum(1, keepdims=True), 1), weights)

    def _votes(self, pieces: list[Piece], annotations: dict[int, list[Annotation]]) -> Votes:
        ballots = [self._ballot(pieces, number, annotations) for number in range(len(self.weights))]
        inventory, given, types = self.parser.inventory, {}, []
        for place, piece in enumerate(pieces):
            sentence, start = piece.sentence, self.evidence.tokens[0].offsets[piece.row] + piece.start
            types.append(self._types[start : start + len(sentence)])
            if sentence.is_annotated:
                scheme = replace(self._scheme, reads_marks=not sentence.has_heads)  # a person's heads never move
                given[place] = inventory.annotation(sentence, scheme, whole=True, with_features=False)
        return Votes(ballots, self._usual_tags[padded(types)], given, inventory)

    def _parse(self, pieces: list[Piece], annotations: dict[int, list[Annotation]]) -> list[Beliefs]:
        def votes(batch: list[int]) -> Votes:
            return self._votes([pieces[number] for number in batch], annotations)

        return self.parser.parse([piece.words for piece in pieces], self.workers, votes)
