"""Writing raw projections onto the target's sentences."""

from collections.abc import Sequence

from trigpoint.corpus.arguments import Argument, with_arguments
from trigpoint.corpus.columns import Arguments
from trigpoint.corpus.provenance import is_corrected
from trigpoint.corpus.rows import merged, stretches
from trigpoint.corpus.schemes import UD
from trigpoint.corpus.sentence import Row, Sentence, words_of
from trigpoint.corpus.spans import Span, has_spans, spans_of, tags_of, with_spans
from trigpoint.projection.evidence import Evidence
from trigpoint.projection.span_habits import habitual_spans
from trigpoint.projection.spans import span_votes
from trigpoint.text.spelling import is_punctuation


def with_raw_arguments(rows: Sequence[Row], found: Arguments) -> list[Row]:
    """A pair whose words are in different sentences is no argument. The user's own annotation overrides."""
    return [
        tuple([_with_arguments(*stretch, arguments, unsure) for stretch in stretches(row)])
        for row, (arguments, unsure) in zip(rows, found.by_row(), strict=True)
    ]


def _with_arguments(
    sentence: Sentence, start: int, end: int, arguments: list[Argument], unsure: list[tuple[int, int]]
) -> Sentence:
    if sentence.has_marks:
        return sentence
    if sentence.has_tree:
        return with_arguments(sentence, UD.arguments(sentence))
    if is_corrected(sentence):
        return sentence
    arguments = [a.shifted(-start) for a in arguments if start <= a.predicate < end and start <= a.word < end]
    unsure = [(p - start, w - start) for p, w in unsure if start <= p < end and start <= w < end]
    return with_arguments(sentence, arguments, unsure)


def with_projected_spans(rows: Sequence[Row], evidence: Evidence) -> list[Row]:
    votes = {}
    for row, sentences in enumerate(rows):
        ballots = [
            (spans_of(tags_of(own)), links)
            for number, source in enumerate(evidence.sources)
            if source.has_spans
            and has_spans(own := merged(source.side.rows[row]))
            and (links := evidence.matrix(number, row)).any()
        ]
        if ballots:
            boundaries = [start for _, start, _ in stretches(sentences)]
            votes[row] = span_votes(ballots, is_punctuation(words_of(sentences)), boundaries)
    found = habitual_spans(evidence.tokens[0], votes)
    return [_with_spans(sentences, found.get(row, [])) for row, sentences in enumerate(rows)]


def _with_spans(sentences: Row, spans: list[Span]) -> Row:
    return tuple(
        sentence
        if has_spans(sentence)
        else with_spans(
            sentence, [Span(s.start - start, s.end - start, s.label) for s in spans if start <= s.start < end]
        )
        for sentence, start, end in stretches(sentences)
    )
