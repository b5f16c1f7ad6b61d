"""A text's encoder states, computed when they are first asked for."""

from collections.abc import Container
from itertools import pairwise, starmap
from typing import NamedTuple

import numpy as np

from trigpoint.corpus.arrays import Floats, Ints
from trigpoint.corpus.errors import TrigpointError
from trigpoint.corpus.tokens import Tokens
from trigpoint.models.encoder_files import encoder_name
lazy from trigpoint.models.encoder import Encoder

ALIGNMENT_DEPTH = 0.5  # the middle layer matches words across languages best; it is always the first depth
SYNTAX_DEPTHS = (ALIGNMENT_DEPTH, 2 / 3)


class Encoded(NamedTuple):
    states: Floats  # float16 [words, depths, width]: the mean of each word's subwords
    glances: Ints  # as in `attention`; of no heads, unless they were asked for

    def cut(self, start: int, end: int) -> Encoded:
        return Encoded(self.states[start:end], self.glances[start:end])


class States:
    def __init__(self, encoder: Encoder, tokens: Tokens, kept: Container[int] = ()) -> None:
        """The `kept` rows are never encoded twice."""
        self.encoder, self.tokens, self._kept = encoder, tokens, kept
        self._known: dict[int, Encoded] = {}

    def of(self, rows: Ints, *, keep: bool = False) -> list[Encoded]:
        fresh: dict[int, Encoded] = {}
        if new := [row for row in rows.tolist() if row not in self._known]:
            chosen = self.tokens.select(np.array(new))
            fresh = dict(zip(new, starmap(self.encoder.encode(chosen).cut, pairwise(chosen.offsets)), strict=True))
            kept = (row for row in new if keep or row in self._kept)
            self._known |= {row: Encoded(fresh[row].states.copy(), fresh[row].glances.copy()) for row in kept}
        return [self._known[row] if row in self._known else fresh[row] for row in rows.tolist()]


def load_encoder(name: str | None, depths: tuple[float, ...], workers: int, *, glances: bool = False) -> Encoder | None:
    """Torch is imported only here, and only if there is an encoder."""
    if name is None:
        return None

    return Encoder(name, depths, workers=workers, glances=glances)


def reopen_encoder(name: str | None, copy: str | None, state_size: int, workers: int, heads: int = 0) -> Encoder | None:
    """A saved model's own encoder, or a `copy` of it from elsewhere."""
    encoder = load_encoder(name and encoder_name(copy or name), SYNTAX_DEPTHS, workers, glances=heads > 0)
    if ((encoder.size, encoder.heads) if encoder else (0, 0)) != (state_size, heads):
        raise TrigpointError(f"the model was trained with the encoder {name}, and cannot run without it")
    return encoder
