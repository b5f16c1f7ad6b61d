import numpy as np
import pytest

from trigpoint import Argument, Sentence
from trigpoint.corpus.arguments import with_arguments
from trigpoint.corpus.columns import Columns
from trigpoint.corpus.links import Links
from trigpoint.corpus.spans import Span
from trigpoint.corpus.tokens import Tokens
from trigpoint.projection.raw import Ballot, consensus, vote
from trigpoint.projection.span_habits import habitual_spans
from trigpoint.projection.spans import best_spans, span_votes


def ballot(*words, unsure=(), strength=1.0, more_links=(), function=None):
    """Word 0 of the second row is the verb, and each word is linked to the word in the same place."""
    arguments = [Argument(0, word, function or f"f{word}") for word in words]
    marked = with_arguments(Sentence.of("abcde"), arguments, [(0, word) for word in unsure])
    links = Links.of([[], [*((word, word, strength) for word in range(5)), *more_links]])
    return Ballot(Columns.of([(), (marked,)]).marks, links, np.array([False, True]))


def decided(found):
    first, second = found.by_row()
    assert first == ([], [])
    return second


@pytest.mark.parametrize(
    ("ballots", "needed", "arguments", "unsure"),
    [
        ([ballot(1, 2)], 1, [1, 2], []),
        ([ballot(1, 2), ballot(1, 3)], 2, [1], [2, 3]),
        ([ballot(1, 2), ballot(1, 2, 3), ballot(1)], 2, [1, 2], []),
        ([ballot(1, 2), ballot(1, 2, 3), ballot(1)], 3, [1], [2, 3]),
        ([ballot(1)], 2, [], [1]),  # the other source has no analysis
        ([ballot(unsure=[2]), ballot()], 2, [], [2]),
        ([ballot(1, strength=0.3)], 1, [], []),
    ],
)
def test_consensus(ballots, needed, arguments, unsure):
    expected = [Argument(0, word, f"f{word}", 1) for word in arguments], [(0, word) for word in unsure]
    assert decided(consensus(ballots, needed)) == expected


def test_consensus_follows_every_link_of_a_word():
    arguments, _ = decided(consensus([ballot(1, more_links=[(1, 0, 1), (1, 2, 1)])], 1))
    assert [argument.word for argument in arguments] == [1, 2]


@pytest.mark.parametrize(
    ("functions", "chosen"), [("obj nsubj", "obj"), ("obj nsubj nsubj", "nsubj"), ("arg arg obj", "obj")]
)
def test_the_commonest_known_function_is_chosen(functions, chosen):
    ballots = [ballot(1, function=function) for function in functions.split()]
    assert decided(consensus(ballots, 2))[0] == [Argument(0, 1, chosen)]


def test_votes_are_weighed_by_their_links():
    ballots = [ballot(1, 2, strength=0.9), ballot(1, 3, strength=0.5)]
    arguments, unsure = decided(vote(ballots, lambda pairs, _: np.where(pairs.second == 3, 0.3, 1)))
    assert {a.word: a.score for a in arguments} == pytest.approx({1: 0.53, 2: 0.405})
    assert unsure == [(0, 3)]


def test_a_span_stays_in_one_piece_despite_gaps_and_stray_links():
    links = np.zeros((8, 4))
    links[[1, 3, 4, 5, 7], [1, 0, 2, 3, 0]] = 1, 1, 1, 1, 0.3
    assert best_spans(span_votes([([Span(0, 2, "ORG")], links)], np.zeros(8, bool))) == [Span(1, 4, "ORG")]


def test_spans_follow_the_habits_of_the_other_rows():
    words = Tokens.of([[], *[["we", "left", "for", "Oslo", "today"]] * 44])
    votes = {row: {(3, 4): {"LOC": 1.0}} for row in range(1, 41)}
    votes[41] = {(2, 4): {"LOC": 0.8}, (3, 4): {"LOC": 0.7}}
    votes[42] = {(3, 4): {"ORG": 0.55, "LOC": 0.45}, (4, 5): {"ORG": 0.5}}
    votes[43] = {(3, 4): {"ORG": 1.0}, (0, 1): {"PER": 1.0}}
    found = habitual_spans(words, votes)
    assert found[41] == found[42] == [Span(3, 4, "LOC")]
    assert found[43] == [Span(0, 1, "PER"), Span(3, 4, "ORG")]  # what every source says, stands
    assert found.keys() == votes.keys()
