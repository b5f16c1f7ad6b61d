"""What a first projection of spans teaches about the target: which words stand in spans, and under which labels."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from trigpoint.corpus.arrays import Floats, Ints
from trigpoint.corpus.spans import Span
from trigpoint.corpus.tokens import Tokens
from trigpoint.models.lexical import features_of
from trigpoint.models.maxent import chances, codes, fit_maxent, hashed, indicators
from trigpoint.projection.spans import SpanVotes, best_spans

_FEATURES, _VARIANCE = 1 << 16, 0.5
_LEAST_FACTOR = 0.45  # so that an exact match in every source is still accepted
_USUAL_LABEL = 0.7  # the weight of what the same words are called elsewhere, against the votes in this row


def habitual_spans(words: Tokens, votes: Mapping[int, SpanVotes]) -> dict[int, list[Span]]:
    """The spans of the rows that have `votes`. A stretch counts for less if words like its edges are seldom in one."""
    first = {row: best_spans(own) for row, own in votes.items()}
    if not any(first.values()):
        return first
    text = words.select(np.array(list(votes)))
    starts = dict(zip(votes, text.offsets.tolist(), strict=False))
    places = [(starts[row] + span.start, starts[row] + span.end) for row, spans in first.items() for span in spans]
    inside = _chances_inside(text, places)

    def at_edges(start: int, end: int) -> float:
        return float(np.sqrt(inside[start] * inside[end - 1]))

    usual = float(np.median([at_edges(*place) for place in places]))
    ids, labels = text.ids.tolist(), defaultdict[tuple[int, ...], dict[str, float]](lambda: defaultdict(float))
    for row, own in votes.items():
        for (start, end), by_label in own.items():
            for label, vote in by_label.items():
                labels[tuple(ids[starts[row] + start : starts[row] + end])][label] += vote

    def revised(start: int, end: int, own: Mapping[str, float]) -> dict[str, float]:
        factor = _LEAST_FACTOR + (1 - _LEAST_FACTOR) * min(at_edges(start, end) / usual, 1)
        elsewhere, total = labels[tuple(ids[start:end])], sum(own.values())
        weight = _USUAL_LABEL * total / sum(elsewhere.values())
        return {max(elsewhere, key=lambda label: own.get(label, 0) + weight * elsewhere[label]): total * factor}

    return {
        row: best_spans({(a, b): revised(starts[row] + a, starts[row] + b, vote) for (a, b), vote in own.items()})
        for row, own in votes.items()
    }


def _chances_inside(text: Tokens, places: list[tuple[int, int]]) -> Floats:
    """For each running word, by a model that has only its spelling and its neighbours to go by."""
    is_inside = np.zeros(len(text.ids), bool)
    for start, end in places:
        is_inside[start:end] = True
    examples = indicators(hashed(_features(text), _FEATURES), _FEATURES)
    return chances(examples, fit_maxent(examples, is_inside, _VARIANCE))


def _features(text: Tokens) -> Ints:
    """A word's shape, spelling, start and end, and the shapes and spellings beside it."""
    own = codes(name for word in text.types for name in features_of(word, "")[:4]).reshape(-1, 4)[text.ids]
    is_first = np.isin(np.arange(len(own)), text.offsets)
    before, after = np.roll(own, 1, 0) * ~is_first[:, None], np.roll(own * ~is_first[:, None], -1, 0)
    shapes = [own[:, 0] + is_first, 3 * before[:, 0] + own[:, 0], own[:, 0] + 5 * after[:, 0]]
    return np.column_stack([*shapes, shapes[1] + 5 * after[:, 0], own[:, 1:], before[:, 1], after[:, 1]])
