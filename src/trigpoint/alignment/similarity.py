"""What an encoder adds to alignment: a factor on the score of each pair of words, as far as it can be trusted."""

from collections.abc import Sequence

import numpy as np

from trigpoint.corpus.arrays import Floats, Ints
from trigpoint.models.states import Encoded, States
from trigpoint.text.spelling import folded

LEAST_TRUST = 0.5  # below it, an encoder that is used on its own does more harm than good
_PROBED_ROWS = 128
_SHARPNESS, _SCALE = 13.0, 3.0
# How often a word's best match is in its own translation rather than another: about 0.6 for a language that the
# encoder does not know, and 0.97 for one that it does.
_WORTHLESS, _TRUSTED = 0.72, 0.9


def probe(
    states: Sequence[States], pairs: Sequence[tuple[int, int]], order: Ints
) -> tuple[list[Floats], dict[tuple[int, int], float]]:
    """From a few rows: each text's mean vector, which says nothing about any one word, and the trust in each pair."""
    is_filled = [own.tokens.lengths[order] > 0 for own in states]
    probed = {pair: order[is_filled[pair[0]] & is_filled[pair[1]]][:_PROBED_ROWS] for pair in pairs}
    rows = np.unique(np.concatenate(list(probed.values())))
    if not len(rows):
        return [], {}
    encoded = [own.of(rows, keep=True) for own in states]
    joined = (np.concatenate([row.states[:, 0] for row in own]) for own in encoded)
    centres = [own.sum(0, dtype=np.float32) / np.float32(max(len(own), 1)) for own in joined]
    trust = {}
    for pair, own_rows in probed.items():
        places = np.searchsorted(rows, own_rows)
        vectors = [[directions(encoded[own][place], centres[own]) for place in places] for own in pair]
        words = [states[own].tokens.select(own_rows).rows() for own in pair]
        trust[pair] = _trust(vectors[0], vectors[1], words[0], words[1])
    return centres, trust


def directions(encoded: Encoded, centre: Floats) -> Floats:
    centred = encoded.states[:, 0] - centre
    unit: Floats = centred / (np.linalg.norm(centred, axis=1, keepdims=True) + np.float32(1e-6))
    return unit


def _trust(first: Sequence[Floats], second: Sequence[Floats], words: list[list[str]], others: list[list[str]]) -> float:
    """From 0 to 1: whether the encoder tells a translation from another sentence of the same length."""
    if len(first) < 2:
        return 1.0
    order = sorted(range(len(first)), key=lambda row: len(others[row]))
    wins = []
    for row, decoy in zip(order, [order[1], *order[:-1]], strict=True):
        copied = set(map(folded, others[row]))  # names match in any language
        telling = first[row][[word.isalpha() and folded(word) not in copied for word in words[row]]]
        if others[row] != others[decoy]:
            wins += ((telling @ second[row].T).max(1) > (telling @ second[decoy].T).max(1)).tolist()
    return float(np.clip((np.mean(wins) - _WORTHLESS) / (_TRUSTED - _WORTHLESS), 0, 1)) if wins else 1.0


def factors_of(first: Floats, second: Floats, trust: float) -> Floats:
    """[first words, second words]: high where two words are alike, and each is the other's best match."""
    cosines = first @ second.T
    odds = np.exp(np.float32(_SHARPNESS) * cosines)
    shares = odds / np.sqrt(odds.mean(0) * odds.mean(1, keepdims=True))
    factors: Floats = (np.float32(_SCALE) * shares * np.exp(2 * cosines - 1)) ** np.float32(trust)
    return factors
