"""Encoder states that are kept between commands, if the user asks for that."""

import os
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path

from trigpoint.corpus.tokens import Tokens
from trigpoint.formats import cache
from trigpoint.formats.fingerprints import fingerprint, model_fingerprint
from trigpoint.models.states import Encoded

type Encode = Callable[[Tokens], Encoded]


def wants_states_kept() -> bool:
    return os.environ.get("TRIGPOINT_KEEP_STATES", "") not in ("", "0")


class StateCache:
    def __init__(self, folder: Path, *settings: object) -> None:
        """`settings` are all that states depend on, apart from the words and the encoder's files."""
        self._name = fingerprint(version("trigpoint"), model_fingerprint(folder.resolve()), *settings)
        self._room = cache.MOST_BYTES // 2  # or a long run would push out its own states before they are used

    def states(self, tokens: Tokens, encode: Encode) -> Encoded:
        name = "states", self._name, fingerprint(tokens.rows())
        known = cache.recall(name)
        encoded = Encoded(**known) if known else encode(tokens)
        self._room -= sum(array.nbytes for array in encoded)
        if not known and self._room >= 0:
            cache.keep(name, encoded._asdict(), len(tokens.ids))
        return encoded
