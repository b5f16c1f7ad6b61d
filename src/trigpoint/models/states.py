"""A text's encoder states, computed when they are first asked for."""

from collections.abc import Container
from typing import TYPE_CHECKING

import numpy as np

from trigpoint.corpus.arrays import Floats, Ints
from trigpoint.corpus.errors import TrigpointError
from trigpoint.corpus.tokens import Tokens
from trigpoint.models.encoder_files import encoder_name

if TYPE_CHECKING:
    from trigpoint.models.encoder import Encoder

ALIGNMENT_DEPTH = 0.5  # the middle layer matches words across languages best; it is always the first depth
SYNTAX_DEPTHS = (ALIGNMENT_DEPTH, 2 / 3)


class States:
    def __init__(self, encoder: "Encoder", tokens: Tokens, kept: Container[int] = ()) -> None:
        """The `kept` rows are never encoded twice."""
        self.encoder, self.tokens, self._kept = encoder, tokens, kept
        self._known: dict[int, Floats] = {}

    def of(self, rows: Ints, *, keep: bool = False) -> list[Floats]:
        """For each row, float16 [words, depths, width]."""
        fresh: dict[int, Floats] = {}
        if new := [row for row in rows.tolist() if row not in self._known]:
            chosen = self.tokens.select(np.array(new))
            fresh = dict(zip(new, np.split(self.encoder.encode(chosen), chosen.offsets[1:-1]), strict=True))
            self._known |= {row: states.copy() for row, states in fresh.items() if keep or row in self._kept}
        return [self._known[row] if row in self._known else fresh[row] for row in rows.tolist()]


def load_encoder(name: str | None, depths: tuple[float, ...], workers: int) -> "Encoder | None":
    """Torch is imported only here, and only if there is an encoder."""
    if name is None:
        return None
    from trigpoint.models.encoder import Encoder

    return Encoder(name, depths, workers=workers)


def reopen_encoder(name: str | None, copy: str | None, state_size: int, workers: int) -> "Encoder | None":
    """A saved model's own encoder, or a `copy` of it from elsewhere."""
    encoder = load_encoder(name and encoder_name(copy or name), SYNTAX_DEPTHS, workers)
    if (encoder.size if encoder else 0) != state_size:
        raise TrigpointError(f"the model was trained with the encoder {name}, and cannot run without it")
    return encoder
