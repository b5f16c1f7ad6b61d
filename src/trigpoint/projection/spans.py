"""Projecting labelled spans, such as named entities, so that each stays in one piece."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from trigpoint.corpus.arrays import Bools, Floats
from trigpoint.corpus.spans import Span

Ballot = tuple[list[Span], Floats]  # a source's spans, and its links [target words, source words]
SpanVotes = Mapping[tuple[int, int], Mapping[str, float]]  # for stretches of the target, behind each label

_LEAST_LINK = 0.1
_UNLINKED_COST = 0.15  # of a word inside the span that has no link at all
_ACCEPTED = 0.4  # mean fit over the sources
_LONGEST_GROWTH = 3  # a span may be this many times as long as its source, plus as many words


def span_votes(ballots: Sequence[Ballot], is_punctuation: Bools, boundaries: Sequence[int] = ()) -> SpanVotes:
    """How well stretches fit the sources' spans, on average. None crosses one of the `boundaries`."""
    votes: defaultdict[tuple[int, int], dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for spans, links in ballots:
        best: dict[Span, float] = {}
        for span in spans:
            for candidate, fit in fits(span, links, is_punctuation).items():
                best[candidate] = max(fit, best.get(candidate, 0))
        for (start, end, label), fit in best.items():
            if not any(start < boundary < end for boundary in boundaries):
                votes[start, end][label] += fit / len(ballots)
    return votes


def best_spans(votes: SpanVotes) -> list[Span]:
    """None overlap. Sources that agree on a span but not on its label still support the span."""
    gains = {
        Span(*place, max(labels, key=labels.__getitem__)): sum(labels.values()) ** 2 - _ACCEPTED**2
        for place, labels in votes.items()
    }
    return _best_selection(gains)


def fits(span: Span, links: Floats, is_punctuation: Bools) -> dict[Span, float]:
    """How well each stretch of the target matches: the links that it shares with the span, of all that either has."""
    inside = links[:, span.start : span.end].sum(1)
    outside = links.sum(1) - inside
    costs = outside + _UNLINKED_COST * np.maximum(1 - inside - outside, 0)
    shared, stray = (np.concatenate([[0], np.cumsum(values)]) for values in (inside, costs))
    edges = np.flatnonzero((inside > _LEAST_LINK) & ~is_punctuation).tolist()
    longest = _LONGEST_GROWTH * (span.end - span.start + 1)
    return {
        Span(start, last + 1, span.label): float(
            (shared[last + 1] - shared[start]) / (max(shared[-1], 0.5) + stray[last + 1] - stray[start])
        )
        for start in edges
        for last in edges
        if 0 <= last - start < longest
    }


def _best_selection(gains: dict[Span, float]) -> list[Span]:
    ending = defaultdict(list)
    for span in gains:
        ending[span.end].append(span)
    best: list[tuple[float, list[Span]]] = [(0.0, [])]
    for end in range(1, max(ending, default=0) + 1):
        options = [(best[span.start][0] + gains[span], [*best[span.start][1], span]) for span in ending[end]]
        best.append(max([best[-1], *options], key=lambda option: option[0]))
    return best[-1][1]
