"""The log odds of each bead, from its words, its lengths and its punctuation."""

from typing import NamedTuple, Self

import numpy as np

from trigpoint.alignment.sentences.bands import Band
from trigpoint.alignment.sentences.beads import SHAPES
from trigpoint.alignment.sentences.likeness import Matches, run_odds
from trigpoint.corpus.arrays import Bools, Floats, Ints, offsets_of
from trigpoint.corpus.tokens import Tokens
from trigpoint.execution.compiled import kernel
from trigpoint.text.spelling import is_punctuation, romanised

_STOP, _PAUSE, _OPEN = 0, 3, 4  # how a sentence ends; 1 and 2 are ? and !
_ENDINGS = {".": _STOP, "?": 1, "!": 2, ":": _PAUSE, ";": _PAUSE, ",": _PAUSE}


class Weights(NamedTuple):
    """Fitted on Text+Berg's development article."""

    words: float
    trust: float  # see `run_odds`
    floor: float
    size: float  # long beads are seldom of equal length by chance
    match: float
    both_merged: float
    same_ending: float
    alone: float
    marks: float = 0.55  # the weight of punctuation, against 1 for a word
    length: float = 3.3
    spread: float = 4.5  # of the difference in letters, for each letter
    extra_sentence: float = -1.3
    after_pause: float = 0.7  # for each boundary inside a bead that has no full stop
    alone_size: float = -0.78


BY_LEXICON = Weights(0.3, 0.9, 0.16, size=0.38, match=-0.4, both_merged=0.55, same_ending=1.9, alone=-2.35)
BY_ENCODER = Weights(0.25, 0.95, 0.0, size=0.05, match=-0.9, both_merged=1.6, same_ending=2.4, alone=-2.0)


class Outline(NamedTuple):
    """What can be said about sentences without knowing their language."""

    letters: Ints  # running sums
    ending: Ints
    is_mark: Bools  # of each running word

    @classmethod
    def by_type(cls, types: list[str]) -> Self:
        endings = [_ENDINGS.get(romanised(word[-1])[-1], _OPEN) for word in types]
        return cls(np.array(list(map(len, types)), np.int64), np.array(endings, np.int64), is_punctuation(types))

    def of(self, text: Tokens) -> Outline:
        """From an outline of types to one of sentences, none of which may be empty."""
        last, before = (text.ids[np.maximum(text.offsets[1:] - back, text.offsets[:-1])] for back in (1, 2))
        is_closing = self.is_mark[last] & (self.ending[last] == _OPEN)
        letters, ending = offsets_of(self.letters[text.ids] + 1)[text.offsets], np.where(is_closing, before, last)
        return Outline(letters, self.ending[ending], self.is_mark[text.ids])


def bead_scores(
    outlines: tuple[Outline, Outline], matches: tuple[Matches, Matches], ratio: float, weights: Weights
) -> tuple[Floats, Floats, Floats]:
    """What `best_beads` takes. `ratio` is the letters of the second language for each of the first."""
    odds, alone = [], []
    for own, other, outline, scale in zip(matches, matches[::-1], outlines, (ratio**0.5, ratio**-0.5), strict=True):
        counted = np.where(outline.is_mark, weights.marks, 1)
        odds.append(run_odds(own, other.words, counted, weights.trust, weights.floor))
        alone.append(weights.alone + weights.alone_size * np.log(np.diff(outline.letters) * scale))
    scores = _scores(matches[0].band, matches[1].band, *outlines, odds[0], odds[1], ratio**0.5, weights)
    return scores, alone[0], alone[1]


@kernel
def _scores(
    band: Band,
    turned: Band,
    first: Outline,
    second: Outline,
    odds: Floats,
    other_odds: Floats,
    scale: float,
    w: Weights,
) -> Floats:
    scores = np.full((band.cells[-1], len(SHAPES)), -np.inf, np.float32)
    for i in range(len(band.low)):
        for j in range(band.low[i], band.high[i]):
            for shape in range(len(SHAPES)):
                down, right = SHAPES[shape, 0], SHAPES[shape, 1]
                if i + down > len(band.low) or j < band.low[i + down - 1] or j + right > band.high[i]:
                    continue
                score = w.match + w.extra_sentence * (down + right - 2) + w.both_merged * (min(down, right) - 1)
                score += _side(band, first, odds, i, down, j, right, w) + _side(
                    turned, second, other_odds, j, right, i, down, w
                )
                own = (first.letters[i + down] - first.letters[i]) * scale
                other = (second.letters[j + right] - second.letters[j]) / scale
                score -= w.length * np.log(1 + (own - other) ** 2 / (w.spread * (own + other)))
                score += w.size * np.log(own + other)
                score += w.same_ending * (first.ending[i + down - 1] == second.ending[j + right - 1])
                scores[band.cells[i] + j - band.low[i], shape] = score
    return scores


@kernel
def _side(
    band: Band, text: Outline, odds: Floats, start: int, count: int, other: int, others: int, w: Weights
) -> float:
    score = 0.0
    for row in range(start, start + count):
        score += w.words * odds[band.cells[row] + other - band.low[row], others - 1]
        score += w.after_pause * (row > start and text.ending[row - 1] >= _PAUSE)
    return score
