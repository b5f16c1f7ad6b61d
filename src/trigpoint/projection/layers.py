"""Writing raw projections onto the target's sentences."""

from collections.abc import Callable, Sequence

from trigpoint.corpus.arguments import with_arguments
from trigpoint.corpus.parallel import Row
from trigpoint.corpus.provenance import is_corrected
from trigpoint.corpus.rows import merged, stretches
from trigpoint.corpus.schemes import UD
from trigpoint.corpus.sentence import words_of
from trigpoint.corpus.spans import Span, has_spans, spans_of, tags_of, with_spans
from trigpoint.projection.evidence import Evidence
from trigpoint.projection.raw import Ballot
from trigpoint.projection.sources import RowArguments
from trigpoint.projection.span_habits import habitual_spans
from trigpoint.projection.spans import span_votes
from trigpoint.text.spelling import is_punctuation


def with_raw_arguments(
    sentences: Row, evidence: Evidence, row: int, method: Callable[[Sequence[Ballot]], RowArguments]
) -> Row:
    """A pair whose words are in different sentences is no argument. The user's own annotation overrides."""
    found, written = method(list(evidence.argument_ballots(row).values())), []
    for sentence, start, end in stretches(sentences):
        arguments = [a.shifted(-start) for a in found.arguments if start <= a.predicate < end and start <= a.word < end]
        unsure = [(p - start, w - start) for p, w in found.unsure if start <= p < end and start <= w < end]
        if sentence.has_tree and not sentence.has_marks:
            written.append(with_arguments(sentence, UD.arguments(sentence)))
        else:
            is_users = sentence.has_marks or is_corrected(sentence)
            written.append(sentence if is_users else with_arguments(sentence, arguments, unsure))
    return tuple(written)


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
